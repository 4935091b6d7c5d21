"""Where a block stands on a sampled page, by its title and its own text."""

from enum import Enum, auto

from lxml.html import HtmlElement

from extractor.template.counting import COMMON, LayoutSample
from extractor.template.sample_page import Item, SamplePage


class Zone(Enum):
    """A part of a page: above the title, below it, in the text, or after."""

    ABOVE = auto()
    LEAD = auto()
    WITHIN = auto()
    AFTER = auto()


class PageZones:
    """Ranges of one page's items.

    `text` runs from the first item of the page's own to the last. `frame` is
    the smallest element that holds the title and the column of text.
    """

    def __init__(self, page: SamplePage, sample: LayoutSample) -> None:
        self.page, self.title = page, page.span_of(page.heading)
        items, column = page.items, page.column
        below = range(max(self.title.stop, column.start), column.stop)
        own = [at for at in below if items[at].is_own]
        self.has_own_text = bool(own)
        varying = [
            at
            for at in below
            if items[at].share < COMMON and not items[at].vote
        ]
        # Text that only names the page is the next best, and then links.
        own = own or [
            at
            for at in varying
            if items[at].kind == "text"
            and not sample.is_neutral(items[at], page)
        ]
        self.has_text = bool(own)
        own = own or varying
        self.text = range(own[0], own[-1] + 1) if own else below
        self.own_size = sum(items[at].size for at in own)
        self.frame = self._find_frame()

    def _find_frame(self) -> range:
        page, heading = self.page, self.page.heading
        for outer in () if heading is None else heading.iterancestors():
            if self.holds_column(outer):
                is_whole = page.spans[outer] == page.spans[page.body]
                return page.column if is_whole else page.spans[outer]
        return page.column

    def of(self, block: HtmlElement) -> Zone:
        span = self.page.spans[block]
        if span.stop <= (self.title or self.page.column).start:
            return Zone.ABOVE
        if span.start >= self.text.stop:
            return Zone.AFTER
        return Zone.LEAD if span.stop <= self.text.start else Zone.WITHIN

    def is_outside(self, block: HtmlElement) -> bool:
        span = self.page.spans[block]
        return span.stop <= self.frame.start or span.start >= self.frame.stop

    def holds_title(self, block: HtmlElement) -> bool:
        return bool(self.title) and self.title.start in self.page.spans[block]

    def holds_column(self, block: HtmlElement) -> bool:
        span, column = self.page.span_of(block), self.page.column
        return span.start <= column.start < column.stop <= span.stop

    def names_page(self, item: Item) -> bool:
        title = "".join(self.page.items[at].key for at in self.title)
        return item.key == title or self.page.title.is_part(item.text)

    def stays_on_page(self, item: Item) -> bool:
        """Whether it is a link to a place in this page."""
        is_local = item.kind == "link" and "#" in item.element.get("href", "")
        return is_local and self.page.target_of(item.element) in (
            "",
            self.page.key,
        )

    def leads_upward(self, item: Item) -> bool:
        """Whether it is a link to the index of a folder above the page."""
        target = self.page.target_of(item.element)
        return target.endswith("/") and self.page.key.startswith(target)

    def leads_to_top(self, item: Item) -> bool:
        page, link = self.page, item.element
        if not self.stays_on_page(item):
            return False
        name = link.get("href", "").partition("#")[2]
        named = page.document.xpath("//*[@id=$n] | //a[@name=$n]", n=name)
        if not named or named[0] not in page.spans:
            return not name or "top" in name.lower()
        start = page.spans[named[0]].start
        if start <= self.title.stop and start + 1 < page.spans[link].start:
            return True
        # A link back to the page's contents list follows each section.
        same = page.document.xpath("//a[@href=$h]", h=link.get("href", ""))
        later = [a for a in same if page.span_of(a).start > start + 1]
        keys = [each.key for a in later for each in page.items_in(a)]
        return link in later and keys.count(item.key) > 1
