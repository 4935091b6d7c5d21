"""Running a fetched page's scripts, and signing in, in the browser."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from loguru import logger

from crawler.browser.adapter import Browser, BrowserError, Exploring, Tab
from crawler.browser.exploring import explore
from crawler.browser.relay import PageRelay, Rendering, SubresourceCache
from crawler.browser.script_reader import ScriptReader
from crawler.browser.steps.runner import PlacedStep, StepError, StepRunner
from crawler.errors import Declined, LoginNeeded, NoBrowser
from crawler.net.network import Network
from storage.db.sources import RENDERED_TYPE
from utils.config.settings import Config
from utils.cores import usable_cores
from utils.records.analysis import Source
from utils.records.tasks import Cause

# A page's deadline grows by the wait for this many polite requests.
_REQUESTS_ALLOWED_FOR = 30
_SECONDS_FOR_THE_RESTLESS = 0.3


class Renderer:
    """Renders fetched pages, and runs login steps, in the browser."""

    def __init__(
        self,
        config: Config,
        network: Network,
        make_browser: Callable[[], Browser],
        steps: StepRunner,
    ) -> None:
        self._limits, self._network = config.limits, network
        self._make_browser, self._steps = make_browser, steps
        self._browser: Browser | None = None
        self._missing: NoBrowser | None = None
        self._subresources = SubresourceCache(network)
        self.scripts = ScriptReader(network, self._subresources)
        self._tabs = asyncio.Semaphore(
            min(config.concurrency, usable_cores() + 1)
        )

    async def render(
        self, source: Source, steps: Sequence[PlacedStep]
    ) -> Rendering:
        relay = PageRelay(
            self._network, self._subresources, source, interactive=bool(steps)
        )
        async with self._tabs:
            try:
                html = await self._capture(source.url, relay, steps)
            except StepError as error:
                if relay.rendering.unauthorized:
                    raise LoginNeeded(
                        f"a script was answered with HTTP 401, and {error}"
                    ) from None
                raise
            finally:
                if relay.outage:
                    raise relay.outage
        body = html.encode(errors="replace")
        if len(body) > self._limits.max_page_bytes:
            raise Declined(
                Cause.FAILED,
                "once rendered, larger than limits.max_page_mib "
                f"({self._limits.max_page_mib:g} MiB)",
            )
        rendering = relay.rendering
        if not rendering.left_for:
            rendered = Source(source.url, body, RENDERED_TYPE, True, source)
            rendering.source = rendered
        return rendering

    async def _capture(
        self, url: str, relay: PageRelay, steps: Sequence[PlacedStep]
    ) -> str:
        seconds = self._limits.render_seconds
        politeness = self._network.http.spacing(url) * _REQUESTS_ALLOWED_FOR
        try:
            async with (
                asyncio.timeout(seconds + politeness),
                self._open_tab(relay) as tab,
            ):
                tab.set_timeout(seconds)
                await tab.goto(url)
                rest = self._limits.settle_seconds
                if not await tab.settle(rest):
                    logger.debug("{} did not stop changing", url)
                    rest = min(rest, _SECONDS_FOR_THE_RESTLESS)
                if not steps and isinstance(tab, Exploring):
                    return await explore(tab, url, relay, rest, seconds / 2)
                try:
                    await self._steps.run(tab, steps, url)
                    return await tab.html()
                except StepError as error:
                    # The browser is sound, so let it close the tab in peace.
                    failure = error
        except TimeoutError:
            raise BrowserError(
                f"not rendered within limits.render_seconds ({seconds:g} s)"
            ) from None
        raise failure

    async def sign_in(self, url: str, steps: Sequence[PlacedStep]) -> None:
        relay = PageRelay(
            self._network, self._subresources, None, interactive=True
        )
        try:
            async with self._open_tab(relay) as tab:
                await self._steps.run(tab, steps, url)
                assert self._browser
                await self._browser.save_state()
        except StepError as error:
            if relay.outage:
                raise relay.outage from None
            denied = relay.rendering.own_faults + relay.rendering.other_faults
            hint = f"; it could not load {denied[-1]}" if denied else ""
            raise StepError(f"{error}{hint}") from None

    @asynccontextmanager
    async def _open_tab(self, relay: PageRelay) -> AsyncIterator[Tab]:
        if self._missing:
            raise self._missing
        self._browser = self._browser or self._make_browser()
        try:
            async with self._browser.open_tab(relay) as tab:
                yield tab
        except NoBrowser as missing:
            self._missing = missing
            raise

    async def close(self) -> None:
        await self._subresources.close()
        if self._browser:
            await self._browser.close()
