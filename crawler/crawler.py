"""The crawl loop, which is the only loop that commits results.

A limited number of visits (the *window*) run ahead of the loop, in any order.
Their results are committed strictly in the order of the queue, so the mirror
is the same at any concurrency.
"""

import asyncio
import sqlite3
import traceback
from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

from loguru import logger

from crawler.committer import Committer
from crawler.discovery import Discovery
from crawler.errors import PER_URL_ERRORS, HostDown
from crawler.visit.results import Result, Trail, Visit
from storage.mirror import Mirror
from utils.errors import Docs2VaultError, PageError, TransientError
from utils.records.events import Event, EventBus, PageFinished
from utils.records.tasks import Task, TaskKind

# These complete the pages that a run has saved, so --max-pages lets them run.
_FINISHING_KINDS = (TaskKind.ASSET, TaskKind.VERIFY, TaskKind.REBUILD)
_MAX_EARLY_VERIFICATIONS = 16
_WINDOW_PER_REQUEST = 12
_WIDENING_PER_PAGE = 4
# Reading a whole window from the queue is slow, so it is not done for each
# commit, but when the window has emptied to this share.
_NEARLY_FULL = 0.8


class TaskVisitor(Protocol):
    """Produces the result for a task, from the site or a stored copy."""

    async def visit(self, task: Task, trail: Trail) -> Result: ...

    async def revise(self, task: Task, trail: Trail, result: Result) -> Result:
        """Bring a result up to date with what was committed meanwhile."""


class DocumentationCrawler:
    """The crawl loop.

    It takes a task from the queue, has it visited, stores the result, and adds
    the links and assets that it found to the queue.
    """

    def __init__(
        self,
        mirror: Mirror,
        committer: Committer,
        discovery: Discovery,
        bus: EventBus,
        concurrency: int,
        max_pages: int | None,
    ) -> None:
        self._db, self._queue = mirror.db, mirror.queue
        self._committer, self._bus = committer, bus
        self._discovery = discovery
        self._concurrency, self._pages_left = concurrency, max_pages
        self._max_window = _WINDOW_PER_REQUEST * concurrency
        self._window, self._priority = concurrency, 0
        # The tasks of the last filling that are not yet committed. `_running`
        # is no measure of them, as it also holds visits that were overtaken.
        self._left_in_window = 0
        self._running: dict[tuple[TaskKind, str], asyncio.Task[Visit]] = {}
        self._abandoned: set[asyncio.Task[Visit]] = set()
        self._peeked: dict[tuple[TaskKind, str], asyncio.Task[Visit]] = {}
        # How many visits have ended, committed or not.
        self.visits = 0

    @property
    def pages_left(self) -> int | None:
        """How many more pages --max-pages allows."""
        return self._pages_left

    @property
    def visits_ahead(self) -> int:
        """The number of visits that have ended but are not yet committed."""
        waiting = (*self._running.values(), *self._peeked.values())
        return sum(each.done() for each in waiting)

    @property
    def stopped_at_max_pages(self) -> bool:
        return self._pages_left == 0 and bool(
            self._queue.head(1, [TaskKind.PAGE])
        )

    async def run(
        self,
        visitor: TaskVisitor,
        kinds: Collection[TaskKind],
        before: Callable[[Task], Awaitable[None]],
    ) -> None:
        """Work until no task of these kinds is left.

        `before` is called with each task just before the loop waits for it.
        """
        try:
            while task := self._next_task(visitor, kinds):
                await before(task)
                visit = await self._await_visit(visitor, task)
                self._discovery.mark_helper_page_as_index(visit.result)
                with self._db.transaction():
                    event, stored = self._committer.commit(task, visit)
                    if stored and not isinstance(visit.result, Exception):
                        self._discovery.queue_found(stored, visit.result)
                self._announce(task, event)
                self._drop_superseded(visit)
                # Lets requests and workers move while visits are ready.
                await asyncio.sleep(0)
        finally:
            running = [
                *self._running.values(),
                *self._peeked.values(),
                *self._abandoned,
            ]
            self._running, self._peeked = {}, {}
            for each in running:
                each.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _next_task(
        self, visitor: TaskVisitor, kinds: Collection[TaskKind]
    ) -> Task | None:
        task = self._advance(visitor, kinds)
        may_find_pages = TaskKind.PAGE in kinds and self._pages_left != 0
        if task is None and may_find_pages and self._discovery.fall_back():
            return self._advance(visitor, kinds)
        return task

    def _advance(
        self, visitor: TaskVisitor, kinds: Collection[TaskKind]
    ) -> Task | None:
        """Start visits to fill the window. Return the next task to commit."""
        if self._pages_left == 0:
            kinds = [kind for kind in kinds if kind in _FINISHING_KINDS]
        self._left_in_window -= 1
        if self._left_in_window > _NEARLY_FULL * self._max_window:
            for task in self._queue.head(1, kinds):
                is_running = (task.kind, task.key) in self._running
                if is_running and task.priority == self._priority:
                    return task
        ahead = self._queue.head(self._window, kinds)
        # A task of lower priority does not start until the others are done.
        ahead = [t for t in ahead if t.priority == ahead[0].priority]
        ahead = ahead[: self._window_size(ahead[0])] if ahead else []
        self._left_in_window = len(ahead)
        starting = [
            task
            for task in self._within_max_pages(ahead)
            if (task.kind, task.key) not in self._running
        ]
        if len(self._running) >= 2 * self._max_window:
            # Higher priorities have overtaken many visits, which now wait.
            starting = [task for task in starting if task is ahead[0]]
        early = self._committer.verifications.take_new_tasks()
        waiting = sum(kind is TaskKind.VERIFY for kind, _ in self._running)
        if TaskKind.VERIFY in kinds and waiting < _MAX_EARLY_VERIFICATIONS:
            starting += [task for task in early if task not in starting]
        with self._db.transaction():
            self._queue.start(starting)
        for task in starting:
            name = (task.kind, task.key)
            peeked = self._peeked.pop(name, None)
            self._running[name] = peeked or self._start(visitor, task)
        return ahead[0] if ahead else None

    def _start(self, visitor: TaskVisitor, task: Task) -> asyncio.Task[Visit]:
        async def counted() -> Visit:
            visit = await visit_once(visitor, task)
            self.visits += 1
            return visit

        return asyncio.create_task(counted())

    async def peek(self, visitor: TaskVisitor, task: Task) -> Visit:
        """Visit a task early. The loop uses the result when it gets there."""
        name = (task.kind, task.key)
        if name in self._running:
            return await self._running[name]
        if name not in self._peeked:
            self._peeked[name] = self._start(visitor, task)
        visit = await self._peeked[name]
        if isinstance(visit.result, TransientError | HostDown):
            # The fault may have passed by the time the loop reaches the task.
            del self._peeked[name]
        return visit

    def _window_size(self, task: Task) -> int:
        """How many visits may run ahead.

        The window is narrow at the start and after each manual. The next page
        may begin a long manual, and pages fetched with it would go stale.
        """
        if task.priority < self._priority:
            self._window = self._concurrency
        self._priority = task.priority
        window = self._window
        if task.kind is not TaskKind.INDEX:
            self._window = min(window + _WIDENING_PER_PAGE, self._max_window)
        return window

    def _within_max_pages(self, ahead: list[Task]) -> list[Task]:
        """No page is fetched that --max-pages would leave uncommitted."""
        if not self._pages_left:
            return ahead
        pages = 0
        for index, task in enumerate(ahead):
            pages += task.kind is TaskKind.PAGE
            if pages >= self._pages_left:
                return ahead[: index + 1]
        return ahead

    async def _await_visit(self, visitor: TaskVisitor, task: Task) -> Visit:
        visit = await self._running[task.kind, task.key]
        if not isinstance(visit.result, Exception):
            revised = visitor.revise(task, visit.trail, visit.result)
            visit = await _outcome(visit.trail, revised)
        del self._running[task.kind, task.key]
        return visit

    def _announce(self, task: Task, event: Event) -> None:
        if (
            self._pages_left
            and task.kind is TaskKind.PAGE
            and isinstance(event, PageFinished)
            and event.path
        ):
            self._pages_left -= 1
        self._bus.publish(event)

    def _drop_superseded(self, visit: Visit) -> None:
        """Abandon the visits that a redirect or an outage made needless."""
        if len(visit.trail.urls) > 1 or isinstance(visit.result, HostDown):
            for kind, key in list(self._running):
                if not self._queue.is_waiting(key, kind):
                    # Cancelling would kill the worker or browser that it uses.
                    abandoned = self._running.pop((kind, key))
                    self._abandoned.add(abandoned)
                    abandoned.add_done_callback(self._abandoned.discard)


async def visit_once(visitor: TaskVisitor, task: Task) -> Visit:
    trail = Trail([task.url])
    return await _outcome(trail, visitor.visit(task, trail))


async def _outcome(trail: Trail, work: Awaitable[Result]) -> Visit:
    try:
        return Visit(trail, await work)
    except PER_URL_ERRORS as error:
        return Visit(trail, error)
    except (Docs2VaultError, OSError, sqlite3.Error):
        raise
    except Exception as error:
        # An unexpected error on one page must not stop the other pages.
        logger.debug("{}", traceback.format_exc())
        return Visit(trail, PageError(f"{type(error).__name__}: {error}"))
