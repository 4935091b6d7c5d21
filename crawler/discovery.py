"""Adds the URLs that pages and site indexes name to the queue."""

from collections.abc import Iterable

from msgspec.structs import replace

from crawler.context import RunContext
from crawler.frontier import Frontier
from crawler.guessing import GuessScheduler
from crawler.profile_fallback import ProfileFallback
from crawler.visit.results import IndexRead, LoadedPage, Result
from storage.db.meta import Meta
from storage.mirror import Mirror
from utils.records.analysis import Analysis, Listing, SiteIndex
from utils.records.navigation import Navigation, walk
from utils.records.tasks import (
    CONTENTS,
    GUESSED,
    ROBOTS,
    SCRIPT,
    Task,
    TaskKind,
)
from utils.urls import is_web, page_key, resolve

# The parent of the pages that no other page has led to.
_NO_PARENT = Task(TaskKind.PAGE, "", "")


class Discovery:
    """Queues the pages, assets and site indexes that a visit has found."""

    def __init__(self, context: RunContext, mirror: Mirror) -> None:
        self._urls, self._registry = context.urls, context.registry
        self._mirror, self._db, self._queue = mirror, mirror.db, mirror.queue
        self._frontier = Frontier(context, mirror)
        self._guessing = GuessScheduler(self._urls, mirror, self._frontier)
        self._fallback = ProfileFallback(self._urls, self._registry, mirror.db)

    def seed(self) -> None:
        """Queue the start URLs, and the usual places of site indexes."""
        urls, parent = self._urls, _NO_PARENT._replace(depth=-1)
        starts = [u for u in urls.start_urls if urls.judge(u).in_scope]
        for url in starts:
            self._frontier.add(TaskKind.PAGE, url, "", "start", parent)
        for url in starts:
            self._guess_indexes(url)
        if urls.choice:
            # The way to a manual may have changed since it was chosen.
            self.seed_pages(each.url for each in urls.choice.chosen.values())

    def seed_pages(self, urls: Iterable[str], source: str = "") -> None:
        for url in urls:
            self._frontier.add_page(url, source, _NO_PARENT)

    def _guess_indexes(self, start_url: str) -> None:
        start = Task(TaskKind.PAGE, page_key(start_url), start_url)
        guesses = [SiteIndex("/robots.txt", ROBOTS)]
        for name, source in self._registry.discovery_sources.items():
            guesses += [SiteIndex(path, name) for path in source.paths]
        for each in guesses:
            url = resolve(start_url, each.url) or ""
            self._frontier.add_index(SiteIndex(url, each.reader), start)

    def fall_back(self) -> bool:
        """Guess at the pages of the manuals that a profile failed to list.

        The loop calls this when the queue is empty. Returns whether there was
        such a manual.
        """
        origins = list(self._fallback.origins_to_release())
        with self._db.transaction():
            for origin in origins:
                self._guessing.release(origin, _NO_PARENT)
        return bool(origins)

    def mark_helper_page_as_index(self, result: Result | Exception) -> None:
        """A page that only the fallback fetched is read, but is not saved."""
        if not isinstance(result, LoadedPage):
            return
        if self._fallback.is_helper_page(result.kept.fetched.url):
            result.analysis = replace(
                result.analysis, kind="index", compiled=None
            )

    def from_redirect(self, task: Task, end: Task) -> None:
        self._queue.note_source(end.key, "redirect", task.url)
        is_new = not self._queue.state_of(end.key, end.kind)
        if task.role == GUESSED and is_new:
            self._guessing.proved_right(task)
        folder = f"{task.url}/"
        if end.url.startswith(folder) and task.url in self._urls.start_urls:
            self._urls.start_is_folder(task.url)
            folders = {task.url, *self._db.get_meta(Meta.START_FOLDERS, [])}
            self._db.set_meta(Meta.START_FOLDERS, sorted(folders))
            self._guess_indexes(folder)

    def queue_found(self, task: Task, result: Result) -> None:
        """Queue everything that a visit has found."""
        if task.kind is TaskKind.PAGE:
            self._raise_manual_priority(task, result)
        if task.role == GUESSED:
            self._guessing.proved_right(task)
        if isinstance(result, IndexRead):
            index = self._queue.origin_of(task)
            if index.role == SCRIPT:
                self._guessing.from_file(index, result.listing)
            else:
                self._queue_listed(index, result.listing)
        elif isinstance(result, LoadedPage):
            page = self._queue.origin_of(task)
            self._queue_from_page(page, result.analysis)
            self._guessing.from_page(page, result)

    def _raise_manual_priority(self, page: Task, result: Result) -> None:
        root = self._mirror.manuals.root_of(page.key)
        if not root and isinstance(result, LoadedPage):
            # A frameset is not saved, and yet opens a manual.
            root = page_key(result.analysis.manual or page.url)
        if root:
            self._queue.priorities.page_stored(page.key, root)

    def _queue_from_page(self, page: Task, analysis: Analysis) -> None:
        """Queue a page's site indexes, links and assets."""
        frontier = self._frontier
        for index in analysis.indexes:
            frontier.add_index(index, page)
        for source, urls in analysis.links.items():
            is_menu = source == "navigation" and bool(analysis.profile)
            for url in frontier.unseen(source, urls):
                is_listed = is_menu and url.startswith(analysis.manual)
                is_queued = frontier.add_page(url, source, page)
                if not is_queued and (is_listed or page.depth == 0):
                    frontier.note_outside_page(url, is_listed=is_listed)
        for each in analysis.compiled.references if analysis.compiled else ():
            frontier.add_asset(each, page)
        if page.role == GUESSED and analysis.kind == "index":
            named = analysis.links.get("anchor", ())
            self._mirror.listings.note(page.key, len(named), {})

    def _queue_listed(self, index: Task, listing: Listing) -> None:
        """Queue the pages and the further indexes that an index lists."""
        mirror, frontier = self._mirror, self._frontier

        def absolute(address: str) -> str:
            return resolve(index.url, address) or ""

        pages = [*listing.contents_urls, *listing.pages]
        dates = {
            page_key(url): date
            for address, date in listing.dates.items()
            if (url := self._urls.normalise(absolute(address)))
        }
        mirror.listings.note(index.key, len(pages), dates)
        parts = {e.more.partition("#")[0] for e in walk(listing.contents)}
        deeper = index._replace(depth=index.depth + 1)
        for child in listing.indexes:
            url = absolute(child.url)
            frontier.add_index(SiteIndex(url, child.reader), deeper)
            if child.url in parts and is_web(url):
                self._queue.note_source(page_key(url), CONTENTS, index.url)
        if listing.contents:
            outline = Navigation(outline=tuple(listing.contents))
            mirror.sources.describe(index.key, "", outline)
            mirror.catalog.touch(index.key)
        for address in pages:
            url, _, fragment = absolute(address).partition("#")
            if fragment.startswith(("/", "!/")):
                continue
            is_queued = frontier.add_page(url, index.role, index)
            # A sitemap may list the whole host, and not only this manual.
            if not is_queued and index.role != "sitemap":
                frontier.note_outside_page(url, is_listed=True)
