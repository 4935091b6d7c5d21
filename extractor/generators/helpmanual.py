"""Help+Manual: WebHelp in frames, and the skins without them."""

import re

from extractor.generators.contents import (
    Item,
    data_of,
    from_root,
    plain,
    text_of,
    tree,
)
from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.analysis import Listing, Source
from utils.records.navigation import NavEntry

_FRAMELESS = r"^link .*\bhmwebhelp_\w+\.css"

HELP_MANUAL = Profile(
    name="helpmanual",
    marks=(r"^script .*\bhelpman_\w+\.js", _FRAMELESS),
    content=("h1.topictitle, #hmpagebody",),
    chrome=("p.sync-toc, p.crumbs, #idnav, #printheader",),
    navigation=("ul#toc",),
    index_pages=(
        IndexPage(r"/hm(content|kwindex|ftsearch)\.\w+$"),
        IndexPage("", "script[src$='helpman_navigation.js']"),
    ),
    skip=(r"/_hm(_print_window|permalink|X\w+)\.", r"/hmftsearch\.\w+$"),
    root=(
        r"^link (.*?)css/hmwebhelp_\w+\.css",
        r"^script (.*?)(?:js/)?helpman_\w+\.js",
    ),
    index_files=(
        IndexFile("js/hmcontent.js", "helpmanual-contents", _FRAMELESS),
        IndexFile("zoom_pageinfo.js", "helpmanual-search"),
        # In frames, a topic has no link to the contents, only to the shell.
        IndexFile("index.html", "page", r"^script .*\bhelpman_topicinit"),
    ),
    stock_scripts=(
        r"^script .*\b(helpman_\w+|hm\w+|xmessage|xploader)\.js",
        r"^inline .*Help\+Manual",
    ),
)


def read_helpmanual_contents(source: Source, limit: int) -> Listing:
    def entry(item: Item) -> NavEntry:
        url = from_root(item.get("hf") or "")
        return NavEntry(plain(item.get("cp", "")), url)

    return Listing(contents=tree(data_of(source)["items"], entry))


def read_helpmanual_search(source: Source, limit: int) -> Listing:
    """The pages of its search engine, Zoom: a row for each."""
    rows = text_of(source).partition("pagedata")[2]
    return Listing(re.findall(r'\["([^"]+)"', rows))
