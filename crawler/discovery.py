"""Adds the URLs that pages and site indexes name to the queue."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from crawler import file_types
from crawler.context import RunContext
from crawler.guessing import GuessScheduler
from crawler.profile_fallback import ProfileFallback
from crawler.site_indexes import SiteIndexes
from crawler.visit.results import IndexRead, LoadedPage, Result
from storage.db.meta import Meta
from storage.db.priorities import STEP
from storage.mirror import Mirror
from utils.records.analysis import Analysis, SiteIndex
from utils.records.compiled import Reference
from utils.records.tasks import (
    GUESSED,
    IMAGE,
    ROBOTS,
    SCRIPT,
    Cause,
    Task,
    TaskKind,
)
from utils.urls import is_web, page_key, resolve

_REMEMBERED_LINKS = 20_000


class Discovery:
    """Queues the pages, assets and site indexes that a visit has found."""

    def __init__(self, context: RunContext, mirror: Mirror) -> None:
        urls, registry = context.urls, context.registry
        self._urls, self._limits = urls, context.limits
        self._sources = registry.discovery_sources
        self._fallback = ProfileFallback(urls, registry, mirror.db)
        self._queue, self._catalog = mirror.queue, mirror.catalog
        self._db = mirror.db
        self._manuals, self._listings = mirror.manuals, mirror.listings
        self._guessing = GuessScheduler(urls, mirror, self._add)
        self.indexes = SiteIndexes(
            urls, mirror, self._queue_page, self._queue_index
        )
        # Most links are in a menu on every page, and need checking only once.
        self._seen: dict[str, set[str]] = defaultdict(set)

    def seed(self) -> None:
        urls = self._urls
        starts = [u for u in urls.start_urls if urls.judge(u).in_scope]
        for url in starts:
            self._add(
                TaskKind.PAGE,
                url,
                "",
                "start",
                Task(TaskKind.PAGE, "", "", depth=-1),
            )
        for url in starts:
            self._guess_indexes(url)
        if urls.choice:
            # The way to a manual may have changed since it was chosen.
            self.seed_pages(each.url for each in urls.choice.chosen.values())

    def seed_pages(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._queue_page(url, "", Task(TaskKind.PAGE, "", ""))

    def seed_files(self, urls: Iterable[str]) -> None:
        """Queue every page of a source on disk, even one with no link."""
        for url in urls:
            self._queue_page(url, "file", Task(TaskKind.PAGE, "", ""))

    def _guess_indexes(self, start_url: str) -> None:
        start = Task(TaskKind.PAGE, page_key(start_url), start_url)
        guesses = [("/robots.txt", ROBOTS)] + [
            (path, name)
            for name, source in self._sources.items()
            for path in source.paths
        ]
        for path, reader in guesses:
            self._queue_index(
                SiteIndex(resolve(start_url, path) or "", reader), start
            )

    def fall_back(self) -> bool:
        """Guess at the pages of the manuals that a profile failed to list.

        The loop calls this when the queue is empty. Returns whether there was
        such a manual.
        """
        origins = list(self._fallback.origins_to_release())
        with self._db.transaction():
            for origin in origins:
                self._guessing.release(origin, Task(TaskKind.PAGE, "", ""))
        return bool(origins)

    def mark_helper_page_as_index(self, result: Result | Exception) -> None:
        """A page that only the fallback fetched is read, but is not saved."""
        if isinstance(result, LoadedPage) and self._fallback.is_helper_page(
            result.kept.fetched.url
        ):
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
                self.indexes.queue_listed(index, result.listing)
        elif isinstance(result, LoadedPage):
            page = self._queue.origin_of(task)
            self._queue_site_indexes(page, result.analysis)
            self._queue_links(page, result.analysis)
            self._queue_assets(page, result.analysis)
            if page.role == GUESSED and result.analysis.kind == "index":
                named = result.analysis.links.get("anchor", ())
                self._listings.note(page.key, len(named), {})
            self._guessing.from_page(page, result)

    def _raise_manual_priority(self, page: Task, result: Result) -> None:
        root = self._manuals.root_of(page.key)
        if not root and isinstance(result, LoadedPage):
            # A frameset is not saved, and yet opens a manual.
            root = page_key(result.analysis.manual or page.url)
        if root:
            self._queue.priorities.page_stored(page.key, root)

    def _queue_site_indexes(self, page: Task, analysis: Analysis) -> None:
        """Queue a page's site indexes, such as Sphinx's search index."""
        for index in analysis.indexes:
            self._queue_index(index, page)

    def _queue_links(self, page: Task, analysis: Analysis) -> None:
        """Queue the targets of a page's anchors, frames and navigation."""
        for source, urls in analysis.links.items():
            for url in self._unseen(source, urls):
                if not self._queue_page(url, source, page):
                    is_listed = bool(
                        source == "navigation"
                        and analysis.profile
                        and url.startswith(analysis.manual)
                    )
                    if is_listed or page.depth == 0:
                        self.indexes.note_outside_page(
                            url, is_listed=is_listed
                        )

    def _queue_assets(self, page: Task, analysis: Analysis) -> None:
        if compiled := analysis.compiled:
            for reference in compiled.references:
                self._queue_reference(reference, page)

    def _unseen(self, source: str, urls: Iterable[str]) -> list[str]:
        seen = self._seen[source]
        if len(seen) > _REMEMBERED_LINKS:
            seen.clear()
        unseen = [url for url in urls if url not in seen]
        seen.update(unseen)
        return unseen

    def _queue_page(
        self, found: str, source: str, parent: Task, role: str = ""
    ) -> bool:
        """Queue a URL if it is a page in scope, and return whether it is."""
        url = self._current_address(found)
        if (
            url
            and not file_types.is_surely_file(url)
            and self._urls.judge(url).in_scope
        ):
            self._add(TaskKind.PAGE, url, role, source, parent)
            return True
        return False

    def _queue_reference(self, reference: Reference, page: Task) -> None:
        kind = reference.kind
        if not is_web(reference.url) or not self._unseen(
            kind, [reference.url]
        ):
            return
        url = self._current_address(reference.url)
        if url is None:
            return
        if kind == "image":
            self._add(TaskKind.ASSET, url, IMAGE, kind, page)
        elif (
            self._urls.is_site_host(url)
            and (kind == "download" or file_types.looks_like_file(url))
            and not self._queue.state_of(page_key(url), TaskKind.PAGE)
        ):
            self._add(TaskKind.ASSET, url, "", "download", page)

    def _queue_index(self, index: SiteIndex, parent: Task) -> None:
        if not self._unseen(f"index {index.reader}", [index.url]):
            return
        if index.reader == "page":
            self._queue_page(index.url, "profile", parent, GUESSED)
        elif (
            (index.reader in self._sources or index.reader == ROBOTS)
            and (url := self._urls.normalise(index.url))
            and self._urls.is_site_host(url)
        ):
            self._add(TaskKind.INDEX, url, index.reader, "", parent)

    def _current_address(self, found: str) -> str | None:
        url = self._urls.normalise(found)
        if url and url != found:
            self._catalog.set_alias(page_key(found), page_key(url))
        return url

    def _add(
        self, kind: TaskKind, url: str, role: str, source: str, parent: Task
    ) -> None:
        # An asset is fetched with its page's manual, whatever its own URL is.
        owner, priority = parent.key, parent.priority
        if kind is TaskKind.PAGE:
            owner = page_key(url)
            priority = self._urls.settings_for(url).priority * STEP
        priority = self._queue.priorities.priority(owner, priority)
        # An index keeps its parent's depth, so that its many pages come early.
        depth = parent.depth + (kind is not TaskKind.INDEX)
        task = Task(kind, page_key(url), url, role, priority, depth)
        if not self._queue.add(task):
            if kind is TaskKind.PAGE and not role:
                self._guessing.confirm(task.key)
        elif limit := self._exceeded_limit(task):
            self._queue.finish(task, Cause.LIMIT, limit)
        if source:
            self._queue.note_source(task.key, source, parent.url)

    def _exceeded_limit(self, task: Task) -> str | None:
        limits = self._limits
        if len(task.url) > limits.max_url_length:
            return (
                f"longer than limits.max_url_length ({limits.max_url_length})"
            )
        if task.role == IMAGE:
            return None
        # The deepest pages keep their downloads, which may prove to be pages.
        if task.depth > limits.max_depth + (task.kind is TaskKind.ASSET):
            return f"deeper than limits.max_depth ({limits.max_depth})"
        path, has_query, _ = task.key.partition("?")
        most = limits.max_query_variants
        if has_query and self._queue.query_variants(path, most + 1) > most:
            return f"its path has more than limits.max_query_variants ({most})"
        return None
