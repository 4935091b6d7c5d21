"""The copies that are made before a file of the vault is replaced."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from storage.db.database import MetadataDB
from storage.db.meta import Meta
from utils.files import read_chunks, write_atomically

_UPDATES_KEPT = 3
# A glob for the name of an update, such as 2026-04-01-093000.
_UPDATES = "####-##-##-######".replace("#", "[0-9]")


class Backups:
    """Copies a file to a folder under `data/` before it is replaced."""

    def __init__(self, root: Path, db: MetadataDB) -> None:
        self._root, self._db = root, db
        # Each run has its own folder, so that no backup replaces another.
        now = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        self.replaced = root / "data" / "replaced" / now
        self.previous = root / "data" / "previous"

    def keep_edited(self, path: str) -> None:
        """Back up an edited file, as it was before this run changed it."""
        if not (self.replaced / path).exists():
            self._copy(path, self.replaced)

    def keep_removed(self, path: str) -> None:
        self._copy(path, self._root / "data" / "removed")

    def keep_previous(self, path: str) -> None:
        """Back up a file as it was before this update, over all its runs."""
        name = self._db.get_meta(Meta.UPDATE_NAME)
        if name and not (self.previous / name / path).exists():
            self._copy(path, self.previous / name)

    def drop_old_updates(self) -> None:
        for folder in sorted(self.previous.glob(_UPDATES))[:-_UPDATES_KEPT]:
            shutil.rmtree(folder, ignore_errors=True)

    def _copy(self, path: str, folder: Path) -> None:
        write_atomically(folder / path, read_chunks(self._root / path))
