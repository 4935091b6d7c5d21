"""Read a page's tables of contents, menus and lists of pages.

Nothing is decided here. Whatever has the shape of navigation is recorded, and
`storage.navigation` weighs the records of all pages against each other.
"""

from collections.abc import Sequence
from functools import cache

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import select
from extractor.survey.block_menus import read_block_menus
from extractor.survey.link_lists import label_of, read_listing, read_related
from extractor.survey.list_menus import ListReader
from utils.records.navigation import Menu, NavEntry, Navigation

_may_link_out = XPath(
    "boolean((.//a/@href[not(starts-with(., '#')) or starts-with(., '#/')"
    " or starts-with(., '#!')])[1])"
)


def read_navigation(
    document: HtmlElement, resolver: LinkResolver, selectors: Sequence[str]
) -> Navigation:
    """`selectors` are those by which the page's profile names its menus."""
    reader = ListReader(resolver)
    contents: list[NavEntry] = []
    toctree: list[NavEntry] = []
    menus: list[Menu] = []

    @cache
    def named() -> set[HtmlElement]:
        return {
            e for selector in selectors for e in select(document, selector)
        }

    def is_named(element: HtmlElement) -> bool:
        return not named().isdisjoint(tree.outward(element))

    for element in document.iter("ul", "ol"):
        if element in reader.seen:
            continue
        if not _may_link_out(element):
            reader.seen.update(element.iter("ul", "ol"))
            continue
        reader.whole_pages = reader.parts = 0
        entries = reader.lists[element] = reader.read(element)
        if not entries:
            continue
        is_menu = len(entries) > 1 or entries[0].children
        before = element.getprevious()
        if before is not None and tree.has_class(before, "caption"):
            entries = [NavEntry(label_of(before), "", tuple(entries))]
        if "toctree-l" in element.xpath("string(li[1]/@class)"):
            inside = "toctree-wrapper" in element.xpath("string(../@class)")
            (contents if inside else toctree).extend(entries)
        elif is_menu:
            parts = reader.parts > reader.whole_pages
            menus.append(
                Menu(tuple(entries), is_named(element), into_pages=parts)
            )
    if toctree:
        menus.insert(0, Menu(tuple(toctree), certain=True, exact=True))
    elif not contents:
        menus += [
            Menu(entries, is_named(block))
            for block, entries in read_block_menus(document, reader)
        ]
    related = read_related(document, resolver)
    return Navigation(
        contents=tuple(contents),
        menus=tuple(dict.fromkeys(menus)),
        listing=(
            () if contents or toctree else read_listing(document, resolver)
        ),
        next=related.get("next", ""),
        up=related.get("up", ""),
    )
