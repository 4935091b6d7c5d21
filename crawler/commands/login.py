"""`login URL`: the user signs in by hand, and the session is saved."""

import asyncio
import sys
import threading
from contextlib import AsyncExitStack, suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error

from crawler.browser.chromium.launch import (
    first_line,
    launch_chromium,
    start_playwright,
)
from crawler.commands.arguments import Arguments
from crawler.commands.plan import as_url, make_plan
from crawler.errors import NoBrowser
from crawler.net.auth.saved_state import SavedState
from crawler.net.proxies import Proxies
from crawler.net.proxy_switch import proxy_switch
from crawler.settings import RunSettings
from storage.mirror import open_mirror
from utils.config.settings import Config
from utils.errors import Docs2VaultError
from utils.logs import log_to_terminal
from utils.terminal import show

_SECONDS_BETWEEN_LOOKS = 0.3


def login(arguments: Arguments) -> int:
    log_to_terminal(arguments.secrets)
    url = as_url(arguments.operands[0])
    with open_mirror(arguments.dir, writable=True, create=True) as mirror:
        plan = make_plan(arguments, mirror.db)
        run = RunSettings(
            plan.config, plan.file, plan.scope, arguments.secrets, mirror.root
        )
        proxies, state = Proxies(run), SavedState(mirror.data)
        state.load()
        session = asyncio.run(
            _let_user_sign_in(url, plan.config, state, proxies)
        )
        if not (session["cookies"] or session["origins"]):
            raise Docs2VaultError(
                "The site set no cookie, so there is no session to save."
            )
        state.absorb(session)
        state.save()
    show(
        f"Saved the session in {state.path}. Keep it private. "
        "The next run in this folder uses it."
    )
    return 0


async def _let_user_sign_in(
    url: str, config: Config, state: SavedState, proxies: Proxies
) -> dict[str, Any]:
    async with AsyncExitStack() as stack:
        options: dict[str, Any] = {}
        # A browser that is left to itself can sign in to a proxy as the user.
        if not proxies.is_left_to_the_system:
            # The switch gives each host the route that the crawl gives it.
            server = await stack.enter_async_context(proxy_switch(proxies))
            options["proxy"] = {"server": server}
            username, password = proxies.login(url)
            if username:
                options["proxy"] |= {
                    "username": username,
                    "password": password,
                }
        try:
            playwright = await start_playwright()
            stack.push_async_callback(playwright.stop)
            browser = await launch_chromium(
                playwright, config, headless=False, **options
            )
            context = await _resume(browser, state)
            page = await context.new_page()
            await page.goto(url, wait_until="commit")
        except NoBrowser as error:
            raise Docs2VaultError(str(error)) from None
        except Error as error:
            reason = first_line(error)
            raise Docs2VaultError(f"Cannot open {url}: {reason}") from None
        show("Sign in, then press Enter here or close the window.")
        return await _watch(context)


async def _resume(browser: Browser, state: SavedState) -> BrowserContext:
    saved = state.for_browser()
    context = await browser.new_context(
        no_viewport=True, storage_state={"origins": saved["origins"]}
    )
    for cookie in saved["cookies"]:
        # Chromium refuses some cookies that servers send.
        with suppress(Error):
            await context.add_cookies([cookie])
    return context


async def _watch(context: BrowserContext) -> dict[str, Any]:
    """A browser that has quit cannot be asked, so keep its latest state."""
    entered = threading.Event()

    def await_enter() -> None:
        # Unbuffered, since a buffer's lock would hold up the program's exit.
        with open(sys.stdin.fileno(), "rb", 0, closefd=False) as keyboard:
            if keyboard.readline():
                entered.set()

    threading.Thread(target=await_enter, daemon=True).start()
    session: dict[str, Any] = {"cookies": [], "origins": []}
    with suppress(Error):
        while context.pages and not entered.is_set():
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            session["cookies"] = await context.cookies()
        # This opens a tab of its own, so it is left until the end.
        session |= await context.storage_state()
    return session
