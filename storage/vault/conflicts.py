"""Records the user's files that we could not replace with a new version."""

from pathlib import Path

from storage.db.database import MetadataDB
from storage.vault.your_version import has_call_out
from utils.files import discard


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

    def withdrawn(self) -> set[str]:
        """The edited files that the mirror no longer has, under `output/`."""
        query = "SELECT path FROM conflicts WHERE reason = 'withdrawn'"
        return {p.removeprefix("output/") for p in self._db.column(query)}

    def note(self, path: str, reason: str) -> None:
        self._db.put("conflicts", path, reason)

    def clear(self, path: str) -> None:
        if self._db.has("conflicts", path=path):
            discard(self.path_of_ours(path))
            self._db.delete("conflicts", path=path)

    def note_call_outs(self, path: str) -> None:
        self._db.put("call_outs", path)

    def with_call_outs(self) -> list[str]:
        """The files that still have a merge's call-out for the user to see."""
        paths = self._db.column("SELECT path FROM call_outs ORDER BY path")
        return [path for path in paths if has_call_out(self._root / path)]
