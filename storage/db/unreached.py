"""Pages that the site names, and that the mirror does not hold."""

import sqlite3

from storage.db.database import Store
from utils.records.tasks import CONTENTS

# Discovery sources that are neither a menu nor an index of the site's.
_UNLISTED = (
    "('start', 'anchor', 'rel', 'frame', 'redirect', 'profile', 'control', "
    "'script', 'image', 'download', 'rendering', 'file')"
)
# A page that the site has dropped is left out: the update reports it.
_NEVER_FETCHED = f"""SELECT cause, url, key FROM failures
WHERE kind = 'page' AND key NOT IN (SELECT key FROM sources)
AND NOT (cause = 'missing' AND key IN (SELECT owner FROM path_claims))
AND (NOT ? OR EXISTS (SELECT 1 FROM discovery_sources
    WHERE key = failures.key AND source NOT IN {_UNLISTED}))"""


class UnreachedPages(Store):
    """Records and finds the pages that are linked to but not mirrored."""

    def pass_over(self, key: str, url: str, *, is_listed: bool) -> None:
        """Note a page outside the folders that are mirrored."""
        self._db.add("passed_over", key, url, False)
        if is_listed:
            self._db.update("passed_over", {"is_listed": True}, key=key)

    def passed_over(self, *, only_listed: bool) -> list[str]:
        return self._db.column(
            "SELECT url FROM passed_over WHERE is_listed >= ? "
            "AND key NOT IN (SELECT key FROM crawl_queue) ORDER BY key",
            only_listed,
        )

    def never_fetched(self, *, only_listed: bool = False) -> sqlite3.Cursor:
        """The cause, URL and key of each page that never came.

        A page is listed if the site's own index or menu names it.
        """
        return self._db.rows(_NEVER_FETCHED, only_listed)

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
