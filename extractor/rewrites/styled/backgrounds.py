"""A picture that a page shows as the background of a box becomes an image."""

from itertools import takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.dom.lines import text_holders
from extractor.dom.parsing import safe_text
from extractor.dom.style import Style

_LAZY = ("data-bg", "data-background", "data-background-image")
# A smaller picture is an icon, a button or a rule.
_LEAST_WIDTH, _LEAST_HEIGHT = 100, 60


def rewrite_background_pictures(content: Content) -> None:
    for box, style in content.with_style(_may_show_a_picture).items():
        lazy = next(filter(None, map(box.get, _LAZY)), "")
        address = lazy or safe_text(style.picture)
        if address and _is_content(content, box, style):
            name = box.get("aria-label") or box.get("title", "")
            tree.put_first(box, tree.new("img", src=address, alt=name))


def _may_show_a_picture(style: Style) -> bool:
    return not style.is_tiled and bool(style.picture or style.box[1])


def _is_content(content: Content, box: HtmlElement, style: Style) -> bool:
    """The background behind text, and a banner above it, are decoration."""
    if box.tag in ("img", "hr", *HEADINGS) or box.get("aria-hidden") == "true":
        return False
    width, height = style.box
    if width < _LEAST_WIDTH or 0 < height < _LEAST_HEIGHT:
        return False
    if box.get("role") == "img":
        return True
    # Numbers and remarks may lie over a screenshot.
    has_text = any(
        not any(
            content.styles[e].is_lifted
            for e in (each, each.getparent())
            if e is not None
        )
        for each in text_holders(box)
    )
    if not height or has_text or tree.holds(box, "img") or style.is_lifted:
        return False
    above = takewhile(lambda each: each is not box, content.root.iter())
    return bool(box.get("style")) or any(
        (each.text or "").strip()
        for each in above
        if each.tag not in ("script", "style")
    )
