"""What we wrote to each file, so that the user's edits can be told from it."""

from storage.db.database import Store
from storage.db.packing import compress, digest_of, unpack_text

_TABLES = ("files", "file_texts", "call_outs")


class Ledger(Store):
    """Stores the digest of each file that we wrote, and its Markdown."""

    def digests(self, path: str) -> tuple[str, ...]:
        """The digests of what we wrote to a file, latest first."""
        return self._db.get_row("files", "digest, previous", path=path) or ()

    def text(self, path: str) -> str:
        """The base of a merge. It is empty for a file that has none."""
        return unpack_text(self._db.get("file_texts", "text", path=path))

    def keep_text(self, path: str, text: str) -> None:
        """Store the base of a file that is on disk already."""
        self._db.put("file_texts", path, compress(text.encode()), None)

    def expect(self, path: str, digest: str, previous: str, text: str) -> None:
        """Record a version before it is written, as the run may be killed."""
        db = self._db
        with db.transaction():
            db.put("files", path, digest, previous)
            if text:
                earlier = db.get("file_texts", "text", path=path)
                db.put("file_texts", path, compress(text.encode()), earlier)

    def confirm(self, path: str) -> None:
        """Record that a write succeeded, and forget the older version."""
        db = self._db
        if db.get("files", "previous", path=path):
            db.update("files", {"previous": ""}, path=path)
        if db.get("file_texts", "earlier NOTNULL", path=path):
            db.update("file_texts", {"earlier": None}, path=path)

    def recover(self, path: str, on_disk: str) -> None:
        """After a write that was not confirmed, the file tells whether it
        happened, even if it was edited since."""
        earlier = unpack_text(self._db.get("file_texts", "earlier", path=path))
        if not earlier:
            return
        from storage.vault.merge.alignment import distance

        with self._db.transaction():
            later = self.text(path)
            if distance(earlier, on_disk) <= distance(later, on_disk):
                self.expect(path, digest_of(earlier.encode()), "", earlier)
            self.confirm(path)

    def copy(self, path: str, new_path: str) -> None:
        db = self._db
        with db.transaction():
            for table in _TABLES:
                if row := db.get_row(table, "*", path=path):
                    db.put(table, new_path, *row[1:])
            db.delete("call_outs", path=path)

    def forget(self, path: str) -> None:
        with self._db.transaction():
            self._db.delete(*_TABLES, path=path)
