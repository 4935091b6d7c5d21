"""Loads the full text of the few pages that may be copies."""

from collections.abc import Collection
from enum import IntEnum

from storage.copies.fingerprints import whole_text_digest
from storage.mirror import Mirror
from utils.records.compiled import CompiledPage
from utils.urls import page_key


class ListedBy(IntEnum):
    """The strongest kind of list on the site that names a page."""

    NOTHING = 0
    MENU = 1
    CONTENTS = 2


class CandidateLoader:
    """Loads the full text of suspected copies, on demand."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db

    def compiled(self, key: str) -> CompiledPage:
        aside = self._mirror.fingerprints.folded_page(key)
        page = aside.compiled if aside else None
        return page or self._mirror.catalog.compiled(key)

    def edition(self, key: str) -> str:
        query = "SELECT edition FROM page_editions WHERE key = ?"
        return str(self._db.value(query, key) or "")

    def whole_text(self, keys: Collection[str]) -> dict[str, bytes]:
        """Of their renderings if all have one, and else as fetched."""
        sources = self._mirror.sources
        are_rendered = all(sources.rendering_of(key)[0] for key in keys)
        digests = {}
        for key in keys:
            kept = sources.load(key)
            assert kept, "a page is known only while its source is kept"
            source = kept.best if are_rendered else kept.fetched
            digests[key] = whole_text_digest(source.body)
        return digests

    def listed_by(self, key: str) -> ListedBy:
        """A sitemap names every address, and says nothing by naming one."""
        query = "SELECT source, found_on FROM discovery_sources WHERE key = ?"
        found = dict(self._db.rows(query, key))
        query = "SELECT 1 FROM sources WHERE key = ? AND reader = ?"
        if any(
            self._db.value(query, page_key(url), source)
            for source, url in found.items()
            if url and source != "sitemap"
        ):
            return ListedBy.CONTENTS
        return ListedBy.MENU if "navigation" in found else ListedBy.NOTHING
