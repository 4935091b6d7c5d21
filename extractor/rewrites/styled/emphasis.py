"""Bold, italic, struck, raised, lowered and monospaced words."""

from collections.abc import Callable
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import (
    BLOCKS,
    CALLOUT_TITLE,
    HEADINGS,
    MATH,
    NOTE_REFERENCE,
)
from extractor.dom.content import Content
from extractor.dom.lines import is_the_body_type, text_holders
from extractor.dom.style import Style, Styles

_CODE = ("code", "tt", "samp", "kbd", "pre")
_TITLES = (*HEADINGS, "th", "thead", "dt", "summary", "caption", "legend")
_SET_APART = (*_CODE, *_TITLES, "figcaption", CALLOUT_TITLE, MATH)
# The look of other elements is the theme's, unless the author styled one.
_NEUTRAL = ("span", "font", "p", "div", "td", "li", "b", "strong", "i", "em")
_WEIGHT_OF_TEXT = 400
_LONGEST_INDEX = 3


class _InlineMark(NamedTuple):
    """One kind of emphasis, and the tags that give it.

    The first of `tags` is the one that we write. `shown` tests whether a style
    has the emphasis, and `denied` whether a style cancels it.
    """

    tags: tuple[str, ...]
    shown: Callable[[Style], bool]
    denied: Callable[[Style], bool] | None = None


_MARKS = (
    _InlineMark(_CODE, lambda style: style.monospace),
    _InlineMark(
        ("strong", "b"),
        lambda style: style.bold,
        lambda style: style.weight <= _WEIGHT_OF_TEXT,
    ),
    _InlineMark(
        ("em", "i"),
        lambda style: style.italic,
        lambda style: not style.italic,
    ),
    _InlineMark(("del", "s", "strike"), lambda style: style.struck),
    _InlineMark(
        ("u", "ins", "a", "abbr"),
        lambda style: style.underlined and not style.clickable,
    ),
)
_WRITTEN = tuple(mark.tags[0] for mark in _MARKS)


def rewrite_emphasis(content: Content) -> None:
    for mark in _MARKS if content.styles else ():
        _remove_cancelled_mark(content, mark)
        styled = content.with_style(mark.shown)
        starts = [each for each in styled if _starts(each, mark)]
        if starts and not is_the_body_type(content, mark.shown):
            for element in starts:
                _apply(content, element, mark)
    for element, style in content.with_style(lambda s: s.shift).items():
        is_long = len(tree.text_of(element)) > _LONGEST_INDEX
        if (
            style.display.startswith("inline")
            and element.tag in ("span", "font", "small", "b", "i", "a")
            and not tree.is_inside(element, "sup", "sub", NOTE_REFERENCE)
            and not tree.holds(element, "sup", "sub", "img")
            and not (style.is_offset and is_long)
        ):
            tree.wrap_contents(element, style.shift)
    # Nobody sees that a full stop slants, but its asterisks show.
    for slanted in content.with_tag("i", "em"):
        if not len(slanted) and (slanted.text or "").strip() in tuple(".,:;>"):
            slanted.tag = "span"


def _remove_cancelled_mark(content: Content, mark: _InlineMark) -> None:
    """Remove a mark that the style cancels.

    For example, Google Docs wraps all copied text in one `<b>` that is not
    bold.
    """
    if mark.denied is None:
        return
    styles = content.styles
    for element in content.with_style(lambda s: s.tag in mark.tags):
        if any(
            _is_restyled(each) and each in styles and mark.denied(styles[each])
            for each in element.iter()
        ):
            element.tag = "span"
            _apply(content, element, mark)


def _is_restyled(element: HtmlElement) -> bool:
    """Whether the author, and not the theme, has styled an element.

    A theme may reset `<em>`, and then stress it with a colour.
    """
    has_class = element.tag in ("b", "i") and element.get("class")
    return bool(has_class or element.get("style"))


def _starts(element: HtmlElement, mark: _InlineMark) -> bool:
    is_authored = element.get("style") or (
        element.tag in _NEUTRAL and element.keys()
    )
    is_marked = tree.is_within(element, *_SET_APART, *mark.tags)
    return bool(is_authored) and not is_marked


def _apply(content: Content, element: HtmlElement, mark: _InlineMark) -> None:
    """Marks as much of the element's text as is shown in that way."""
    if element.tag in _SET_APART or tree.is_within(element, *mark.tags):
        return
    styles = content.styles
    holders = (_as_in_page(each, styles) for each in text_holders(element))
    parts = [styles[each] for each in holders if each in styles]
    if not any(map(mark.shown, parts)):
        return
    if all(map(mark.shown, parts)) and not (
        tree.holds_blocks(element)
        or (mark.tags == _CODE and tree.holds(element, *_CODE))
    ):
        tree.wrap_contents(element, mark.tags[0])
        return
    for child in list(element):
        _apply(content, child, mark)
    if mark.shown(styles[element]):
        _wrap_own_text(element, mark.tags[0])


def _as_in_page(holder: HtmlElement, styles: Styles) -> HtmlElement:
    """The element of the page whose style a text has.

    An element that we have added for another mark has no style of its own.
    """
    while holder not in styles and holder.tag in _WRITTEN:
        holder = tree.parent(holder)
    return holder


def _wrap_own_text(element: HtmlElement, tag: str) -> None:
    for child in list(element):
        tail = child.tail or ""
        if tail.strip() or (tail and child.tag not in BLOCKS):
            child.tail = None
            child.addnext(tree.new(tag, tail))
    if (element.text or "").strip():
        element.insert(0, tree.new(tag, element.text))
        element.text = None
