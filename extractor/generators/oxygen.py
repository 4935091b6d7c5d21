"""Oxygen's WebHelp for DITA and DocBook: Classic, and Responsive."""

import re

from extractor.generators.contents import (
    Item,
    data_of,
    from_root,
    listing,
    plain,
    text_of,
    tree,
)
from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.analysis import Listing, Source
from utils.records.navigation import NavEntry

_FOLDER = "oxygen-webhelp/"
# Version 21 moved the data into `app/`.
_IN_APP = rf"^link .*\b{_FOLDER}app/"
_BEFORE_APP = rf"\A(?![\s\S]*{_FOLDER}app/)"
_RESPONSIVE = r"[\s\S]*^meta wh-path2root="
_CLASSIC = r"\A(?![\s\S]*^meta wh-path2root=)"
_CONTENTS = "nav-links/json/nav-links.js"
_SEARCH = "htmlFileInfoList.js"

OXYGEN = Profile(
    name="oxygen",
    marks=(rf"^(link|script) .*\b{_FOLDER}",),
    navigation=(".wh_publication_toc, .wh_main_page_toc, #tree",),
    index_pages=(
        IndexPage(r"/search\.html$", ".wh_search_page, #searchResults"),
        IndexPage(r"/(indexTerms|cshelp)\.html$"),
        IndexPage("", "#splitterContainer #tree"),
    ),
    skip=(f"/{_FOLDER}",),
    root=(rf"^(?:link|script) (.*?){_FOLDER}",),
    index_files=(
        IndexFile(f"{_FOLDER}app/{_CONTENTS}", "oxygen-contents", _IN_APP),
        IndexFile(
            _FOLDER + _CONTENTS, "oxygen-contents", _BEFORE_APP + _RESPONSIVE
        ),
        IndexFile("toc.html", "page", _CLASSIC),
        IndexFile(
            f"{_FOLDER}app/search/index/{_SEARCH}", "oxygen-search", _IN_APP
        ),
        IndexFile(f"{_FOLDER}search/{_SEARCH}", "oxygen-search", _BEFORE_APP),
    ),
    stock_scripts=(f"^script .*{_FOLDER}(?!template/)",),
)


def read_oxygen_contents(source: Source, limit: int) -> Listing:
    """A topic's children are in it, or in the file that `next` names."""

    def entry(topic: Item) -> NavEntry:
        url = _address(source, topic.get("href", ""))
        more = f"{topic['next']}.js" if topic.get("next") else ""
        return NavEntry(plain(topic.get("title", "")), url, more=more)

    data = data_of(source)
    # Since version 25 a file's topics may stand under its own name.
    topics = (data if "topics" in data else data.popitem()[1])["topics"]
    return listing(tree(topics, entry, "topics"), "oxygen-contents")


def read_oxygen_search(source: Source, limit: int) -> Listing:
    """A string for each page: its address, title and summary."""
    found = re.findall(r'[\[,=]\s*"([^"@]+)@@@', text_of(source))
    paths = (each.replace("\\/", "/") for each in found)
    return Listing([_address(source, path) for path in paths])


def _address(source: Source, href: str) -> str:
    return from_root(href, source.url.rpartition(_FOLDER)[0])
