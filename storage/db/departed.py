"""Pages that have left the mirror, and pages that came to it late."""

import zlib
from typing import NamedTuple

from storage.db.database import MetadataDB
from storage.db.packing import compress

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


class PageHistory:
    """Stores which pages have left, and in which update others arrived."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def note_departure(self, page: DepartedPage) -> None:
        self._db.run(
            "REPLACE INTO departed_pages VALUES (?, ?, ?, ?, ?)",
            *page[:-1],
            compress(page.text.encode()),
        )

    def departed(self) -> list[DepartedPage]:
        rows = self._db.rows("SELECT * FROM departed_pages ORDER BY key")
        return [
            DepartedPage(key, path, named_by, title, _text(text))
            for key, path, named_by, title, text in rows
        ]

    def forget(self, key: str) -> None:
        self._db.run("DELETE FROM departed_pages WHERE key = ?", key)

    def note_arrivals(self, keys: list[str], moves: dict[str, str]) -> None:
        """`keys` are new pages. `moves` has each moved page's new key."""
        numbers = dict(self._db.rows("SELECT * FROM page_arrivals"))
        this_update = max(numbers.values(), default=0) + 1
        rows = [(key, this_update) for key in keys]
        rows += [(new, numbers.get(old, 0)) for old, new in moves.items()]
        self._db.run_many("REPLACE INTO page_arrivals VALUES (?, ?)", rows)

    def set_arrival(self, key: str, number: int) -> None:
        self._db.run("REPLACE INTO page_arrivals VALUES (?, ?)", key, number)

    def arrival(self, key: str) -> int:
        """Zero for a page of the first crawl."""
        query = "SELECT update_number FROM page_arrivals WHERE key = ?"
        return self._db.value(query, key) or 0


def _text(stored: bytes) -> str:
    return zlib.decompress(stored).decode()
