"""The files of a source, by name. Only what is listed here is ever read."""

import html
import lzma
import os
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from loguru import logger
from w3lib.encoding import html_to_unicode

from storage.exports.formats import EXPORT_RECORD
from utils.config.settings import Limits
from utils.errors import ConfigError
from utils.files import open_to_read, retry_if_locked
from utils.legacy_names import best_reading, readings

Opener = Callable[[], IO[bytes]]
Files = dict[str, Opener]

# What opening or reading a file or a member may raise.
UNREADABLE = (
    OSError,
    EOFError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
# What one page needs beside it to be shown.
_PARTS_OF_A_PAGE = tuple(
    ".png .jpg .jpeg .gif .svg .webp .avif .bmp .css .js".split()
)
# The folder of a page that a browser or Word saved. Its files have any name.
_SAVED_WITH_A_PAGE = ("_files", ".files")
_MIB = 1 << 20
# Below this, an archive does no harm however tightly it is packed.
_SMALL_ARCHIVE = 100 * _MIB
# The general purpose flags of APPNOTE.TXT, section 4.4.4.
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
_SAMPLE_PAGES, _SAMPLE_BYTES = 100, 1 << 17


def is_page(name: str) -> bool:
    return name.lower().endswith(_PAGE_SUFFIXES)


def composed(name: str) -> str:
    """A name in Unicode NFC. macOS stores names in NFD, unlike links."""
    return unicodedata.normalize("NFC", name)


def folder_files(root: Path, leave_out: Collection[Path]) -> Files:
    """List a folder, following only the links that stay inside it."""

    def refuse(error: OSError) -> None:
        raise error

    files: Files = {}
    for place, folders, names in os.walk(root, onerror=refuse):
        here = Path(place)
        if EXPORT_RECORD in names and here != root:
            # An export inside its own source would be mirrored again.
            folders.clear()
            continue
        folders[:] = [
            name
            for name in folders
            if here / name not in leave_out and _stays(here / name, root)
        ]
        for path in (here / name for name in names):
            is_inside = not path.is_symlink() or _stays(path, root)
            if is_inside and path.is_file():
                name = _name(path.relative_to(root))
                files[name] = partial(open_to_read, path)
    return files


class PageFiles(Files):
    """The files of a source that is one page.

    The images, styles and scripts under its folder are looked for when asked,
    because the folder may be the whole home folder of a user.
    """

    def __init__(self, page: Path) -> None:
        super().__init__({_name(Path(page.name)): partial(open_to_read, page)})
        self._folder = page.parent

    def __missing__(self, name: str) -> Opener:
        is_part = name.lower().endswith(_PARTS_OF_A_PAGE) or (
            name.partition("/")[0].endswith(_SAVED_WITH_A_PAGE)
            and not is_page(name)
        )
        if is_part and _is_plain(name):
            path = self._folder / name
            with suppress(OSError, ValueError, RuntimeError):
                if path.resolve() == path and path.is_file():
                    return partial(open_to_read, path)
        raise KeyError(name)


def _name(relative: Path) -> str:
    return composed(next(readings([os.fsencode(relative.as_posix())]))[0])


def _stays(path: Path, root: Path) -> bool:
    if Path(os.path.realpath(path)).is_relative_to(root):
        return True
    logger.warning("{} leads out of the source, and is left out.", path)
    return False


def archive_files(path: Path, limits: Limits) -> Files:
    try:
        archive = retry_if_locked(lambda: zipfile.ZipFile(path))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise ConfigError(
            f"{path} is not a folder, HTML file or whole zip or jar ({error})."
        ) from None
    members = [each for each in archive.infolist() if not each.is_dir()]
    _check_archive(path, members, limits)
    files: Files = {}
    names = _member_names(archive, members)
    for member, name in zip(members, names, strict=True):
        name = composed(name).replace("\\", "/").removeprefix("./")
        if name.endswith("/") or name.startswith("__MACOSX/"):
            continue
        if _is_plain(name) and not stat.S_ISLNK(member.external_attr >> 16):
            files[name] = partial(archive.open, member)
        else:
            logger.warning(
                "{!r} in {} is a link or names a place outside the archive, "
                "and is left out.",
                name,
                path.name,
            )
    return files


def _member_names(
    archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]
) -> Iterator[str]:
    """A zip declares no encoding but UTF-8. For any other, the names are read
    as the pages in the archive spell them."""
    declared = list(map(_declared_name, members))
    # `filename` has lost the 0x5C of characters such as ソ on Windows.
    undeclared = [
        member.orig_filename.encode("cp437")
        for member, name in zip(members, declared, strict=True)
        if name is None
    ]
    decoded = iter(best_reading(undeclared, lambda: _sample_of(archive)))
    return (next(decoded) if name is None else name for name in declared)


def _declared_name(member: zipfile.ZipInfo) -> str | None:
    """By the UTF-8 flag, or the Unicode Path field (APPNOTE.TXT, 4.6.9)."""
    if member.flag_bits & _UTF8_NAME:
        return member.orig_filename
    # A tool that renames a member may leave the field of its former name.
    checksum = zlib.crc32(member.orig_filename.encode("cp437"))
    start, extra = struct.pack("<BL", 1, checksum), member.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        data, extra = extra[4 : 4 + size], extra[4 + size :]
        if tag == _UNICODE_PATH and data.startswith(start):
            with suppress(UnicodeDecodeError):
                return data.removeprefix(start).decode() or None
    return None


def _sample_of(archive: zipfile.ZipFile) -> str:
    """The text of the topmost pages, with their escapes undone."""
    pages = [each for each in archive.infolist() if is_page(each.filename)]
    pages.sort(key=lambda each: each.filename.count("/"))
    texts = []
    for page in pages[:_SAMPLE_PAGES]:
        with suppress(*UNREADABLE), archive.open(page) as file:
            texts.append(html_to_unicode(None, file.read(_SAMPLE_BYTES))[1])
    return unquote(html.unescape("".join(texts)))


def _is_plain(name: str) -> bool:
    return (
        not {"", ".", ".."} & set(name.split("/"))
        and name[1:2] != ":"
        and "\\" not in name
    )


def _check_archive(
    path: Path, members: list[zipfile.ZipInfo], limits: Limits
) -> None:
    """Refuse an archive that has a password or exceeds a limit.

    The archive's directory can be trusted, because zipfile unpacks no more
    than the directory says.
    """
    size, packed = sum(m.file_size for m in members), path.stat().st_size
    if len(members) > limits.max_archive_files:
        problem = (
            f"has {len(members):,} files, more than limits.max_archive_files "
            f"({limits.max_archive_files:,})"
        )
    elif size > limits.max_archive_mib * _MIB:
        problem = (
            f"unpacks to {size / _MIB:,.0f} MiB, more than "
            f"limits.max_archive_mib ({limits.max_archive_mib:g})"
        )
    elif size > max(_SMALL_ARCHIVE, packed * limits.max_archive_ratio):
        problem = (
            f"unpacks to {size // packed:,} times its size, more "
            f"than limits.max_archive_ratio ({limits.max_archive_ratio:g})"
        )
    elif any(each.flag_bits & _ENCRYPTED for each in members):
        problem = "has a password. Unpack it, and name the folder"
    else:
        return
    raise ConfigError(f"{path} {problem}.")
