"""The edition that each page names, and when the page was last fetched."""

from datetime import UTC, datetime

from storage.db.database import Store


class Editions(Store):
    """Stores the edition and the fetch time of each page.

    `ManualStore` works out the edition of a whole manual from these.
    """

    def note_edition(self, key: str, edition: str) -> None:
        self._db.add("page_editions", key, "", "")
        self._db.update("page_editions", {"edition": edition}, key=key)

    def note_fetch(self, key: str) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self._db.add("page_editions", key, "", "")
        self._db.update("page_editions", {"fetched": now}, key=key)

    def fetch_times(self) -> dict[str, str]:
        """The time of each manual's last fetch, in UTC, by its root."""
        query = (
            "SELECT root, max(fetched) FROM page_editions "
            "JOIN page_manuals USING (key) GROUP BY root"
        )
        return dict(self._db.rows(query))
