"""The fingerprint of each page, and the pages that are copies of others."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, msgpack

from storage.db.database import MetadataDB
from storage.db.packing import pack, unpack
from utils.records.analysis import Analysis


class PageFingerprint(Struct, frozen=True, array_like=True):
    """The hashes by which a page is compared with other pages.

    `digest` covers the text, links and images of the content. `surroundings`
    sum up the links of the whole page and its manual, with and without the
    links to the page itself. `canonical` is a key.
    """

    digest: bytes
    size: int
    longest_line_hashes: tuple[int, ...]
    surroundings: tuple[int, ...]
    canonical: str


class FingerprintedPage(NamedTuple):
    """A stored page, or a folded copy, with its fingerprint.

    `found` is its place in the order of discovery. `original` is what the last
    comparison found: None for a page, and empty for a copy of several pages.
    """

    key: str
    url: str
    found: int
    original: str | None
    is_folded: bool
    fingerprint: PageFingerprint


class FingerprintStore:
    """Stores the fingerprint of each page, and the folded copies."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def note(
        self, key: str, gist: bytes, fingerprint: PageFingerprint | None
    ) -> None:
        """For a page that was just stored. An index has a gist alone."""
        self._db.run(
            "INSERT INTO likenesses (key, gist, likeness) VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET gist = ?2, likeness = ?3, page = NULL",
            key,
            gist,
            fingerprint and msgpack.encode(fingerprint),
        )

    def is_new_duplicate(self, key: str, gist: bytes) -> bool:
        """Whether another address gave these words, and this one has not."""
        query = "SELECT 1 FROM likenesses WHERE gist = ?"
        return bool(self._db.value(query, gist)) and not self._db.value(
            f"{query} AND key = ?", gist, key
        )

    def is_index(self, key: str) -> bool:
        query = "SELECT likeness ISNULL FROM likenesses WHERE key = ?"
        return bool(self._db.value(query, key))

    def known(self) -> Iterator[FingerprintedPage]:
        for key, url, found, original, is_folded, likeness in self._db.rows(
            "SELECT key, url, (SELECT min(id) FROM crawl_queue AS queue "
            "WHERE queue.key = likenesses.key), original, page NOTNULL, "
            "likeness FROM likenesses JOIN sources USING (key) "
            "WHERE likeness NOTNULL "
            "AND (page NOTNULL OR key IN (SELECT key FROM pages)) ORDER BY key"
        ):
            hashes = msgpack.decode(likeness, type=PageFingerprint)
            yield FingerprintedPage(
                key, url, found or 0, original, is_folded, hashes
            )

    def set_original(self, key: str, original: str | None) -> None:
        self._db.run(
            "UPDATE likenesses SET original = ? WHERE key = ?", original, key
        )

    def set_folded_page(self, key: str, page: Analysis | None) -> None:
        self._db.run(
            "UPDATE likenesses SET page = ? WHERE key = ?",
            page and pack(page),
            key,
        )

    def folded_page(self, key: str) -> Analysis | None:
        query = "SELECT page FROM likenesses WHERE key = ?"
        stored = self._db.value(query, key)
        return unpack(stored, Analysis) if stored else None

    def copies(self) -> list[tuple[str, str]]:
        """The URL of each copy, with its original's URL if there is
        just one.
        """
        return self._db.rows(
            "SELECT own.url, coalesce(pages.url, '') FROM likenesses "
            "JOIN sources AS own USING (key) "
            "LEFT JOIN pages ON pages.key = original "
            "WHERE page NOTNULL ORDER BY own.key"
        ).fetchall()
