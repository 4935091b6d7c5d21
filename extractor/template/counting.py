"""Groups the sample into layouts, and counts what a layout's pages repeat."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TypeVar

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content import template_lookup as lookup
from extractor.main_content.removed_lines import is_data_cell
from extractor.main_content.text_stats import PARAGRAPH_SIZE
from extractor.main_content.vocabulary import SENTENCE, is_footer_text
from extractor.template.sample_page import Item, SamplePage
from utils.records.template import ENOUGH_PAGES
from utils.text import letters

# An item on less than this share of the pages is its page's own.
COMMON = 0.5
NEARLY_ALL = 0.85
ALL = 0.95
_LONGEST_PATTERN = 300

Key = TypeVar("Key", bound=Hashable)


def count_pages(keys_by_page: Iterable[Iterable[Key]]) -> Counter[Key]:
    """On how many pages each key stands."""
    return Counter(chain.from_iterable(map(set, keys_by_page)))


def group_by_layout(
    pages: Sequence[SamplePage],
) -> Iterator[tuple[tuple[str, ...], list[SamplePage]]]:
    """Each layout's marks and pages, commonest first.

    Only a clear difference parts two pages. Otherwise the pages that have a
    warning would be a layout, whose every page repeats the warning.
    """
    found = {page: lookup.layout_marks(page.document) for page in pages}
    counts = count_pages(found.values())
    marks = {p: {m for m in found[p] if counts[m] > 1} for p in pages}

    def are_alike(one: SamplePage, other: SamplePage) -> bool:
        a, b = marks[one], marks[other]
        differ = min(len(a - b), len(b - a)) > max(1, len(a & b) / 2)
        is_bare = min(len(a), len(b)) * 5 < max(len(a), len(b)) - 4
        is_found_alike = one.is_by_profile == other.is_by_profile
        return is_found_alike and not (differ or is_bare)

    def likeness_to_rest(page: SamplePage) -> float:
        own, rest = marks[page], (marks[other] for other in left)
        return sum((len(own & e) + 1) / (len(own | e) + 1) for e in rest)

    left = list(pages)
    while left:
        seed = max(left, key=likeness_to_rest)
        group = [page for page in left if are_alike(seed, page)]
        left = [page for page in left if page not in group]
        own = count_pages(marks[page] for page in group)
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
        names = (page.body.xpath(".//@class | .//@id") for page in pages)
        self.name_counts = count_pages(" ".join(e).split() for e in names)
        self.link_texts = {link.key for page in pages for link in page.links}
        self._anchors = count_pages(map(_anchor, p.links) for p in pages)
        self._addresses = count_pages(map(_address, p.links) for p in pages)
        self._place = cache(self._find_place)
        self.count_items()

    def frequencies(
        self, keys_of: Callable[[SamplePage], Iterable[Key]]
    ) -> dict[Key, tuple[int, float]]:
        """For each key, how many pages have it, and their share."""
        keys = {page: set(keys_of(page)) for page in self.pages}
        inner = count_pages(keys[page] for page in self.inner_pages)
        size = len(self.inner_pages)
        return {
            key: (count, inner[key] / size if count >= ENOUGH_PAGES else 0)
            for key, count in count_pages(keys.values()).items()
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
        """Tells each item how many pages have it, or one like it."""
        keys: dict[Item, tuple[Hashable, Hashable]] = {}
        for page in self.pages:
            names = names_of(page)
            keys |= {item: self._keys_of(item, names) for item in page.items}
        found = self.frequencies(lambda p: chain(*(keys[i] for i in p.items)))
        for page in self.pages:
            for item in page.items:
                exact, loose = keys[item]
                item.count, item.share = found[exact]
                if item.vote and item.count == len(self.inner_pages) == 2:
                    # With the finder's vote, two pages are enough.
                    item.share = 1
                item.pattern_share = max(item.share, found[loose][1])
                is_rare = item.pattern_share < COMMON and not item.is_active
                item.is_own = is_rare and not self.is_neutral(item, page)

    def _keys_of(
        self, item: Item, names: list[str]
    ) -> tuple[Hashable, Hashable]:
        """The item's exact key, and one without its numbers and `names`."""
        # A menu names every page, so a link counts only in its place.
        place = self._place(item.element) if item.kind == "link" else 0
        exact = (item.kind, place, item.key, item.detail)
        if (
            item.kind == "code"
            or not 0 < item.size < _LONGEST_PATTERN
            or (item.key.isalpha() and not any(n in item.key for n in names))
            or (lookup.has_plain_number(item.text) and not item.vote)
            or is_data_cell(item.element)
        ):
            return exact, exact
        pattern = lookup.pattern_of(item.text, names) or exact
        return exact, (place, pattern, item.detail)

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
        if item.size >= PARAGRAPH_SIZE or SENTENCE.search(item.text):
            return False
        title = letters(page.title.text)
        is_name = item.key in self.link_texts or item.key in title
        return item.element.tag not in HEADINGS and bool(is_name or item.vote)


def _with_usual_links(pages: list[SamplePage]) -> list[SamplePage]:
    links = {p: {link.key for link in p.links} for p in pages}
    counts = count_pages(links.values())
    usual = {key for key, n in counts.items() if n >= 0.7 * len(pages)}
    typical = [p for p in pages if 2 * len(links[p] & usual) >= len(usual)]
    return typical if len(usual) > 3 and len(typical) > 2 else pages


def _address(link: Item) -> tuple[str, str]:
    return link.key, link.href.lstrip("./")


def _anchor(link: Item) -> tuple[str, str]:
    return link.key, link.href.partition("#")[2]


def names_of(page: SamplePage) -> list[str]:
    heading = page.found_heading if page.heading is None else page.heading
    text = "" if heading is None else visible_text(heading)
    return lookup.page_names(text, *page.title.parts)
