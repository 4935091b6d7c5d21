"""Reads single pages and indexes ahead of the crawl, and stores nothing."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from crawler import file_types
from crawler.errors import PER_URL_ERRORS
from crawler.scope import URLManager
from crawler.visit.results import IndexRead, LoadedPage, Visit
from crawler.workers.pool import Workers
from storage.mirror import Mirror
from utils.records.analysis import Analysis, Listing, SiteIndex
from utils.records.navigation import walk
from utils.records.tasks import GUESSED, Task, TaskKind
from utils.urls import page_key, resolve

Peek = Callable[[Task], Awaitable[Visit]]


class PagePreview(NamedTuple):
    """A page that was read but not stored.

    `keys` lists the requested address and each redirect after it. `links`
    holds the URL of each page in scope that it links to, by key.
    """

    url: str
    keys: tuple[str, ...]
    analysis: Analysis
    links: dict[str, str]

    @property
    def key(self) -> str:
        return self.keys[-1]


class PagePreviewer:
    """Reads a page or index, from the mirror if it has a stored copy."""

    def __init__(
        self, urls: URLManager, mirror: Mirror, workers: Workers, peek: Peek
    ) -> None:
        self._urls, self._mirror = urls, mirror
        self._workers, self._peek = workers, peek
        # The error for each URL that could not be read.
        self.errors: dict[str, Exception] = {}

    async def page(self, url: str, role: str = "") -> PagePreview | None:
        task = Task(TaskKind.PAGE, page_key(url), url, role)
        trail, result = await self._read(task)
        if not isinstance(result, Analysis):
            return None
        links = (url for each in result.links.values() for url in each)
        keys = tuple(map(page_key, trail))
        return PagePreview(trail[-1], keys, result, self._in_scope(links))

    async def count(
        self, indexes: Sequence[SiteIndex], requests: int
    ) -> set[str] | None:
        """The keys of the pages that the indexes list.

        The result is None if the list takes more than `requests` requests.
        """
        # One complete index is enough, but an index may have several parts.
        others = list(indexes)
        parts: list[SiteIndex] = []
        keys: set[str] = set()
        while (parts or others) and requests:
            index, requests = (parts or others).pop(0), requests - 1
            listing = await self.index(index)
            entries = (each.url for each in walk(listing.contents) if each.url)
            found = (resolve(index.url, a) for a in (*entries, *listing.pages))
            keys.update(self._in_scope(filter(None, found)))
            parts += [
                SiteIndex(resolve(index.url, each.url) or "", each.reader)
                for each in listing.indexes
            ]
            if keys and not parts and not listing.is_partial:
                return keys
        return None

    async def index(self, index: SiteIndex) -> Listing:
        url = self._urls.normalise(index.url)
        if not url or not self._urls.is_site_host(url):
            return Listing()
        if index.reader == "page":
            page = await self.page(url, GUESSED)
            return Listing(list(page.links.values()) if page else [])
        task = Task(TaskKind.INDEX, page_key(url), url, index.reader)
        _, result = await self._read(task)
        return result if isinstance(result, Listing) else Listing()

    async def _read(self, task: Task) -> tuple[list[str], object]:
        """The URLs that a task leads through, and what is at the last."""
        if self._mirror.queue.state_of(task.key, task.kind) == "done":
            return await self._read_kept(task)
        visit = await self._peek(task)
        urls, result = visit.trail.urls, visit.result
        if isinstance(result, Exception):
            self.errors[task.url] = result
        if isinstance(result, LoadedPage):
            return urls, result.analysis
        return urls, result.listing if isinstance(result, IndexRead) else None

    async def _read_kept(self, task: Task) -> tuple[list[str], object]:
        key = self._mirror.catalog.redirect_of(task.key) or task.key
        if kept := self._mirror.sources.load(key):
            urls, workers = [task.url, kept.fetched.url], self._workers
            with suppress(*PER_URL_ERRORS):
                if task.kind is TaskKind.INDEX:
                    return urls, await workers.read_index(task.role, kept.best)
                return urls, await workers.analyze(kept.best)
        return [task.url], None

    def _in_scope(self, found: Iterable[str]) -> dict[str, str]:
        urls = (self._urls.normalise(each.partition("#")[0]) for each in found)
        return {
            page_key(url): url
            for url in urls
            if url
            and not file_types.looks_like_file(url)
            and self._urls.judge(url).in_scope
        }
