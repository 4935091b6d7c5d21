"""Addresses that may not exist, and how many of them are worth a request.

Guesses that were made in the same way share an origin. An origin gets a few
tries, and earns more with each that proves right. So a long list of real
pages is followed to its end, and a wrong one costs next to nothing.
"""

from typing import NamedTuple

from storage.db.database import Store
from utils.records.tasks import GUESSED, TaskKind

FIRST_TRIES = 12
TRIES_PER_HIT = 4
_NEXT_GUESS = """SELECT rowid, key, kind, url, origin, found_on, depth
FROM guesses WHERE origin = ? AND taken = 0 ORDER BY rowid"""


class Guess(NamedTuple):
    """An address that may not exist.

    `found_on` is a page, even where a file of that page named the address.
    """

    key: str
    kind: TaskKind
    url: str
    origin: str
    found_on: str
    depth: int


class GuessStore(Store):
    """Holds guesses until their origin has the request budget for them."""

    def hold(self, guess: Guess) -> None:
        self._db.run(
            "INSERT INTO guesses VALUES (?1, ?2, ?3, ?4, ?5, ?6, 0) "
            # The queue forgets what a limit kept out, once that is raised.
            "ON CONFLICT (key, kind, origin) DO UPDATE SET taken = 0 WHERE "
            "NOT EXISTS (SELECT 1 FROM crawl_queue WHERE key = ?1)",
            *guess,
        )

    def take(self, origin: str) -> list[Guess]:
        """The unqueued guesses that fit into their origin's request budget."""
        db = self._db
        earned = db.get("guess_origins", "earned", origin=origin) or 0
        taken: list[Guess] = []
        while len(taken) < FIRST_TRIES + earned and (
            row := db.row(_NEXT_GUESS, origin)
        ):
            rowid, key, kind, *rest = row
            db.update("guesses", {"taken": 1}, rowid=rowid)
            if not db.has("crawl_queue", key=key, kind=kind):
                taken.append(Guess(key, TaskKind(kind), *rest))
        self._earn(origin, -len(taken))
        return taken

    def proved_right(self, key: str, kind: TaskKind) -> list[str]:
        """Raise the budget of each origin that guessed a page; return them."""
        tried = "WHERE key = ? AND kind = ? AND taken = 1"
        statement = f"UPDATE guesses SET taken = 2 {tried} RETURNING origin"
        origins = sorted(self._db.column(statement, key, kind))
        for origin in origins:
            self._earn(origin, TRIES_PER_HIT)
        return origins

    def _earn(self, origin: str, tries: int) -> None:
        if tries:
            earned = self._db.get("guess_origins", "earned", origin=origin)
            self._db.put("guess_origins", origin, (earned or 0) + tries)

    def waiting_origins(self, prefix: str) -> list[str]:
        return self._db.column(
            "SELECT DISTINCT origin FROM guesses WHERE origin GLOB ? "
            "AND taken = 0 ORDER BY origin",
            f"{prefix}*",
        )

    def used_origins(self, prefix: str) -> list[str]:
        query = "SELECT origin FROM guess_origins WHERE origin GLOB ?"
        return self._db.column(query, f"{prefix}*")

    def page_of(self, file_key: str) -> str:
        """The URL of the first page that led to a file."""
        query = (
            "SELECT found_on FROM guesses WHERE key = ? AND kind = 'index' "
            "ORDER BY rowid"
        )
        return str(self._db.value(query, file_key) or "")

    def confirm(self, key: str) -> None:
        """Record that the site links to a guess. Its absence is reported."""
        self._db.run(
            "UPDATE crawl_queue SET role = '', state = CASE WHEN "
            "state = 'done' AND key NOT IN (SELECT key FROM sources) "
            "AND key NOT IN (SELECT key FROM aliases) "
            "AND key NOT IN (SELECT key FROM assets) "
            "AND key NOT IN (SELECT key FROM failures) "
            "THEN 'retry' ELSE state END "
            "WHERE key = ? AND kind = 'page' AND role = ?",
            key,
            GUESSED,
        )
