"""An Obsidian mirror that reads as a portable one for the time of an export.

The pages are stored anew in a transaction that is then rolled back, so the
linker works as ever, and the mirror is unchanged however the export ends.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from storage.db.meta import Meta
from storage.db.packing import pack, unpack
from storage.mirror import Mirror
from storage.navigation import PageInfo
from utils.files import remove
from utils.records.analysis import Analysis
from utils.records.navigation import Navigation
from utils.version import VERSION

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, stamp, analysis);
"""


class PortablePages:
    """A cache of pages in the portable flavour, in `data/portable.db`."""

    def __init__(self, mirror: Mirror, cache: sqlite3.Connection) -> None:
        self._mirror, self._db, self._cache = mirror, mirror.db, cache
        self._stamps: dict[str, bytes] = {}

    def restore(self, settings: str) -> list[PageInfo]:
        """Store the pages that are known, and give those to be converted."""
        missing = []
        for page in self._mirror.pages():
            stamp = self._stamps[page.key] = self._stamp(page.key, settings)
            if row := self._cache.execute(
                "SELECT analysis FROM pages WHERE key = ? AND stamp = ?",
                (page.key, stamp),
            ).fetchone():
                self._store(page, unpack(row[0], Analysis))
            else:
                missing.append(page)
        return missing

    def add(self, page: PageInfo, analysis: Analysis) -> None:
        needed = replace(analysis, links={}, navigation=Navigation())
        self._cache.execute(
            "REPLACE INTO pages VALUES (?, ?, ?)",
            (page.key, self._stamps[page.key], pack(needed)),
        )
        self._store(page, analysis)

    def _store(self, page: PageInfo, analysis: Analysis) -> None:
        breadcrumb = self._db.get("pages", "breadcrumb", key=page.key)
        self._mirror.catalog.save_page(page.key, page.url, analysis)
        self._db.update("pages", {"breadcrumb": breadcrumb}, key=page.key)

    def _stamp(self, key: str, settings: str) -> bytes:
        stamp = hashlib.sha256(f"{VERSION} {settings}".encode())
        for blob in self._db.row(
            "SELECT compiled, fetched, rendered FROM compiled_pages "
            "LEFT JOIN source_bodies USING (key) WHERE key = ?",
            key,
        ):
            stamp.update(blob or b"")
        return stamp.digest()


@contextmanager
def portable_pages(mirror: Mirror) -> Iterator[PortablePages]:
    with (
        closing(_open_cache(mirror)) as cache,
        mirror.db.rolled_back_transaction(),
    ):
        mirror.db.set_meta(Meta.FLAVOR, "portable")
        yield PortablePages(mirror, cache)


def _open_cache(mirror: Mirror) -> sqlite3.Connection:
    path = mirror.data / "portable.db"
    cache = sqlite3.connect(path, isolation_level=None)
    try:
        is_sound = cache.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        cache.close()
        remove(path)
        cache = sqlite3.connect(path, isolation_level=None)
    cache.executescript(_SCHEMA)
    return cache
