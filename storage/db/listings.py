"""How many pages each site index named, and the dates that it gave them."""

from collections.abc import Mapping

from storage.db.database import MetadataDB


class ListingStore:
    """Stores the page count and the dates that each site index gave."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def note(self, index: str, pages: int, dates: Mapping[str, str]) -> None:
        self._db.run("REPLACE INTO listings VALUES (?, ?)", index, pages)
        self._db.run("DELETE FROM listed_dates WHERE listing = ?", index)
        self._db.run_many(
            "INSERT INTO listed_dates VALUES (?, ?, ?)",
            ((key, index, date) for key, date in dates.items()),
        )

    def total(self) -> int:
        """The number of listed pages, counted once for each index."""
        return int(self._db.value("SELECT total(pages) FROM listings"))
