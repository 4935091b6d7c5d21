"""Answers that may be walls, kept until other answers or a later day tell."""

from datetime import UTC, datetime
from typing import NamedTuple

from storage.db.database import Store
from storage.db.priorities import SHIFT_PRIORITY, STEP

_TABLE = "suspect_answers"


class Suspect(NamedTuple):
    """An answer that may not be the page that was asked for.

    `text` is a fingerprint of what came. `page` is a fingerprint of the page
    that should have come, so that two addresses of one page count once. It is
    None for an answer that is too weak a sign to be counted.
    """

    text: int
    page: int | None


class SuspectStore(Store):
    """Holds the latest suspect answer of each URL, and the known walls."""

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
        self._db.delete(_TABLE, key=key)

    def first_seen(self, key: str, text: int) -> datetime | None:
        """Since when a URL has given this text and no other."""
        time = self._db.get(_TABLE, "first_seen", key=key, text=text)
        return datetime.fromisoformat(time) if time else None

    def pages_replaced_by(self, text: int) -> int:
        return int(self._db.get(_TABLE, "count(DISTINCT page)", text=text))

    def held_back(self, prefix: str) -> list[str]:
        """The keys with this prefix whose answers were not accepted."""
        return self._db.column(
            "SELECT DISTINCT key FROM suspect_answers JOIN failures "
            "USING (key) WHERE instr(key, ?) = 1",
            prefix,
        )

    def is_wall(self, text: int) -> bool:
        return self._db.has("wall_texts", text=text)

    def declare_wall(self, text: int) -> list[str]:
        """Remember a text as a wall, and return the keys that gave it."""
        self._db.add("wall_texts", text)
        statement = f"DELETE FROM {_TABLE} WHERE text = ? RETURNING key"
        return self._db.column(statement, text)

    def postpone(self, key: str) -> None:
        """Ask for a page again after the other pages have answered."""
        self._db.update(_TABLE, {"is_postponed": True}, key=key)
        self._db.update("crawl_queue", {"state": "retry"}, key=key)
        self._db.run(SHIFT_PRIORITY, -STEP, key)

    def is_postponed(self, key: str) -> bool:
        return self._db.has(_TABLE, key=key, is_postponed=True)

    def end_postponement(self, key: str) -> None:
        if self.is_postponed(key):
            self._db.update(_TABLE, {"is_postponed": False}, key=key)
            self._db.run(SHIFT_PRIORITY, STEP, key)
