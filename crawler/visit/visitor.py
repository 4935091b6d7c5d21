"""Does the network and conversion work for one task.

A visit reads the database and never writes it, so visits can run ahead of the
loop that commits them. A page is converted with slots for its assets, which
are then downloaded as tasks of their own.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from crawler import file_types
from crawler.browser.renderer import Renderer
from crawler.browser.steps.runner import StepError, StepRunner
from crawler.context import RunContext
from crawler.errors import Declined, NoBrowser
from crawler.net.network import Network
from crawler.visit.answers.check import (
    FOR_EVERY_ADDRESS,
    AnswerCheck,
    refuse_notice,
)
from crawler.visit.fetcher import Fetcher
from crawler.visit.page_loader import PageLoader
from crawler.visit.results import (
    Body,
    Finished,
    IndexRead,
    LoadedPage,
    Result,
    Trail,
    Unchanged,
)
from crawler.visit.sheets import SheetLoader
from crawler.visit.sign_in.session_guard import SessionGuard
from crawler.visit.sign_in.watch import SessionWatch
from crawler.workers.pool import Workers
from storage.db.sources import KeptSource
from storage.mirror import Mirror
from utils.records.analysis import Listing, SiteIndex, Source
from utils.records.tasks import ROBOTS, Cause, Task, TaskKind


class Visitor:
    """Visits a task's URL on the site, and returns the result."""

    def __init__(
        self, context: RunContext, mirror: Mirror, workers: Workers
    ) -> None:
        self._urls, self._secrets = context.urls, context.secrets
        self._mirror, self._workers, analyze = mirror, workers, workers.analyze
        self._network = network = Network(context, context.credentials)
        self._renderer = renderer = Renderer(
            context.config,
            network,
            lambda: context.make_browser(context.config, context.state),
            StepRunner(context.bus, context.limits.settle_seconds),
        )
        self._fetcher = fetcher = Fetcher(network, mirror)
        self._sheets = SheetLoader(network, mirror, fetcher)
        workers.take_sheets_from(self._sheets.source)
        self._loader = PageLoader(
            context, mirror.sources, analyze, renderer, context.steps
        )
        self._answers = AnswerCheck(context.urls, mirror, fetcher, analyze)
        self._watch = SessionWatch(
            context, mirror.catalog, fetcher, analyze, self._answers.catch_all
        )
        self._session = SessionGuard(context, renderer, self._watch.still_open)

    async def aclose(self) -> None:
        """Close the browser and the network connections."""
        try:
            await self._sheets.close()
            await self._renderer.close()
        finally:
            await self._network.close()

    async def visit(self, task: Task, trail: Trail) -> Result:
        async def attempt() -> Result:
            del trail.urls[1:]
            trail.page = None
            if task.kind is TaskKind.INDEX:
                return await self._visit_index(task, trail)
            if task.kind is TaskKind.VERIFY:
                return await self._verify(task, trail)
            if task.kind is TaskKind.PAGE:
                self._fetcher.normalise(trail)
            return await self._visit_page_or_asset(task, trail)

        work = partial(self._network.outages.attempt, task.url, attempt)
        is_index = task.kind is TaskKind.INDEX
        return await self._session.guard(task.url, work, is_index=is_index)

    async def _visit_page_or_asset(self, task: Task, trail: Trail) -> Result:
        """Visit a URL as a page or as an asset, as its response decides."""
        while True:
            # An asset is downloaded here, and needs nothing more.
            fetched = await self._fetcher.fetch(task, trail)
            if isinstance(fetched, Body):
                source = fetched.source
            elif isinstance(fetched, Unchanged) and (
                kept := self._loader.shell_to_render_again(trail.end)
                or await self._sheets.page_to_restyle(trail.end)
            ):
                source = kept
            else:
                await self._answers.check(task, trail, fetched)
                return fetched
            # Rendered if need be, then cleaned, extracted and converted.
            try:
                loaded = await self._loader.load(source)
            except StepError:
                await self._watch.refuse_form(source, trail)
                raise
            await self._watch.refuse_form(loaded.kept.best, trail)
            if loaded.analysis.kind != "redirect":
                break
            self._fetcher.follow(trail, loaded.analysis.redirect)
        trail.page = loaded
        await self._answers.check(task, trail, loaded)
        self._watch.note_open_page(loaded)
        loaded.validators = fetched.validators
        return loaded

    async def _verify(self, task: Task, trail: Trail) -> LoadedPage | Finished:
        kept = self._mirror.sources.load(task.key)
        if kept is None or kept.rendered:
            return Finished()
        if loaded := await self._loader.verify(kept.fetched):
            refuse_notice(loaded.analysis, trail)
        return loaded or Finished()

    async def _visit_index(self, task: Task, trail: Trail) -> Result:
        if not self._urls.is_site_host(task.url):
            raise Declined(Cause.OUTSIDE, "its site is no longer mirrored")
        if task.role == ROBOTS:
            sitemaps = await self._network.robots.sitemaps(task.url)
            indexes = [
                SiteIndex(self._secrets.without(url), "sitemap")
                for url in sitemaps
            ]
            return IndexRead(Listing(indexes=indexes))
        fetched = await self._fetcher.fetch(task, trail)
        if not isinstance(fetched, Body):
            return fetched
        source = fetched.source
        if not file_types.is_html(task.url, "") and _is_web_page(source):
            # With a session, that page may be the sign-in form.
            signed_in = self._network.credentials.keeps_session(task.url)
            cause = Cause.LOGIN if signed_in else Cause.MISSING
            raise Declined(cause, "the site sent a web page instead")
        return IndexRead(
            await self._workers.read_index(task.role, source), fetched
        )

    async def revise(self, task: Task, trail: Trail, result: Result) -> Result:
        if (
            not isinstance(result, LoadedPage)
            or result.kept.rendered
            or result.awaits_browser
            or result.shortfall
        ):
            return result
        source, group = result.kept.fetched, result.plain.script_group
        attempt = partial(self._network.outages.attempt, trail.end)
        loaded = None
        if self._mirror.sources.group_needs_browser(group) and (
            self._loader.policy.reason_to_render(trail.end, result.plain)
        ):
            # Since the visit, its script group has proved to need a browser.
            loaded = await attempt(lambda: self._loader.load(source))
        elif await self._answers.repeats_catch_all(result):
            # A single-page app sends the same HTML for every address, so only
            # a rendering can show whether this page exists.
            with suppress(NoBrowser):
                if group:
                    verify = self._loader.verify
                    loaded = await attempt(lambda: verify(source))
            if loaded is None or not loaded.is_drawn:
                raise Declined(Cause.SOFT_404, FOR_EVERY_ADDRESS)
        if loaded and loaded.kept.rendered:
            refuse_notice(loaded.analysis, trail)
            return replace(loaded, validators=result.validators)
        return result

    def spacing(self, url: str) -> float:
        """The seconds to wait between two requests to a URL's host."""
        return self._network.http.spacing(url)

    async def preview(self, url: str) -> KeptSource:
        """Fetch a page of any kind, and render it if it has scripts."""
        probe = partial(self._fetcher.probe, url, TaskKind.PAGE)

        async def load() -> KeptSource:
            source = await self._network.outages.attempt(url, probe)
            if source is None:
                raise Declined(Cause.UNREADABLE, "it is a file and not a page")
            kept = await self._loader.preview(source)
            trail = Trail([url, kept.best.url])
            await self._watch.refuse_form(kept.best, trail)
            return kept

        await self._session.ready(url)
        return await self._session.guard(url, load, is_index=False)


def _is_web_page(source: Source) -> bool:
    """Whether a response is HTML, as some servers send for any address."""
    start = source.body[:1000].lower()
    return b"<html" in start or b"<!doctype html" in start
