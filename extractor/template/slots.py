"""Finds where a layout puts each page's title and content."""

from collections.abc import Iterator
from statistics import mean
from typing import Literal

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import outermost
from extractor.main_content.blocks import CONTAINERS
from extractor.main_content.page_title import LEAD_IN
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE
from extractor.main_content.title_tag import LONGEST, heading_text, title_text
from extractor.template.counting import LayoutSample
from extractor.template.sample_page import Item, SamplePage
from extractor.template.selectors import SelectorMaker, is_loose
from utils.records.template import TITLE_TAG
from utils.text import letters

# "chrome" is an item of the theme that no drop removes.
Role = Literal["content", "title", "chrome", "dropped"]

_PAGES_TO_PROPOSE_FROM = 3
_FIRST_LINES = 4
_LARGE_MENU = 15
_LEAST_SENTENCE = 16
# A page with less text of its own does not show where the content is.
_LEAST_TEXT = 3


class SlotFinder:
    """Tries selectors for the title and the content on a layout's pages."""

    def __init__(self, sample: LayoutSample) -> None:
        self._sample, self._pages = sample, sample.inner_pages
        self._maker = SelectorMaker(sample.name_counts)
        self._weights = {page: _weights(page) for page in sample.pages}
        self._is_slot: dict[str, bool] = {}
        by_size = sorted(self._pages, key=lambda p: -sum(self._weights[p]))
        # A typical page is a better model than the longest.
        self._models = by_size[len(by_size) // 4 :][:_PAGES_TO_PROPOSE_FROM]

    def _selectors(self, element: HtmlElement) -> list[str]:
        maker = self._maker
        found = (
            *maker.by_name(element),
            *maker.by_path(element),
            *maker.by_position(element),
        )
        return [each for each in dict.fromkeys(found) if not is_loose(each)]

    def _share_held(self, page: SamplePage, element: HtmlElement) -> float:
        weights, span = self._weights[page], page.spans.get(element, range(0))
        total = sum(weights)
        if total < _LEAST_TEXT:
            return 1
        return sum(weights[span.start : span.stop]) / total

    def column(self) -> str:
        """The smallest element that holds nearly all of each page's text."""
        depths = {
            selector: len(list(element.iterancestors()))
            for page in self._models
            if sum(self._weights[page]) >= _LEAST_TEXT
            for element in page.body.iter(*CONTAINERS, "td")
            if self._share_held(page, element) >= 0.7
            if (selector := self._selector_for(element))
        }
        return max(depths, key=depths.__getitem__, default="body")

    def _selector_for(self, element: HtmlElement) -> str:
        """A selector with one match on most pages, which holds their text."""
        for selector in self._selectors(element):
            if selector not in self._is_slot:
                found = {p: outermost(p.select(selector)) for p in self._pages}
                single = {p: e[0] for p, e in found.items() if len(e) == 1}
                several = sum(len(each) > 1 for each in found.values())
                self._is_slot[selector] = (
                    several <= len(found) // 15
                    and self._sample.share_of(single) >= 0.8
                    and mean(map(self._share_held, single, single.values()))
                    >= 0.85
                )
            if self._is_slot[selector]:
                return selector
        return ""

    def content(self, roles: dict[SamplePage, list[Role]]) -> str:
        """The element that loses the least content and holds the least chrome.

        Of several that do equally well, the outermost is taken, since a page
        outside the sample may have more in it.
        """

        def cost(selector: str) -> tuple[float, int]:
            faults, chrome = 0.0, 0
            for page, items in roles.items():
                for match in page.select(selector)[:1]:
                    span = page.span_of(match)
                    inside = items[span.start : span.stop]
                    lacks = inside.count("content") < items.count("content")
                    faults += 3 * lacks + ("chrome" in inside)
                    held = inside.count("chrome") + inside.count("dropped")
                    chrome += held
                    # A page outside the sample may have another menu there.
                    faults += (held > _LARGE_MENU) / 6
            return faults, chrome

        candidates = [
            (*cost(selector), element.tag != "main", depth, selector)
            for page in self._models
            for element in page.body.iter(*CONTAINERS, "td")
            if _contains(page.span_of(element), page.column)
            if (selector := self._selector_for(element))
            for depth in [len(list(element.iterancestors()))]
        ]
        return min(candidates)[-1] if candidates else "body"

    def title(self) -> str:
        """The selector whose first match is most like each page's title."""
        tags = {page.title.text for page in self._pages}
        tag_varies = len(tags) >= 0.6 * len(self._pages)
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
            if page.found_heading is not None
            and page.title.likeness(heading_text(page.found_heading))
        ]
        is_rare = self._sample.share_of(named) < 0.5
        return TITLE_TAG if tag_varies and is_rare else ""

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
        for item, before in _with_text_before(page, self._weights[page]):
            if before > LEAD_IN or len(lines) == _FIRST_LINES:
                break
            if item.kind == "text" and item.share < 0.5:
                line = item.element
                for outer in line.iterancestors():
                    is_alone = page.span_of(outer) == page.spans[line]
                    if (
                        line.tag not in INLINE
                        or not is_alone
                        or outer.tag == "td"
                    ):
                        break
                    line = outer
                line = next(line.iterancestors(*HEADINGS), line)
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
        if len(matches) < 0.8 * size or len(set(texts.values())) < 0.6 * size:
            return 0
        agrees = mean(p.title.likeness(t) > 0 for p, t in texts.items())
        single = mean(len(page.select(selector)) == 1 for page in matches)
        is_heading = mean(e.tag in HEADINGS for e in matches.values())
        is_found = mean(e is p.found_heading for p, e in matches.items())
        is_listed = mean(
            letters(text) in self._sample.link_texts for text in texts.values()
        )
        is_removed = mean(
            p.items_in(e)[0].vote != "" for p, e in matches.items()
        )
        is_first = mean(
            sum(self._weights[p][: p.spans[e].start]) < _LEAST_SENTENCE
            for p, e in matches.items()
        )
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
        if sum(self._weights[page][: page.spans[element].start]) > LEAD_IN:
            return False
        if element.tag in HEADINGS:
            return True
        # The last step of a breadcrumb trail names the page as well.
        line = next(
            e
            for e in (element, *element.iterancestors())
            if e.tag not in INLINE
        )
        text = heading_text(element)
        return not (
            any(item.kind == "link" for item in page.items_in(line))
            or tree.holds(element, *HEADINGS, "p", "li")
            or text.endswith((".", "。", ":", "："))
            or size > 2 * PARAGRAPH_SIZE
        )


def _weights(page: SamplePage) -> list[float]:
    """How much each item speaks for the content being where the item is."""

    def weight(item: Item) -> float:
        if item.is_own:
            return item.size
        # A sentence that differs from the other pages' by the title alone.
        is_filled_in = item.kind == "text" and item.share < 0.5
        return item.size / 10 if is_filled_in and not item.vote else 0

    return list(map(weight, page.items))


def _with_text_before(
    page: SamplePage, weights: list[float]
) -> Iterator[tuple[Item, float]]:
    before = 0.0
    for item, weight in zip(page.items, weights, strict=True):
        yield item, before
        before += weight


def _contains(outer: range, inner: range) -> bool:
    return (
        bool(outer) and outer.start <= inner.start <= inner.stop <= outer.stop
    )
