"""How many pages each site index named, and the dates that it gave them."""

from collections.abc import Mapping

from storage.db.database import Store


class ListingStore(Store):
    """Stores the page count and the dates that each site index gave."""

    def note(self, index: str, pages: int, dates: Mapping[str, str]) -> None:
        self._db.put("listings", index, pages)
        self._db.delete("listed_dates", listing=index)
        for key, date in dates.items():
            self._db.put("listed_dates", key, index, date)

    def total(self) -> int:
        """The number of listed pages, counted once for each index."""
        return int(self._db.value("SELECT total(pages) FROM listings"))
