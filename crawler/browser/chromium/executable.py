"""Finding a browser: the setting, then the system's, then Playwright's own."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from crawler.errors import NoBrowser

INSTALL_COMMAND = f"{sys.executable} -m playwright install chromium"


class _BrowserBrand(NamedTuple):
    names: tuple[str, ...]
    mac_app: str
    windows_program: str


_BRANDS = (
    _BrowserBrand(
        ("chromium", "chromium-browser"),
        "Chromium",
        "Chromium/Application/chrome.exe",
    ),
    _BrowserBrand(
        ("google-chrome", "google-chrome-stable", "chrome"),
        "Google Chrome",
        "Google/Chrome/Application/chrome.exe",
    ),
    _BrowserBrand(
        ("microsoft-edge", "microsoft-edge-stable", "msedge"),
        "Microsoft Edge",
        "Microsoft/Edge/Application/msedge.exe",
    ),
)
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def find_browser(setting: str | None) -> str | None:
    """The program to start, or None to leave the choice to Playwright."""
    if not setting:
        return next(filter(None, map(_installed, _BRANDS)), None)
    name = setting.lower().removesuffix(".exe")
    named = (brand for brand in _BRANDS if name in brand.names)
    found = shutil.which(Path(setting).expanduser())
    if found := found or next(map(_installed, named), None):
        return found
    raise NoBrowser(
        f"browser_path names {setting}, which is not a program. Correct "
        f"it, or remove it and run: {INSTALL_COMMAND}"
    )


def _installed(brand: _BrowserBrand) -> str | None:
    app = brand.mac_app
    candidates = [
        *brand.names,
        f"/Applications/{app}.app/Contents/MacOS/{app}",
        *(
            str(Path(os.environ[root], brand.windows_program))
            for root in _WINDOWS_ROOTS
            if root in os.environ
        ),
    ]
    return next(filter(None, map(shutil.which, candidates)), None)
