"""What we wrote to each file, so that the user's edits can be told from it."""

import zlib

from storage.db.database import MetadataDB
from storage.db.packing import compress, digest_of


class Ledger:
    """Stores the digest of each file that we wrote, and its Markdown."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def digests(self, path: str) -> tuple[str, ...]:
        """The digests of what we wrote to a file, latest first."""
        query = "SELECT digest, previous FROM files WHERE path = ?"
        return self._db.row(query, path) or ()

    def text(self, path: str) -> str | None:
        """The base of a merge, for Markdown under `output/`."""
        query = "SELECT text FROM file_texts WHERE path = ?"
        stored = self._db.value(query, path)
        return stored and zlib.decompress(stored).decode()

    def keep_text(self, path: str, text: str) -> None:
        self._db.run(
            "INSERT INTO file_texts VALUES (?, ?, NULL) ON CONFLICT DO UPDATE "
            "SET earlier = text, text = excluded.text",
            path,
            compress(text.encode()),
        )

    def expect(
        self, path: str, digest: str, previous: str, text: str | None
    ) -> None:
        """Record a text before it is written, in case the run is
        then killed.
        """
        with self._db.transaction():
            self._db.run(
                "REPLACE INTO files VALUES (?, ?, ?)", path, digest, previous
            )
            if text is not None:
                self.keep_text(path, text)

    def confirm(self, path: str) -> None:
        """Record that a write succeeded, and forget the older version."""
        self._db.run(
            "UPDATE files SET previous = '' WHERE path = ? AND previous != ''",
            path,
        )
        self._db.run(
            "UPDATE file_texts SET earlier = NULL "
            "WHERE path = ? AND earlier NOTNULL",
            path,
        )

    def recover(self, path: str, on_disk: str) -> None:
        """After a write that was not confirmed, the file tells whether it
        happened, even if it was edited since."""
        query = "SELECT earlier FROM file_texts WHERE path = ?"
        if not (stored := self._db.value(query, path)):
            return
        from storage.vault.merge.alignment import distance

        earlier, later = zlib.decompress(stored).decode(), self.text(path)
        with self._db.transaction():
            if distance(earlier, on_disk) <= distance(later or "", on_disk):
                self.expect(path, digest_of(earlier.encode()), "", earlier)
            self.confirm(path)

    def copy(self, path: str, new_path: str) -> None:
        with self._db.transaction():
            for table, columns in (
                ("files", "digest, previous"),
                ("file_texts", "text, earlier"),
            ):
                self._db.run(
                    f"REPLACE INTO {table} SELECT ?, {columns} FROM {table} "
                    "WHERE path = ?",
                    new_path,
                    path,
                )
            self._db.run(
                "UPDATE OR REPLACE call_outs SET path = ? WHERE path = ?",
                new_path,
                path,
            )

    def forget(self, path: str) -> None:
        with self._db.transaction():
            for table in ("files", "file_texts", "call_outs"):
                self._db.run(f"DELETE FROM {table} WHERE path = ?", path)
