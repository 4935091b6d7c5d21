"""The files from which Doxygen's scripts draw its tree view and its tabs."""

import html
import re
from typing import Any

from extractor.generators.contents import Item, data_of, listing, tree
from utils.records.analysis import Listing, Source
from utils.records.navigation import NavEntry

# With CREATE_SUBDIRS, addresses still start from the top.
_SUBFOLDER = re.compile(r"(d[0-9a-f]/d[0-9a-f]{2}/)?[^/]*$")
# These have a file each, for members that are all on the one page.
_ONE_PAGE = re.compile(r"(.*/)?((class|struct|union|interface).*|.*_8\w+)")


def read_doxygen_tree(source: Source, limit: int) -> Listing:
    """Rows of a title, an address, and children or the name of their file."""
    root = _SUBFOLDER.sub("", source.url, count=1)

    def entry(title: str, url: str | None, below: Any) -> NavEntry:
        # A caret marks an address that is not the build's own.
        page = root + url if url and not url.startswith("^") else ""
        title = html.unescape(title)
        if not isinstance(below, str):
            return NavEntry(title, page, tuple(entry(*r) for r in below or ()))
        if url == f"{below}.html" and _ONE_PAGE.fullmatch(below):
            return NavEntry(title, page)
        return NavEntry(title, page, more=f"{root}{below}.js")

    rows = data_of(source, "var ")
    return listing([entry(*row) for row in rows], "doxygen-tree")


def read_doxygen_tabs(source: Source, limit: int) -> Listing:
    def entry(item: Item) -> NavEntry:
        return NavEntry(html.unescape(item["text"]), item.get("url", ""))

    tabs = data_of(source, "var ")["children"]
    return Listing(contents=tree(tabs, entry, "children"))
