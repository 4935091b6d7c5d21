"""Queues the pages that a site's indexes and contents files list."""

from collections.abc import Callable

from crawler import file_types
from crawler.scope import URLManager
from storage.db.unreached import UnreachedPages
from storage.mirror import Mirror
from utils.records.analysis import Listing, SiteIndex
from utils.records.navigation import Navigation, walk
from utils.records.tasks import CONTENTS, Task, Validators
from utils.urls import is_web, page_key, resolve


class SiteIndexes:
    """Queues the pages that site indexes name, and keeps their order.

    `queue_page` takes a URL, its source and the task that found it, and tells
    whether the URL is a page in scope.
    """

    def __init__(
        self,
        urls: URLManager,
        mirror: Mirror,
        queue_page: Callable[[str, str, Task], bool],
        queue_index: Callable[[SiteIndex, Task], None],
    ) -> None:
        self._urls, self._queue_page, self._queue_index = (
            urls,
            queue_page,
            queue_index,
        )
        self._queue, self._catalog = mirror.queue, mirror.catalog
        self._sources, self._listings = mirror.sources, mirror.listings
        self._unreached = UnreachedPages(mirror.db)

    def _note_listing(self, index: Task, listing: Listing) -> None:
        entries = sum(bool(each.url) for each in walk(listing.contents))
        dates = {
            page_key(url): date
            for address, date in listing.dates.items()
            if (url := self._urls.normalise(resolve(index.url, address) or ""))
        }
        self._listings.note(index.key, entries + len(listing.pages), dates)

    def queue_listed(self, index: Task, listing: Listing) -> None:
        """Queue the pages and the further indexes that an index lists."""
        self._note_listing(index, listing)
        parts = {e.more.partition("#")[0] for e in walk(listing.contents)}
        for child in listing.indexes:
            url = resolve(index.url, child.url) or ""
            deeper = index._replace(depth=index.depth + 1)
            self._queue_index(SiteIndex(url, child.reader), deeper)
            if child.url in parts and is_web(url):
                self._queue.note_source(page_key(url), CONTENTS, index.url)
        if listing.contents:
            outline = Navigation(outline=tuple(listing.contents))
            self._sources.describe(index.key, "", outline)
            self._catalog.touch(index.key)
        listed = (each.url for each in walk(listing.contents) if each.url)
        for address in (*listed, *listing.pages):
            url, _, fragment = (resolve(index.url, address) or "").partition(
                "#"
            )
            if fragment.startswith(("/", "!/")):
                continue
            # A sitemap may list the whole host, and not only this manual.
            if not self._queue_page(url, index.role, index) and (
                index.role != "sitemap"
            ):
                self.note_outside_page(url, is_listed=True)

    def forget(self, index: Task) -> None:
        """Forget a contents file that the site no longer has."""
        if self._sources.validators(index.key, index.kind):
            self._sources.describe(index.key, "", Navigation())
            # So that the file is read again, even if it returns unchanged.
            unknown = Validators("", "", "")
            self._sources.set_validators(index.key, index.kind, unknown)
            self._catalog.touch(index.key)

    def note_outside_page(self, found: str, *, is_listed: bool) -> None:
        """Record a page that lies outside the start URL's folder."""
        url = self._urls.normalise(found)
        if (
            url
            and self._urls.is_outside_start_folder(url)
            and not file_types.looks_like_file(url)
        ):
            self._unreached.pass_over(page_key(url), url, is_listed=is_listed)
