"""`data/login-state.json`: the one file that holds secrets.

Its form is Playwright's storage state: `cookies`, and under `origins` what
each origin keeps in local storage.
"""

import json
from pathlib import Path
from typing import Any

from crawler.auth.cookies import Cookies
from storage.writer import write_atomically
from utils.errors import Docs2VaultError


class SavedState:
    def __init__(self, data: Path) -> None:
        self.path = data / "login-state.json"
        self.cookies = Cookies()
        self._origins: dict[str, Any] = {}

    def load(self) -> None:
        try:
            self.absorb(json.loads(self.path.read_bytes()))
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError):
            raise Docs2VaultError(
                f"{self.path} is damaged. Delete it and sign in again."
            ) from None

    def load_cookies_file(self, path: Path) -> None:
        """Of a cookies.txt and the saved state, the newer one wins."""
        self.cookies.load_file(path)
        if self.path.exists() and (
            self.path.stat().st_mtime > path.stat().st_mtime
        ):
            self.load()

    def absorb(self, state: dict[str, Any]) -> None:
        self.cookies.from_browser(state["cookies"])
        self._origins |= {each["origin"]: each for each in state["origins"]}

    def for_browser(self) -> dict[str, Any]:
        return {
            "cookies": self.cookies.for_browser(),
            "origins": list(self._origins.values()),
        }

    def save(self) -> None:
        data = json.dumps(self.for_browser(), indent=1).encode()
        write_atomically(self.path, [data], mode=0o600)
