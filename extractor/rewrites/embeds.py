"""Frames, players and objects become links, or images where they are such."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.data_uris import read_data_image
from extractor.rewrites.svg import without_scripts

_IMAGE = re.compile(r"\.(svg|png|jpe?g|gif|webp)($|[?#])", re.IGNORECASE)
_NO_FILE = ("about:", "javascript:", "data:", "blob:")


def rewrite_embeds(content: Content) -> None:
    for element in content.find("iframe, video, audio, object, embed"):
        if element.getparent() is not None:
            _rewrite_embed(content, element, _address(element))
    for place in content.with_class("helpxplain"):
        # Help+Manual's script puts a slide show's frame here.
        if not tree.shows(place) and (address := place.get("data-url")):
            place.set("title", place.get("data-title", ""))
            _rewrite_embed(content, place, address.strip())
    for link in content.find("a.download.reference"):
        link.set("download", "")


def _address(element: HtmlElement) -> str:
    for each in (element, *element.iterchildren("source")):
        for attribute in ("data-src", "src", "data"):
            if address := each.get(attribute, "").strip():
                return address
    return ""


def _rewrite_embed(
    content: Content, element: HtmlElement, address: str
) -> None:
    label = tree.attribute(element, "title", "aria-label")
    # A player's own text asks for another browser; an object's describes it.
    if element.tag == "object" and not label:
        label = tree.text_of(element)
    if read_data_image(address) or _IMAGE.search(address):
        content.replace(element, "img")
        element.attrib.update({"src": without_scripts(address), "alt": label})
    elif address and not address.startswith(_NO_FILE):
        if not label and "//" not in address:
            label = unquote(address.partition("?")[0].rpartition("/")[2])
        content.replace(element, "p")
        element.append(tree.new("a", label or address, href=address))
        for caption in tree.parent(element, "figure").findall("figcaption"):
            is_same = tree.text_of(caption) == tree.text_of(element)
            if is_same and not tree.holds(caption, "a", "img"):
                content.replace(caption)
    elif element.tag == "iframe":
        content.discard(element)
