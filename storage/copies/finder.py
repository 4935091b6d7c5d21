"""Which pages are copies, and of what.

The answer depends on the set of stored pages and their order of discovery,
and not on when it is asked for.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

from storage.copies import excerpts
from storage.copies.equals import copies_among, is_for_printing
from storage.copies.items import ContentItem, items_of
from storage.db.fingerprints import FingerprintedPage
from storage.mirror import Mirror

# The original of a copy of several pages.
SEVERAL = ""

# A line on more pages than this does not tell where a text comes from.
_COMMON_LINE = 20
_FEWEST_CHAPTERS = 3


class CopyFinder:
    """Finds the pages that are copies, and the original of each.

    `is_always_saved` takes a URL.
    """

    def __init__(
        self,
        mirror: Mirror,
        pages: Iterable[FingerprintedPage],
        is_always_saved: Callable[[str], bool],
    ) -> None:
        self._pages = {page.key: page for page in pages}
        self._mirror, self._is_always_saved = mirror, is_always_saved
        self._items = lru_cache(maxsize=256)(self._read_items)
        self._originals: dict[str, str] = {}

    def find(self) -> dict[str, str]:
        """The key of each copy, with its original's."""
        by_digest = defaultdict(list)
        for page in self._pages.values():
            by_digest[page.fingerprint.digest].append(page)
        for equals in by_digest.values():
            for release in self._by_edition(equals) if equals[1:] else ():
                for found in copies_among(release, self._mirror, self._pages):
                    self._note(*found)
        # A book is found while its chapters' print views are still pages.
        for page in sorted(
            self._pages.values(), key=lambda p: (-p.fingerprint.size, -p.found)
        ):
            if page.key not in self._originals:
                self._note(page, self._holder_of(page))
        return {key: self._end_of(key) for key in self._originals}

    def _note(self, copy: FingerprintedPage, original: str | None) -> None:
        if original is None or self._is_always_saved(copy.url):
            return
        # Each release of a manual stays whole, even where two are the same.
        editions = set(map(self._edition, (copy.key, original))) - {""}
        if len(editions) < 2:
            self._originals[copy.key] = original

    def _by_edition(
        self, pages: list[FingerprintedPage]
    ) -> Iterable[list[FingerprintedPage]]:
        """A page that names no edition, such as a print view, joins one."""
        editions = [self._edition(page.key) for page in pages]
        groups = defaultdict(list)
        for page, edition in zip(pages, editions, strict=True):
            groups[edition or max(editions)].append(page)
        return groups.values()

    def _end_of(self, key: str) -> str:
        while key in self._originals:
            key = self._originals[key]
        return key

    def _edition(self, key: str) -> str:
        return self._mirror.db.get("page_editions", "edition", key=key) or ""

    def _holder_of(self, page: FingerprintedPage) -> str | None:
        """The page that has all that this one has, or `SEVERAL`."""
        prints = is_for_printing(page.key)
        for key, adds_nothing in (
            (page.fingerprint.canonical, excerpts.is_excerpt),
            # A query may choose a variant, such as a shorter procedure.
            (re.split("[?#]", page.key)[0], excerpts.has_same_text),
        ):
            if self._may_hold(key, page) and adds_nothing(
                self._read_items(page.key, as_at=key), self._items(key)
            ):
                return key
        if not (prints or self._may_be_book(page)):
            return None
        own = self._items(page.key)
        sources = self._sources_of(page, own)
        for key in sources if prints else ():
            if excerpts.is_print_view(own, self._items(key)):
                return key
        fewest = 2 if prints else _FEWEST_CHAPTERS
        if len(sources) >= fewest and excerpts.is_book(
            own, map(self._items, sources), fewest, for_printing=prints
        ):
            return SEVERAL
        return None

    def _may_hold(self, key: str, page: FingerprintedPage) -> bool:
        return (
            key != page.key
            and key in self._pages
            and key not in self._originals
            and not set(page.fingerprint.longest_line_hashes).isdisjoint(
                self._pages[key].fingerprint.longest_line_hashes
            )
        )

    def _sources_of(
        self, page: FingerprintedPage, own: Sequence[ContentItem]
    ) -> list[str]:
        """The pages whose longest lines stand in this one."""
        by_line = self._by_longest_line
        found = {k for x in own for k in by_line.get(x.loose, ())}
        return sorted(
            (k for k in found if k != page.key and k not in self._originals),
            key=lambda key: (is_for_printing(key), self._pages[key].found),
        )

    def _may_be_book(self, page: FingerprintedPage) -> bool:
        """A book's longest lines are those of much shorter pages too."""
        size = page.fingerprint.size
        shared = sum(
            any(
                1.5 * self._pages[key].fingerprint.size < size
                for key in self._by_longest_line.get(line, ())
            )
            for line in page.fingerprint.longest_line_hashes
        )
        return 2 * shared > len(page.fingerprint.longest_line_hashes)

    @cached_property
    def _by_longest_line(self) -> dict[int, list[str]]:
        by_line = defaultdict(list)
        for key, page in self._pages.items():
            if key not in self._originals:
                for line in page.fingerprint.longest_line_hashes:
                    by_line[line].append(key)
        return {
            line: keys
            for line, keys in by_line.items()
            if len(keys) <= _COMMON_LINE
        }

    def _read_items(self, key: str, as_at: str = "") -> list[ContentItem]:
        folded = self._mirror.fingerprints.folded_page(key)
        page = (folded and folded.compiled) or self._mirror.compiled(key)
        return items_of(key, page, as_at)
