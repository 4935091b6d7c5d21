"""Finds the faults that show only in the database, such as missing pages."""

from collections.abc import Iterator
from functools import cached_property

from storage.check.report import Finding
from storage.mirror import Mirror
from utils.records.navigation import walk
from utils.records.tasks import Cause, TaskKind
from utils.urls import page_key

_GONE = (Cause.MISSING, Cause.SOFT_404)
_WITHHELD = (Cause.FORBIDDEN, Cause.ROBOTS)
_NOT_WANTED = (Cause.OUTSIDE, Cause.SKIPPED)
_NOT_YET = "it has not been fetched yet; run the crawl again"

# Whatever was queued and left no file. A redirect's fate is its target's.
_WITHOUT_A_FILE = """
SELECT q.key, q.kind, q.url, coalesce(f.cause, ''), coalesce(f.message, ?)
FROM crawl_queue q LEFT JOIN failures f USING (key, kind)
WHERE q.kind IN ('page', 'asset') AND (q.state != 'done' OR f.key IS NOT NULL)
"""
_NAMES = """
WITH RECURSIVE names (key) AS (VALUES (?) UNION
    SELECT aliases.key FROM names JOIN aliases ON aliases.target = names.key)
"""
_LINKED_FROM = f"""{_NAMES}
SELECT DISTINCT path FROM names
JOIN page_links ON page_links.target = names.key
JOIN pages ON pages.key = page_links.page
"""
_ALIASES = f"{_NAMES} SELECT key FROM names"
_LISTED_IN = f"""{_NAMES}
SELECT source, found_on FROM names JOIN discovery_sources USING (key)
ORDER BY found_on
"""


def missing_from_crawl(mirror: Mirror) -> Iterator[Finding]:
    indexes = _StoredIndexes(mirror)
    for path, url, lost in mirror.db.rows(
        "SELECT path, url, lost_text FROM pages WHERE lost_text != ''"
    ):
        cause = f"the conversion dropped “{lost[:120]}”"
        yield Finding(f"output/{path}", 0, "lost-text", url, cause)
    for key, kind, url, cause, message in _without_a_file(mirror):
        if cause in (*_GONE, *_WITHHELD, *_NOT_WANTED):
            continue
        if kind == TaskKind.ASSET:
            for file in _linked_from(mirror, key):
                yield Finding(file, 0, "missing-asset", url, message)
        elif index := indexes.listing(key):
            yield Finding(index, 0, "missing-page", url, message)


def dead_on_site(mirror: Mirror) -> Iterator[Finding]:
    indexes = _StoredIndexes(mirror)
    for path, url in mirror.dead_fragments():
        cause = "the page's content has no such id on the site"
        yield Finding(f"output/{path}", 0, "dead-fragment", url, cause)
    for key, kind, url, cause, message in _without_a_file(mirror):
        if cause not in (*_GONE, *_WITHHELD):
            continue
        for file in _linked_from(mirror, key):
            if kind == TaskKind.ASSET:
                yield Finding(file, 0, "missing-asset", url, message)
            elif cause in _GONE:
                yield Finding(file, 0, "dead-link", url, message)
        if index := indexes.listing(key):
            yield Finding(index, 0, "missing-page", url, message)


def _without_a_file(mirror: Mirror) -> list[tuple[str, str, str, str, str]]:
    """A last good copy in the vault outweighs a later failure."""
    rows = mirror.db.rows(_WITHOUT_A_FILE, _NOT_YET).fetchall()
    return [row for row in rows if not mirror.catalog.locate(row[0])]


def _linked_from(mirror: Mirror, key: str) -> list[str]:
    return [f"output/{path}" for path in mirror.db.column(_LINKED_FROM, key)]


class _StoredIndexes:
    """Index files, and pages that are read for their links and not saved."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._readers = set(mirror.db.column("SELECT reader FROM sources"))

    def listing(self, key: str) -> str | None:
        """The address of a site index that names the page."""
        db = self._mirror.db
        for source, found_on in db.rows(_LISTED_IN, key).fetchall():
            if source in self._readers:
                return str(found_on)
        names = db.column(_ALIASES, key)
        return next(filter(None, map(self._on_pages.get, names)), None)

    @cached_property
    def _on_pages(self) -> dict[str, str]:
        named: dict[str, str] = {}
        for url, navigation in self._mirror.sources.navigations():
            if not self._mirror.resolve(url):
                listed = (each.url for each in walk(navigation.listing))
                for each in filter(None, (*navigation.urls(), *listed)):
                    named.setdefault(page_key(each), url)
        return named
