"""Answers that may be walls, kept until other answers or a later day tell."""

from datetime import UTC, datetime
from typing import NamedTuple

from storage.db.database import MetadataDB
from storage.db.priorities import STEP


class Suspect(NamedTuple):
    """An answer that may not be the page that was asked for.

    `text` is a fingerprint of what came. `page` is a fingerprint of the page
    that should have come, so that two addresses of one page count once. It is
    None for an answer that is too weak a sign to be counted.
    """

    text: int
    page: int | None


class SuspectStore:
    """Holds the latest suspect answer of each URL, and the known walls."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def note(self, key: str, suspect: Suspect) -> None:
        self._db.run(
            "INSERT INTO suspect_answers VALUES (?1, ?2, ?3, ?4, 0) "
            "ON CONFLICT DO UPDATE SET text = ?2, page = ?3, "
            "first_seen = iif(text = ?2, first_seen, ?4)",
            key,
            *suspect,
            datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def forget(self, key: str) -> None:
        self._db.run("DELETE FROM suspect_answers WHERE key = ?", key)

    def first_seen(self, key: str, text: int) -> datetime | None:
        """Since when a URL has given this text and no other."""
        time = self._db.value(
            "SELECT first_seen FROM suspect_answers "
            "WHERE key = ? AND text = ?",
            key,
            text,
        )
        return datetime.fromisoformat(time) if time else None

    def pages_replaced_by(self, text: int) -> int:
        query = (
            "SELECT count(DISTINCT page) FROM suspect_answers WHERE text = ?"
        )
        return int(self._db.value(query, text))

    def held_back(self, prefix: str) -> list[str]:
        """The keys with this prefix whose answers were not accepted."""
        return self._db.column(
            "SELECT DISTINCT key FROM suspect_answers JOIN failures "
            "USING (key) WHERE instr(key, ?) = 1",
            prefix,
        )

    def is_wall(self, text: int) -> bool:
        query = "SELECT 1 FROM wall_texts WHERE text = ?"
        return bool(self._db.value(query, text))

    def declare_wall(self, text: int) -> list[str]:
        """Remember a text as a wall, and return the keys that gave it."""
        self._db.run("INSERT OR IGNORE INTO wall_texts VALUES (?)", text)
        return self._db.column(
            "DELETE FROM suspect_answers WHERE text = ? RETURNING key", text
        )

    def postpone(self, key: str) -> None:
        """Ask for a page again after the other pages have answered."""
        self._db.run(
            "UPDATE suspect_answers SET is_postponed = 1 WHERE key = ?", key
        )
        self._db.run(
            "UPDATE crawl_queue SET state = 'retry', priority = priority - ? "
            "WHERE key = ?",
            STEP,
            key,
        )

    def is_postponed(self, key: str) -> bool:
        query = "SELECT is_postponed FROM suspect_answers WHERE key = ?"
        return bool(self._db.value(query, key))

    def end_postponement(self, key: str) -> None:
        if self._db.run(
            "UPDATE suspect_answers SET is_postponed = 0 "
            "WHERE key = ? AND is_postponed",
            key,
        ):
            self._db.run(
                "UPDATE crawl_queue SET priority = priority + ? WHERE key = ?",
                STEP,
                key,
            )
