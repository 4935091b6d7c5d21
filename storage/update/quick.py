"""`update --quick`: checks in full only the manuals that show a change.

A few *probes* are requested from each manual: its front page, its index files
and a sample of its pages. Its other URLs are set aside as done. They return to
the queue if a probe, or a date in a sitemap, is no longer as it was.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from storage.db.manuals import Manual
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.mirror import Mirror
from utils.records.tasks import WATCHED, TaskKind
from utils.roots import root_of

_LARGEST_INDEXES = 2
_SMALLEST_SAMPLE = 2
# The samples of so many quick updates cover every page of a manual.
_UPDATES_PER_ROUND = 30
# A date with no time says nothing about a later change on that day. So it is
# evidence only if the page was checked after the day ended in every time zone.
_IS_DATED = """EXISTS (
    SELECT 1 FROM listed_dates AS listed WHERE listed.key = crawl_queue.key
    AND (
        length(date) > 10 AND date NOT LIKE '%T00:00%'
        OR substr(date, 1, 10) < substr(
            date(fetched, '-12 hours'), 1, min(length(date), 10)
        )
    )
)"""
# A URL that gave nothing is always asked for: an upload may have been running.
_FINISHED_TASKS = f"""
SELECT key, kind, root, coalesce(listings.pages, 0),
    role = '{WATCHED}' AND sources.url NOTNULL,
    {_IS_DATED} AND NOT coalesce(is_rendered, 0)
FROM crawl_queue LEFT JOIN failures USING (key, kind)
LEFT JOIN page_manuals USING (key) LEFT JOIN listings USING (key)
LEFT JOIN sources USING (key) LEFT JOIN page_editions USING (key)
WHERE state = 'done' AND role NOT IN ('robots', 'sitemap') AND cause IS NULL
AND (kind != 'page' OR sources.url NOTNULL OR key IN (SELECT key FROM assets))
"""
_PROBE_ANSWERS = """
SELECT key, kind, digest, cause, target,
    state = 'done' AND NOT deferred, etag, last_modified
FROM quick_tasks JOIN crawl_queue USING (key, kind)
LEFT JOIN validators USING (key, kind) LEFT JOIN failures USING (key, kind)
LEFT JOIN aliases USING (key)
WHERE root = ? AND is_witness ORDER BY key, kind"""
_DATES = """
SELECT key, date FROM quick_tasks JOIN listed_dates USING (key)
WHERE root = ? ORDER BY key, date"""
_SET_ASIDE = "SELECT key, kind FROM quick_tasks WHERE NOT is_witness"
_GROUPS = """
SELECT script_group FROM quick_tasks JOIN sources USING (key)"""
_SET_STATE = "UPDATE crawl_queue SET state = ? WHERE (key, kind)"
# The scripts of such groups may have changed, though no page has.
_FORGET_GROUPS = """
DELETE FROM script_groups WHERE NOT needs_browser AND signature"""


class _FinishedTask(NamedTuple):
    key: str
    kind: str
    # Set for a page in the vault.
    root: str | None
    pages_listed: int
    is_watched: bool
    is_dated: bool


class QuickUpdate:
    """Sets aside the URLs of manuals whose probes have not changed."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db

    def begin(self) -> None:
        """Queue every URL again, except those that probes stand for."""
        db = self._db
        number = db.get_meta(Meta.QUICK_UPDATES, 0) + 1
        db.set_meta(Meta.QUICK_UPDATES, number)
        for task in self._plan(number):
            db.add("quick_tasks", *task)
        for root in db.column("SELECT DISTINCT root FROM quick_tasks"):
            db.put("quick_checks", root, *self._probe_digests(root))
        self._mirror.queue.revisit_all()
        db.run(f"{_SET_STATE} IN ({_SET_ASIDE})", "done")
        db.run(f"{_FORGET_GROUPS} NOT IN ({_GROUPS})")

    def _plan(self, number: int) -> Iterator[tuple[str, str, str, bool]]:
        manuals = {each.root: each for each in self._mirror.manuals.all()}
        by_root: dict[str, list[_FinishedTask]] = defaultdict(list)
        assets = set()
        for task in map(_FinishedTask._make, self._db.rows(_FINISHED_TASKS)):
            if task.kind == TaskKind.ASSET:
                assets.add(task.key)
            elif root := task.root or root_of(task.key, manuals):
                by_root[root].append(task)
        covered = {}
        for root, tasks in by_root.items():
            for task, is_probe in _roles(manuals[root], tasks, number):
                covered[task.key] = root
                yield root, task.key, task.kind, is_probe
        # An image is set aside if all the pages that show it are.
        shown_in: dict[str, set[str]] = defaultdict(set)
        for page, asset in self._db.rows(
            "SELECT page, target FROM crawl_queue "
            "JOIN page_links ON target = key WHERE kind = 'asset'"
        ):
            shown_in[asset].add(covered.get(page, ""))
        for asset, roots in shown_in.items():
            if asset in assets and "" not in roots:
                yield from ((r, asset, TaskKind.ASSET, False) for r in roots)

    def _probe_digests(self, root: str) -> tuple[str, ...]:
        """Digests of the probes' contents, and of their ETags and dates."""
        rows = self._db.rows(_PROBE_ANSWERS, root).fetchall()
        dates = self._db.rows(_DATES, root).fetchall()
        content, stamps = [r[:-2] for r in rows], [r[-2:] for r in rows]
        texts = (json.dumps([content, dates]), json.dumps(stamps))
        return tuple(digest_of(text.encode()) for text in texts)

    def reopen_rebuilt(self) -> bool:
        """Queue the manuals whose probes changed, and say if there are any.

        A new ETag on the same bytes counts too, since a rebuild may change a
        page and leave every index as it was.
        """
        rows = self._db.rows("SELECT * FROM quick_checks").fetchall()
        changed = [r[0] for r in rows if self._probe_digests(r[0]) != r[1:]]
        self._reopen(changed)
        return bool(changed)

    def give_up(self) -> None:
        """A plain `update` goes on from a quick one, and checks all."""
        self._reopen(self._db.column("SELECT root FROM quick_checks"))

    def _reopen(self, roots: list[str]) -> None:
        db, set_aside = self._db, f"{_SET_ASIDE} AND root = ?"
        with db.transaction():
            for root in roots:
                db.run(f"{_SET_STATE} IN ({set_aside})", "pending", root)
                db.run(f"{_FORGET_GROUPS} IN ({_GROUPS} WHERE root = ?)", root)
                db.delete("quick_tasks", "quick_checks", root=root)

    def end(self) -> list[Manual]:
        """Return the manuals that were only sampled."""
        roots = set(self._db.column("SELECT root FROM quick_checks"))
        self._db.delete("quick_checks", "quick_tasks")
        manuals = self._mirror.manuals.all() if roots else []
        return [each for each in manuals if each.root in roots]


def _roles(
    manual: Manual, tasks: list[_FinishedTask], number: int
) -> list[tuple[_FinishedTask, bool]]:
    """The tasks that a manual's evidence covers, and which are probes."""
    indexes = [t for t in tasks if t.kind == TaskKind.INDEX and t.pages_listed]
    indexes.sort(key=lambda task: (-task.pages_listed, task.key))
    indexes[_LARGEST_INDEXES:] = [t for t in tasks if t.is_watched]
    if not indexes:
        tasks = [t for t in tasks if t.is_dated or t.key == manual.front]
    body = sorted(t for t in tasks if t.root and t.key != manual.front)
    if len(body) <= _SMALLEST_SAMPLE and not indexes:
        return []
    # Every n-th page, starting one page further with each update.
    step = max(1, min(_UPDATES_PER_ROUND, len(body) // _SMALLEST_SAMPLE))
    probes = {*indexes, *body[number % step :: step]}
    return [(t, t in probes or t.key == manual.front) for t in tasks]
