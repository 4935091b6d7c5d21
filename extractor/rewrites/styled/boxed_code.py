"""Lines of code in a box, or beside a column of line numbers, are code.

Old manuals write a listing with `<br>` and no-break spaces, in any font.
"""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT, HEADINGS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import is_box, line_of, lines_of, text_holders
from extractor.rewrites.styled.listings import collapse_spaces

_NO_CODE = ("pre", "img", "table", "ul", "ol", "dl", "hr", MATH, *HEADINGS)
_MAY_BE_CODE = ("div", "p", "blockquote", "font", "span")
_CODE_TAGS = ("pre", "code", "tt", "samp")
_CODE_LINE = re.compile(
    r"[;{}]\s*(//.*|/\*.*)?$|^<[^<]*[!-~].*>$|^([$%>] |[A-Z]:\\.*>|//|/\*|#!)"
    r"|^[\w.$\[\]-]+ ?[:+]?= ?[!-~]|^[\w.$]+\(.*\)$|^\[[\w .-]+\]$"
    r"|^[│├└┣┗┃|+`][ ─━-]",
    re.ASCII,
)
_SENTENCE = re.compile(r"[。．]|[a-z]{2} [a-z]+[.?!]$|^[・•●■※]")
_INDENTS = ("\xa0", "\u3000", "\u2002", "\u2003")


def find_boxed_listings(content: Content) -> None:
    boxes = {
        box: lines_of(box)
        for box in _candidates(content)
        if not tree.holds(box, *_NO_CODE)
        and not tree.is_inside(box, "pre", "a", CALLOUT)
        and _is_mostly_unlinked(box)
    }
    listings = {
        box
        for box, lines in boxes.items()
        if _looks_like_code(lines, is_box(content, box))
    }
    # A class that one listing has makes listings of the other boxes with it.
    classes = {box.get("class") for box in listings if is_box(content, box)}
    for box, lines in boxes.items():
        is_like_one = box.get("class") in classes - {None} and _is_terse(lines)
        if (box in listings or is_like_one) and not tree.is_inside(box, "pre"):
            _make_listing(content, box)


def _candidates(content: Content) -> list[HtmlElement]:
    """Boxes, and other blocks that have an indented line; outermost first."""
    found = [
        box
        for box in content.with_style(
            lambda style: bool(style.borders or style.background)
        )
        if box.tag in ("div", "p", "blockquote") and is_box(content, box)
    ]
    for table in content.with_tag("table"):
        cell = table.find(".//td")
        if cell is not None and is_box(content, cell):
            found.append(cell)
    indented = (
        line_break.getparent()
        for line_break in content.with_tag("br")
        if (line_break.tail or "").lstrip(" \t\n").startswith(_INDENTS)
    )
    for holder in dict.fromkeys(indented):
        block = None if holder is None else line_of(holder)
        if block is not None and block.tag in _MAY_BE_CODE:
            found += [block] * (block is not content.root)
    return list(dict.fromkeys(found))


def _is_mostly_unlinked(box: HtmlElement) -> bool:
    linked = sum(len(tree.text_of(a)) for a in box.iterfind(".//a[@href]"))
    return linked * 3 < len(tree.text_of(box))


def _is_terse(lines: list[str]) -> bool:
    """Whether there are next to no sentences, apart from comments."""
    bare = (
        re.split(r"//|/\*|#|<!--|[\"']", line)[0].strip() for line in lines
    )
    return 5 * sum(bool(_SENTENCE.search(line)) for line in bare) < len(lines)


def _looks_like_code(lines: list[str], is_boxed: bool) -> bool:
    """Japanese prose is indented too, so the indent alone is not enough."""
    if len(lines) < 2 or not _is_terse(lines):
        return False
    coded = sum(bool(_CODE_LINE.search(line.strip())) for line in lines)
    is_indented = len({line.startswith(_INDENTS) for line in lines}) == 2
    if not (is_boxed and is_indented):
        return (is_boxed or is_indented) and coded >= 0.6 * len(lines)
    text = "".join("".join(lines).split())
    return 3 * coded >= len(lines) or (
        sum(map(str.isascii, text)) >= 0.6 * len(text)
    )


def _make_listing(content: Content, box: HtmlElement) -> None:
    caption = tree.first_child(box)
    collapse_spaces(content, box)
    listing = tree.wrap_contents(box, "pre")
    listing.set("class", box.get("class", ""))
    box.tag = "td" if box.tag == "td" else "div"
    if (
        caption is not None
        and caption.tag in ("b", "strong")
        and tree.text_of(caption) == lines_of(listing)[0].strip()
        and not _CODE_LINE.search(tree.text_of(caption))
    ):
        listing.addprevious(tree.take(caption))


def find_numbered_listings(content: Content) -> None:
    """Tables whose first column counts the lines of the second."""
    for table in content.with_tag("table"):
        rows = [tree.cells_of(row) for row in tree.rows_of(table)]
        if not rows or any([c.tag for c in row][1:] != ["td"] for row in rows):
            continue
        numbers = [
            text.strip(".:|")
            for number, _ in rows
            for text in " ".join(number.itertext()).split()
            or number.get("data-line-number", "?").split()
        ]
        cells = [cell for _, cell in rows]
        if not (_counts_lines(numbers) and _holds_code(content, cells)):
            continue
        if len(rows) > 1 and any(len(lines_of(c)) > 1 for c in cells):
            continue
        content.discard(*(number for number, _ in rows))
        for cell in cells:
            if (listing := next(cell.iter("pre"), None)) is None:
                collapse_spaces(content, cell)
            elif len(rows) > 1:
                cell.text, listing.tag, listing.tail = None, "span", None
        if len(rows) > 1 or not tree.holds(table, "pre"):
            join_lines(table)
        else:
            tree.unwrap_table(table)


def _counts_lines(numbers: list[str]) -> bool:
    return (
        len(numbers) > 1
        and all(each.isdecimal() and len(each) < 7 for each in numbers)
        and all(int(n) == int(numbers[0]) + at for at, n in enumerate(numbers))
    )


def _holds_code(content: Content, cells: list[HtmlElement]) -> bool:
    if any(tree.holds(cell, *_NO_CODE[1:]) for cell in cells):
        return False
    holders = [each for cell in cells for each in text_holders(cell)]
    is_monospaced = all(
        content.styles[each].monospace
        or each.tag in _CODE_TAGS
        or tree.is_inside(each, *_CODE_TAGS)
        for each in holders
    )
    lines = [line for cell in cells for line in lines_of(cell)]
    # A numbered table of bare names, such as error codes, is data.
    has_syntax = any(re.search(r"[ =(<{;]", line.strip()) for line in lines)
    return (is_monospaced and has_syntax) or _looks_like_code(lines, True)


def join_lines(listing: HtmlElement) -> None:
    """Makes one `<pre>` of an element whose rows or items are the lines."""
    listing.tag = "pre"
    parts = ("div", "table", "tbody", "tr", "td", "li", tree.GONE)
    for part in listing.iterdescendants(*parts):
        if (part.tail or "").isspace():
            part.tail = None
        if part.tag in ("table", "tbody", "tr"):
            part.text = None
