"""The texts that pages have turned into, and those that proved to be walls."""

from typing import NamedTuple

from storage.db.database import MetadataDB
from storage.db.priorities import STEP


class Sighting(NamedTuple):
    """A text in the place of a page, which `was` tells from other pages.

    It is a wall once `enough` different pages have its `signature`. `words`
    tell a page that has nearly the same text.
    """

    signature: str
    was: str
    enough: int
    words: frozenset[str] = frozenset()


class WallStore:
    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def has_any(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM walls"))

    def is_known(self, sighting: Sighting) -> bool:
        query = "SELECT 1 FROM walls WHERE signature = ?"
        return bool(self._db.value(query, sighting.signature))

    def words_of_each(self) -> list[set[str]]:
        query = "SELECT words FROM walls WHERE words != ''"
        return [set(words.split()) for words in self._db.column(query)]

    def note(self, key: str, sighting: Sighting) -> bool:
        """Whether it is now known for a wall."""
        signature, was, enough, words = sighting
        self._db.run(
            "REPLACE INTO sightings VALUES (?, ?, ?, 0)", key, signature, was
        )
        self._db.run(
            "INSERT OR IGNORE INTO walls SELECT ?1, ?2 WHERE ?3 <= "
            "(SELECT count(DISTINCT was) FROM sightings WHERE signature = ?1)",
            signature,
            " ".join(sorted(words)),
            enough,
        )
        return self.is_known(sighting)

    def take_sighted(self, sighting: Sighting) -> list[str]:
        """The key of each page that showed this text, for the last time."""
        return self._db.column(
            "DELETE FROM sightings WHERE signature = ? RETURNING key",
            sighting.signature,
        )

    def put_back(self, key: str) -> None:
        """Ask for a page again once the others have shown what they are."""
        self._db.run("UPDATE sightings SET waits = 1 WHERE key = ?", key)
        self._db.run(
            "UPDATE crawl_queue SET state = 'retry', priority = priority - ? "
            "WHERE key = ?",
            STEP,
            key,
        )

    def was_put_back(self, key: str) -> bool:
        query = "SELECT waits FROM sightings WHERE key = ?"
        return bool(self._db.value(query, key))

    def end_wait(self, key: str) -> None:
        query = "UPDATE sightings SET waits = 0 WHERE key = ? AND waits"
        if self._db.run(query, key):
            self._db.run(
                "UPDATE crawl_queue SET priority = priority + ? WHERE key = ?",
                STEP,
                key,
            )
