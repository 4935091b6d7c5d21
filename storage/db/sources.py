"""The kept source of pages and site indexes, and what is known about it."""

import hashlib
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack

from storage.db.database import Store
from storage.db.packing import compress, unpack
from utils.records.analysis import Source
from utils.records.navigation import Navigation
from utils.records.tasks import TaskKind, Validators

RENDERED_TYPE = "text/html; charset=utf-8"
# The second condition lets SQLite use the partial index.
_IN_GROUP = "sources WHERE script_group = ? AND script_group != ''"
# The columns that `_packed` fills and `_unpacked` reads.
_COLUMNS = "url, content_type, fetched, rendered"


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


def _packed(kept: KeptSource) -> tuple[str, str, bytes, bytes | None]:
    fetched = kept.fetched
    rendered = compress(kept.rendered.body) if kept.rendered else None
    return fetched.url, fetched.content_type, compress(fetched.body), rendered


def _unpacked(
    url: str, content_type: str, fetched: bytes, rendered: bytes | None
) -> KeptSource:
    plain = Source(url, zlib.decompress(fetched), content_type)
    if not rendered:
        return KeptSource(plain)
    body = zlib.decompress(rendered)
    return KeptSource(plain, Source(url, body, RENDERED_TYPE, True, plain))


class SourceStore(Store):
    """Stores pages and site indexes as they were fetched."""

    def keep(self, key: str, kept: KeptSource, reader: str = "") -> None:
        url, content_type, *bodies = _packed(kept)
        is_rendered, gaps = kept.rendered is not None, "\n".join(kept.gaps)
        # `describe` fills in the script group and the navigation.
        row = (key, url, content_type, reader, "", is_rendered, gaps, None)
        self._db.put("sources", *row)
        self._db.put("source_bodies", key, *bodies)

    def describe(
        self, key: str, script_group: str, navigation: Navigation
    ) -> None:
        # Many pages carry the same menu, which is stored once.
        encoded = msgpack.encode(navigation)
        digest = hashlib.sha256(encoded).digest()[:16]
        if not self._db.has("navigations", digest=digest):
            self._db.put("navigations", digest, compress(encoded))
        values = {"script_group": script_group, "navigation": digest}
        self._db.update("sources", values, key=key)

    def load(self, key: str) -> KeptSource | None:
        tables = "sources JOIN source_bodies USING (key)"
        row = self._db.get_row(tables, _COLUMNS, key=key)
        return _unpacked(*row) if row else None

    def keep_refused(self, key: str, kept: KeptSource, kind: str) -> None:
        """Store a refused page, unless there is a good copy of the page."""
        if not self._db.has("sources", key=key):
            self._db.put("refused_sources", key, *_packed(kept), kind)

    def refused(self, key: str) -> tuple[KeptSource, str] | None:
        """A refused page, with the kind that it was analysed as."""
        row = self._db.get_row("refused_sources", f"{_COLUMNS}, kind", key=key)
        return (_unpacked(*row[:4]), row[4]) if row else None

    def drop_refused(self, key: str) -> bool:
        return bool(self._db.delete("refused_sources", key=key))

    def gaps(self, key: str) -> list[str]:
        return str(self._db.get("sources", "gaps", key=key) or "").splitlines()

    def drop(self, key: str) -> None:
        self._db.delete("sources", "source_bodies", "validators", key=key)
        self._db.delete("likenesses", "conversions", key=key)

    def rendering_of(self, key: str) -> tuple[bool, str]:
        """Whether a kept page was rendered, and its script group."""
        row = self._db.get_row("sources", "is_rendered, script_group", key=key)
        return (bool(row[0]), row[1]) if row else (False, "")

    def navigations(self) -> Iterator[tuple[str, Navigation]]:
        """Each page's URL with what it says about the site's order."""

        @lru_cache(maxsize=16)
        def read(digest: bytes) -> Navigation:
            stored = self._db.get("navigations", "navigation", digest=digest)
            return unpack(stored, Navigation)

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
        columns = "etag, last_modified, digest"
        row = self._db.get_row("validators", columns, key=key, kind=kind)
        return Validators(*row) if row else None

    def set_validators(
        self, key: str, kind: TaskKind, validators: Validators
    ) -> None:
        self._db.put("validators", key, kind, *validators)

    def group_needs_browser(self, group: str) -> bool | None:
        """Whether a script group needs rendering. None if it is not known."""
        known = self._db.get("script_groups", "needs_browser", signature=group)
        return None if known is None else bool(known)

    def set_group(self, signature: str, needs_browser: bool) -> None:
        self._db.put("script_groups", signature, needs_browser)

    def renderings_in_group(self, signature: str, enough: int) -> int:
        query = f"SELECT 1 FROM {_IN_GROUP} AND is_rendered LIMIT ?"
        return len(self._db.column(query, signature, enough))

    def found_only_by(self, key: str, source: str) -> bool:
        query = "SELECT source FROM discovery_sources WHERE key = ?"
        return list(self._db.column(query, key)) == [source]

    def forget_static_groups(self) -> None:
        self._db.run("DELETE FROM script_groups WHERE NOT needs_browser")

    def unrendered_in_group(self, signature: str) -> list[tuple[str, str]]:
        """The key and URL of each page that was taken from plain HTML."""
        query = f"SELECT key, url FROM {_IN_GROUP} AND NOT is_rendered"
        return sorted(self._db.rows(query, signature))
