"""The crawl queue, with how each URL was found and why a URL failed."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from storage.db.database import MetadataDB, Store, marks
from storage.db.priorities import SHIFT_PRIORITY, STEP, ManualPriorities
from utils.records.manuals import ManualChoice
from utils.records.tasks import Cause, Task, TaskKind

_OPEN = "state NOT IN ('failed', 'done')"
_WAITING = f"{_OPEN} AND deferred = 0"
_COLUMNS = "kind, key, url, role, priority, depth"
_HAS_CAUSE = "(key, kind) IN (SELECT key, kind FROM failures WHERE cause = ?)"
_HIGHEST_PRIORITY = 2**62


class QueueCounts(NamedTuple):
    """The number of tasks in the queue, by state."""

    done: int
    queued: int
    failed: int


def _task(row: Sequence[Any]) -> Task:
    return Task(TaskKind(row[0]), *row[1:])


class CrawlQueue(Store):
    """The stored queue of URLs to visit, with the outcome of each."""

    def __init__(self, db: MetadataDB) -> None:
        super().__init__(db)
        self.priorities = ManualPriorities(db)

    def add(self, task: Task) -> bool:
        """Queue a task, unless it was ever queued before."""
        insert = f"INSERT OR IGNORE INTO crawl_queue ({_COLUMNS})"
        return bool(self._db.run(f"{insert} VALUES ({marks(6)})", *task))

    def note_source(self, key: str, source: str, found_on: str) -> None:
        self._db.add("discovery_sources", key, source, found_on)

    def head(self, count: int, kinds: Collection[TaskKind]) -> list[Task]:
        """The next tasks of these kinds, in the order of the crawl."""
        rows = self._db.rows(
            f"SELECT {_COLUMNS} FROM crawl_queue INDEXED BY crawl_order "
            f"WHERE {_WAITING} AND kind IN ({marks(len(kinds))}) "
            "ORDER BY priority DESC, depth, id LIMIT ?",
            *kinds,
            count,
        )
        return list(map(_task, rows))

    def origin_of(self, task: Task) -> Task:
        """The task that fetched what a verify or rebuild task works on."""
        if task.kind not in (TaskKind.VERIFY, TaskKind.REBUILD):
            return task
        row = self._db.row(
            f"SELECT {_COLUMNS} FROM crawl_queue WHERE key = ? "
            "AND kind NOT IN ('verify', 'rebuild') ORDER BY kind = 'asset'",
            task.key,
        )
        origin = _task(row) if row else task._replace(priority=0)
        return origin._replace(url=task.url)

    def state_of(self, key: str, kind: TaskKind) -> str | None:
        return self._db.get("crawl_queue", "state", key=key, kind=kind) or None

    def is_waiting(self, key: str, kind: TaskKind) -> bool:
        return bool(self._db.get("crawl_queue", _WAITING, key=key, kind=kind))

    def gave_no_content(self, key: str) -> bool:
        """Whether a page was requested, and gave no content."""
        db = self._db
        task = db.get_row("crawl_queue", "deferred", key=key, kind="page")
        has_failed = task and (task[0] or db.has("failures", key=key))
        return bool(has_failed) and not db.has("sources", key=key)

    def query_variants(self, path_key: str, enough: int) -> int:
        """How many queued pages differ from this one by a query alone."""
        query = (
            "SELECT count(*) FROM (SELECT 1 FROM crawl_queue WHERE "
            "key > ?1 || '?' AND key < ?1 || '@' AND kind != 'verify' "
            "LIMIT ?2)"
        )
        return int(self._db.value(query, path_key, enough))

    def start(self, tasks: Iterable[Task]) -> None:
        self._db.run_many(
            "UPDATE crawl_queue SET state = 'processing' "
            f"WHERE key = ? AND kind = ? AND {_OPEN}",
            ((task.key, task.kind) for task in tasks),
        )

    def finish(
        self, task: Task, cause: Cause | None = None, message: str = ""
    ) -> None:
        self._record_failure(task, cause, message)
        if task.kind in (TaskKind.VERIFY, TaskKind.REBUILD) and cause is None:
            self._db.delete("crawl_queue", key=task.key, kind=task.kind)
        else:
            state = "failed" if cause is Cause.FAILED else "done"
            self.set_state(task.key, task.kind, state)

    def defer(
        self, task: Task, cause: Cause | None = None, message: str = ""
    ) -> None:
        """Leave a task in the queue for the next run."""
        self._record_failure(task, cause, message)
        self.set_state(task.key, task.kind, "retry", deferred=True)

    def defer_host(self, host: str) -> None:
        self._db.run(
            "UPDATE crawl_queue SET deferred = 1 "
            f"WHERE key >= ?1 || '/' AND key < ?1 || '0' AND {_OPEN} "
            "AND kind != 'rebuild'",
            host,
        )

    def set_state(
        self, key: str, kind: str, state: str, *, deferred: bool = False
    ) -> None:
        values = {"state": state, "deferred": deferred}
        self._db.update("crawl_queue", values, key=key, kind=kind)

    def _record_failure(
        self, task: Task, cause: Cause | None, message: str
    ) -> None:
        key, kind = task.key, task.kind
        if cause is None:
            self._db.delete("failures", key=key, kind=kind)
        else:
            self._db.put("failures", key, kind, task.url, cause, message)

    def recover(self) -> None:
        """Queue again the tasks that an earlier run began or deferred."""
        self._db.run(
            "UPDATE crawl_queue SET state = 'retry', deferred = 0 "
            "WHERE state = 'processing' OR deferred"
        )

    def reopen(self, key: str) -> None:
        self._db.update("crawl_queue", {"state": "retry"}, key=key)

    def lower_priority(self, key: str) -> None:
        """Move a URL behind the others that have its priority."""
        self._db.run(SHIFT_PRIORITY, -STEP, key)

    def drop_failed_starts(self, keep: Collection[str]) -> None:
        """Forget the start pages that gave no content, except for `keep`."""
        for key in self._db.column(
            "SELECT key FROM crawl_queue WHERE kind = 'page' AND depth = 0 "
            "AND key NOT IN (SELECT key FROM sources)"
        ):
            if key not in keep:
                self._db.delete("crawl_queue", "failures", key=key)

    def narrow_to(self, choice: ManualChoice) -> None:
        """Drop the open tasks that lie outside the chosen manuals.

        If the user later chooses more manuals, their URLs are found again in
        the stored pages.
        """
        for key, kind, was_fetched in self._db.rows(
            "SELECT key, kind, digest NOTNULL FROM crawl_queue "
            f"LEFT JOIN validators USING (key, kind) WHERE {_OPEN}"
        ).fetchall():
            is_page = kind == TaskKind.PAGE
            if choice.admits(key) or not (is_page or choice.leaves_out(key)):
                continue
            if was_fetched:
                self.set_state(key, kind, "done")
            elif is_page:
                self._db.delete("crawl_queue", key=key, kind=kind)

    def retry(self, causes: Collection[Cause]) -> None:
        """Queue again the tasks that ended with one of these causes."""
        retry = f"UPDATE crawl_queue SET state = 'retry' WHERE {_HAS_CAUSE}"
        for cause in causes:
            self._db.run(retry, cause)

    def forget(self, causes: Collection[Cause]) -> None:
        """Drop the tasks with these causes, so they can be found again."""
        for cause in causes:
            self._db.run(f"DELETE FROM crawl_queue WHERE {_HAS_CAUSE}", cause)
            self._db.delete("failures", cause=cause)

    def revisit_all(self) -> None:
        """Queue every URL again, except those that a limit kept out."""
        self.priorities.start_over()
        self._db.run(
            f"UPDATE crawl_queue SET state = 'pending' WHERE NOT {_HAS_CAUSE}",
            Cause.LIMIT,
        )

    def rebuild_all(self) -> None:
        """Queue every kept source, ahead of all tasks that need a request."""
        self._db.delete("crawl_queue", "failures", kind=TaskKind.REBUILD)
        self._queue_kept_sources("1")

    def rebuild(self, keys: Iterable[str]) -> None:
        """Like `rebuild_all`, for the kept sources with these keys."""
        among = "key IN (SELECT value FROM json_each(?))"
        self._queue_kept_sources(among, json.dumps(list(keys)))

    def _queue_kept_sources(self, condition: str, *values: str) -> None:
        self._db.run(
            f"REPLACE INTO crawl_queue ({_COLUMNS}) "
            "SELECT 'rebuild', key, sources.url, reader, ?, 0 "
            "FROM (SELECT key, url, reader FROM sources UNION ALL "
            "SELECT key, url, '' FROM refused_sources) AS sources "
            "LEFT JOIN crawl_queue USING (key) "
            f"WHERE {condition} GROUP BY key ORDER BY min(id)",
            _HIGHEST_PRIORITY,
            *values,
        )

    def counts(self) -> QueueCounts:
        query = "SELECT state, count(*) FROM crawl_queue GROUP BY state"
        states = dict(self._db.rows(query))
        done, failed = states.pop("done", 0), states.pop("failed", 0)
        return QueueCounts(done, sum(states.values()), failed)
