"""Pages that the site names, and that the mirror does not hold."""

from typing import NamedTuple

from storage.db.database import MetadataDB
from utils.records.tasks import CONTENTS, Cause

# Discovery sources that are neither a menu nor an index of the site's.
_UNLISTED = (
    "('start', 'anchor', 'rel', 'frame', 'redirect', 'profile', 'control', "
    "'script', 'image', 'download', 'rendering', 'file')"
)
_NOT_QUEUED = "key NOT IN (SELECT key FROM crawl_queue)"
# A page that the site has dropped is left out: the update reports it.
_NEVER_FETCHED = """failures
WHERE kind = 'page' AND key NOT IN (SELECT key FROM sources)
AND NOT (cause = 'missing' AND key IN (SELECT owner FROM path_claims))"""


class MissedPages(NamedTuple):
    """The number of pages that one cause kept out, with an example URL."""

    cause: Cause
    pages: int
    url: str


class UnreachedPages:
    """Records and finds the pages that are linked to but not mirrored."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def pass_over(self, key: str, url: str, *, is_listed: bool) -> None:
        """Note a page outside the folders that are mirrored."""
        self._db.run(
            "INSERT INTO passed_over VALUES (?1, ?2, ?3) "
            "ON CONFLICT (key) DO UPDATE SET is_listed = is_listed OR ?3",
            key,
            url,
            is_listed,
        )

    def passed_over(self, *, only_listed: bool) -> list[str]:
        urls: list[str] = self._db.column(
            "SELECT url FROM passed_over "
            f"WHERE is_listed >= ? AND {_NOT_QUEUED} ORDER BY key",
            only_listed,
        )
        return urls

    def causes(self) -> list[tuple[str, Cause]]:
        """The key of each page that could not be fetched, with the cause."""
        rows = self._db.rows(f"SELECT key, cause FROM {_NEVER_FETCHED}")
        return [(key, Cause(cause)) for key, cause in rows]

    def lost(self, *, only_listed: bool) -> list[MissedPages]:
        """The pages that could not be fetched, by cause, commonest first."""
        rows = self._db.rows(
            f"SELECT cause, count(*), min(url) FROM {_NEVER_FETCHED} "
            "AND (NOT ? OR EXISTS (SELECT 1 FROM discovery_sources "
            f"WHERE key = failures.key AND source NOT IN {_UNLISTED})) "
            "GROUP BY cause ORDER BY count(*) DESC, cause",
            only_listed,
        )
        return [MissedPages(Cause(cause), *rest) for cause, *rest in rows]

    def contents_files(self) -> list[str]:
        """The contents files that are linked to and could not be read."""
        urls: list[str] = self._db.column(
            "SELECT url FROM crawl_queue WHERE kind = 'index' "
            "AND state IN ('done', 'failed') "
            "AND key NOT IN (SELECT key FROM sources) AND EXISTS (SELECT 1 "
            "FROM discovery_sources WHERE key = crawl_queue.key "
            "AND source = ?) ORDER BY key",
            CONTENTS,
        )
        return urls

    def page_with_scripts(self) -> str:
        query = "SELECT min(url) FROM sources WHERE script_group != ''"
        return str(self._db.value(query) or "")

    def awaits_browser(self) -> bool:
        query = "SELECT 1 FROM failures WHERE cause = ?"
        return bool(self._db.value(query, Cause.NO_BROWSER.value))
