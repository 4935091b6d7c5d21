"""Removes permalinks from headings, and turns ARIA headings into real ones."""

import re
from urllib.parse import unquote

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS, RANK
from extractor.dom.content import Content
from extractor.dom.routes import with_route
from utils.urls import resolve

_PERMALINKS = re.compile(
    r"headerlink|hash-link|(header|heading|doc|copiable)-(anchor|link)"
    r"|anchor(js)?(-link)?|permalink|self-link|md-anchor"
)
_MARK = re.compile(
    r"[\[(]?([¶§#🔗⚓◆∞↑⇧\ue000-\uf8ff]\ufe0f?|(?i:(perma)?link|anchor))?[\])]?"
)
# Its own, those of the sections that it opens, and the bare targets above it.
_OWN_NAMES = XPath(
    "ancestor-or-self::*/@id | *[not(preceding-sibling::br)]"
    "/descendant-or-self::*/@*[name() = 'id' or name() = 'name']"
    " | preceding-sibling::*[position() < 4][not(node())]/@*"
    "[name() = 'id' or name() = 'name']"
)
_PILCROWS = XPath("descendant::a[starts-with(@href, '#')][.='¶' or .='§']")


def remove_permalinks(content: Content) -> None:
    for element in content.with_class_like(_PERMALINKS):
        text = tree.text_of(element)
        if _MARK.fullmatch(text) and not tree.holds(element, "img"):
            content.discard(element)
    content.discard(*_PILCROWS(content.root))
    for heading in content.with_tag(*HEADINGS):
        for link in (*heading.iter("a"), *heading.iterancestors("a")):
            if _stays_on_page(content, link):
                _unlink(content, link, heading)


def _stays_on_page(content: Content, link: HtmlElement) -> bool:
    href = link.get("href")
    if href is None:
        return False
    url = resolve(content.base_url, href) or ""
    if (route := href.partition("#")[2]) in content.routes:
        return with_route(url.partition("#")[0], route) == content.url
    if content.hash_routes:
        return url.partition("?id=")[0] == content.url
    return href.startswith("#") or url.partition("#")[0] == content.url


def _leads_to(link: HtmlElement, heading: HtmlElement) -> bool:
    name = unquote(link.get("href", "").partition("#")[2])
    return not name or name in _OWN_NAMES(heading)


def _unlink(content: Content, link: HtmlElement, heading: HtmlElement) -> None:
    text, whole = tree.text_of(link), tree.text_of(heading)
    if text != whole and _MARK.fullmatch(text) and not text.isalpha():
        content.discard(link)
    elif (
        whole in text
        or _leads_to(link, heading)
        or tree.has_class(link, "toc-backref")
        # Obsidian cannot name a heading that holds a link.
        or content.flavor == "obsidian"
    ):
        del link.attrib["href"]


def rewrite_headings(content: Content) -> None:
    for element in content.find("[aria-level][role=heading]"):
        element.tag = "h6"
        element.set(RANK, element.get("aria-level", ""))
