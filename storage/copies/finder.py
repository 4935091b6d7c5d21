"""Which pages are copies, and of what.

The answer depends on the set of stored pages and their order of discovery,
and not on when it is asked for.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from storage.copies.excerpts import (
    has_same_text,
    is_book,
    is_excerpt,
    is_print_view,
)
from storage.copies.items import ContentItem, items_of
from storage.copies.loader import CandidateLoader, ListedBy
from storage.db.fingerprints import FingerprintedPage

# The original of a copy of several pages.
SEVERAL = ""

_PRINT = re.compile(
    r"(?<![a-z])print(able|view|page|all|version|er[-_]?friendly)?(?![a-z])"
    r"|印刷",
    re.IGNORECASE,
)
_SPELLING = re.compile(
    r"(/(index|default))?(\.([sx]?html?|php|jsp|aspx?))?/*$", re.IGNORECASE
)
# A line on more pages than this does not tell where a text comes from.
_COMMON_LINE = 20
_FEWEST_CHAPTERS = 3


class CopyFinder:
    """Finds the pages that are copies, and the original of each.

    `is_always_saved` takes a URL.
    """

    def __init__(
        self,
        pages: Iterable[FingerprintedPage],
        loader: CandidateLoader,
        is_always_saved: Callable[[str], bool],
    ) -> None:
        self._pages = {page.key: page for page in pages}
        self._loader = loader
        self._is_always_saved = is_always_saved
        self._items = lru_cache(maxsize=256)(self._read_items)
        self._originals: dict[str, str] = {}

    def find(self) -> dict[str, str]:
        """The key of each copy, with its original's."""
        by_digest = defaultdict(list)
        for page in self._pages.values():
            by_digest[page.fingerprint.digest].append(page)
        for equals in by_digest.values():
            for release in self._by_edition(equals) if equals[1:] else ():
                self._among_equals(release)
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
        editions = set(map(self._loader.edition, (copy.key, original))) - {""}
        if len(editions) < 2:
            self._originals[copy.key] = original

    def _by_edition(
        self, pages: list[FingerprintedPage]
    ) -> Iterable[list[FingerprintedPage]]:
        """A page that names no edition, such as a print view, joins one."""
        editions = [self._loader.edition(page.key) for page in pages]
        groups = defaultdict(list)
        for page, edition in zip(pages, editions, strict=True):
            groups[edition or max(editions)].append(page)
        return groups.values()

    def _end_of(self, key: str) -> str:
        while key in self._originals:
            key = self._originals[key]
        return key

    def _among_equals(self, equals: list[FingerprintedPage]) -> None:
        """One text in two places of a site, such as the same notice in two
        manuals, is two pages. Something must tie their addresses."""
        keys = {page.key for page in equals}
        named = {p.fingerprint.canonical for p in equals} & keys
        listed: dict[str, ListedBy] = {}
        for key in keys:
            known = listed.get(_route(key), ListedBy.NOTHING)
            listed[_route(key)] = max(known, self._loader.listed_by(key))

        def rank(page: FingerprintedPage) -> tuple[int, ...]:
            return (
                page.key not in named,
                _route(page.key) != _route(page.key, whole=True),
                _is_for_printing(page.key),
                -listed[_route(page.key)],
                page.found,
            )

        words = self._loader.whole_text(keys)
        keepers: dict[object, str] = {}
        for page in sorted(equals, key=rank):
            ties = list(self._ties(page, keys))
            places = [
                (links, words[page.key])
                for links in page.fingerprint.surroundings
            ]
            # Two entries of a table of contents are two places.
            if listed[_route(page.key)] is not ListedBy.CONTENTS:
                ties += places
            original = next(filter(None, map(keepers.get, ties)), None)
            self._note(page, original)
            for tie in (*ties, *places):
                keepers.setdefault(tie, original or page.key)

    def _ties(
        self, page: FingerprintedPage, equals: set[str]
    ) -> Iterator[object]:
        yield page.key
        canonical = page.fingerprint.canonical
        if canonical in equals or (canonical and canonical not in self._pages):
            yield canonical
        yield "route", _route(page.key)

    def _holder_of(self, page: FingerprintedPage) -> str | None:
        """The page that has all that this one has, or `SEVERAL`."""
        prints = _is_for_printing(page.key)
        for key, adds_nothing in (
            (page.fingerprint.canonical, is_excerpt),
            # A query may choose a variant, such as a shorter procedure.
            (re.split("[?#]", page.key)[0], has_same_text),
        ):
            if self._may_hold(key, page) and adds_nothing(
                items_of(page.key, self._loader.compiled(page.key), key),
                self._items(key),
            ):
                return key
        if not (prints or self._may_be_book(page)):
            return None
        own = self._items(page.key)
        sources = self._sources_of(page, own)
        if prints:
            for key in sources:
                if is_print_view(own, self._items(key)):
                    return key
        fewest = 2 if prints else _FEWEST_CHAPTERS
        if len(sources) >= fewest and is_book(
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
        found = {
            key
            for each in own
            for key in self._pages_with_longest_line(each.loose)
        }
        return sorted(
            (k for k in found if k != page.key and k not in self._originals),
            key=lambda key: (_is_for_printing(key), self._pages[key].found),
        )

    def _may_be_book(self, page: FingerprintedPage) -> bool:
        """A book's longest lines are those of much shorter pages too."""
        size = page.fingerprint.size
        shared = sum(
            any(
                1.5 * self._pages[key].fingerprint.size < size
                for key in self._pages_with_longest_line(line)
            )
            for line in page.fingerprint.longest_line_hashes
        )
        return 2 * shared > len(page.fingerprint.longest_line_hashes)

    def _pages_with_longest_line(self, hash: int) -> Sequence[str]:
        keys = self._by_longest_line.get(hash, ())
        return keys if len(keys) <= _COMMON_LINE else ()

    @cached_property
    def _by_longest_line(self) -> dict[int, list[str]]:
        by_longest_line = defaultdict(list)
        for key, page in self._pages.items():
            if key not in self._originals:
                for line in page.fingerprint.longest_line_hashes:
                    by_longest_line[line].append(key)
        return by_longest_line

    def _read_items(self, key: str) -> list[ContentItem]:
        return items_of(key, self._loader.compiled(key))


def _is_for_printing(key: str) -> bool:
    """A hint only: the content must bear it out."""
    return bool(_PRINT.search(key, key.index("/")))


def _route(key: str, *, whole: bool = False) -> str:
    """The same for `/Guide`, `/guide/` and `/guide.html?from=home`."""
    path = key.partition("/")[2]
    if not whole:
        path = re.split("[?#;]", path)[0]
    return _SPELLING.sub("", "/" + re.sub("/+", "/", path)).casefold()
