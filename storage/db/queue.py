"""The crawl queue, with how each URL was found and why a URL failed."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from storage.db.database import MetadataDB
from storage.db.priorities import STEP, ManualPriorities
from utils.records.manuals import ManualChoice
from utils.records.tasks import Cause, Task, TaskKind

_OPEN = "state NOT IN ('failed', 'done')"
_COLUMNS = "kind, key, url, role, priority, depth"
_HIGHEST_PRIORITY = 2**62


class QueueCounts(NamedTuple):
    """The number of tasks in the queue, by state."""

    done: int
    queued: int
    failed: int


def _task(row: Sequence[Any]) -> Task:
    return Task(TaskKind(row[0]), *row[1:])


class CrawlQueue:
    """The stored queue of URLs to visit, with the outcome of each."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db
        self.priorities = ManualPriorities(db)

    def add(self, task: Task) -> bool:
        """Queue a task, unless it was ever queued before."""
        return bool(
            self._db.run(
                f"INSERT OR IGNORE INTO crawl_queue ({_COLUMNS}) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                *task[:6],
            )
        )

    def note_source(self, key: str, source: str, found_on: str) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO discovery_sources VALUES (?, ?, ?)",
            key,
            source,
            found_on,
        )

    def head(self, count: int, kinds: Collection[TaskKind]) -> list[Task]:
        """The next tasks of these kinds, in the order of the crawl."""
        rows = self._db.rows(
            f"SELECT {_COLUMNS} FROM crawl_queue INDEXED BY crawl_order "
            f"WHERE {_OPEN} AND deferred = 0 "
            f"AND kind IN ({','.join('?' * len(kinds))}) "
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
        state: str | None = self._db.value(
            "SELECT state FROM crawl_queue WHERE key = ? AND kind = ?",
            key,
            kind,
        )
        return state

    def is_waiting(self, key: str, kind: TaskKind) -> bool:
        return bool(
            self._db.value(
                "SELECT 1 FROM crawl_queue WHERE key = ? AND kind = ? "
                f"AND {_OPEN} AND deferred = 0",
                key,
                kind,
            )
        )

    def gave_no_content(self, key: str) -> bool:
        """Whether a page was requested, and gave no content."""
        return bool(
            self._db.value(
                "SELECT 1 FROM crawl_queue WHERE key = ?1 AND kind = 'page' "
                "AND (deferred OR key IN (SELECT key FROM failures)) "
                "AND key NOT IN (SELECT key FROM sources)",
                key,
            )
        )

    def query_variants(self, path_key: str, enough: int) -> int:
        """How many queued pages differ from this one by a query alone."""
        return int(
            self._db.value(
                "SELECT count(*) FROM (SELECT 1 FROM crawl_queue WHERE "
                "key > ?1 || '?' AND key < ?1 || '@' AND kind != 'verify' "
                "LIMIT ?2)",
                path_key,
                enough,
            )
        )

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
            self._db.run(
                "DELETE FROM crawl_queue WHERE key = ? AND kind = ?",
                task.key,
                task.kind,
            )
        else:
            self._set_state(
                task, "failed" if cause is Cause.FAILED else "done", 0
            )

    def defer(
        self, task: Task, cause: Cause | None = None, message: str = ""
    ) -> None:
        """Leave a task in the queue for the next run."""
        self._record_failure(task, cause, message)
        self._set_state(task, "retry", 1)

    def defer_host(self, host: str) -> None:
        self._db.run(
            "UPDATE crawl_queue SET deferred = 1 "
            f"WHERE key >= ?1 || '/' AND key < ?1 || '0' AND {_OPEN} "
            "AND kind != 'rebuild'",
            host,
        )

    def _set_state(self, task: Task, state: str, deferred: int) -> None:
        self._db.run(
            "UPDATE crawl_queue SET state = ?, deferred = ? "
            "WHERE key = ? AND kind = ?",
            state,
            deferred,
            task.key,
            task.kind,
        )

    def _record_failure(
        self, task: Task, cause: Cause | None, message: str
    ) -> None:
        where = (task.key, task.kind)
        if cause is None:
            self._db.run(
                "DELETE FROM failures WHERE key = ? AND kind = ?", *where
            )
        else:
            self._db.run(
                "REPLACE INTO failures VALUES (?, ?, ?, ?, ?)",
                *where,
                task.url,
                cause.value,
                message,
            )

    def recover(self) -> None:
        """Queue again the tasks that an earlier run began or deferred."""
        self._db.run(
            "UPDATE crawl_queue SET state = 'retry', deferred = 0 "
            "WHERE state = 'processing' OR deferred"
        )

    def reopen(self, key: str) -> None:
        self._db.run(
            "UPDATE crawl_queue SET state = 'retry' WHERE key = ?", key
        )

    def lower_priority(self, key: str) -> None:
        """Move a URL behind the others that have its priority."""
        self._db.run(
            "UPDATE crawl_queue SET priority = priority - ? WHERE key = ?",
            STEP,
            key,
        )

    def drop_failed_starts(self, keep: Collection[str]) -> None:
        """Forget the start pages that gave no content, except for `keep`."""
        for key in self._db.column(
            "SELECT key FROM crawl_queue WHERE kind = 'page' AND depth = 0 "
            "AND key NOT IN (SELECT key FROM sources)"
        ):
            if key not in keep:
                self._db.run("DELETE FROM crawl_queue WHERE key = ?", key)
                self._db.run("DELETE FROM failures WHERE key = ?", key)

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
                self._set_state(Task(kind, key, ""), "done", 0)
            elif is_page:
                self._db.run(
                    "DELETE FROM crawl_queue WHERE key = ? AND kind = 'page'",
                    key,
                )

    def retry(self, causes: Collection[Cause]) -> None:
        """Queue again the tasks that ended with one of these causes."""
        self._db.run_many(
            "UPDATE crawl_queue SET state = 'retry' WHERE (key, kind) IN "
            "(SELECT key, kind FROM failures WHERE cause = ?)",
            ((cause.value,) for cause in causes),
        )

    def forget(self, causes: Collection[Cause]) -> None:
        """Drop the tasks with these causes, so they can be found again."""
        for cause in causes:
            self._db.run(
                "DELETE FROM crawl_queue WHERE (key, kind) IN "
                "(SELECT key, kind FROM failures WHERE cause = ?)",
                cause.value,
            )
            self._db.run("DELETE FROM failures WHERE cause = ?", cause.value)

    def revisit_all(self) -> None:
        """Queue every URL again, except those that a limit kept out."""
        self.priorities.start_over()
        self._db.run(
            "UPDATE crawl_queue SET state = 'pending' WHERE (key, kind) "
            "NOT IN (SELECT key, kind FROM failures WHERE cause = ?)",
            Cause.LIMIT.value,
        )

    def rebuild_all(self) -> None:
        """Queue every kept source, ahead of all tasks that need a request."""
        self._db.run("DELETE FROM crawl_queue WHERE kind = 'rebuild'")
        self._db.run("DELETE FROM failures WHERE kind = 'rebuild'")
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
        return QueueCounts._make(
            self._db.row(
                "SELECT count(*) FILTER (WHERE state = 'done'), "
                f"count(*) FILTER (WHERE {_OPEN}), "
                "count(*) FILTER (WHERE state = 'failed') FROM crawl_queue"
            )
        )
