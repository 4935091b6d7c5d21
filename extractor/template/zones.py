"""Where a block stands on a sampled page, by its title and its own text."""

from typing import Literal

from lxml.html import HtmlElement

from extractor.template.counting import COMMON, LayoutSample
from extractor.template.sample_page import Item, SamplePage

# Above the title, between the title and the text, in the text, or after it.
Zone = Literal["above", "lead", "within", "after"]


class PageZones:
    """Ranges of one page's items.

    `text` runs from the first item of the page's own to the last. `frame` is
    the smallest element that holds the title and the column of text.
    """

    def __init__(self, page: SamplePage, sample: LayoutSample) -> None:
        self.page, self.sample = page, sample
        self.title = page.span_of(page.heading)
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
        around = () if page.heading is None else page.heading.iterancestors()
        frames = filter(page.holds_column, map(page.span_of, around))
        frame = next(frames, column)
        self.frame = column if frame == page.spans[page.body] else frame

    def of(self, span: range) -> Zone:
        if span.stop <= (self.title or self.page.column).start:
            return "above"
        if span.start >= self.text.stop:
            return "after"
        return "lead" if span.stop <= self.text.start else "within"

    def names_page(self, item: Item) -> bool:
        title = "".join(self.page.items[at].key for at in self.title)
        return item.key == title or self.page.title.is_part(item.text)

    def leads_to_top(self, item: Item) -> bool:
        page, link = self.page, item.element
        if not page.stays_on_page(item):
            return False
        name = item.href.partition("#")[2]
        target = page.anchors.get(name)
        if target is None or target not in page.spans:
            return not name or "top" in name.lower()
        start = page.spans[target].start
        if start <= self.title.stop and start + 1 < page.spans[link].start:
            return True
        # A link back to the page's contents list follows each section.
        later = [
            each
            for each in page.items[start + 2 :]
            if each.key == item.key and each.href == item.href
        ]
        return item in later and len(later) > 1


class SampleBlock:
    """An element of a sampled page, with its items and its place.

    `active` are its links and controls. A block that `is_outside` lies outside
    the frame of the page's title and text.
    """

    def __init__(self, element: HtmlElement, zones: PageZones) -> None:
        self.element, self.tag = element, element.tag
        self.zones, self.page, self.sample = zones, zones.page, zones.sample
        self.span = zones.page.spans[element]
        self.items = zones.page.items_in(element)
        self.active = [item for item in self.items if item.is_active]
        self.size = sum(item.size for item in self.items)
        self.zone = zones.of(self.span)
        self.is_outside = are_apart(self.span, zones.frame)
        self.holds_title = bool(zones.title) and zones.title.start in self.span


def are_apart(one: range, other: range) -> bool:
    return one.stop <= other.start or one.start >= other.stop
