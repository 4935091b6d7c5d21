"""Finds where a layout puts each page's title and content."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import PurePosixPath
from statistics import mean

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import outermost
from extractor.main_content.blocks import CONTAINERS, LOOSE_TEXT
from extractor.main_content.page_title import LEAD_IN
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE, block_of
from extractor.main_content.title_tag import LONGEST, heading_text, title_text
from extractor.template.counting import LayoutSample
from extractor.template.sample_page import Item, SamplePage
from extractor.template.selectors import SelectorMaker
from utils.records.template import TITLE_TAG
from utils.text import letters

_PAGES_TO_PROPOSE_FROM = 3
_FIRST_LINES = 4
_LARGE_MENU = 15
_SHORT_LINE = 16
# A page with less text of its own does not show where the content is.
_LEAST_TEXT = 3


class SlotFinder:
    """Tries selectors for the title and the content on a layout's pages."""

    def __init__(self, sample: LayoutSample) -> None:
        self._sample, self._pages = sample, sample.inner_pages
        self._maker = SelectorMaker(sample.name_counts)
        # For each page, how much of its own text precedes each of its items.
        self._before = {
            page: list(accumulate(map(_weight, page.items), initial=0))
            for page in self._pages
        }
        self._is_slot = cache(self._check_slot)
        by_size = sorted(self._pages, key=lambda p: -self._before[p][-1])
        # A typical page is a better model than the longest.
        self._models = by_size[len(by_size) // 4 :][:_PAGES_TO_PROPOSE_FROM]

    def _selectors(self, element: HtmlElement) -> list[str]:
        maker = self._maker
        ways = (maker.by_name, maker.by_path, maker.by_position)
        found = dict.fromkeys(each for way in ways for each in way(element))
        return [each for each in found if LOOSE_TEXT not in each]

    def _text_before(self, page: SamplePage, element: HtmlElement) -> float:
        return self._before[page][page.spans[element].start]

    def _share_held(self, page: SamplePage, element: HtmlElement) -> float:
        before, span = self._before[page], page.span_of(element)
        held = before[span.stop] - before[span.start]
        return held / before[-1] if before[-1] >= _LEAST_TEXT else 1

    def column(self) -> str:
        """The smallest element that holds nearly all of each page's text."""
        depths = {
            selector: _depth(element)
            for page in self._models
            if self._before[page][-1] >= _LEAST_TEXT
            for element in page.body.iter(*CONTAINERS, "td")
            if self._share_held(page, element) >= 0.7
            if (selector := self._slot_selector(element))
        }
        return max(depths, key=depths.__getitem__, default="body")

    def _slot_selector(self, element: HtmlElement) -> str:
        return next(filter(self._is_slot, self._selectors(element)), "")

    def _check_slot(self, selector: str) -> bool:
        """Whether it has one match on most pages, which holds their text."""
        found = {p: outermost(p.select(selector)) for p in self._pages}
        single = {p: each[0] for p, each in found.items() if len(each) == 1}
        return (
            sum(len(each) > 1 for each in found.values()) <= len(found) // 15
            and self._sample.share_of(single) >= 0.8
            and mean(map(self._share_held, single, single.values())) >= 0.85
        )

    def content(self) -> str:
        """The element that loses the least content and holds the least chrome.

        Of several that do equally well, the outermost is taken, since a page
        outside the sample may have more in it.
        """
        cost = cache(self._cost)
        candidates = [
            (*cost(selector), element.tag != "main", _depth(element), selector)
            for page in self._models
            for element in page.body.iter(*CONTAINERS, "td")
            if page.holds_column(page.span_of(element))
            if (selector := self._slot_selector(element))
        ]
        return min(candidates)[-1] if candidates else "body"

    def _cost(self, selector: str) -> tuple[float, int]:
        """The faults of a content slot, and how much chrome it holds."""
        faults, chrome = 0.0, 0
        for page in self._sample.pages:
            for match in page.select(selector)[:1]:
                inside = set(page.items_in(match))
                # The title may stand anywhere, as it has a slot of its own.
                rest = set(page.items).difference(page.items_in(page.heading))
                staying = {item for item in rest if not item.is_dropped}
                missed = {i for i in staying if i.vote or i.is_theme}
                lacks = not inside >= staying - missed
                faults += 3 * lacks + bool(missed & inside)
                held = sum(i.is_dropped or i in missed for i in inside)
                chrome += held
                # A page outside the sample may have another menu there.
                faults += (held > _LARGE_MENU) / 6
        return faults, chrome

    def title(self) -> str:
        """The selector whose first match is most like each page's title."""
        tag_varies = self._varies({p: p.title.text for p in self._pages})
        selectors = dict.fromkeys(
            selector
            for page in self._models
            for element in self._title_candidates(page)
            for selector in self._title_selectors(element)
        )
        scores = {each: self._score(each, tag_varies) for each in selectors}
        if scores and max(scores.values()) > 0:
            return max(scores, key=scores.__getitem__)
        named = [
            page
            for page in self._pages
            if page.title.likeness(heading_text(page.found_heading))
        ]
        is_rare = self._sample.share_of(named) < 0.5
        return TITLE_TAG if tag_varies and is_rare else ""

    def _varies(self, texts: dict[SamplePage, str]) -> bool:
        """Whether most pages have a text of their own.

        Pages with one file name and one text are a page in several editions,
        and count once. But a site may also give all its files one name.
        """
        named = {(PurePosixPath(p.key).name, t) for p, t in texts.items()}
        pages = len(self._pages) - len(texts) + len(named)
        least = 0.6 * max(pages, len(self._pages) / 2)
        return len(set(texts.values())) >= least

    def _title_selectors(self, element: HtmlElement) -> Iterator[str]:
        """Narrowest first, since a script may draw a menu with headings."""
        yield from (s for s in self._selectors(element)[:4] if "nth-" not in s)
        if element.tag in HEADINGS:
            for outer in element.iterancestors():
                for name in self._maker.by_name(outer)[:1]:
                    yield f"{name} {element.tag!s}"

    def _title_candidates(self, page: SamplePage) -> Iterator[HtmlElement]:
        """The finder's choice, and the first lines that few pages have."""
        if page.found_heading is not None:
            yield page.found_heading
        lines: dict[HtmlElement, None] = {}
        for item, before in zip(page.items, self._before[page], strict=False):
            if before > LEAD_IN or len(lines) == _FIRST_LINES:
                break
            if item.kind == "text" and item.share < 0.5:
                line = _line_of(page, item.element)
                if not tree.is_inside(line, "nav", "li"):
                    lines[line] = None
            elif item.kind == "picture" and item.share < 0.5:
                lines |= dict.fromkeys(item.element.iterancestors(*HEADINGS))
        yield from lines

    def _score(self, selector: str, tag_varies: bool) -> float:
        matches = {
            page: found[0]
            for page in self._pages
            if (found := page.select(selector))
            and self._may_be_title(page, found[0])
        }
        texts = {page: title_text(e) for page, e in matches.items()}
        size = len(self._pages)
        if len(matches) < 0.8 * size or not self._varies(texts):
            return 0

        def share(test: Callable[[SamplePage, HtmlElement], object]) -> float:
            return sum(bool(test(*e)) for e in matches.items()) / len(matches)

        listed = self._sample.link_texts
        agrees = share(lambda p, e: p.title.likeness(texts[p]))
        single = share(lambda p, e: len(p.select(selector)) == 1)
        is_heading = share(lambda p, e: e.tag in HEADINGS)
        is_found = share(lambda p, e: e is p.found_heading)
        is_listed = share(lambda p, e: letters(texts[p]) in listed)
        is_removed = share(lambda p, e: p.items_in(e)[0].vote)
        is_first = share(lambda p, e: self._text_before(p, e) < _SHORT_LINE)
        if tag_varies:
            fits = agrees >= 0.6 or min(is_heading, single) >= 0.8
        else:
            fits = is_heading >= 0.8 or min(single, is_first) >= 0.8
        votes = 3 * (agrees + is_first) + 2 * is_heading + single
        votes += is_found + is_listed
        # A line that the menu names beats the first of several headings.
        votes += 2 * is_listed * single * is_first * (not tag_varies)
        return fits * (votes - is_removed + 1) * len(matches) / size

    def _may_be_title(self, page: SamplePage, element: HtmlElement) -> bool:
        items = page.items_in(element)
        size = sum(i.size for i in items)
        if not size and element.tag in HEADINGS:
            size = len(title_text(element))
        if not items or not 0 < size < LONGEST:
            return False
        if self._text_before(page, element) > LEAD_IN:
            return False
        if element.tag in HEADINGS:
            return True
        # The last step of a breadcrumb trail names the page as well.
        line = page.items_in(block_of(element))
        return not (
            any(item.kind == "link" for item in line)
            or tree.holds(element, *HEADINGS, "p", "li")
            or heading_text(element).endswith((".", "。", ":", "："))
            or size > 2 * PARAGRAPH_SIZE
        )


def _weight(item: Item) -> float:
    """How much an item speaks for the content being where the item is."""
    if item.is_own:
        return item.size
    # A sentence that differs from the other pages' by the title alone.
    is_filled_in = item.kind == "text" and item.share < 0.5
    return item.size / 10 if is_filled_in and not item.vote else 0


def _line_of(page: SamplePage, element: HtmlElement) -> HtmlElement:
    """The heading around a text, or the wrappers that hold only the text."""
    for outer in element.iterancestors():
        is_alone = page.span_of(outer) == page.spans[element]
        if element.tag not in INLINE or outer.tag == "td" or not is_alone:
            break
        element = outer
    return next(element.iterancestors(*HEADINGS), element)


def _depth(element: HtmlElement) -> int:
    return len(list(element.iterancestors()))
