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

    def entry(item: Item) -> NavEntry:
        return NavEntry(
            item.get("name", ""),
            item.get("href", ""),
            more=item.get("tocHref", ""),
        )

    text = text_of(source)
    if text.lstrip().startswith("{"):
        items = json.loads(text).get("items", ())
    else:
        from extractor.dom.parsing import parse_html

        items = _items(parse_html(text).xpath("//ul[not(ancestor::ul)]/li"))
    return listing(tree(items, entry), "docfx-contents")


def _items(rows: list[Any]) -> list[Item]:
    """The list of `toc.html`, in the shape of `toc.json`."""
    return [
        {
            "name": link.text_content(),
            "href": link.get("href", ""),
            "tocHref": link.get("name", ""),
            "items": _items(row.xpath("ul/li")),
        }
        for row in rows
        for link in row.xpath("a[1]")
    ]
