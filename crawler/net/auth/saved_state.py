"""`data/login-state.json`: the one file that holds secrets.

Its form is Playwright's storage state: `cookies`, and under `origins` what
each origin keeps in local storage. `sign_outs` is ours: the links that would
end this session.
"""

import json
from pathlib import Path
from typing import Any

from crawler.net.auth.cookies import BrowserCookie, Cookies, belongs_to
from utils.errors import Docs2VaultError
from utils.files import read_bytes, write_atomically


class SavedState:
    """The saved login session: cookies and local storage."""

    def __init__(self, data: Path) -> None:
        self.path = data / "login-state.json"
        self.cookies = Cookies()
        self.sign_outs: set[str] = set()
        self.read_only = False
        self._origins: dict[str, Any] = {}

    def load(self) -> None:
        try:
            saved = json.loads(read_bytes(self.path))
            self.absorb(saved)
            self.sign_outs.update(saved.get("sign_outs", ()))
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Docs2VaultError(
                f"{self.path} is damaged. Delete it and sign in again."
            ) from None

    def add_exported(self, cookies: list[BrowserCookie], path: Path) -> None:
        """Add the cookies of a cookies.txt. The newer file's values win."""
        self.cookies.from_browser(cookies)
        if self.path.exists() and (
            self.path.stat().st_mtime > path.stat().st_mtime
        ):
            self.load()

    def absorb(self, state: dict[str, Any]) -> None:
        self.cookies.from_browser(state["cookies"])
        self._origins |= {each["origin"]: each for each in state["origins"]}

    def note_sign_outs(self, keys: set[str]) -> None:
        # Some sites have a new one on each page; those wait for the run's end.
        is_first = keys and not self.sign_outs
        self.sign_outs |= keys
        if is_first:
            self.save()

    def holds_session(self, host: str) -> bool:
        cookies = self.cookies.for_browser()
        return any(belongs_to(each, host) for each in cookies) or any(
            origin.partition("://")[2] == host for origin in self._origins
        )

    def for_browser(self) -> dict[str, Any]:
        return {
            "cookies": self.cookies.for_browser(),
            "origins": list(self._origins.values()),
        }

    def save(self) -> None:
        if not self.read_only:
            saved = self.for_browser() | {"sign_outs": sorted(self.sign_outs)}
            data = json.dumps(saved, indent=1).encode()
            write_atomically(self.path, [data], mode=0o600)
