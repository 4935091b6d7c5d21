"""Takes the user's edits and links along when a page's file gets a new path.

The whole plan is stored before a file is touched, so a run that is cut off
neither loses a step nor takes one twice.
"""

import os

from storage.db.packing import digest_of
from storage.mirror import Mirror
from storage.vault.line_hashes import UNKNOWN
from storage.vault.on_disk import as_text
from utils.files import read_bytes, write_atomically

_MOVES = """
SELECT former_paths.path, coalesce(pages.path, departed_pages.path) AS new
FROM former_paths LEFT JOIN pages USING (key)
LEFT JOIN departed_pages USING (key) WHERE new != former_paths.path
"""
_IS_IN_USE = """
SELECT 1 FROM pages WHERE path = ?1 COLLATE NOCASE
UNION SELECT 1 FROM departed_pages WHERE path = ?1 COLLATE NOCASE
"""


def spare_path(mirror: Mirror, path: str, remark: str) -> str:
    """A path beside `path` that nothing has, such as `a (removed).md`."""
    stem, number = path.removesuffix(".md"), 1
    spare = f"{stem} ({remark}).md"
    while os.path.lexists(mirror.output / spare) or mirror.db.value(
        _IS_IN_USE, spare
    ):
        number += 1
        spare = f"{stem} ({remark} {number}).md"
    return spare


class FileMover:
    """Moves edited files. A file without edits is simply written anew."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db, self._writer = mirror, mirror.db, mirror.writer

    def move_files(self) -> None:
        """Store a plan for the pages with new paths, and carry it out."""
        if moves := dict(self._db.rows(_MOVES)):
            # Imported on demand: most runs move nothing.
            from storage.naming.user_links import UserLinks

            edits = list(UserLinks(self._mirror, moves).after_moves())
            with self._db.transaction():
                for path, old, new in edits:
                    self._db.put("link_edits", path, digest_of(old), new)
                    self._recover_base(path, moves.get(path, path), old)
                self._add_moves(moves)
                self._db.delete("former_paths")
            self.finish()
        self._db.delete("former_paths")

    def _recover_base(self, path: str, new_path: str, data: bytes) -> None:
        """Complete a clone's merge base before the file's links change.

        Those links may be the only trace of a line that we wrote.
        """
        from storage.vault.merge.recovery import recover_with_site

        ledger, file = self._writer.ledger, f"output/{path}"
        base = ledger.text(file)
        key = UNKNOWN in base and self._db.get("pages", "key", path=new_path)
        if key:
            mine, site = as_text(data) or "", self._mirror.text(key)
            ledger.keep_text(file, recover_with_site(base, mine, site))

    def _add_moves(self, moves: dict[str, str]) -> None:
        # A file that could not be moved last time follows its page further.
        waiting = dict(self._db.rows("SELECT * FROM file_moves"))
        moves = moves | {a: moves.get(b, b) for a, b in waiting.items()}
        for old, new in moves.items():
            self._db.put("file_moves", old, new)

    def finish(self) -> None:
        """Carry out the stored plan. What fails stays for the next run."""
        edits = self._db.rows("SELECT * FROM link_edits").fetchall()
        for path, digest, data in edits:
            with self._writer.noting_failure(f"output/{path}"):
                self._edit_links(path, digest, data)
        moves = dict(self._db.rows("SELECT * FROM file_moves ORDER BY path"))
        waiting = dict(moves)
        for first in moves:
            chain = [first] if first in waiting else []
            while chain and (new := waiting[chain[-1]]) in waiting:
                if new in chain:
                    # Files that change places need a third place.
                    chain.insert(0, self._step_aside(chain.pop(), waiting))
                    break
                chain.append(new)
            for old in reversed(chain):
                self._move(old, waiting.pop(old))

    def _edit_links(self, path: str, digest: str, data: bytes) -> None:
        file = self._mirror.output / path
        if file.is_file() and digest_of(read_bytes(file)) == digest:
            self._writer.backups.keep_edited(f"output/{path}")
            write_atomically(file, [data])
            self._writer.relinked.add(path)
        self._db.delete("link_edits", path=path)

    def _step_aside(self, old: str, waiting: dict[str, str]) -> str:
        """Move a file to a spare path, from which it waits for its move."""
        spare = spare_path(self._mirror, old, "moving")
        waiting[spare] = waiting.pop(old)
        self._db.put("file_moves", spare, waiting[spare])
        self._db.put("file_moves", old, spare)
        self._move(old, spare)
        return spare

    def _move(self, old: str, new: str) -> None:
        writer, source, target = self._writer, f"output/{old}", f"output/{new}"
        if not writer.is_edited(source):
            has_left = self._db.has("departed_pages", path=new)
            writer.withdraw(source, keep_copy=has_left)
        elif target in writer.unwritten:
            writer.unwritten[source] = writer.unwritten[target]
        elif not writer.carry(source, target):
            # The user's own file is in the way.
            if self._db.value(_IS_IN_USE, old):
                target = f"output/{spare_path(self._mirror, old, 'edited')}"
            source = target if writer.carry(source, target) else source
            writer.withdraw(source, keep_copy=False)
        if reason := writer.unwritten.get(source):
            # Neither path may be written while the file is still here.
            writer.unwritten[target] = reason
        else:
            self._db.delete("file_moves", path=old)
