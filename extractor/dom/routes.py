"""Finds the fragments that open another topic of a single-page app."""

import re
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement

from extractor.dom.canonical import names_within
from utils import urls
from utils.records.analysis import FRAGMENT_ROUTES

_NO_TOPIC = re.compile(r"(?i)^(!?|top)$|(log|sign)[-_]?(out|off)$")
_WITH_FRAGMENT = etree.XPath(
    "descendant::a/@href[contains(., '#')]", smart_strings=False
)


def loose_fragments(document: HtmlElement, url: str) -> frozenset[str]:
    """The fragments in a page's links to itself that match no element."""
    page = url.partition("#")[0]
    file = urls.split(page).path.rpartition("/")[2] or "index.html"
    found = set()
    for href in set(_WITH_FRAGMENT(document)):
        address, _, fragment = href.strip().partition("#")
        if not address or (
            address.endswith((file, "/"))
            and urls.is_web(target := urls.resolve(page, address) or "")
            and urls.page_key(target) == urls.page_key(page)
        ):
            found.add(fragment)
    found = {each for each in found if not _NO_TOPIC.search(each)}
    names = set(names_within(document)) if found else set()
    return frozenset(
        each for each in found - names if unquote(each) not in names
    )


def has_routes(document: HtmlElement, url: str) -> bool:
    """Whether the browser has seen a loose fragment change the content."""
    marker = f"body/meta[@name='{FRAGMENT_ROUTES}']"
    return "#" in url or document.find(marker) is not None


def with_route(url: str, route: str) -> str:
    return (route.strip("!/") and urls.resolve(url, f"#{route}")) or url
