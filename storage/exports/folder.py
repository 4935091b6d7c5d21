"""The folder of an export, and which of its files are ours."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from storage.db.packing import digest_of
from storage.db.paths import fold
from storage.exports.formats import EXPORT_RECORD, NOTES_FOLDER
from storage.mirror import Mirror
from storage.vault.on_disk import (
    NOT_A_FILE,
    digest_on_disk,
    digests_with_other_line_ends,
)
from storage.vault.parser import read_text
from utils.errors import ConfigError
from utils.files import (
    long_path,
    read_chunks,
    remove,
    retry_if_locked,
    write_atomically,
)
from utils.terminal import count

# What a system or Git leaves in a folder that its owner thinks is empty.
_NOTHING = frozenset((".DS_Store", ".git", "Thumbs.db", "desktop.ini"))
_PAGE = re.compile(f"(?:docs/)?(markdown/(?!{NOTES_FOLDER}/).*)")


class ExportFolder:
    """Writes an export's files, and never one that the user changed."""

    def __init__(self, to: Path | None, name: str, mirror: Mirror) -> None:
        """Refuses a folder that is not for this export. Writes nothing."""
        self.root = root = long_path(to or mirror.root / "exports" / name)
        self._name, self._mirror, self._is_chosen = name, mirror, bool(to)
        self._record = self.root / EXPORT_RECORD
        self._ours: dict[str, set[str]] = defaultdict(set)
        self._current: set[str] = set()
        self._kept: list[str] = []
        self._written = 0
        for own in (mirror.output, mirror.data):
            if root.resolve().is_relative_to(own.resolve()):
                raise ConfigError(f"--to must name a folder outside {own}.")
        if self._record.is_file():
            self._read_record()
            self._refuse_another_mirror()
        elif root.exists() and not root.is_dir():
            raise ConfigError(f"{root} is a file. --to takes a folder.")
        elif root.exists() and (others := set(os.listdir(root)) - _NOTHING):
            raise ConfigError(
                f"{root} holds other things, such as {min(others)}, and was "
                "left as it is. Name a new or empty folder with --to."
            )

    def _read_record(self) -> None:
        name, *lines = read_text(self._record).split("\n")
        if name and name != self._name:
            raise ConfigError(
                f"{self.root} holds an export for {name}, and was left as it "
                "is. Name another folder with --to."
            )
        for line in lines:
            # A kill may have cut a line short.
            with suppress(ValueError, TypeError):
                path, digest = json.loads(line)
                self._ours[path].add(digest)

    def _refuse_another_mirror(self) -> None:
        """One wrong `--dir` would take pages out of a team's site.

        A mirror remembers the path of every page that it has ever had.
        """
        claims = set(self._mirror.db.column("SELECT claim FROM path_claims"))
        pages = (found[1] for x in self._ours if (found := _PAGE.match(x)))
        foreign = [path for path in pages if fold(path) not in claims]
        if foreign and not self._mirror.writer.force:
            raise ConfigError(
                f"{self.root} holds an export of another mirror, and was left "
                f"as it is. It has {count(len(foreign), 'page')} that this "
                f"mirror lacks, such as {min(foreign)}. Name another folder "
                "with --to, or replace that export with --force."
            )

    def begin(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        if not self._ours:
            self._record.write_text(self._name, "utf-8")
        # A team that keeps the mirror in git wants no second copy there.
        ignore = self.root.parent / ".gitignore"
        if not (self._is_chosen or ignore.exists()):
            ignore.write_text("*\n", "utf-8")

    def write(self, path: str, data: str | Iterable[bytes]) -> None:
        if isinstance(data, str):
            encoded = data.encode()
            self.write_known(path, digest_of(encoded), [encoded])
            return
        with TemporaryFile(dir=self._mirror.data) as staged:
            staged.writelines(data)
            staged.seek(0)
            digest = hashlib.file_digest(staged, "sha256").hexdigest()
            staged.seek(0)
            self.write_known(path, digest, staged)

    def write_known(
        self, path: str, digest: str, chunks: Iterable[bytes]
    ) -> None:
        """`chunks` are read only if the file differs."""
        self._current.add(path)
        target = self.root / path
        with self._mirror.writer.noting_failure(str(target)):
            on_disk = _digests(target, digest)
            if digest not in on_disk:
                if on_disk and not self._may_replace(path, on_disk):
                    return
                with retry_if_locked(lambda: self._record.open("ab")) as file:
                    file.write(_line(path, digest).encode())
                write_atomically(target, chunks)
                self._written += 1
            self._ours[path] = {digest}

    def _may_replace(self, path: str, on_disk: set[str]) -> bool:
        if on_disk & self._ours[path]:
            return True
        writer = self._mirror.writer
        if writer.force and self._ours[path] and NOT_A_FILE not in on_disk:
            backup = writer.backups.replaced / path
            write_atomically(backup, read_chunks(self.root / path))
            return True
        self._kept.append(path)
        return False

    def finish(self) -> list[str]:
        """Take out what the mirror no longer has, and tell what was done."""
        removed = 0
        for path in sorted(self._ours.keys() - self._current):
            target = self.root / path
            if not target.resolve().is_relative_to(self.root.resolve()):
                continue
            with self._mirror.writer.noting_failure(str(target)):
                if on_disk := _digests(target):
                    if not self._may_replace(path, on_disk):
                        continue
                    remove(target)
                    removed += 1
                    with suppress(OSError):
                        os.removedirs(target.parent)
                del self._ours[path]
        text = self._name + "".join(
            _line(path, digest)
            for path, digests in sorted(self._ours.items())
            for digest in sorted(digests)
        )
        if text != read_text(self._record):
            write_atomically(self._record, [text.encode()])
        return [
            *(
                f"Kept your {path}. --force replaces a file that you edited."
                for path in self._kept
            ),
            f"{self.root} holds {count(len(self._current), 'file')}: "
            f"{self._written:,} written, {removed:,} removed.",
        ]


def _line(path: str, digest: str) -> str:
    return "\n" + json.dumps([path, digest], ensure_ascii=False)


def _digests(file: Path, expected: str = "") -> set[str]:
    """Empty if there is no file. Git may have changed its line ends."""
    found = digest_on_disk(file)
    if found in (None, NOT_A_FILE, expected):
        return {found} if found else set()
    return {str(found), *digests_with_other_line_ends(file)}
