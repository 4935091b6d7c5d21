"""Finding a browser: the setting, then the system's, then Playwright's own."""

import os
import shutil
import sys
from pathlib import Path

from crawler.errors import NoBrowser

INSTALL_COMMAND = f"{sys.executable} -m playwright install chromium"

# The commands of each browser, by the name of its application on macOS.
_COMMANDS = {
    "Chromium": ("chromium", "chromium-browser"),
    "Google Chrome": ("google-chrome", "google-chrome-stable", "chrome"),
    "Microsoft Edge": ("microsoft-edge", "microsoft-edge-stable", "msedge"),
}
_ON_WINDOWS = {
    "Chromium": "Chromium/Application/chrome.exe",
    "Google Chrome": "Google/Chrome/Application/chrome.exe",
    "Microsoft Edge": "Microsoft/Edge/Application/msedge.exe",
}
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def find_browser(setting: str | None) -> str | None:
    """The program to start, or None to leave the choice to Playwright."""
    if not setting:
        return next(filter(None, map(_installed, _COMMANDS)), None)
    name = setting.lower().removesuffix(".exe")
    named = (app for app, commands in _COMMANDS.items() if name in commands)
    found = shutil.which(Path(setting).expanduser())
    if found := found or next(map(_installed, named), None):
        return found
    raise NoBrowser(
        f"browser_path names {setting}, which is not a program. Correct "
        f"it, or remove it and run: {INSTALL_COMMAND}"
    )


def _installed(app: str) -> str | None:
    on_mac = f"/Applications/{app}.app/Contents/MacOS/{app}"
    roots = filter(None, map(os.environ.get, _WINDOWS_ROOTS))
    on_windows = (str(Path(root, _ON_WINDOWS[app])) for root in roots)
    candidates = (*_COMMANDS[app], on_mac, *on_windows)
    return next(filter(None, map(shutil.which, candidates)), None)
