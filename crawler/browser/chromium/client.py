"""The browser adapter for Playwright and Chromium."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, cast

from playwright.async_api import BrowserContext, Error, Playwright

from crawler.browser.adapter import Relay, Tab
from crawler.browser.chromium.launch import launch_chromium, start_playwright
from crawler.browser.chromium.tab import PlaywrightTab, browser_errors
from crawler.net.auth.cookies import BrowserCookie
from crawler.net.auth.saved_state import SavedState
from utils.config.settings import Config

_DISABLED_FEATURES = (
    # The address bar's popups cost half of a start, though none is shown.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # Setting up a new frame for each page is a fifth of the work.
    "RenderDocument",
    # This list replaces Playwright's own. These of its entries affect how a
    # page loads.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
    "msForceBrowserSignIn",
    # And these start services that would find no network.
    "AimEnabled",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
)
_ARGUMENTS = (
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    # The relay is the only way out. These close the others: WebSocket,
    # WebRTC, prefetching, and Chromium's own background requests.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
    "--disable-remote-fonts",
    "--blink-settings=imagesEnabled=false",
)
_SECONDS_TO_CLOSE = 2


class _Chromium:
    """One Chromium process with its Playwright driver, from start to stop."""

    def __init__(self, config: Config, state: SavedState) -> None:
        self._config, self._state = config, state
        self._playwright: Playwright | None = None
        self._process_id: int | None = None
        self._shared_cookies: set[tuple[str, ...]] = set()
        self.idle_tabs: list[PlaywrightTab] = []
        self.users = self.pages = 0
        self.is_broken = False
        self.started = asyncio.create_task(self._start())

    async def _start(self) -> BrowserContext:
        # A driver that is interrupted while it starts cannot be stopped.
        starting = asyncio.create_task(start_playwright())
        try:
            self._playwright = await asyncio.shield(starting)
        except asyncio.CancelledError:
            self._playwright = await starting
            raise
        browser = await launch_chromium(
            self._playwright, self._config, args=_ARGUMENTS
        )
        browser.on("disconnected", self._on_disconnect)
        session = await browser.new_browser_cdp_session()
        info = await session.send("SystemInfo.getProcessInfo")
        self._process_id = next(
            each["id"]
            for each in info["processInfo"]
            if each["type"] == "browser"
        )
        # Cookies are added one by one, because one bad cookie would fail a
        # whole batch.
        state = {"origins": self._state.for_browser()["origins"]}
        context = await browser.new_context(
            user_agent=self._config.user_agent,
            service_workers="block",
            accept_downloads=False,
            storage_state=cast(Any, state),
        )
        for name in ("settle.js", "explore.js"):
            await context.add_init_script(path=Path(__file__).with_name(name))
        return context

    def _on_disconnect(self, _: object) -> None:
        self.is_broken, self._process_id = True, None

    async def share_cookies(self, context: BrowserContext) -> None:
        """Exchange new cookies between the browser and the HTTP client."""
        theirs = cast(list[BrowserCookie], await context.cookies())
        self._state.cookies.from_browser(
            c for c in theirs if _identity(c) not in self._shared_cookies
        )
        known = set(map(_identity, theirs))
        ours = self._state.cookies.for_browser()
        self._shared_cookies = known.union(map(_identity, ours))
        for cookie in ours:
            if _identity(cookie) not in known:
                # Chromium refuses some cookies that servers send.
                with suppress(Error):
                    await context.add_cookies([cast(Any, cookie)])

    async def close(self) -> None:
        self.started.cancel()
        await asyncio.gather(self.started, return_exceptions=True)
        if self._process_id:
            # A hung browser ignores a polite request, and has nothing to save.
            with suppress(OSError):
                _kill_with_children(self._process_id)
        if self._playwright:
            with suppress(Error, TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_CLOSE):
                    await self._playwright.stop()


class PlaywrightClient:
    """Provides Chromium tabs, and restarts the browser when needed."""

    def __init__(self, config: Config, state: SavedState) -> None:
        self._config, self._state = config, state
        self._current: _Chromium | None = None
        self._closing: dict[_Chromium, asyncio.Task[None] | None] = {}

    @asynccontextmanager
    async def open_tab(self, relay: Relay) -> AsyncIterator[Tab]:
        chromium = self._take_chromium()
        tab = None
        try:
            with browser_errors():
                context = await asyncio.shield(chromium.started)
                await chromium.share_cookies(context)
                if chromium.idle_tabs:
                    tab = chromium.idle_tabs.pop()
                else:
                    tab = await PlaywrightTab.open(context)
                tab.attach(relay)
                yield tab
                await chromium.share_cookies(context)
                if tab.attach(None):
                    chromium.idle_tabs.append(tab)
                else:
                    await tab.page.close()
        except BaseException:
            # Only a new process is sure to be rid of a script that hangs.
            chromium.is_broken = True
            if tab:
                tab.attach(None)
            raise
        finally:
            chromium.users -= 1
            self._close_spent()

    async def save_state(self) -> None:
        if self._current and not self._current.is_broken:
            with browser_errors():
                context = await self._current.started
                self._state.absorb(cast(Any, await context.storage_state()))

    def _take_chromium(self) -> _Chromium:
        chromium = self._current
        if (
            chromium is None
            or chromium.is_broken
            or chromium.pages >= self._config.browser_recycle_every
        ):
            chromium = self._current = _Chromium(self._config, self._state)
            self._closing[chromium] = None
            self._close_spent()
        chromium.users += 1
        chromium.pages += 1
        return chromium

    def _close_spent(self) -> None:
        for chromium, closing in list(self._closing.items()):
            is_spent = chromium is not self._current or chromium.is_broken
            if closing and closing.done():
                del self._closing[chromium]
            elif not closing and is_spent and not chromium.users:
                self._closing[chromium] = asyncio.create_task(chromium.close())

    async def close(self) -> None:
        closing, self._closing, self._current = self._closing, {}, None
        await asyncio.gather(
            *(task or chromium.close() for chromium, task in closing.items())
        )


def _identity(cookie: BrowserCookie) -> tuple[str, ...]:
    return tuple(cookie[part] for part in ("domain", "path", "name", "value"))


def _kill_with_children(process_id: int) -> None:
    # If the browser does not lead its process group, the group may hold
    # processes that are not ours.
    if hasattr(os, "killpg") and os.getpgid(process_id) == process_id:
        os.killpg(process_id, signal.SIGKILL)
    else:
        os.kill(process_id, signal.SIGTERM)
