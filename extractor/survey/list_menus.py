"""Menus that are nested lists."""

import re
from itertools import pairwise

from lxml.html import HtmlElement
from msgspec.structs import replace

from extractor.dom.links import LinkResolver
from extractor.dom.tree import leads_away
from extractor.survey.link_lists import LETTER, is_pager, is_to_part, label_of
from utils.records.navigation import NavEntry

MAX_DEPTH = 12
MAX_CAPTION = 80
HEADER_CLASS = re.compile(r"(?:^|[\s_-])(?:header|heading|caption|title)\b")
_CONTENT = ("dl", "pre", "table")


class ListReader:
    """Turns nested lists whose items start with a link into entries."""

    def __init__(self, resolver: LinkResolver) -> None:
        self._resolver = resolver
        self.seen: set[HtmlElement] = set()
        # The entries of the outermost lists, for menus made of several.
        self.lists: dict[HtmlElement, list[NavEntry]] = {}
        self.whole_pages = self.parts = 0

    def read(
        self, element: HtmlElement, parent: str = "", depth: int = 0
    ) -> list[NavEntry]:
        """Links to parts of a page dissolve into the entry for the page."""
        self.seen.add(element)
        if depth > MAX_DEPTH:
            return []
        entries: list[NavEntry] = []
        headers: list[int] = []
        urls = {parent}
        items = prose = 0
        for item in element.iterchildren("li", "ul", "ol"):
            items += 1
            link, sublist = _link_and_sublist(item)
            entry = self._item(item, link, sublist, parent, depth)
            if entry is None:
                prose += 1
            elif entries and not entry.url and not entry.title:
                # A sublist may stand after its item, and not in it.
                below = entries[-1].children + entry.children
                entries[-1] = replace(entries[-1], children=below)
            elif entry.url in urls and (entry.url or not entry.title):
                entries.extend(entry.children)
            else:
                urls.add(entry.url)
                if link is not None and is_to_part(link.get("href", "")):
                    self.parts += 1
                elif entry.url:
                    self.whole_pages += 1
                if not entry.children and _is_header(item):
                    headers.append(len(entries))
                elif not entry.url and not entry.children:
                    continue
                entries.append(entry)
        if len(headers) == sum(not each.children for each in entries):
            headers.clear()  # A class that every item has marks none out.
        return _nest(entries, headers) if prose * 2 <= items else []

    def _item(
        self,
        item: HtmlElement,
        link: HtmlElement | None,
        sublist: HtmlElement | None,
        parent: str,
        depth: int,
    ) -> NavEntry | None:
        """None for an item that is prose or content, and no entry."""
        if sublist is not None and sublist.tag in _CONTENT:
            return None
        url = title = ""
        if link is None:
            title = _first_text(item, sublist)
            if len(title) > MAX_CAPTION:
                return None
        else:
            href = link.get("href", "")
            in_toctree = "toctree-l" in item.get("class", "")
            url = self.target(href, in_toctree)
            if not url and "#" in href[:-1]:
                # A heading of this page, which may have pages below it.
                url = parent
            if url != parent or (not url and "#" not in href[:-1]):
                title = label_of(link)
                if not in_toctree and (
                    is_pager(link) or _opening(item) not in title
                ):
                    return None
        children: list[NavEntry] = []
        if sublist is not None:
            later = () if sublist is item else sublist.itersiblings("ul", "ol")
            for each in (sublist, *later):
                children += self.read(each, url or parent, depth + 1)
        return NavEntry(title, url, tuple(children))

    def target(self, href: str, in_toctree: bool) -> str:
        if href == "#":
            # Sphinx's mark of the current page; elsewhere it opens a submenu.
            return self._resolver.page_url if in_toctree else ""
        is_local = href.startswith("#") and self._resolver.is_this_page(href)
        return "" if is_local else self._resolver.resolve(href) or ""


def _link_and_sublist(
    item: HtmlElement,
) -> tuple[HtmlElement | None, HtmlElement | None]:
    """In place of a sublist comes content, if the item is there for layout."""
    link = None
    for element in item.iter("a", "ul", "ol", *_CONTENT):
        if element.tag != "a":
            return link, element
        # An arrow or a plus that opens a submenu gives way to the next link.
        is_free = link is None or not (leads_away(link) or _opening(link))
        if is_free and element.get("href") is not None:
            link = element
    return link, None


def _first_text(item: HtmlElement, sublist: HtmlElement | None) -> str:
    """The item's own first words, unless they belong to its sublist."""
    own = _opening(item)
    if sublist is None or own != _opening(sublist):
        return own
    whole, below = item.text_content(), sublist.text_content()
    return own if whole.count(own) > below.count(own) else ""


def _opening(element: HtmlElement) -> str:
    for text in element.itertext():
        if LETTER.search(text):
            return " ".join(text.split())
    return ""


def _is_header(item: HtmlElement) -> bool:
    classes = item.get("class", "")
    return "toctree" not in classes and bool(HEADER_CLASS.search(classes))


def _nest(entries: list[NavEntry], headers: list[int]) -> list[NavEntry]:
    """In a flat list, a header item owns the items up to the next one."""
    bounds = [*headers, len(entries)]
    nested = entries[: bounds[0]]
    for start, end in pairwise(bounds):
        header = entries[start]
        below = (*header.children, *entries[start + 1 : end])
        if header.url or below:
            nested.append(NavEntry(header.title, header.url, below))
    return nested
