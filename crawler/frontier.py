"""Puts found URLs into the queue, within the scope and the limits."""

from collections import defaultdict
from collections.abc import Iterable

from crawler import file_types
from crawler.context import RunContext
from storage.db.guesses import GuessStore
from storage.db.priorities import STEP
from storage.db.unreached import UnreachedPages
from storage.mirror import Mirror
from utils.records.analysis import SiteIndex
from utils.records.compiled import Reference
from utils.records.tasks import GUESSED, IMAGE, ROBOTS, Cause, Task, TaskKind
from utils.urls import is_web, page_key

_REMEMBERED_URLS = 20_000


class Frontier:
    """Adds tasks to the queue.

    In each method, `parent` is the task that found the URL, and `source` names
    the way in which it was found.
    """

    def __init__(self, context: RunContext, mirror: Mirror) -> None:
        self._urls, self._limits = context.urls, context.limits
        self._readers = {ROBOTS, *context.registry.discovery_sources}
        self._mirror, self._queue = mirror, mirror.queue
        self._seen: dict[str, set[str]] = defaultdict(set)

    def unseen(self, source: str, urls: Iterable[str]) -> list[str]:
        """Most links are in a menu on every page, and need only one check."""
        seen = self._seen[source]
        if len(seen) > _REMEMBERED_URLS:
            seen.clear()
        unseen = [url for url in urls if url not in seen]
        seen.update(unseen)
        return unseen

    def add_page(
        self, found: str, source: str, parent: Task, role: str = ""
    ) -> bool:
        """Queue a URL if it is a page in scope, and return whether it is."""
        url = self._current_address(found)
        if not url or file_types.is_surely_file(url):
            return False
        if in_scope := self._urls.judge(url).in_scope:
            self.add(TaskKind.PAGE, url, role, source, parent)
        return in_scope

    def add_asset(self, reference: Reference, page: Task) -> None:
        """Queue what a page refers to, if it is an image or a download."""
        kind, found = reference.kind, reference.url
        if not is_web(found) or not self.unseen(kind, [found]):
            return
        if not (url := self._current_address(found)):
            return
        if kind == "image":
            self.add(TaskKind.ASSET, url, IMAGE, kind, page)
        elif (
            self._urls.is_site_host(url)
            and (kind == "download" or file_types.looks_like_file(url))
            and not self._queue.state_of(page_key(url), TaskKind.PAGE)
        ):
            self.add(TaskKind.ASSET, url, "", "download", page)

    def add_index(self, index: SiteIndex, parent: Task) -> None:
        if not self.unseen(f"index {index.reader}", [index.url]):
            return
        url = self._urls.normalise(index.url)
        if index.reader == "page":
            self.add_page(index.url, "profile", parent, GUESSED)
        elif (
            index.reader in self._readers
            and url
            and self._urls.is_site_host(url)
        ):
            self.add(TaskKind.INDEX, url, index.reader, "", parent)

    def note_outside_page(self, found: str, *, is_listed: bool) -> None:
        """Record a page that lies outside the start URL's folder."""
        url = self._urls.normalise(found)
        if not url or file_types.looks_like_file(url):
            return
        if self._urls.is_outside_start_folder(url):
            unreached = UnreachedPages(self._mirror.db)
            unreached.pass_over(page_key(url), url, is_listed=is_listed)

    def _current_address(self, found: str) -> str | None:
        url = self._urls.normalise(found)
        if url and url != found:
            self._mirror.catalog.set_alias(page_key(found), page_key(url))
        return url

    def add(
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
                GuessStore(self._mirror.db).confirm(task.key)
        elif limit := self._exceeded_limit(task):
            self._queue.finish(task, Cause.LIMIT, limit)
        if source:
            self._queue.note_source(task.key, source, parent.url)

    def _exceeded_limit(self, task: Task) -> str:
        limits = self._limits
        problem = limits.url_problem(task.url)
        if problem or task.role == IMAGE:
            return problem
        # The deepest pages keep their downloads, which may prove to be pages.
        if task.depth > limits.max_depth + (task.kind is TaskKind.ASSET):
            return f"deeper than limits.max_depth ({limits.max_depth})"
        path, has_query, _ = task.key.partition("?")
        most = limits.max_query_variants
        if has_query and self._queue.query_variants(path, most + 1) > most:
            return f"its path has more than limits.max_query_variants ({most})"
        return ""
