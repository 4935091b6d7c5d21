"""Turns blocks that are monospaced, or that keep their spaces, into code."""

import re
from itertools import islice

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import is_the_body_type, line_of, text_holders
from extractor.dom.style import Style

_KEEPS_SPACES = ("pre", "pre-wrap", "break-spaces")
_INLINE_CODE = ("code", "tt", "samp", "kbd", "var")
_NO_CODE = ("pre", "img", "table", "ul", "ol", "dl", MATH, *HEADINGS)
_NO_PLACE_FOR_CODE = ("pre", "a", "th", "dt", "summary", *HEADINGS)
_LINES = ("p", "div")
_LONGEST_NAME = 30
_SPACES = re.compile(r"[ \t\r\n]+")


def find_styled_listings(content: Content) -> None:
    found = content.with_style(_is_code)
    if not found or is_the_body_type(content, _is_code):
        return
    lines = dict.fromkeys(
        _line(element, style) for element, style in found.items()
    )
    listings = dict.fromkeys(
        line
        for line in lines
        if line is not None and _is_listing(content, line)
    )
    for line in list(listings):
        if listings.keys().isdisjoint(line.iterancestors()):
            make_listing(content, line, listings)


def _is_code(style: Style) -> bool:
    """`<code>` is monospaced in any sentence, and so that says nothing."""
    if style.tag in _INLINE_CODE:
        return style.white_space in _KEEPS_SPACES or style.display == "block"
    return style.monospace or style.white_space == "pre"


def _line(element: HtmlElement, style: Style) -> HtmlElement | None:
    if style.tag in _INLINE_CODE and _has_lines(element, style):
        return element
    return element if style.display == "block" else line_of(element)


def _has_lines(element: HtmlElement, style: Style) -> bool:
    line = line_of(element)
    return (
        style.white_space in _KEEPS_SPACES
        and "\n" in tree.raw_text(element).strip()
        and line is not None
        and tree.text_of(line) == tree.text_of(element)
    )


def _is_listing(content: Content, line: HtmlElement) -> bool:
    is_box = line.tag in (*_LINES, "blockquote") or _is_a_frame(line)
    if line.tag in BLOCKS and not is_box:
        return False
    if tree.holds(line, *_NO_CODE) or tree.is_inside(
        line, *_NO_PLACE_FOR_CODE
    ):
        return False
    styles, holders = content.styles, list(text_holders(line))
    if not holders or line.tag == "a":
        return False
    if len(tree.text_of(line)) <= _LONGEST_NAME and _is_in_data_cell(line):
        return False
    if _is_one_link(line):
        return False
    is_long = tree.holds(line, "br", *_LINES) or (
        styles[holders[0]].white_space in _KEEPS_SPACES
        and "\n" in tree.raw_text(line).strip()
    )
    if not all(styles[each].monospace for each in holders):
        return is_long and all(styles[e].white_space == "pre" for e in holders)
    if is_long and _is_code(styles[line]):
        return True
    is_inline_code = all(
        each.tag in _INLINE_CODE or tree.is_inside(each, *_INLINE_CODE)
        for each in holders
    )
    if is_inline_code and styles[line].tag not in _INLINE_CODE:
        return styles[line].monospace and line.tag in BLOCKS
    is_in_line = styles[line].display.startswith("inline")
    return is_long or not (is_in_line or _is_a_name(line))


def _is_one_link(line: HtmlElement) -> bool:
    """An entry of a summary, which a listing would have to say twice."""
    link = tree.only_child(line)
    return (
        link is not None
        and link.tag == "a"
        and link.get("href") is not None
        and not tree.holds(link, "br", *_LINES)
    )


def _is_a_frame(cell: HtmlElement) -> bool:
    """Whether a table has one cell, and so only draws a box."""
    table = next(cell.iterancestors("table"), None)
    return (
        cell.tag == "td"
        and table is not None
        and len(list(islice(table.iter("td", "th"), 2))) == 1
    )


def _is_a_name(line: HtmlElement) -> bool:
    """In a table of data, or as all of an item, inline code reads better."""
    item = next(line.iterancestors("li"), None)
    return _is_in_data_cell(line) or (
        item is not None and tree.text_of(item) == tree.text_of(line)
    )


def _is_in_data_cell(line: HtmlElement) -> bool:
    cell = next(line.iterancestors("td"), None)
    return cell is not None and any(
        tree.neighbour(cell, back) is not None for back in (False, True)
    )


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
        return
    if len(run) == 1:
        if first.tag in _INLINE_CODE:
            tree.wrap_contents(first, "code").attrib.update(first.attrib)
        first.tag = "pre"
        return
    first.addprevious(listing := tree.new("pre"))
    listing.set("class", first.get("class", ""))
    listing.tail = run[-1].tail
    for line in run:
        line.tail = None
        listing.append(line)
    listings[listing] = None


def _is_line(content: Content, block: HtmlElement) -> bool:
    """A block with lines of its own is a whole listing."""
    return (
        block.tag in _LINES
        and not tree.holds_blocks(block)
        and not any(tree.raw_text(b) or b.tail for b in block.iter("br"))
        and not (
            content.styles[block].white_space in _KEEPS_SPACES
            and "\n" in tree.raw_text(block).strip()
        )
    )


def collapse_spaces(content: Content, listing: HtmlElement) -> None:
    """As the browser did, wherever the style did not keep them."""
    at_start = True

    def collapsed(text: str | None, holder: HtmlElement) -> str | None:
        nonlocal at_start
        if text and content.styles[holder].white_space not in _KEEPS_SPACES:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if at_start else text
        at_start = text.endswith(" ") if text else at_start
        return text

    def visit(element: HtmlElement) -> None:
        nonlocal at_start
        is_line = element.tag == "br" or element.tag in BLOCKS
        at_start = at_start or is_line
        element.text = collapsed(element.text, element)
        for child in element:
            visit(child)
            child.tail = collapsed(child.tail, element)
        at_start = at_start or is_line

    visit(listing)
