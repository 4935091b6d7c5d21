"""Adobe RoboHelp: WebHelp, Multiscreen and Responsive HTML5."""

import html
import re

from extractor.generators.contents import (
    Item,
    data_of,
    from_root,
    listing,
    string,
    text_of,
    tree,
    xml_item,
)
from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.analysis import Listing, SiteIndex, Source
from utils.records.navigation import NavEntry

_WEBHELP = r"^script .*\bwh(ver|utils|topic)\.js"
_MULTISCREEN = r"^script .*/XmlJsReader\.js"
# RoboHelp 2015 brought this script, and 2019 the settings.
_SINCE_2015 = r"^script .*/rh\.min\.js"
_SINCE_2019 = r"^script .*\bwhxdata/projectsettings\.js"

ROBOHELP = Profile(
    name="robohelp",
    marks=(_SINCE_2019, _MULTISCREEN, _WEBHELP),
    chrome=("#rh-topic-header, #rh-topic-header-shadow",),
    index_pages=(
        IndexPage(
            "",
            "body[data-controller*=LayoutController], "
            "iframe[name=rh_default_topic_frame_name], "
            "script[src$='/pageloader.js'], script[src='whstart.js']",
        ),
        IndexPage(r"/(csh-redirect|\w+_(csh|rhc))\.html?$"),
    ),
    skip=(
        r"/whg?data/",
        r"/wh(skin_\w+|njs|proj|csh\w+|[tifg](dhtml|body|form|def))\.html?$",
    ),
    root=(
        r"^script (.*?)whxdata/projectsettings\.js",
        r"^script (.*?)template/scripts/",
        r"^script (.*?)wh(?:ver|utils|topic)\.js",
    ),
    index_files=(
        IndexFile(
            "whxdata/toc.new.js",
            "robohelp-contents",
            f"{_SINCE_2015}|{_SINCE_2019}",
        ),
        IndexFile(
            "whxdata/toc.js",
            "robohelp-contents",
            rf"\A(?![\s\S]*/rh\.min\.js)[\s\S]*{_MULTISCREEN}",
        ),
        IndexFile("whxdata/whtoc.xml", "robohelp-contents", _WEBHELP),
        IndexFile("whxdata/whtoc_xml.js", "robohelp-contents", _WEBHELP),
        IndexFile("whxdata/search_topics.js", "robohelp-search", _SINCE_2019),
        IndexFile(
            "whxdata/topictableindex_xml.js",
            "robohelp-search",
            f"{_MULTISCREEN}|{_WEBHELP}",
        ),
        IndexFile("whxdata/topictableindex.xml", "robohelp-search", _WEBHELP),
    ),
    stock_scripts=(
        r"^script .*(template/scripts/|whxdata/|\b(wh\w+|ehlpdhtm)\.js)",
        r"^inline .*\b(gbWhTopic|AddMasterBreadcrumbs|gRootRelPath)\b",
    ),
)


def read_robohelp_contents(source: Source, limit: int) -> Listing:
    """A book may have a file of its own: of JSON, of XML in a script, or of
    XML. A merged project has its own set of them."""
    is_wrapped = source.url.endswith("_xml.js")
    if source.url.endswith(".new.js"):
        first, items = "toc.new.js", data_of(source, "toc")
    else:
        first, body = "whtoc.xml", source.body
        if source.url.endswith(".js"):
            first = "whtoc_xml.js" if is_wrapped else "toc.js"
            body = string(text_of(source)).encode()
        root = xml_item(body)
        items = root["items"]
        if "root" in root:
            items = [{"tag": "chunk", "ref": root["root"]}]

    def file(name: str) -> str:
        return re.sub(r"\.xml$", "_xml.js", name) if is_wrapped else name

    def entry(item: Item) -> NavEntry:
        if item.get("tag") == "chunk":
            return NavEntry("", "", more=file(item["ref"]))
        if project := item.get("ref"):
            folder = from_root(project).rstrip("/")
            return NavEntry("", "", more=f"{folder}/whxdata/{first}")
        book = item.get("key")
        return NavEntry(
            html.unescape(item.get("name", "")),
            from_root(item.get("url", "")),
            more=f"{book}.new.js" if book else file(item.get("src", "")),
        )

    return listing(tree(items, entry), "robohelp-contents")


def read_robohelp_search(source: Source, limit: int) -> Listing:
    """Every topic, in the contents or not."""
    text = text_of(source)
    if source.url.endswith(".js") and "exports({" not in text[:40]:
        text = string(text)
    found = re.findall(r'(?:"relUrl":\s*|\brd=)"([^"|]+)', text)
    ending = "_xml.js" if source.url.endswith(".js") else ".xml"
    tables = range(text.count("<ck fm="))
    return Listing(
        [from_root(html.unescape(url)) for url in found],
        [
            SiteIndex(f"topictable_{number}{ending}", "robohelp-search")
            for number in tables
        ],
    )
