"""Writing the vault during a crawl, so that it can be read meanwhile."""

import time
from collections.abc import Awaitable, Callable

from storage.db.priorities import rank_of
from utils.records.tasks import Task

# Linking looks at the whole mirror, and must stay a small part of the work.
_WORK_PER_LINKING = 25
_SECONDS_WITHIN_A_MANUAL = 120


class PeriodicLinker:
    """Links after each manual, and now and then within a long one."""

    def __init__(self, link: Callable[[], Awaitable[None]]) -> None:
        self._link = link
        self._rank = 0
        self.seconds_taken = 0.0
        self._last = self._earliest = time.monotonic()

    async def before(self, task: Task) -> None:
        rank, now = rank_of(task.priority), time.monotonic()
        manual_is_done, self._rank = rank < self._rank, rank
        is_due = manual_is_done or now > self._last + _SECONDS_WITHIN_A_MANUAL
        if is_due and now >= self._earliest:
            await self._link()
            self._last = time.monotonic()
            self.seconds_taken = self._last - now
            self._earliest = now + self.seconds_taken * _WORK_PER_LINKING
