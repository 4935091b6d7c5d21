"""Unlinks an image that leads to itself, and links a card by its title."""

import re
from collections.abc import Iterable

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.content import Content
from extractor.dom.lines import innermost_blocks
from utils.urls import resolve

_COVERS = re.compile(r"\S*stretched-link")
_CARDS = XPath(
    "descendant::a[*][@href][.//p or .//div or .//h2 or .//h3 or .//h4"
    " or .//h5 or .//h6]"
)


def rewrite_links(content: Content) -> None:
    for image in content.with_tag("img"):
        link = tree.parent(image, "a")
        is_picture = not tree.text_of(link) or tree.holds(link, "figcaption")
        if is_picture and "href" in link.attrib:
            target = resolve(content.base_url, link.attrib["href"])
            if target == resolve(content.base_url, image.get("src", "")):
                link.attrib.pop("href", None)
    for cover in content.with_class_like(_COVERS):
        # It is an empty link that covers its card.
        if (href := cover.get("href")) and not tree.shows(cover):
            title = _title_of(tree.parent(cover))
            if title is not None and not tree.holds(title, "a"):
                tree.wrap_contents(title, "a").set("href", href)
    for card in _CARDS(content.root):
        if (title := _title_of(card)) is not None:
            link = tree.wrap_contents(title, "a")
            link.set("href", card.attrib.pop("href"))
            if card.attrib.pop("download", None) is not None:
                link.set("download", "")


def line_of_links(links: Iterable[HtmlElement]) -> HtmlElement:
    """A line that lists the links which a picture or code cannot hold."""
    parts = [part for link in links for part in (", ", link)]
    return tree.new("p", "→ ", *parts[1:])


def _title_of(card: HtmlElement) -> HtmlElement | None:
    """A card's heading, or else its first line of text."""
    lines = [line for line in innermost_blocks(card) if line is not card]
    if heading := [each for each in lines if each.tag in HEADINGS]:
        return heading[0]
    first = tree.first_child(card)
    if (card.text or "").strip():
        card.insert(0, lead := tree.new("span", card.text))
        card.text = None
        return lead
    if first is not None and first.tag not in BLOCKS and tree.text_of(first):
        return first
    return next((line for line in lines if line.tag != "pre"), None)
