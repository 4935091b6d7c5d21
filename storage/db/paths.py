"""Turns a URL's key into a path that is valid on Windows, macOS and Linux."""

import mimetypes
import posixpath
import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from pathvalidate import sanitize_filename

from storage.db.database import MetadataDB
from storage.db.packing import digest_of
from storage.db.readable_paths import readable_path

MAX_NAME_CHARACTERS = 180
# Disks allow 255 bytes for a name, and macOS 1,024 for a whole path.
MAX_NAME_BYTES = 240
MAX_FOLDER_BYTES = 500
# Coding assistants obey a Markdown file of such a name, in any folder.
INSTRUCTION_NAMES = ("agents", "claude", "gemini")

# Disks forbid the first few; the rest break links in Obsidian or Docusaurus.
_UNSAFE = re.compile(
    r'[<>:"/\\|?*!#%^\[\]\x00-\x1f\x7f-\x9f\u2028-\u202e\ufdd0-\ufdef]'
    r"|^[.\s]|[.\s]$"
)
_PAGE_SUFFIX = re.compile(r"(?<=.)\.([sx]?html?|php|jsp|aspx?|md)$", re.I)
_MARKDOWN_SUFFIX = re.compile(r"\.(mdx?|markdown|mdown|mkdn?)$", re.I)
_KEY = re.compile(r"([^?#]*)(?:\?([^#]*))?(?:#!?/*(.*))?", re.DOTALL)
# Python's own table, which unlike the system's is the same on every machine.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("image/webp", ".webp")


class PathMapper:
    """Gives out paths under `output/`. A name once given is never reused."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db
        self._folder = lru_cache(maxsize=1024)(self._claim_folder)

    def page_path(self, key: str) -> str:
        path, query, route = _take_apart(key)
        path = readable_path(self._db, key, path)
        if route:
            path = _PAGE_SUFFIX.sub("", path).rstrip("/") + "/" + route
        folder, _, name = path.rpartition("/")
        stem = _PAGE_SUFFIX.sub("", name) or "index"
        if fold(stem) in INSTRUCTION_NAMES:
            stem += "_"
        return self._claim_file(f"markdown/{folder}", stem, ".md", query, key)

    def asset_path(
        self, key: str, content_type: str = "", given_name: str = ""
    ) -> str:
        path, query, _ = _take_apart(key)
        folder, _, name = readable_path(self._db, key, path).rpartition("/")
        if given_name:
            name, query = given_name, ""
        stem, suffix = _asset_name(name or "index", content_type)
        return self._claim_file(f"assets/{folder}", stem, suffix, query, key)

    def without_hash(self, key: str, path: str, copies: Container[str]) -> str:
        """A page's path without the hash that one of its copies forced on it
        by coming first."""
        plain = path.replace(f"__{_short_hash(key)}.md", ".md")
        is_free = plain != path and self._try_claim(plain, key, copies)
        return plain if is_free else path

    def reserve(self, path: str, key: str) -> None:
        """Reserve a name that the user chose."""
        self._db.add("path_claims", fold(path), key)

    def _claim_file(
        self, folder: str, stem: str, suffix: str, query: str, key: str
    ) -> str:
        if query:
            stem += "__" + _short_hash(query)
        return self._claim(self._folder(folder), stem, suffix, key)

    def _claim_folder(self, wanted: str) -> str:
        path, *names = wanted.split("/")
        owner = path
        for name in names:
            if len(path.encode()) > MAX_FOLDER_BYTES:
                return self._claim(path, _short_hash(wanted), "", wanted + "/")
            owner += "/" + name
            path = self._claim(path, name, "", owner + "//")
        return path

    def _claim(self, folder: str, stem: str, suffix: str, owner: str) -> str:
        tail = ""
        while True:
            path = f"{folder}/{valid_name(stem + tail, suffix)}"
            if self._try_claim(path, owner, (owner,)):
                return path
            tail = "__" + _short_hash(owner + tail)

    def _try_claim(
        self, path: str, owner: str, yielding: Container[str]
    ) -> bool:
        """Take a path if it is free, or if only the `yielding` hold it."""
        db, claims = self._db, _claims(path)
        holders = [db.get("path_claims", "owner", claim=c) for c in claims]
        if not all(each is None or each in yielding for each in holders):
            return False
        for claim, holder in zip(claims, holders, strict=True):
            if holder != owner:
                db.put("path_claims", claim, owner)
        return True


def _take_apart(key: str) -> tuple[str, str, str]:
    match = _KEY.fullmatch(key)
    assert match, "every part of the pattern is optional"
    path, query, route = match.groups("")
    return path, query, route


def _asset_name(name: str, content_type: str) -> tuple[str, str]:
    stem, suffix = posixpath.splitext(name)
    if _MARKDOWN_SUFFIX.fullmatch(suffix):
        # A site generator would build it as a page of the manual.
        return name, ".txt"
    named_type = _TYPES.guess_type("x" + suffix)[0] or ""
    hides_image = content_type.startswith("image/") and (
        not named_type.startswith("image/")
    )
    if hides_image or not re.fullmatch(r"\.\w{1,10}", suffix, re.ASCII):
        return name, _TYPES.guess_extension(content_type) or ""
    return stem, suffix


def fold(name: str) -> str:
    """A name as a disk that ignores case would see it."""
    return unicodedata.normalize("NFD", name).casefold()


def _claims(path: str) -> list[str]:
    """The name on disk, and for a page the route that site generators give
    to `foo.md`, `foo/index.md` and `foo/README.md` alike."""
    folded = fold(path)
    if not folded.endswith(".md"):
        return [folded]
    return [folded, "route:" + re.sub(r"(/index|/readme)?\.md$", "", folded)]


def valid_name(stem: str, suffix: str) -> str:
    safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", stem)) or "_"
    characters = MAX_NAME_CHARACTERS - len(suffix)
    size = MAX_NAME_BYTES - len(suffix)
    if len(safe) > characters or len(safe.encode()) > size:
        tail = "__" + _short_hash(stem)
        cut = safe[: characters - len(tail)].encode()[: size - len(tail)]
        safe = cut.decode(errors="ignore") + tail
    # Windows reserves `con.anything` as it does `con`.
    first, dot, rest = safe.partition(".")
    first = sanitize_filename(first, "_", platform="universal")
    return first + dot + rest + suffix


def _short_hash(text: str) -> str:
    return digest_of(text.encode())[:8]
