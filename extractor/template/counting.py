"""Groups the sample into layouts, and counts what a layout's pages repeat."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content import vocabulary
from extractor.main_content.removed_lines import is_data_cell
from extractor.main_content.template_lookup import (
    has_plain_number,
    layout_marks,
    page_names,
    pattern_of,
)
from extractor.main_content.text_stats import (
    PARAGRAPH_SIZE,
    is_footer_text,
)
from extractor.template.sample_page import Item, SamplePage
from utils.records.template import ENOUGH_PAGES
from utils.text import letters

# An item on less than this share of the pages is its page's own.
COMMON = 0.5
NEARLY_ALL = 0.85
ALL = 0.95
_LONGEST_PATTERN = 300


def group_by_layout(
    pages: Sequence[SamplePage],
) -> Iterator[tuple[tuple[str, ...], list[SamplePage]]]:
    """Each layout's marks and pages, commonest first.

    Only a clear difference parts two pages. Otherwise the pages that have a
    warning would be a layout, whose every page repeats the warning.
    """
    found = {page: layout_marks(page.document) for page in pages}
    counts = Counter(mark for marks in found.values() for mark in marks)
    marks = {p: {m for m in found[p] if counts[m] > 1} for p in pages}

    def are_alike(one: SamplePage, other: SamplePage) -> bool:
        a, b = marks[one], marks[other]
        differ = min(len(a - b), len(b - a)) > max(1, len(a & b) / 2)
        is_bare = min(len(a), len(b)) * 5 < max(len(a), len(b)) - 4
        return one.is_by_profile == other.is_by_profile and not (
            differ or is_bare
        )

    def overlap(one: SamplePage, other: SamplePage) -> float:
        a, b = marks[one], marks[other]
        return (len(a & b) + 1) / (len(a | b) + 1)

    left = list(pages)
    while left:
        seed = max(
            left, key=lambda p: sum(overlap(p, other) for other in left)
        )
        group = [page for page in left if are_alike(seed, page)]
        left = [page for page in left if page not in group]
        own = Counter(mark for page in group for mark in marks[page])
        shared = (m for m, count in own.items() if count >= 0.8 * len(group))
        if len(group) >= ENOUGH_PAGES:
            yield tuple(sorted(shared)), group


class LayoutSample:
    """The sampled pages of one layout. Creating it counts their items.

    A manual's front page is often made differently, and so is a page without
    the usual menu. Neither is among the `inner_pages`, which shares are of.
    """

    def __init__(self, pages: list[SamplePage]) -> None:
        self.pages = pages
        inner = _with_usual_links([p for p in pages if not p.is_front])
        self.inner_pages = inner if len(inner) > 1 else pages
        self.name_counts = Counter(
            name
            for page in pages
            for name in set(
                " ".join(page.body.xpath(".//@class | .//@id")).split()
            )
        )
        self.link_texts = {
            item.key for p in pages for item in p.items if item.kind == "link"
        }
        links = [[i for i in p.items if i.kind == "link"] for p in pages]
        self._anchors = Counter(a for e in links for a in set(map(_anchor, e)))
        self._addresses = Counter(
            a for e in links for a in set(map(_address, e))
        )
        self._place = cache(self._find_place)
        self.count_items()

    def frequencies(
        self, keys: dict[SamplePage, Iterable[Hashable]]
    ) -> dict[Hashable, tuple[int, float]]:
        """For each key, how many pages have it, and their share."""
        everywhere: Counter[Hashable] = Counter()
        inner: Counter[Hashable] = Counter()
        for page, found in keys.items():
            everywhere.update(distinct := set(found))
            inner.update(distinct if page in self.inner_pages else ())
        size = len(self.inner_pages)
        return {
            key: (count, inner[key] / size if count >= ENOUGH_PAGES else 0)
            for key, count in everywhere.items()
        }

    def share_of(self, pages: Iterable[SamplePage]) -> float:
        found = set(pages).intersection(self.inner_pages)
        return len(found) / len(self.inner_pages)

    def anchor_count(self, link: Item) -> int:
        """How many pages have a link with these words and this fragment."""
        return self._anchors[_anchor(link)]

    def is_reference(self, link: Item) -> bool:
        """Whether a link's words lead to the same other page from each page.

        A tool, such as an edit link, has another address on each.
        """
        is_fixed = 2 * self._addresses[_address(link)] > link.count
        return is_fixed and link.size > 0 and link.kind == "link"

    def count_items(self) -> None:
        keys = {page: list(self._keys_of(page)) for page in self.pages}
        found = self.frequencies(
            {page: (k for pair in keys[page] for k in pair) for page in keys}
        )
        for page in self.pages:
            for item, (exact, loose) in zip(
                page.items, keys[page], strict=True
            ):
                item.count, item.share = found[exact]
                if item.vote and item.count == len(self.inner_pages) == 2:
                    # With the finder's vote, two pages are enough.
                    item.share = 1
                item.pattern_share = max(item.share, found[loose][1])
                item.is_own = (
                    item.kind in ("text", "code", "picture")
                    and item.pattern_share < COMMON
                    and not self.is_neutral(item, page)
                )

    def _keys_of(
        self, page: SamplePage
    ) -> Iterator[tuple[Hashable, Hashable]]:
        names = names_of(page)
        for item in page.items:
            # A menu names every page, so a link counts only in its place.
            place = self._place(item.element) if item.kind == "link" else 0
            exact = (item.kind, place, item.key, item.detail)
            may_vary = item.kind != "code" and 0 < item.size < _LONGEST_PATTERN
            is_filled_in = may_vary and (
                not item.key.isalpha() or any(n in item.key for n in names)
            )
            if is_filled_in and not (
                (has_plain_number(item.text) and not item.vote)
                or is_data_cell(item.element)
            ):
                pattern = pattern_of(item.text, names) or exact
                yield exact, (place, pattern, item.detail)
            else:
                yield exact, exact

    def _find_place(self, element: HtmlElement) -> int:
        parent = element.getparent()
        if parent is None:
            return 0
        names = f"{parent.get('class', '')} {parent.get('id', '')}".split()
        least = 0.8 * len(self.inner_pages)
        stable = [n for n in names if self.name_counts[n] >= least]
        if parent.tag == "li":
            # A menu marks the branch that leads to the page.
            return self._place(parent)
        return hash((self._place(parent), parent.tag, *stable[:1]))

    def is_neutral(self, item: Item, page: SamplePage) -> bool:
        """Whether a text may differ on each page and still be a theme's."""
        if item.kind != "text":
            return bool(item.vote) and item.kind == "picture"
        if is_footer_text(item.text, item.size):
            return True
        if item.size >= PARAGRAPH_SIZE or vocabulary.SENTENCE.search(
            item.text
        ):
            return False
        is_name = item.key in self.link_texts or (
            item.key in letters(page.title.text)
        )
        return item.element.tag not in HEADINGS and bool(is_name or item.vote)


def _with_usual_links(pages: list[SamplePage]) -> list[SamplePage]:
    links = {p: {i.key for i in p.items if i.kind == "link"} for p in pages}
    counts = Counter(key for keys in links.values() for key in keys)
    usual = {key for key, n in counts.items() if n >= 0.7 * len(pages)}
    typical = [p for p in pages if 2 * len(links[p] & usual) >= len(usual)]
    return typical if len(usual) > 3 and len(typical) > 2 else pages


def _address(link: Item) -> tuple[str, str]:
    return link.key, link.element.get("href", "").lstrip("./")


def _anchor(link: Item) -> tuple[str, str]:
    return link.key, link.element.get("href", "").partition("#")[2]


def names_of(page: SamplePage) -> list[str]:
    heading = page.found_heading if page.heading is None else page.heading
    text = "" if heading is None else visible_text(heading)
    return page_names(text, *page.title.parts)
