"""The pages that a page names outside its menus: in rows, cards or lines,
and as the next one and the one above."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from lxml.etree import XPath, tostring
from lxml.html import HtmlElement

from extractor.dom import pager_words
from extractor.dom.canonical import HEADINGS
from utils.records.navigation import NavEntry
from utils.urls import folder_of

INLINE = frozenset(
    ["b", "big", "code", "em", "font", "i", "nobr", "span", "strong", "tt"]
)
_LETTER = re.compile(r"[^\W\d_]")
_PAGER_WORD = re.compile(
    rf"\W*({pager_words.ENGLISH}|{pager_words.JAPANESE}|戻る|進む)\W*", re.I
)


_UP_BUTTON = XPath(
    "string((//a[@rel='up' or @accesskey='u' or @accesskey='U'"
    " or img[@alt='up' or @alt='Up']]/@href)[1])"
)


class _Mention(NamedTuple):
    position: int
    link: HtmlElement
    url: str
    heading: HtmlElement | None
    shape: tuple[object, ...]


def label_of(element: HtmlElement) -> str:
    """A link's words; for a card, those of its heading."""
    if not len(element):
        return " ".join((element.text or "").split())
    if len(element) > 1 or element[0].tag not in INLINE:
        element = next(element.iter(*HEADINGS), element)
    text = tostring(element, method="text", encoding=str, with_tail=False)
    return " ".join(text.split())


def read_listing(
    document: HtmlElement,
    page_url: str,
    resolve: Callable[[str], str | None],
) -> tuple[NavEntry, ...]:
    """Links into the page's folder that open a block, by heading.

    A page that is named twice counts where it has most company, so that a
    "next" button gives way to the table of contents. A link with no company
    keeps its place, but its words are not taken for a title.
    """
    folder = folder_of(page_url)
    mentions: list[_Mention] = []
    company: dict[tuple[object, ...], set[str]] = defaultdict(set)
    heading = None
    for element in document.iter("a", "frame", "h1", "h2", "h3"):
        if element.tag in HEADINGS:
            heading = None if element.tag == "h1" else element
            continue
        href = element.get("src" if element.tag == "frame" else "href")
        if not href or is_to_part(href):
            continue
        url = resolve(href)
        if not url or url == page_url or not url.startswith(folder):
            continue
        if shape := _shape(element):
            company[shape].add(url)
            mentions.append(
                _Mention(len(mentions), element, url, heading, shape)
            )
    best: dict[str, _Mention] = {}
    for mention in mentions:
        rival = best.setdefault(mention.url, mention)
        if len(company[mention.shape]) > len(company[rival.shape]):
            best[mention.url] = mention
    in_order = sorted(best.values(), key=lambda each: each.position)
    return tuple(
        NavEntry(
            "" if above is None else label_of(above).rstrip("¶# "),
            "",
            tuple(
                NavEntry(
                    label_of(each.link) * (len(company[each.shape]) > 1),
                    each.url,
                )
                for each in group
            ),
        )
        for above, group in groupby(in_order, lambda each: each.heading)
    )


def is_to_part(href: str) -> bool:
    """Whether it has a fragment that is not a hash route."""
    return href.partition("#")[2][:1] not in ("", "/", "!")


def is_pager(link: HtmlElement) -> bool:
    if link.get("accesskey") or link.get("rel") in ("next", "prev"):
        return True
    return bool(_PAGER_WORD.fullmatch(link.text or ""))


def _shape(link: HtmlElement) -> tuple[object, ...] | None:
    """What similar links have in common, or None for one in a sentence."""
    if is_pager(link):
        return None
    element = link
    while (parent := element.getparent()) is not None:
        before = element.getprevious()
        text = parent.text if before is None else before.tail
        if text and _LETTER.search(text):
            return None
        if before is not None and before.tag in ("code", "em"):
            return None
        if parent.tag not in INLINE:
            outer = parent.getparent()
            return (parent.tag, None if outer is None else outer.tag)
        element = parent
    return None


def read_related(
    document: HtmlElement, resolve: Callable[[str], str | None]
) -> dict[str, str]:
    """Addresses by `rel`. A button counts for `up` only in a book's page.

    Elsewhere the same key or picture may mean "upload" or "to the top".
    """
    head = document.find("head")
    found: dict[str, str] = {}
    for link in () if head is None else head.iterchildren("link"):
        rel = link.get("rel", "").lower().replace("previous", "prev")
        if rel in ("next", "prev", "up") and (
            url := resolve(link.get("href", ""))
        ):
            found.setdefault(rel, url)
    if found and "up" not in found:
        href = str(_UP_BUTTON(document))
        if href.partition("#")[0]:
            found["up"] = resolve(href) or ""
    return found
