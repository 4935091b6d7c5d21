"""A file as it is in the vault, where other programs may have saved it."""

import hashlib
import os
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from storage.db.packing import digest_of
from utils.files import open_to_read, read_bytes

NOT_A_FILE = "not a file"
_LARGEST_TEXT = 64 << 20


def digest_on_disk(path: Path) -> str | None:
    if path.is_symlink() or path.is_dir():
        return NOT_A_FILE
    try:
        with open_to_read(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        return NOT_A_FILE


def digests_with_other_line_ends(path: Path) -> Iterator[str]:
    if path.stat().st_size <= _LARGEST_TEXT:
        data = read_bytes(path).replace(b"\r\n", b"\n")
        yield digest_of(data)
        yield digest_of(data.removeprefix(BOM_UTF8))
        yield digest_of(data.replace(b"\n", b"\r\n"))


def as_text(data: bytes) -> str | None:
    """A file's text with LF line ends, or None if it is not UTF-8."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return None


def text_on_disk(file: Path) -> str:
    """A file's text. It is empty if it cannot be read, or is not UTF-8."""
    try:
        return as_text(read_bytes(file)) or ""
    except OSError:
        return ""


def list_files(top: Path) -> Iterator[tuple[str, Path]]:
    """Each file with its name under `top`, but for hidden folders."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(n for n in folders if not n.startswith("."))
        for name in sorted(names):
            file = Path(folder, name)
            if file.is_file():
                path = file.relative_to(top).as_posix()
                yield unicodedata.normalize("NFC", path), file
