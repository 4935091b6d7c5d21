"""`main.py` on a disk that fills up: failing_disk.py N ARGUMENTS...

The Nth write and all after it fail. A write is the opening of a file, a
rename, or a statement that commits to the database.
"""

import errno
import itertools
import os
import sqlite3
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from main import main

room, *arguments = sys.argv[1:]
mirror = arguments[arguments.index("--dir") + 1]
writes = itertools.count(1)


def is_full():
    return next(writes) >= int(room)


def on_file_event(event, details):
    is_write = event == "os.rename" or (
        event == "open" and details[2] & os.O_WRONLY
    )
    if is_write and str(details[0]).startswith(mirror) and is_full():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), details[0])


class Connection(sqlite3.Connection):
    def execute(self, sql, parameters=()):
        commits = not self.in_transaction and sql.startswith(
            ("REPLACE", "INSERT", "UPDATE", "DELETE")
        )
        if commits and is_full():
            raise sqlite3.OperationalError("database or disk is full")
        return super().execute(sql, parameters)

    def __exit__(self, kind, *details):
        if kind is None and is_full():
            self.rollback()
            raise sqlite3.OperationalError("database or disk is full")
        return super().__exit__(kind, *details)


sys.addaudithook(on_file_event)
sqlite3.connect = Connection
sys.exit(main(arguments))
