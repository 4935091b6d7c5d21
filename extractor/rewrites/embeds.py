"""Frames, players and objects become links, or images where they are such."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.data_uris import read_data_image
from extractor.rewrites.svg import without_scripts

_IMAGE = re.compile(r"\.(svg|png|jpe?g|gif|webp)($|[?#])", re.IGNORECASE)
_DOWNLOADS = ("download",)


def rewrite_embeds(content: Content) -> None:
    tags = ("iframe", "video", "audio", "object", "embed")
    for element in content.with_tag(*tags):
        if element.getparent() is not None:
            _rewrite_embed(content, element)
    for place in content.with_class("helpxplain"):
        # Help+Manual's script puts a slide show's frame here.
        if not tree.shows(place) and (address := place.get("data-url")):
            place.set("src", address)
            place.set("title", place.get("data-title", ""))
            _rewrite_embed(content, place)
    for link in content.with_class(*_DOWNLOADS):
        if link.tag == "a" and tree.has_class(link, "reference"):
            link.set("download", "")


def _address(element: HtmlElement) -> str:
    for each in (element, *element.iterchildren("source")):
        for attribute in ("data-src", "src", "data"):
            if address := each.get(attribute, "").strip():
                return address
    return ""


def _rewrite_embed(content: Content, element: HtmlElement) -> None:
    address = _address(element)
    label = element.get("title") or element.get("aria-label") or ""
    # A player's own text asks for another browser; an object's describes it.
    if element.tag == "object" and not label:
        label = tree.text_of(element)
    if read_data_image(address) or _IMAGE.search(address):
        content.replace(element, "img")
        element.set("src", without_scripts(address))
        element.set("alt", label)
    elif address and not address.startswith(
        ("about:", "javascript:", "data:", "blob:")
    ):
        if not label and "//" not in address:
            label = unquote(address.partition("?")[0].rpartition("/")[2])
        content.replace(element, "p")
        link = tree.new("a", label or address, href=address)
        element.append(link)
        _remove_same_caption(content, element)
    elif element.tag == "iframe":
        content.discard(element)


def _remove_same_caption(content: Content, line: HtmlElement) -> None:
    figure = next(line.iterancestors("figure"), None)
    for caption in () if figure is None else figure.findall("figcaption"):
        is_same = tree.text_of(caption) == tree.text_of(line)
        if is_same and not tree.holds(caption, "a", "img"):
            content.replace(caption)
