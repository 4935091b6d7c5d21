"""The pages that a page names outside its menus: in rows, cards or lines,
and as the next one and the one above."""

import re
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from lxml.etree import XPath, tostring
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.links import LinkResolver
from extractor.main_content.vocabulary import PAGER_WORD
from utils.records.navigation import NavEntry
from utils.urls import folder_of

INLINE = frozenset(
    ["b", "big", "code", "em", "font", "i", "nobr", "span", "strong", "tt"]
)
LETTER = re.compile(r"[^\W\d_]")
_UP_BUTTON = XPath(
    "string((//a[@rel='up' or @accesskey='u' or @accesskey='U'"
    " or img[@alt='up' or @alt='Up']]/@href)[1])"
)


class _Mention(NamedTuple):
    link: HtmlElement
    url: str
    heading: HtmlElement | None
    # The pages that the links of the same shape lead to.
    company: set[str]


def label_of(element: HtmlElement) -> str:
    """A link's words; for a card, those of its heading."""
    if not len(element):
        return " ".join((element.text or "").split())
    if len(element) > 1 or element[0].tag not in INLINE:
        element = next(element.iter(*HEADINGS), element)
    text = tostring(element, method="text", encoding=str, with_tail=False)
    return " ".join(text.split())


def read_listing(
    document: HtmlElement, resolver: LinkResolver
) -> tuple[NavEntry, ...]:
    """Links into the page's folder that open a block, by heading.

    A page that is named twice counts where it has most company, so that a
    "next" button gives way to the table of contents. A link with no company
    keeps its place, but its words are not taken for a title.
    """
    page_url, folder = resolver.page_url, folder_of(resolver.page_url)
    mentions: list[_Mention] = []
    company: dict[object, set[str]] = defaultdict(set)
    heading = None
    for element in document.iter("a", "frame", "h1", "h2", "h3"):
        href = element.get("src" if element.tag == "frame" else "href")
        if element.tag in HEADINGS:
            heading = None if element.tag == "h1" else element
        elif href and not is_to_part(href):
            url = resolver.resolve(href) or ""
            is_listed = url != page_url and url.startswith(folder)
            if is_listed and (shape := _shape(element)):
                company[shape].add(url)
                mentions.append(
                    _Mention(element, url, heading, company[shape])
                )
    ranked = sorted(mentions, key=lambda each: -len(each.company))
    best = {each.url: each for each in reversed(ranked)}
    chosen = (each for each in mentions if best[each.url] is each)
    sections = []
    for above, group in groupby(chosen, lambda each: each.heading):
        title = "" if above is None else label_of(above).rstrip("¶# ")
        entries = tuple(
            NavEntry(label_of(e.link) if len(e.company) > 1 else "", e.url)
            for e in group
        )
        sections.append(NavEntry(title, "", entries))
    return tuple(sections)


def is_to_part(href: str) -> bool:
    """Whether it has a fragment that is not a hash route."""
    return href.partition("#")[2][:1] not in ("", "/", "!")


def is_pager(link: HtmlElement) -> bool:
    if link.get("accesskey") or link.get("rel") in ("next", "prev"):
        return True
    return bool(PAGER_WORD.fullmatch(link.text or ""))


def _shape(link: HtmlElement) -> tuple[object, ...] | None:
    """What similar links have in common, or None for one in a sentence."""
    if is_pager(link):
        return None
    element = link
    while (parent := element.getparent()) is not None:
        if LETTER.search(tree.text_before(element)):
            return None
        if tree.has_tag(element.getprevious(), "code", "em"):
            return None
        if parent.tag not in INLINE:
            return parent.tag, tree.parent(parent).tag
        element = parent
    return None


def read_related(
    document: HtmlElement, resolver: LinkResolver
) -> dict[str, str]:
    """Addresses by `rel`. A button counts for `up` only in a book's page.

    Elsewhere the same key or picture may mean "upload" or "to the top".
    """
    found: dict[str, str] = {}
    for link in document.iterfind("head/link[@rel]"):
        rel = link.attrib["rel"].lower().replace("previous", "prev")
        is_related = rel in ("next", "prev", "up")
        if is_related and (url := resolver.resolve(link.get("href", ""))):
            found.setdefault(rel, url)
    href = str(_UP_BUTTON(document)) if found and "up" not in found else ""
    if href.partition("#")[0]:
        found["up"] = resolver.resolve(href) or ""
    return found
