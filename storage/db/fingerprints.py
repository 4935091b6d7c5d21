"""The fingerprint of each page, and the pages that are copies of others."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, msgpack

from storage.db.database import Store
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


class FingerprintStore(Store):
    """Stores the fingerprint of each page, and the folded copies."""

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
        is_known = self._db.has("likenesses", gist=gist)
        return is_known and not self._db.has("likenesses", gist=gist, key=key)

    def is_index(self, key: str) -> bool:
        return bool(self._db.get("likenesses", "likeness ISNULL", key=key))

    def known(self) -> Iterator[FingerprintedPage]:
        for *row, likeness in self._db.rows(
            "SELECT key, url, (SELECT ifnull(min(id), 0) FROM crawl_queue "
            "WHERE key = likenesses.key), original, page NOTNULL, "
            "likeness FROM likenesses JOIN sources USING (key) "
            "WHERE likeness NOTNULL "
            "AND (page NOTNULL OR key IN (SELECT key FROM pages)) ORDER BY key"
        ):
            hashes = msgpack.decode(likeness, type=PageFingerprint)
            yield FingerprintedPage._make((*row, hashes))

    def set_original(self, key: str, original: str | None) -> None:
        self._db.update("likenesses", {"original": original}, key=key)

    def set_folded_page(self, key: str, page: Analysis | None) -> None:
        self._db.update("likenesses", {"page": page and pack(page)}, key=key)

    def folded_page(self, key: str) -> Analysis | None:
        stored = self._db.get("likenesses", "page", key=key)
        return unpack(stored, Analysis) if stored else None

    def copies(self) -> list[tuple[str, str]]:
        """The URL of each copy, and of its original if it has just one."""
        return self._db.rows(
            "SELECT own.url, coalesce(pages.url, '') FROM likenesses "
            "JOIN sources AS own USING (key) "
            "LEFT JOIN pages ON pages.key = original "
            "WHERE page NOTNULL ORDER BY own.key"
        ).fetchall()
