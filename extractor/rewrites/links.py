"""Removes redundant links, such as an image's link to itself."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.content import Content
from utils.urls import resolve

_COVERS = re.compile(r"\S*stretched-link")
_CARDS = XPath(
    "descendant::*[self::p or self::div or self::h2 or self::h3 or self::h4"
    " or self::h5 or self::h6]/ancestor::a[@href]"
)


def rewrite_links(content: Content) -> None:
    for image in content.with_tag("img"):
        link = next(image.iterancestors("a"), None)
        if link is not None and (
            not tree.text_of(link) or tree.holds(link, "figcaption")
        ):
            target = resolve(content.base_url, link.get("href", "#"))
            if target == resolve(content.base_url, image.get("src", "")):
                link.attrib.pop("href", None)
    for cover in content.with_class_like(_COVERS):
        _move_card_link(cover)
    for card in _CARDS(content.root):
        if (title := _title_of(card)) is not None:
            link = tree.wrap_contents(title, "a")
            link.attrib.update({"href": card.attrib.pop("href")})
            if card.attrib.pop("download", None) is not None:
                link.set("download", "")


def _move_card_link(cover: HtmlElement) -> None:
    """Move an empty link that covers a card onto the card's title."""
    card, href = cover.getparent(), cover.get("href")
    if card is not None and href and not tree.shows(cover):
        title = _title_of(card)
        if title is not None and not tree.holds(title, "a"):
            tree.wrap_contents(title, "a").set("href", href)


def _title_of(card: HtmlElement) -> HtmlElement | None:
    """A card's heading, or else its first line of text."""
    lines = [
        each
        for each in card.iterdescendants()
        if each.tag in BLOCKS
        and tree.text_of(each)
        and not tree.holds_blocks(each)
    ]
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
