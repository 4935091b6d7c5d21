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

    def note_arrivals(self, keys: list[str]) -> None:
        last = self._db.value("SELECT max(update_number) FROM page_arrivals")
        self._db.run_many(
            "REPLACE INTO page_arrivals VALUES (?, ?)",
            ((key, (last or 0) + 1) for key in keys),
        )

    def later_namesakes(self, key: str, title: str) -> list[str]:
        """The pages with this title that came later than the given page."""
        return self._db.column(
            "SELECT key FROM page_arrivals JOIN pages USING (key) "
            "WHERE title = ?2 AND update_number > coalesce("
            "(SELECT update_number FROM page_arrivals WHERE key = ?1), 0)",
            key,
            title,
        )


def _text(stored: bytes) -> str:
    return zlib.decompress(stored).decode()
