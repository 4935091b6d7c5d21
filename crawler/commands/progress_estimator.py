"""How far a run has come, and how long the rest will take."""

import time
from collections import Counter

from crawler.context import RunContext
from crawler.crawler import DocumentationCrawler, TaskVisitor
from crawler.portal.explorer import PortalExplorer
from crawler.portal.previews import PagePreviewer
from crawler.visit.results import Visit
from crawler.workers.pool import Workers
from storage.db.meta import Meta
from storage.db.progress import CrawlProgress
from storage.mirror import Mirror
from utils.records.events import Progress
from utils.records.tasks import Task, TaskKind

_SECONDS_BETWEEN_EVENTS = 0.5
_VISITS_BEFORE_A_RATE = 10
# A manual's indexes and the like, beside its pages and images.
_OTHER_TASKS_PER_MANUAL = 3


class ProgressEstimator:
    """Publishes the progress of a crawl, with the time left.

    For a manual that has not been started, the queue holds only the front
    page. So on a portal, each manual's index is read early to learn its size.
    The crawl later reuses these visits.
    """

    def __init__(
        self,
        context: RunContext,
        mirror: Mirror,
        crawler: DocumentationCrawler,
        visitor: TaskVisitor,
        workers: Workers,
    ) -> None:
        self._context, self._mirror = context, mirror
        self._crawler, self._visitor = crawler, visitor
        self._workers, self._progress = workers, CrawlProgress(mirror.db)
        self._priorities = mirror.queue.priorities
        self._start_clock()
        self._due = self._linking_seconds = 0.0
        self._root = ""
        self._queue_is_complete = bool(
            context.disk or mirror.db.get_meta(Meta.UPDATING)
        )
        # For each root: its page count, and whether an index gave it.
        self._sizes = mirror.db.get_meta(Meta.MANUAL_SIZES)

    def _start_clock(self) -> None:
        self._began = time.monotonic()
        self._visits_before = self._crawler.visits

    async def before(self, task: Task, linking_seconds: float) -> None:
        """Publish the progress, before the crawl commits `task`.

        `linking_seconds` is how long the vault last took to write. The run
        ends by writing it once more.
        """
        self._linking_seconds = linking_seconds
        if task.kind is TaskKind.PAGE:
            self._root = self._priorities.manual_of(task.key)
        if task.kind is TaskKind.REBUILD:
            self._queue_is_complete = True
        elif self._is_unmeasured_portal and self._crawler.pages_left is None:
            await self._measure_portal()
        self._publish()

    @property
    def _is_unmeasured_portal(self) -> bool:
        is_known = self._sizes is not None or self._queue_is_complete
        return not is_known and len(self._priorities) > 1

    async def _measure_portal(self) -> None:
        async def peek(task: Task) -> Visit:
            self._publish(explorer.found)
            return await self._crawler.peek(self._visitor, task)

        urls = self._context.urls
        previewer = PagePreviewer(urls, self._mirror, self._workers, peek)
        explorer = PortalExplorer(urls, previewer)
        manuals, db = await explorer.run(), self._mirror.db
        self._sizes = {
            each.root: (each.pages or each.linked, each.pages is not None)
            for each in manuals
        }
        db.set_meta(Meta.MANUAL_SIZES, self._sizes)
        db.set_meta(Meta.MANUAL_TITLES, {m.root: m.title for m in manuals})
        # Front pages also fetch style sheets, so they would skew the rate.
        self._start_clock()

    def _publish(self, manuals_found: int | None = None) -> None:
        began = time.monotonic()
        if began < self._due:
            return
        counts = self._progress.by_state()
        done, waiting = counts["done"], counts["open"]
        unqueued = self._unqueued_pages()
        pages_left = waiting[TaskKind.PAGE] + sum(unqueued)
        self._context.bus.publish(
            Progress(
                done.total(),
                waiting.total(),
                counts["failed"].total(),
                self._mirror.manuals.title_of(self._root),
                done[TaskKind.PAGE],
                pages_left,
                done[TaskKind.ASSET],
                waiting[TaskKind.ASSET],
                self._seconds_left(done, waiting, pages_left, len(unqueued)),
                manuals_found,
            )
        )
        # Counting a long queue must stay a small part of the work.
        cost = time.monotonic() - began
        self._due = began + max(_SECONDS_BETWEEN_EVENTS, cost * 200)

    def _unqueued_pages(self) -> list[int]:
        """The number of pages not yet queued, for each unfinished manual."""
        if self._queue_is_complete or not self._sizes:
            return []
        return [
            max(pages - self._progress.pages_queued(root), 0)
            for root, (pages, _) in self._sizes.items()
            if root not in self._priorities or root == self._root
        ]

    def _seconds_left(
        self,
        done: Counter[TaskKind],
        waiting: Counter[TaskKind],
        pages_left: int,
        manuals_left: int,
    ) -> int | None:
        crawler, pages_done = self._crawler, done[TaskKind.PAGE]
        visits = crawler.visits - self._visits_before
        if crawler.pages_left is not None and crawler.pages_left <= pages_left:
            pages_left, manuals_left = crawler.pages_left, 0
        elif not self._is_counted(pages_done + pages_left):
            return None
        if visits < _VISITS_BEFORE_A_RATE:
            return None
        tasks: float = waiting.total() - waiting[TaskKind.PAGE] + pages_left
        tasks += manuals_left * _OTHER_TASKS_PER_MANUAL
        if not self._queue_is_complete:
            assets = done[TaskKind.ASSET] + waiting[TaskKind.ASSET]
            tasks += pages_left * assets / max(pages_done, 1)
        tasks = max(tasks - crawler.visits_ahead, 0)
        pace = (time.monotonic() - self._began) / visits
        return round(tasks * pace + self._linking_seconds)

    def _is_counted(self, pages: int) -> bool:
        """Whether site indexes list most of the pages."""
        if self._queue_is_complete or self._is_unmeasured_portal:
            return self._queue_is_complete
        sizes = (self._sizes or {}).values()
        indexed: int = sum(size for size, is_indexed in sizes if is_indexed)
        return 2 * max(indexed, self._mirror.listings.total()) >= pages
