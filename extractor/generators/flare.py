"""MadCap Flare: WebHelp in frames, and HTML5 in any skin."""

import re
from collections.abc import Iterator

from extractor.generators.contents import (
    Item,
    data_of,
    listing,
    tree,
    xml_item,
)
from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.analysis import Listing, SiteIndex, Source
from utils.records.navigation import NavEntry

_SYSTEM = "Data/HelpSystem.xml"
# In a chunk, the address of the books that have no page.
_NO_PAGE = "___"

FLARE = Profile(
    name="flare",
    marks=(r"^html (data-mc-runtime-file-type|madcap-runtimefiletype)=",),
    content=("#mc-main-content",),
    chrome=(
        ".mc-component.nocontent, .MCWebHelpFramesetLink, "
        "div[class*=MCBreadcrumbsBox]",
    ),
    index_pages=(
        IndexPage(
            "",
            "html:not([data-mc-runtime-file-type*=Topic])"
            ":not([madcap-runtimefiletype*=Topic])"
            ":not([madcap-runtimefiletype=Glossary])",
        ),
        IndexPage(r"(?i)search", "html[data-mc-runtime-file-type*=Search]"),
    ),
    root=(
        r"^html (?:data-mc-path-to-help-system|madcap-pathtohelpsystem)=(.*)",
        r"^script (.*?)Resources/Scripts/MadCap",
    ),
    index_files=(IndexFile(_SYSTEM, "flare-system"),),
    stock_scripts=(
        r"^script .*(Resources/Scripts|SkinSupport)/(MadCap|require\.|plugins"
        r"\.min|foundation|custom\.modernizr)",
    ),
)


def read_flare_system(source: Source, limit: int) -> Listing:
    """Names the home page, the other data files and any merged projects."""
    system = xml_item(source.body)
    merged = [
        "../" + re.sub(r"[^/]*$", _SYSTEM, each["Source"], count=1)
        for group in system["items"]
        if group["tag"] == "Subsystems"
        for each in group["items"]
    ]
    entries = [NavEntry("", "../" + system.get("DefaultUrl", ""))]
    indexes = [SiteIndex(url, "flare-system") for url in merged]
    if toc := system.get("Toc"):
        entries.append(NavEntry("", "", more=f"../{toc}"))
        indexes.append(SiteIndex(f"../{toc}", "flare-contents"))
    if search := system.get("SearchDatabase"):
        indexes.append(SiteIndex(f"../{search}", "flare-search"))
    entries += [NavEntry("", "", more=url) for url in merged]
    return Listing((), indexes, entries)


def read_flare_contents(source: Source, limit: int) -> Listing:
    """XML before Flare 10. Since then a tree of bare numbers, whose titles
    and addresses stand in chunks."""
    root = source.url[: source.url.lower().rindex("/data/")]

    def address(link: str) -> str:
        if link == _NO_PAGE:
            return ""
        return root + link if link.startswith("/") else link

    def from_xml(item: Item) -> NavEntry:
        title, link = item.get("Title", ""), item.get("Link", "")
        return NavEntry(title, address(link), more=item.get("Chunk", ""))

    if source.url.lower().endswith(".xml"):
        entries = tree(xml_item(source.body)["items"], from_xml)
        return listing(entries, "flare-contents")
    data = data_of(source)
    if "tree" not in data:
        return Listing(
            contents=[
                NavEntry(title, address(link), name=str(number))
                for link, uses in data.items()
                for number, title in zip(uses["i"], uses["t"], strict=True)
            ]
        )
    chunks = [f"{data['prefix']}{n}.js" for n in range(data["numchunks"])]

    def from_chunk(node: Item) -> NavEntry:
        return NavEntry("", "", more=f"{chunks[node['c']]}#{node['i']}")

    return Listing(
        indexes=[SiteIndex(url, "flare-contents") for url in chunks],
        contents=tree(data["tree"].get("n", ()), from_chunk, "n"),
    )


def read_flare_search(source: Source, limit: int) -> Listing:
    """Every topic, in the contents or not."""
    if source.url.lower().endswith(".xml"):
        return Listing(list(_sources(xml_item(source.body))))
    data = data_of(source)
    if "u" not in data:
        return Listing(list(data))
    chunks = (f"SearchUrl_Chunk{n}.js" for n in range(len(data["u"])))
    return Listing(indexes=[SiteIndex(url, "flare-search") for url in chunks])


def _sources(item: Item) -> Iterator[str]:
    if "Source" in item:
        yield item["Source"]
    for each in item["items"]:
        yield from _sources(each)
