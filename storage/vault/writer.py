"""Atomic writes that never harm a file the user made or edited."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from storage.db.database import MetadataDB
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.vault.backups import Backups
from storage.vault.conflicts import Conflicts
from storage.vault.ledger import Ledger
from storage.vault.on_disk import (
    NOT_A_FILE,
    as_text,
    digest_on_disk,
    digests_with_other_line_ends,
)
from utils.files import move, read_bytes, remove, write_atomically
from utils.terminal import count

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_MAX_PROBLEMS_LISTED = 20


class FileWriter:
    """Writes, merges, moves and removes the files of the vault.

    Paths are relative to the mirror's folder and use `/`.
    A file that cannot be written goes into `unwritten`, with the reason, and
    stops no other. Only a full disk raises.
    """

    def __init__(self, root: Path, db: MetadataDB) -> None:
        self._root, self._db = root, db
        self.ledger, self.backups = Ledger(db), Backups(root, db)
        self.conflicts = Conflicts(root, db)
        self.force = False
        self.unwritten: dict[str, str] = {}
        self.merged: set[str] = set()
        self.relinked: set[str] = set()
        self._safe_folders: set[Path] = set()

    @property
    def merges(self) -> bool:
        return bool(self._db.get_meta(Meta.MERGE, True))

    def write(self, path: str, text: str) -> None:
        """Write a text file. The user's edits of Markdown are merged in."""
        data, base = text.encode(), text if path.endswith(".md") else ""
        self.write_known(path, digest_of(data), [data], base)

    def write_known(
        self, path: str, digest: str, chunks: Iterable[bytes], text: str = ""
    ) -> None:
        """Write a file. The `chunks` are read only if the file differs.

        If the user's version has to stay, ours goes to `data/conflicts/`.
        """
        if path in self.unwritten:
            return
        with self.noting_failure(path):
            found, ours = self._compare_with_ledger(path, digest)
            is_file = found != NOT_A_FILE
            if found in (None, digest, *ours):
                self._replace(path, digest, chunks, text, found)
            elif self.force and ours and is_file:
                self.backups.keep_edited(path)
                self._replace(path, digest, chunks, text, found)
            elif ours[:1] == (digest,):
                # The user edited this very version, so there is nothing new.
                if text and text != self.ledger.text(path):
                    # A clone did not know the lines that the user had changed.
                    self.ledger.keep_text(path, text)
            elif not (text and is_file and self._merge(path, digest, text)):
                write_atomically(self.conflicts.path_of_ours(path), chunks)
                self.conflicts.note(path, "edited" if ours else "foreign")
                return
            self.conflicts.clear(path)

    def _replace(
        self,
        path: str,
        digest: str,
        chunks: Iterable[bytes],
        text: str,
        found: str | None,
    ) -> None:
        """Put our version in place of the file with the digest `found`.

        The ledger comes first, so that a killed run leaves no file of ours
        that would be taken for the user's.
        """
        ours = self.ledger.digests(path)
        if ours[:1] != (digest,) or found != digest:
            previous = found if found and found in ours else ""
            self.ledger.expect(path, digest, previous, text)
        if found != digest:
            if found:
                self.backups.keep_previous(path)
            write_atomically(self._root / path, chunks)
        if ours:
            self.ledger.confirm(path)

    def withdraw(self, path: str, *, keep_copy: bool) -> None:
        """Take a file of ours out of the vault, unless the user edited it."""
        if path in self.unwritten or not self.ledger.digests(path):
            return
        with self.noting_failure(path):
            target = self._root / path
            found, ours = self._compare_with_ledger(path)
            self.conflicts.clear(path)
            if found not in (None, *ours):
                self.conflicts.note(path, "withdrawn")
                return
            if found:
                self.backups.keep_previous(path)
                if keep_copy:
                    self.backups.keep_removed(path)
                remove(target)
            with suppress(OSError):
                os.removedirs(target.parent)
            self.ledger.forget(path)

    def carry(self, path: str, new_path: str) -> bool:
        """Move an edited file to its page's new path.

        Return False if the user has a file of their own there. If the file
        there is another edited page, the edits of both pages are merged.
        """
        if path == new_path:
            return False
        with self.noting_failure(path):
            self.refuse_links(path)
            self.refuse_links(new_path)
            source, target = self._root / path, self._root / new_path
            # On a disk that ignores case, the two paths may be one file.
            is_same = target.exists() and source.samefile(target)
            if not (is_same or self.is_edited(new_path)):
                self.withdraw(new_path, keep_copy=False)
            if new_path in self.unwritten:
                raise OSError(self.unwritten[new_path])
            if is_same or digest_on_disk(target) is None:
                self.backups.keep_edited(path)
                self.ledger.copy(path, new_path)
                move(source, target)
            elif not self._merge_into(path, new_path):
                return False
            self.conflicts.clear(path)
            self.ledger.forget(path)
            with suppress(OSError):
                os.removedirs(source.parent)
        return True

    def _merge_into(self, path: str, other: str) -> bool:
        base = self.ledger.text(path)
        if not (self.merges and base and self.is_edited(other)):
            return False
        mine = as_text(read_bytes(self._root / path))
        theirs = as_text(read_bytes(self._root / other))
        if mine is None or theirs is None:
            return False
        self.backups.keep_edited(path)
        merged = self._merged(other, base, mine, theirs)
        write_atomically(self._root / other, [merged.encode()])
        remove(self._root / path)
        self.merged.add(other)
        return True

    def is_edited(self, path: str) -> bool:
        """A file that cannot be read counts as edited."""
        try:
            found, ours = self._compare_with_ledger(path)
        except OSError:
            return True
        return bool(ours) and found not in (None, NOT_A_FILE, *ours)

    def forget_resolved_conflicts(self) -> None:
        """The user resolves a conflict by deleting the unwanted file."""
        for path, reason in self.conflicts.all():
            if reason == "withdrawn":
                if not (self._root / path).exists():
                    self.withdraw(path, keep_copy=False)
            elif not self.conflicts.path_of_ours(path).exists():
                self.conflicts.clear(path)

    def notes(self) -> list[str]:
        if not (folder := self.backups.replaced).exists():
            return []
        done = [
            f"{action} {count(len(paths), 'file')}. "
            for action, paths in (
                ("Merged your edits into", self.merged),
                ("Updated your links to moved pages in", self.relinked),
            )
            if paths
        ]
        return [f"{''.join(done)}Your versions from before are in {folder}"]

    def problems(self) -> list[str]:
        lines = [
            f"Cannot write {self._root / path}: {reason}. Nothing is lost: "
            "fix the cause and run again."
            for path, reason in self.unwritten.items()
        ]
        if more := lines[_MAX_PROBLEMS_LISTED:]:
            lines[_MAX_PROBLEMS_LISTED:] = [
                f"{count(len(more), 'other file')} could not be written."
            ]
        return lines

    @contextmanager
    def noting_failure(self, path: str) -> Iterator[None]:
        """Put a failure into `unwritten`, and go on with the next file."""
        try:
            yield
        except OSError as error:
            if error.errno in _DISK_FULL:
                raise
            self.unwritten[path] = error.strerror or str(error)

    def refuse_links(self, path: str) -> None:
        """Refuse a symbolic link, which a git clone may point anywhere."""
        folder, output = (self._root / path).parent, self._root / "output"
        if folder not in self._safe_folders and path.startswith("output/"):
            is_outside = not folder.resolve().is_relative_to(output.resolve())
            if is_outside and self._may_come_from_git(output):
                raise OSError("a symbolic link leads it out of the vault")
            self._safe_folders.add(folder)

    def _may_come_from_git(self, output: Path) -> bool:
        folders = (output, *output.resolve().parents)
        return bool(self._db.get_meta(Meta.IS_CLONE)) or any(
            (each / ".git").exists() for each in folders
        )

    def _compare_with_ledger(
        self, path: str, wanted: str = ""
    ) -> tuple[str | None, tuple[str, ...]]:
        """The digest of the file on disk, and the digests that we wrote.

        A file that differs from our version only in its line ends or its
        Markdown style gets the digest of our version.
        """
        self.refuse_links(path)
        target = self._root / path
        found, ours = digest_on_disk(target), self.ledger.digests(path)
        if found in (None, NOT_A_FILE, wanted, *ours):
            return found, ours
        for digest in digests_with_other_line_ends(target):
            if digest in (wanted, *ours):
                return digest, ours
        if self.ledger.text(path) and (mine := as_text(read_bytes(target))):
            # Imported on demand: most vaults have no edits.
            from storage.vault.merge import is_respelling

            self.ledger.recover(path, mine)
            ours = self.ledger.digests(path)
            if is_respelling(mine, self.ledger.text(path)):
                return ours[0], ours
        return found, ours

    def _merge(self, path: str, digest: str, text: str) -> bool:
        target, base = self._root / path, self.ledger.text(path)
        if not (self.merges and base):
            return False
        data = read_bytes(target)
        if (mine := as_text(data)) is None:
            return False
        # A crash leaves an empty file, and so does a dead link in Obsidian.
        merged = self._merged(path, base, mine if mine.strip() else base, text)
        if 2 * data.count(b"\r\n") > data.count(b"\n"):
            merged = merged.replace("\n", "\r\n")
        self.backups.keep_previous(path)
        self.ledger.expect(path, digest, "", text)
        if read_bytes(target) != data:
            raise OSError("another program saved it during the merge")
        write_atomically(target, [merged.encode()])
        self.ledger.confirm(path)
        self.merged.add(path)
        return True

    def _merged(self, path: str, base: str, mine: str, site: str) -> str:
        """Back up a file, and return the merged text that is to replace it."""
        from storage.vault.merge import merge

        self.backups.keep_edited(path)
        name, folder = path.removeprefix("output/"), (self._root / path).parent
        language = self._db.get("pages", "language", path=name) or ""
        text, conflicts = merge(base, mine, site, folder, language)
        if conflicts:
            self.conflicts.note_call_outs(path)
        return text
