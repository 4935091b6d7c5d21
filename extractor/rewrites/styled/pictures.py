"""Pictures that depend on the style sheets.

A picture that a box shows as its background becomes an image. Of two pictures
that a site shows as alternatives, such as for a dark theme, one is kept.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.dom.lines import text_holders
from extractor.dom.parsing import safe_text
from extractor.dom.style import Style

_THEME = re.compile(r"(?<![a-z])(dark|light)(?![a-z])", re.IGNORECASE)
_WRAPPERS = ("a", "span", "picture", "figure", "p", "div")
_LAZY = ("data-bg", "data-background", "data-background-image")
# A smaller picture is an icon, a button or a rule.
_LEAST_WIDTH, _LEAST_HEIGHT = 100, 60


class _Picture(NamedTuple):
    """An image, in the outermost `box` that shows nothing else.

    `theme` is "dark" or "light" if a class or the address's fragment says so.
    With `varies`, a media query or the file's name says that it has a twin.
    """

    box: HtmlElement
    alt: str
    theme: str
    is_hidden: bool
    varies: bool


def rewrite_picture_twins(content: Content) -> None:
    images = content.with_tag("img")
    boxes = {tree.wrappers(e, content.root, *_WRAPPERS)[-1]: e for e in images}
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
    """Whether two pictures show the same thing.

    Slides and tabs hide pictures too, but each of those shows something else.
    """
    if "tabpanel" in (first.box.get("role"), second.box.get("role")):
        return False
    if {first.theme, second.theme} == {"light", "dark"}:
        return True
    if first.is_hidden == second.is_hidden:
        return first.alt == second.alt != ""
    return any(each.theme or each.varies for each in (first, second))


def rewrite_background_pictures(content: Content) -> None:
    boxes = content.with_style(lambda style: style.picture or style.box[1])
    for box, style in boxes.items():
        address = tree.attribute(box, *_LAZY) or safe_text(style.picture)
        if address and not style.is_tiled and _is_content(content, box, style):
            name = tree.attribute(box, "aria-label", "title")
            tree.put_first(box, tree.new("img", src=address, alt=name))


def _is_content(content: Content, box: HtmlElement, style: Style) -> bool:
    """Whether a box's background picture is content.

    The background behind text, and a banner above the text, are decoration.
    """
    if box.tag in ("img", "hr", *HEADINGS) or box.get("aria-hidden") == "true":
        return False
    width, height = style.box
    if width < _LEAST_WIDTH or 0 < height < _LEAST_HEIGHT:
        return False
    if box.get("role") == "img":
        return True
    if not height or style.is_lifted or tree.holds(box, "img"):
        return False
    # Numbers and remarks may lie over a screenshot, but no other text.
    styles = content.styles
    for each in text_holders(box):
        if not (styles[each].is_lifted or styles[tree.parent(each)].is_lifted):
            return False
    above = takewhile(lambda each: each is not box, content.root.iter())
    texts = (e.text or "" for e in above if e.tag not in ("script", "style"))
    return bool(box.get("style")) or any(map(str.strip, texts))
