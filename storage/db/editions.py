"""Which edition of each manual the mirror holds, and since when."""

from datetime import UTC, datetime
from typing import NamedTuple

from storage.db.database import MetadataDB

# A manual's edition is the one that most of its pages name.
_OF_MANUALS = """
SELECT root, edition, max(max(fetched)) OVER (PARTITION BY root)
FROM page_editions JOIN page_manuals USING (key)
GROUP BY root, edition ORDER BY root, count(*), edition = '', edition
"""


class Edition(NamedTuple):
    """A manual's version, and when it was last fetched.

    Either value is empty if it is not known. `fetched` is an ISO time in UTC.
    """

    name: str = ""
    fetched: str = ""

    def describe(self) -> str:
        day = self.fetched[:16].replace("T", " ")
        return ", ".join(
            filter(None, (self.name, day and f"fetched {day} UTC"))
        )


class Editions:
    """Stores the edition and the fetch time of each page."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def note_edition(self, key: str, edition: str) -> None:
        self._db.run(
            "INSERT INTO page_editions VALUES (?1, ?2, '') "
            "ON CONFLICT DO UPDATE SET edition = ?2",
            key,
            edition,
        )

    def note_fetch(self, key: str) -> None:
        self._db.run(
            "INSERT INTO page_editions VALUES (?1, '', ?2) "
            "ON CONFLICT DO UPDATE SET fetched = ?2",
            key,
            datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def of_manuals(self) -> dict[str, Edition]:
        """The edition of each manual, by its root."""
        return {
            root: Edition(name, fetched)
            for root, name, fetched in self._db.rows(_OF_MANUALS)
        }
