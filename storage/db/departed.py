"""Pages that have left the mirror, and pages that came to it late."""

from typing import NamedTuple

from storage.db.database import Store
from storage.db.packing import compress, unpack_text

# The start of the key of a departed page whose address another page has now.
REPLACED = "replaced:"


class DepartedPage(NamedTuple):
    """A page that has left, and is remembered in case it returns.

    `path` is where its edited file lies, and where the user's links lead.
    """

    key: str
    path: str
    named_by: str
    title: str
    text: str


class PageHistory(Store):
    """Stores which pages have left, and in which update others arrived."""

    def note_departure(self, page: DepartedPage) -> None:
        text = compress(page.text.encode())
        self._db.put("departed_pages", *page[:-1], text)

    def departed(self) -> list[DepartedPage]:
        rows = self._db.rows("SELECT * FROM departed_pages ORDER BY key")
        return [
            DepartedPage(key, path, named_by, title, unpack_text(text))
            for key, path, named_by, title, text in rows
        ]

    def forget(self, key: str) -> None:
        self._db.delete("departed_pages", key=key)

    def note_arrivals(self, keys: list[str], moves: dict[str, str]) -> None:
        """`keys` are new pages. `moves` has each moved page's new key."""
        numbers = dict(self._db.rows("SELECT * FROM page_arrivals"))
        this_update = max(numbers.values(), default=0) + 1
        rows = [(key, this_update) for key in keys]
        rows += [(new, numbers.get(old, 0)) for old, new in moves.items()]
        self._db.run_many("REPLACE INTO page_arrivals VALUES (?, ?)", rows)

    def set_arrival(self, key: str, number: int) -> None:
        self._db.put("page_arrivals", key, number)

    def arrival(self, key: str) -> int:
        """The number of the update that brought a page, or 0 for the crawl."""
        return self._db.get("page_arrivals", "update_number", key=key) or 0
