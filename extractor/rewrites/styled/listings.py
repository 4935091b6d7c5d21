"""Turns blocks that are monospaced, or that keep their spaces, into code."""

import re

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import (
    is_frame,
    is_the_body_type,
    line_of,
    text_holders,
)
from extractor.dom.style import Style

_KEEPS_SPACES = ("pre", "pre-wrap", "break-spaces")
_INLINE_CODE = ("code", "tt", "samp", "kbd", "var")
NO_CODE = ("pre", "img", "table", "ul", "ol", "dl", MATH, *HEADINGS)
_NO_PLACE_FOR_CODE = ("pre", "a", "th", "dt", "summary", *HEADINGS)
_LINES = ("p", "div")
_LONGEST_NAME = 30
_SPACES = re.compile(r"[ \t\r\n]+")


def find_styled_listings(content: Content) -> None:
    found = content.with_style(_is_code)
    if not found or is_the_body_type(content, _is_code):
        return
    lines = dict.fromkeys(map(_line, found, found.values()))
    listings = {
        line: None
        for line in lines
        if line is not None and _is_listing(content, line)
    }
    for line in list(listings):
        if listings.keys().isdisjoint(line.iterancestors()):
            make_listing(content, line, listings)


def _is_code(style: Style) -> bool:
    """Whether a style may be that of a listing.

    `<code>` is monospaced in any sentence, so it must also be a block or keep
    its spaces.
    """
    if style.tag in _INLINE_CODE:
        return style.white_space in _KEEPS_SPACES or style.display == "block"
    return style.monospace or style.white_space == "pre"


def _line(element: HtmlElement, style: Style) -> HtmlElement | None:
    """The element that would become the listing."""
    line = line_of(element)
    is_whole_listing = (
        style.tag in _INLINE_CODE
        and _keeps_lines(element, style)
        and line is not None
        and tree.is_all_of(element, line)
    )
    return element if is_whole_listing or style.display == "block" else line


def has_newlines(element: HtmlElement) -> bool:
    return "\n" in tree.raw_text(element).strip()


def _keeps_lines(element: HtmlElement, style: Style) -> bool:
    """Whether the source has several lines, and the style shows them."""
    return style.white_space in _KEEPS_SPACES and has_newlines(element)


def _is_listing(content: Content, line: HtmlElement) -> bool:
    if not _has_room_for_code(line):
        return False
    styles, holders = content.styles, list(text_holders(line))
    is_in_data_cell = bool(tree.neighbours(tree.parent(line, "td")))
    is_value = is_in_data_cell and len(tree.text_of(line)) <= _LONGEST_NAME
    if not holders or is_value or _is_one_link(line):
        return False
    is_long = tree.holds(line, "br", *_LINES)
    is_long = is_long or _keeps_lines(line, styles[holders[0]])
    if not all(styles[each].monospace for each in holders):
        return is_long and all(styles[e].white_space == "pre" for e in holders)
    if is_long and _is_code(styles[line]):
        return True
    is_inline_code = all(tree.is_within(e, *_INLINE_CODE) for e in holders)
    if is_inline_code and styles[line].tag not in _INLINE_CODE:
        return styles[line].monospace and line.tag in BLOCKS
    # In a table of data, or as all of an item, inline code reads better.
    is_name = is_in_data_cell or tree.is_all_of(line, tree.parent(line, "li"))
    is_in_line = styles[line].display.startswith("inline")
    return is_long or not (is_in_line or is_name)


def _has_room_for_code(line: HtmlElement) -> bool:
    is_box = line.tag in (*_LINES, "blockquote") or (
        line.tag == "td" and is_frame(tree.parent(line, "table"))
    )
    return (
        (is_box or line.tag not in BLOCKS)
        and not tree.is_within(line, *_NO_PLACE_FOR_CODE)
        and not tree.holds(line, *NO_CODE)
    )


def _is_one_link(line: HtmlElement) -> bool:
    """Whether a line is one link, like an entry of a summary.

    As a listing it would be written twice: as code, and in the line of links.
    """
    link = tree.only_child(line)
    if not tree.has_tag(link, "a"):
        return False
    return "href" in link.attrib and not tree.holds(link, "br", *_LINES)


def make_listing(
    content: Content, first: HtmlElement, listings: dict[HtmlElement, None]
) -> None:
    """Join paragraphs into a listing. Word processors make one per line."""
    run = [first]
    blanks: list[HtmlElement] = []
    for later in first.itersiblings() if _is_line(content, first) else ():
        if later.tag != first.tag or ((blanks or run)[-1].tail or "").strip():
            break
        if not tree.shows(later):
            blanks.append(later)
        elif later in listings and _is_line(content, later):
            run += (*blanks, later)
            blanks = []
        else:
            break
    for line in run:
        collapse_spaces(content, line)
    if first.tag == "td":
        tree.wrap_contents(first, "pre").set("class", first.get("class", ""))
    elif len(run) == 1:
        as_pre(first)
    else:
        listing = tree.new("pre")
        listing.set("class", first.get("class", ""))
        first.addprevious(listing)
        listing.tail = run[-1].tail
        for line in run:
            line.tail = None
        listing.extend(run)
        listings[listing] = None


def as_pre(element: HtmlElement) -> None:
    """Inline code keeps its attributes inside, as they name its language."""
    if element.tag in _INLINE_CODE:
        tree.wrap_contents(element, "code").attrib.update(element.attrib)
    element.tag = "pre"


def _is_line(content: Content, block: HtmlElement) -> bool:
    """Whether a block is one line. One with several is a whole listing."""
    return (
        block.tag in _LINES
        and not tree.holds_blocks(block)
        and not any(tree.raw_text(b) or b.tail for b in block.iter("br"))
        and not _keeps_lines(block, content.styles[block])
    )


def collapse_spaces(content: Content, listing: HtmlElement) -> None:
    """Collapse white space as the browser did, unless the style kept it."""
    at_start = True
    for event, element in iterwalk(listing, events=("start", "end")):
        at_start = at_start or element.tag == "br" or element.tag in BLOCKS
        if event == "start":
            side, holder = "text", element
        else:
            side, holder = "tail", tree.parent(element)
        text = getattr(element, side)
        if not text or (event, element) == ("end", listing):
            continue
        if content.styles[holder].white_space not in _KEEPS_SPACES:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if at_start else text
            setattr(element, side, text)
        at_start = text.endswith(" ") if text else at_start
