"""Pages that the site names, and that the mirror does not hold."""

from typing import NamedTuple

from storage.db.database import Store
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


class UnreachedPages(Store):
    """Records and finds the pages that are linked to but not mirrored."""

    def pass_over(self, key: str, url: str, *, is_listed: bool) -> None:
        """Note a page outside the folders that are mirrored."""
        self._db.add("passed_over", key, url, False)
        if is_listed:
            self._db.update("passed_over", {"is_listed": True}, key=key)

    def passed_over(self, *, only_listed: bool) -> list[str]:
        return self._db.column(
            "SELECT url FROM passed_over "
            f"WHERE is_listed >= ? AND {_NOT_QUEUED} ORDER BY key",
            only_listed,
        )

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
        return self._db.column(
            "SELECT url FROM crawl_queue WHERE kind = 'index' "
            "AND state IN ('done', 'failed') "
            "AND key NOT IN (SELECT key FROM sources) AND EXISTS (SELECT 1 "
            "FROM discovery_sources WHERE key = crawl_queue.key "
            "AND source = ?) ORDER BY key",
            CONTENTS,
        )

    def page_with_scripts(self) -> str:
        query = "SELECT min(url) FROM sources WHERE script_group != ''"
        return str(self._db.value(query) or "")

    def awaits_browser(self) -> bool:
        return self._db.has("failures", cause=Cause.NO_BROWSER)
