"""Undoes an update that is refused at its end.

No file of the vault is written while an update runs, so a copy of the database
from before the update is all that is needed.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from storage.mirror import Mirror
from utils.files import discard, remove


@contextmanager
def snapshot(mirror: Mirror) -> Iterator[Callable[[], None]]:
    """Gives a function that puts the database back as it is now."""
    path = mirror.data / "before-update.db"
    # A run that was killed leaves its copy behind.
    remove(path)
    try:
        with closing(sqlite3.connect(path)) as copy:
            # The copy is of no use after a crash, so it needs no journal.
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")
            copy.execute("PRAGMA locking_mode = EXCLUSIVE")
            mirror.db.connection.backup(copy)
            yield partial(copy.backup, mirror.db.connection)
    finally:
        discard(path)
