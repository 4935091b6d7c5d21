"""Installs a browser if none is found. `make.py` runs this module."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from crawler.browser.chromium.executable import INSTALL_COMMAND, find_browser
from crawler.errors import NoBrowser


async def _has_playwrights() -> bool:
    from crawler.browser.chromium.launch import start_playwright

    playwright = await start_playwright()
    try:
        return Path(playwright.chromium.executable_path).exists()
    finally:
        await playwright.stop()


def _succeeds(*command: str) -> bool:
    return subprocess.run(command, check=False).returncode == 0


def _download_playwrights() -> bool:
    return _succeeds(sys.executable, "-m", "playwright", "install", "chromium")


def _install_debians() -> bool:
    return (
        shutil.which("apt-get") is not None
        and os.geteuid() == 0
        and _succeeds("apt-get", "update", "-qq")
        and _succeeds("apt-get", "install", "-y", "-qq", "chromium")
    )


def main() -> None:
    try:
        has_browser = find_browser(None) or asyncio.run(_has_playwrights())
    except ImportError:
        # The command that follows says which library, and what to do.
        return
    except NoBrowser as error:
        print(error, "Pages drawn by scripts will wait.", file=sys.stderr)
        return
    if not (has_browser or _download_playwrights() or _install_debians()):
        # Not an error: most sites can be mirrored without a browser.
        print(
            "No browser could be installed, so pages drawn by scripts will "
            "wait. Install Chromium, Chrome or Edge, or run "
            + INSTALL_COMMAND,
            file=sys.stderr,
        )


if __name__ == "__main__":
    main()
