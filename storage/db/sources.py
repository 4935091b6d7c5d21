"""The kept source of pages and site indexes, and what is known about it."""

import hashlib
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack

from storage.db.database import MetadataDB
from storage.db.packing import compress, unpack
from utils.records.analysis import Source
from utils.records.navigation import Navigation
from utils.records.tasks import TaskKind, Validators

RENDERED_TYPE = "text/html; charset=utf-8"


class KeptSource(NamedTuple):
    """A stored page, as fetched and, if it was rendered, as rendered.

    `gaps` are the addresses that its scripts requested and did not get.
    """

    fetched: Source
    rendered: Source | None = None
    gaps: tuple[str, ...] = ()

    @property
    def best(self) -> Source:
        return self.rendered or self.fetched


def _unpacked(
    url: str, content_type: str, fetched: bytes, rendered: bytes | None
) -> KeptSource:
    plain = Source(url, zlib.decompress(fetched), content_type)
    if not rendered:
        return KeptSource(plain)
    body = zlib.decompress(rendered)
    return KeptSource(plain, Source(url, body, RENDERED_TYPE, True, plain))


class SourceStore:
    """Stores pages and site indexes as they were fetched."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def keep(self, key: str, kept: KeptSource, reader: str = "") -> None:
        fetched, rendered, gaps = kept
        self._db.run(
            "REPLACE INTO sources VALUES (?, ?, ?, ?, '', ?, ?, NULL)",
            key,
            fetched.url,
            fetched.content_type,
            reader,
            rendered is not None,
            "\n".join(gaps),
        )
        self._db.run(
            "REPLACE INTO source_bodies VALUES (?, ?, ?)",
            key,
            compress(fetched.body),
            rendered and compress(rendered.body),
        )

    def describe(
        self, key: str, script_group: str, navigation: Navigation
    ) -> None:
        # Many pages carry the same menu, which is stored once.
        encoded = msgpack.encode(navigation)
        digest = hashlib.sha256(encoded).digest()[:16]
        known = "SELECT 1 FROM navigations WHERE digest = ?"
        if not self._db.value(known, digest):
            self._db.run(
                "INSERT INTO navigations VALUES (?, ?)",
                digest,
                compress(encoded),
            )
        self._db.run(
            "UPDATE sources SET script_group = ?, navigation = ? "
            "WHERE key = ?",
            script_group,
            digest,
            key,
        )

    def load(self, key: str) -> KeptSource | None:
        row = self._db.row(
            "SELECT url, content_type, fetched, rendered "
            "FROM sources JOIN source_bodies USING (key) WHERE key = ?",
            key,
        )
        return _unpacked(*row) if row else None

    def keep_refused(self, key: str, kept: KeptSource, kind: str) -> None:
        """Store a refused page, apart from any good copy of the page."""
        fetched, rendered, _ = kept
        self._db.run(
            "REPLACE INTO refused_sources SELECT ?1, ?2, ?3, ?4, ?5, ?6 "
            "WHERE ?1 NOT IN (SELECT key FROM sources)",
            key,
            fetched.url,
            fetched.content_type,
            compress(fetched.body),
            rendered and compress(rendered.body),
            kind,
        )

    def refused(self, key: str) -> tuple[KeptSource, str] | None:
        """A refused page, with the kind that it was analysed as."""
        row = self._db.row(
            "SELECT url, content_type, fetched, rendered, kind "
            "FROM refused_sources WHERE key = ?",
            key,
        )
        return (_unpacked(*row[:4]), row[4]) if row else None

    def drop_refused(self, key: str) -> bool:
        query = "DELETE FROM refused_sources WHERE key = ?"
        return bool(self._db.run(query, key))

    def gaps(self, key: str) -> list[str]:
        query = "SELECT gaps FROM sources WHERE key = ?"
        return str(self._db.value(query, key) or "").splitlines()

    def drop(self, key: str) -> None:
        for table in (
            "sources",
            "source_bodies",
            "validators",
            "likenesses",
            "conversions",
        ):
            self._db.run(f"DELETE FROM {table} WHERE key = ?", key)

    def rendering_of(self, key: str) -> tuple[bool, str]:
        """Whether a kept page was rendered, and its script group."""
        is_rendered, group = self._db.row(
            "SELECT is_rendered, script_group FROM sources WHERE key = ?", key
        ) or (False, "")
        return bool(is_rendered), group

    def navigations(self) -> Iterator[tuple[str, Navigation]]:
        """Each page's URL with what it says about the site's order."""

        @lru_cache(maxsize=16)
        def read(digest: bytes) -> Navigation:
            query = "SELECT navigation FROM navigations WHERE digest = ?"
            return unpack(self._db.value(query, digest), Navigation)

        for url, digest in self._db.rows(
            # A copy speaks for its original.
            "SELECT coalesce(pages.url, own.url), navigation "
            "FROM sources AS own LEFT JOIN likenesses USING (key) "
            "LEFT JOIN pages ON pages.key = original "
            "WHERE navigation IS NOT NULL AND original IS NOT '' "
            "ORDER BY coalesce(original, own.key), own.key"
        ):
            yield url, read(digest)

    def drop_unused_navigations(self) -> None:
        self._db.run(
            "DELETE FROM navigations WHERE digest NOT IN "
            "(SELECT navigation FROM sources WHERE navigation IS NOT NULL)"
        )

    def validators(self, key: str, kind: TaskKind) -> Validators | None:
        row = self._db.row(
            "SELECT etag, last_modified, digest FROM validators "
            "WHERE key = ? AND kind = ?",
            key,
            kind,
        )
        return Validators._make(row) if row else None

    def set_validators(
        self, key: str, kind: TaskKind, validators: Validators
    ) -> None:
        self._db.run(
            "REPLACE INTO validators VALUES (?, ?, ?, ?, ?)",
            key,
            kind,
            *validators,
        )

    def group_needs_browser(self, signature: str) -> bool | None:
        """Whether a script group needs rendering. None if it is not known."""
        verdict = self._db.value(
            "SELECT needs_browser FROM script_groups WHERE signature = ?",
            signature,
        )
        return None if verdict is None else bool(verdict)

    def set_group(self, signature: str, needs_browser: bool) -> None:
        self._db.run(
            "REPLACE INTO script_groups VALUES (?, ?)",
            signature,
            needs_browser,
        )

    def renderings_in_group(self, signature: str, enough: int) -> int:
        return int(
            self._db.value(
                "SELECT count(*) FROM (SELECT 1 FROM sources WHERE "
                "script_group = ? AND script_group != '' AND is_rendered "
                "LIMIT ?)",
                signature,
                enough,
            )
        )

    def found_only_by(self, key: str, source: str) -> bool:
        query = "SELECT source FROM discovery_sources WHERE key = ?"
        return list(self._db.column(query, key)) == [source]

    def forget_static_groups(self) -> None:
        self._db.run("DELETE FROM script_groups WHERE NOT needs_browser")

    def unrendered_in_group(self, signature: str) -> list[tuple[str, str]]:
        """The key and URL of each page that was taken from plain HTML."""
        return self._db.rows(
            "SELECT key, url FROM sources WHERE script_group = ? "
            "AND script_group != '' AND NOT is_rendered ORDER BY key",
            signature,
        ).fetchall()
