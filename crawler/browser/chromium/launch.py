"""Starting Chromium, inside its sandbox wherever the system allows one."""

import logging
import os
from typing import Any

from loguru import logger
from playwright.async_api import Browser, Error, Playwright, async_playwright

from crawler.browser.chromium.executable import INSTALL_COMMAND, find_browser
from crawler.errors import NoBrowser
from utils.config.settings import Config


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for asyncio's log of an error that was already raised.

    Playwright raises an error and also leaves it in a future, for which
    asyncio would print a traceback.
    """
    return not (record.exc_info and isinstance(record.exc_info[1], Error))


async def start_playwright() -> Playwright:
    logging.getLogger("asyncio").addFilter(_is_worth_logging)
    try:
        return await async_playwright().start()
    # Playwright raises a bare Exception for a driver that ends at once.
    except Exception as error:
        raise NoBrowser(
            f"Playwright's driver, the program node in its package, does not "
            f"start ({error}). A security policy may have to allow it."
        ) from None


async def launch_chromium(
    playwright: Playwright, config: Config, **options: Any
) -> Browser:
    options |= {
        "executable_path": find_browser(config.browser_path),
        "timeout": max(config.limits.render_seconds, 30) * 1000,
        # The run ends the browser itself, after it has saved its work.
        "handle_sigint": False,
    }
    # Chromium refuses its sandbox to root.
    sandbox = not (hasattr(os, "geteuid") and os.geteuid() == 0)
    while True:
        try:
            return await playwright.chromium.launch(
                chromium_sandbox=sandbox, **options
            )
        except Error as error:
            logger.debug("Chromium did not start: {}", error.message)
            if not (sandbox and "sandboxing failed" in error.message):
                raise NoBrowser(_explain(error)) from None
        sandbox = False
        logger.warning(
            "This system allows Chromium no sandbox, so it runs without one."
        )


def _explain(error: Error) -> str:
    if "Executable doesn't exist" in error.message:
        return f"No browser was found. Install one with: {INSTALL_COMMAND}"
    if "XServer" in error.message or "X server" in error.message:
        return "The browser needs a screen to show its window, and has none."
    return (
        f"The browser does not start ({first_line(error)}). Install another "
        f"with: {INSTALL_COMMAND}"
    )


def first_line(error: Error) -> str:
    """The first line of an error. The rest may quote a typed password."""
    return error.message.strip().partition("\n")[0]
