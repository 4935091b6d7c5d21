"""Finds the faults that show only in the database, such as missing pages."""

from functools import cache

from storage.check import Finding, Kind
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


def findings_in_records(mirror: Mirror) -> tuple[set[Finding], set[Finding]]:
    """The mirror's faults, and what is dead on the site itself."""
    db, faults, dead_on_site = mirror.db, set[Finding](), set[Finding]()
    query = "SELECT path, url, lost_text FROM pages WHERE lost_text != ''"
    for path, url, lost in db.rows(query):
        why = f"the conversion dropped “{lost[:120]}”"
        faults.add(Finding(f"output/{path}", 0, "lost-text", url, why))
    for path, url in mirror.dead_fragments():
        why = "the page's content has no such id on the site"
        finding = Finding(f"output/{path}", 0, "dead-fragment", url, why)
        dead_on_site.add(finding)
    readers = set(db.column("SELECT DISTINCT reader FROM sources"))
    unsaved_indexes = cache(lambda: _named_by_unsaved_pages(mirror))

    def index_that_names(key: str) -> str | None:
        for source, found_on in db.rows(_LISTED_IN, key).fetchall():
            if source in readers:
                return str(found_on)
        on_pages = map(unsaved_indexes().get, db.column(_ALIASES, key))
        return next(filter(None, on_pages), None)

    rows = db.rows(_WITHOUT_A_FILE, _NOT_YET).fetchall()
    for key, task, url, cause, why in rows:
        # A last good copy in the vault outweighs a later failure.
        if cause in _NOT_WANTED or mirror.catalog.locate(key):
            continue
        is_dead, is_asset = cause in _GONE + _WITHHELD, task == TaskKind.ASSET
        found = dead_on_site if is_dead else faults
        if is_asset or cause in _GONE:
            kind: Kind = "missing-asset" if is_asset else "dead-link"
            for path in db.column(_LINKED_FROM, key):
                found.add(Finding(f"output/{path}", 0, kind, url, why))
        if (is_dead or not is_asset) and (index := index_that_names(key)):
            found.add(Finding(index, 0, "missing-page", url, why))
    return faults, dead_on_site


def _named_by_unsaved_pages(mirror: Mirror) -> dict[str, str]:
    """For each key, a page that lists it, and is read only for its links."""
    named: dict[str, str] = {}
    for url, navigation in mirror.sources.navigations():
        if not mirror.resolve(url):
            listed = (each.url for each in walk(navigation.listing))
            for each in filter(None, (*navigation.urls(), *listed)):
                named.setdefault(page_key(each), url)
    return named
