"""Keeps one of two pictures that a site shows as alternatives."""

import re
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content

_THEME = re.compile(r"(?<![a-z])(dark|light)(?![a-z])", re.IGNORECASE)
_WRAPPERS = ("a", "span", "picture", "figure", "p", "div")


class _Picture(NamedTuple):
    """Sites name its `theme` in a class, or in its address's fragment. With
    `varies`, a media query or its file's name says that it has a twin."""

    box: HtmlElement
    alt: str
    theme: str
    is_hidden: bool
    varies: bool


def rewrite_picture_twins(content: Content) -> None:
    images = content.with_tag("img")
    boxes = {_box(content, image): image for image in images}
    for box in boxes if len(boxes) > 1 else ():
        other = tree.neighbour(box) if box.tag != tree.GONE else None
        if other is None or other not in boxes:
            continue
        pair = [_read(content, each, boxes[each]) for each in (box, other)]
        spare = [p for p in pair if p.is_hidden or p.theme == "dark"]
        if len(spare) == 2:
            # A script shows one, once it knows the theme.
            spare = [p for p in pair if p.theme == "dark"]
        if len(spare) == 1 and _are_twins(*pair):
            content.discard(spare[0].box)


def _box(content: Content, image: HtmlElement) -> HtmlElement:
    """The outermost element that shows nothing else."""
    box = image
    while (
        (parent := box.getparent()) is not None
        and parent is not content.root
        and parent.tag in _WRAPPERS
        and tree.only_child(parent) is box
    ):
        box = parent
    return box


def _read(content: Content, box: HtmlElement, image: HtmlElement) -> _Picture:
    layers = list(box.iter("img", *_WRAPPERS))
    styles = [content.styles[each] for each in layers]
    file, _, fragment = image.get("src", "").partition("#")
    names = " ".join((fragment, *(each.get("class", "") for each in layers)))
    theme = _THEME.search(names.replace("dark:hidden", "light"))
    return _Picture(
        box,
        image.get("alt", "").strip(),
        theme[0].lower() if theme else "",
        any(style.hidden for style in styles),
        any(style.varies for style in styles)
        or bool(_THEME.search(file[-80:].rpartition("/")[2])),
    )


def _are_twins(first: _Picture, second: _Picture) -> bool:
    """Slides and tabs hide pictures too, and those each show something."""
    if "tabpanel" in (first.box.get("role"), second.box.get("role")):
        return False
    if {first.theme, second.theme} == {"light", "dark"}:
        return True
    if first.is_hidden == second.is_hidden:
        return first.alt == second.alt != ""
    return any(each.theme or each.varies for each in (first, second))
