"""One page of the sample, as a row of texts, links and pictures."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import select, visible_text
from extractor.dom.tree import fragment_targets, raw_text, retag, shows
from extractor.generators import Profile
from extractor.main_content import blocks
from extractor.main_content.extractor import HTMLExtractor
from extractor.main_content.template_lookup import TemplateLookup
from extractor.main_content.vocabulary import OUTSIDE, is_footer_text
from utils.records.analysis import ExtractOptions
from utils.text import letters, size_of

ItemKind = Literal["text", "code", "link", "picture", "control"]

_UNSEEN = ("script", "style", "noscript", "template")
_CONTROLS = ("button", "input", "select", "textarea")
_PICTURES = ("img", "svg", "iframe", "video", "object", "embed")
_ATTACHMENT = re.compile(
    r"(?i)([^/.]+)[^/]*"
    r"\.(zip|lzh|7z|t?gz|[jw]ar|exe|msi|xls[xm]?|docx?|pptx?|csv|pdf)"
)
_RATING_SIGNS = re.compile("[○◯◎△×✓✔✗★☆]")


@dataclass(slots=True, eq=False)
class Item:
    """One thing that a reader sees. `element` is the item, or holds its text.

    `key` is the same wherever the item repeats. `count` is the number of pages
    that have it, and `share` is their part of the layout's pages.
    `pattern_share` also counts the pages that differ only by a date, a version
    or their title. `vote` is the content finder's reason to remove it.
    `detail` tells apart items with the same words: the signs of a rating, or
    the name of a linked attachment. An item `is_theme` if it lies in a block
    of the theme, and `is_dropped` if a learnt selector removes it.
    """

    element: HtmlElement
    kind: ItemKind
    text: str
    key: str
    size: int
    vote: str = ""
    detail: str = ""
    count: int = 0
    share: float = 0
    pattern_share: float = 0
    is_own: bool = False
    is_theme: bool = False
    is_dropped: bool = False

    @property
    def href(self) -> str:
        return self.element.get("href", "")

    @property
    def is_active(self) -> bool:
        return self.kind in ("link", "control")

    def is_on(self, share: float) -> bool:
        """Whether so many pages have it, or it is a footer's line."""
        is_common = self.pattern_share >= share
        return is_common or is_footer_text(self.text, self.size)


class SamplePage:
    """A parsed page, with what the content finder makes of it alone.

    `spans` gives the range of `items` that each element holds. `votes` has
    each element that the finder removes, with its reason.
    """

    def __init__(
        self,
        body: HtmlElement,
        resolver: LinkResolver,
        profile: Profile,
        is_front: bool,
    ) -> None:
        self.body, self.is_front = body, is_front
        self.document = body.getroottree().getroot()
        self.key, self._resolver = resolver.page_key, resolver
        self._matches: dict[str, list[HtmlElement]] = {}
        for container in list(body.iter(*blocks.CONTAINERS, "td")):
            blocks.wrap_mixed_content(container)
        self._ask_finder(profile)
        self.items: list[Item] = []
        self.spans: dict[HtmlElement | None, range] = {}
        self._read(body, "" if body in self.parts else OUTSIDE)
        self.links = [item for item in self.items if item.kind == "link"]
        inner = (e for part in self.parts for e in part.iter(*HEADINGS))
        self.first_heading = next(inner, None)
        # The learner narrows these, once it has compared the pages.
        self.heading: HtmlElement | None = None
        self.column = self.spans[body]

    def _ask_finder(self, profile: Profile) -> None:
        copy = deepcopy(self.document)
        pairs = zip(copy.iter(), self.document.iter(), strict=True)
        originals: dict[HtmlElement | None, HtmlElement] = dict(pairs)
        retag(copy.iter(blocks.LOOSE_TEXT), "div")
        no_template, options = TemplateLookup(), ExtractOptions()
        finder = HTMLExtractor(copy, self._resolver, no_template, options)
        finder.locate(profile)
        self.title = finder.title
        self.is_by_profile = not finder.has_searched
        self.parts = [originals[e] for e in finder.parts if e in originals]
        heading = finder.heading
        # The finder may have made an element around a title or loose text.
        if heading is not None and heading not in originals:
            heading = heading.getparent()
        self.found_heading = originals.get(heading)
        self.votes = {
            originals[each]: rule.rpartition(": ")[2]
            for element, rule, *_ in finder.cleaner.removals
            for each in ([element] if element in originals else element)
            if each in originals
        }
        for selector in profile.chrome:
            self.votes |= dict.fromkeys(self.select(selector), OUTSIDE)

    def _read(self, element: HtmlElement, vote: str) -> None:
        start, tag = len(self.items), element.tag
        vote = self.votes.get(element, "" if element in self.parts else vote)
        if tag == "a" and _is_link(element):
            text = visible_text(element)
            pictures = "".join(map(file_name, element.iter("img")))
            key = letters(text) or pictures or text or element.get("href", "")
            self._add(element, "link", text, key, vote)
        elif tag in _PICTURES:
            key = file_name(element) or f"{len(element)}{raw_text(element)}"
            self._add(element, "picture", "", key, vote)
        elif tag in _CONTROLS:
            text = element.get("value") or visible_text(element)
            if element.get("type") != "hidden":
                self._add(element, "control", text, letters(text), vote)
        elif tag == "pre":
            text = raw_text(element)
            self._add(element, "code", text, text, vote)
        elif tag not in _UNSEEN:
            self._add_text(element, element.text, vote)
            for child in element:
                self._read(child, vote)
                self._add_text(element, child.tail, vote)
        self.spans[element] = range(start, len(self.items))

    def _add_text(
        self, element: HtmlElement, text: str | None, vote: str
    ) -> None:
        if text and not text.isspace() and (key := letters(text)):
            self._add(element, "text", text, key, vote)

    def _add(
        self, at: HtmlElement, kind: ItemKind, text: str, key: str, vote: str
    ) -> None:
        item = Item(at, kind, text, key, size_of(text), vote)
        if kind == "link":
            item.detail = self._attachment_of(item)
        elif kind == "text":
            item.detail = "".join(_RATING_SIGNS.findall(text))
        self.items.append(item)

    def _attachment_of(self, link: Item) -> str:
        name = link.href.partition("?")[0].rpartition("/")[2]
        if not (found := _ATTACHMENT.fullmatch(name)):
            return ""
        # A theme may offer each page as a PDF, which is named like the page.
        is_copy = found[2].lower() == "pdf" and f"/{found[1]}" in self.key
        return "" if is_copy else name

    def span_of(self, element: HtmlElement | None) -> range:
        return self.spans.get(element, range(0))

    def holds_column(self, span: range) -> bool:
        return span.start <= self.column.start < self.column.stop <= span.stop

    def widest_around(self, element: HtmlElement) -> HtmlElement:
        """The outermost element that shows no more than this element does."""
        for outer in element.iterancestors():
            if outer is self.body or self.spans[outer] != self.spans[element]:
                break
            element = outer
        return element

    def items_in(self, element: HtmlElement | None) -> list[Item]:
        span = self.span_of(element)
        return self.items[span.start : span.stop]

    def select(self, selector: str) -> list[HtmlElement]:
        if selector not in self._matches:
            self._matches[selector] = select(self.document, selector)
        return self._matches[selector]

    @cached_property
    def anchors(self) -> dict[str, HtmlElement]:
        """The element that each fragment leads to."""
        return fragment_targets(self.document)

    def target_of(self, link: HtmlElement) -> str:
        """The key of the page that a link leads to, or ""."""
        href = link.get("href", "")
        return href and self._resolver.key_of(href)

    def stays_on_page(self, item: Item) -> bool:
        """Whether the item is a link to a place in this page."""
        is_local = item.kind == "link" and "#" in item.href
        return is_local and self.target_of(item.element) in ("", self.key)

    def leads_upward(self, link: Item) -> bool:
        return bool(link.href) and self._resolver.leads_upward(link.href)


def file_name(picture: HtmlElement) -> str:
    address = picture.get("src") or picture.get("data") or ""
    return address.partition("?")[0].rpartition("/")[2]


def _is_link(anchor: HtmlElement) -> bool:
    """A heading that links to itself, or to the contents, is still text."""
    if (href := anchor.get("href")) is None:
        # A pager's link to a page that does not exist has no address.
        return not anchor.keys() and shows(anchor)
    heading = next(anchor.iterancestors(*HEADINGS), None)
    if heading is None or not href.startswith("#"):
        return True
    return 2 * size_of(raw_text(anchor)) <= size_of(raw_text(heading))
