"""DocFX, in its default and its modern template."""

import json
from typing import Any

from extractor.generators.contents import Item, listing, text_of, tree
from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.analysis import Listing, Source
from utils.records.navigation import NavEntry

DOCFX = Profile(
    name="docfx",
    marks=(r"^meta docfx:(nav|toc)rel=", r"^generator docfx"),
    index_pages=(IndexPage(r"/toc\.html$"),),
    root=(
        r"^meta docfx:rel=(.*)",
        r"^link (.*?)(?:styles|public)/docfx\.",
    ),
    index_files=(
        IndexFile("", "docfx-contents", r"^meta docfx:navrel=(.+)"),
        IndexFile("", "docfx-contents", r"^meta docfx:tocrel=(.+)"),
    ),
    stock_scripts=(r"^script .*\b(docfx(\.\w+)*)\.js",),
)


def read_docfx_contents(source: Source, limit: int) -> Listing:
    """The top bar or one section's menu: `toc.html`, which every template
    writes, or `toc.json`."""
    text = text_of(source)
    if text.lstrip().startswith("{"):
        entries = tree(json.loads(text).get("items", ()), _entry)
    else:
        from extractor.dom.parsing import parse_html

        rows = parse_html(text).xpath("//ul[not(ancestor::ul)]/li")
        entries = _entries(rows)
    return listing(entries, "docfx-contents")


def _entry(item: Item) -> NavEntry:
    title, url = item.get("name", ""), item.get("href", "")
    return NavEntry(title, url, more=item.get("tocHref", ""))


def _entries(rows: list[Any]) -> tuple[NavEntry, ...]:
    return tuple(
        NavEntry(
            link.text_content(),
            link.get("href", ""),
            _entries(row.xpath("ul/li")),
            more=link.get("name", ""),
        )
        for row in rows
        for link in row.xpath("a[1]")
    )
