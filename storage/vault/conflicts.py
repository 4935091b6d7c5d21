"""Records the user's files that we could not replace with a new version."""

from collections.abc import Iterable
from pathlib import Path

from storage.db.database import MetadataDB
from storage.vault.your_version import has_call_out
from utils.files import discard, write_atomically


class Conflicts:
    """The files that were left as the user had them, and our versions."""

    def __init__(self, root: Path, db: MetadataDB) -> None:
        self._root, self._db = root, db

    def all(self) -> list[tuple[str, str]]:
        """Each path, and whether it is edited, foreign or withdrawn."""
        query = "SELECT path, reason FROM conflicts ORDER BY path"
        return self._db.rows(query).fetchall()

    def path_of_ours(self, path: str) -> Path:
        return self._root / "data" / "conflicts" / path

    def set_aside(
        self, path: str, chunks: Iterable[bytes], reason: str
    ) -> None:
        write_atomically(self.path_of_ours(path), chunks)
        self.note(path, reason)

    def note(self, path: str, reason: str) -> None:
        self._db.run("REPLACE INTO conflicts VALUES (?, ?)", path, reason)

    def clear(self, path: str) -> None:
        if self._db.value("SELECT 1 FROM conflicts WHERE path = ?", path):
            discard(self.path_of_ours(path))
            self._db.run("DELETE FROM conflicts WHERE path = ?", path)

    def note_call_outs(self, path: str) -> None:
        self._db.run("REPLACE INTO call_outs VALUES (?)", path)

    def with_call_outs(self) -> list[str]:
        """The files that still have a merge's call-out for the user to see."""
        return [
            path
            for path in self._db.column("SELECT * FROM call_outs ORDER BY 1")
            if has_call_out(self._root / path)
        ]
