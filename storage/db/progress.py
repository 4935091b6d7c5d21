"""How far the crawl has come: by kind of task, and by manual."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from storage.db.database import Store, marks
from storage.db.manuals import ManualStore
from storage.db.priorities import UNDER
from storage.db.unreached import UnreachedPages
from utils.records.tasks import Cause, TaskKind
from utils.roots import root_of

_FAILED = (Cause.FAILED, Cause.LOGIN, Cause.LIMIT, Cause.UNREADABLE)
_MISSING = (Cause.MISSING, Cause.SOFT_404)
_DENIED = (Cause.FORBIDDEN, Cause.ROBOTS, Cause.WALL)
# An image may be in any folder. It counts for the manuals that show it.
_UNFINISHED = f"""
SELECT DISTINCT key, kind, coalesce(root, key), state IN ('done', 'failed')
FROM (
    SELECT queue.key, queue.kind, state, root FROM crawl_queue AS queue
    LEFT JOIN page_links ON queue.kind = 'asset' AND target = queue.key
    LEFT JOIN page_manuals ON page_manuals.key = page
    WHERE state NOT IN ('done', 'failed') OR (queue.key, queue.kind) IN (
        SELECT key, kind FROM failures
        WHERE cause IN ({marks(len(_FAILED))})
    )
)"""


class ManualCounts(NamedTuple):
    """The number of a manual's pages, and of the URLs that it lacks.

    `failed` counts the URLs that could not be fetched, and `missing` the pages
    that are linked to but do not exist on the site.
    """

    pages: int
    queued: int
    failed: int
    missing: int
    is_chosen: bool


class CrawlProgress(Store):
    """Counts the finished and unfinished tasks in the queue."""

    def by_state(self) -> dict[str, Counter[TaskKind]]:
        """The kinds of task that are `done`, `failed` and `open`."""
        tally: dict[str, Counter[TaskKind]] = defaultdict(Counter)
        query = "SELECT state, kind, count(*) FROM crawl_queue GROUP BY 1, 2"
        for state, kind, number in self._db.rows(query):
            group = state if state in ("done", "failed") else "open"
            tally[group][TaskKind(kind)] += number
        return tally

    def pages_queued(self, root: str) -> int:
        query = f"SELECT count(*) FROM crawl_queue WHERE {UNDER} AND kind = ?2"
        return int(self._db.value(query, root, TaskKind.PAGE))

    def by_manual(self, roots: Collection[str]) -> dict[str, ManualCounts]:
        keys = self._db.column("SELECT key FROM pages")
        pages = Counter(root_of(key, roots) for key in keys)
        unfinished = Counter(
            (root_of(owner, roots), has_ended)
            for _, _, owner, has_ended in self._db.rows(_UNFINISHED, *_FAILED)
        )
        absent = Counter(
            (root_of(key, roots), cause in _MISSING)
            for cause, _, key in UnreachedPages(self._db).never_fetched()
            if cause in (*_MISSING, *_DENIED)
        )
        choice = ManualStore(self._db).choice()
        return {
            root: ManualCounts(
                pages[root],
                unfinished[root, False],
                unfinished[root, True] + absent[root, False],
                absent[root, True],
                not choice or not choice.leaves_out(root),
            )
            for root in roots
        }
