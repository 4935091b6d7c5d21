"""Lines of code in a box, or beside a column of line numbers, are code.

Old manuals write a listing with `<br>` and no-break spaces, in any font.
"""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT
from extractor.dom.content import Content
from extractor.dom.lines import is_box, line_of, lines_of, text_holders
from extractor.rewrites.styled.listings import NO_CODE, collapse_spaces

_NO_CODE = (*NO_CODE, "hr")
_CODE_CELLS = re.compile(r"(blob-|line-|lines-)code|code-?line")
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
    framed = content.with_style(lambda style: style.is_framed)
    found = [box for box in framed if box.tag in ("div", "p", "blockquote")]
    for table in content.with_tag("table"):
        cell = table.find(".//td")
        if cell is not None and is_box(content, cell):
            found.append(cell)
    indented = dict.fromkeys(
        tree.parent(line_break)
        for line_break in content.with_tag("br")
        if (line_break.tail or "").lstrip(" \t\n").startswith(_INDENTS)
    )
    for block in map(line_of, indented):
        if tree.has_tag(block, *_MAY_BE_CODE) and block is not content.root:
            found.append(block)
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
    """Whether lines read as code.

    An indent alone is not enough, because Japanese prose is indented too.
    """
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
        tree.has_tag(caption, "b", "strong")
        and tree.text_of(caption) == lines_of(listing)[0].strip()
        and not _CODE_LINE.search(tree.text_of(caption))
    ):
        listing.addprevious(tree.take(caption))


def find_numbered_listings(content: Content) -> None:
    """Tables whose first column counts the lines of the second."""
    marked = set(content.with_class_like(_CODE_CELLS))
    for table in content.with_tag("table"):
        rows = tree.cells_by_row(table)
        if not rows or not all(row and row[-1].tag == "td" for row in rows):
            continue
        numbers = [cell for row in rows for cell in row[:-1]]
        cells = [row[-1] for row in rows]
        if marked.issuperset(cells) and not any(
            tree.text_of(number).strip("0123456789") for number in numbers
        ):
            content.discard(*numbers)
            join_lines(table)
        elif _counts_lines(rows) and _holds_code(content, cells):
            content.discard(*numbers)
            _join_cells(content, table, cells)


def _join_cells(
    content: Content, table: HtmlElement, cells: list[HtmlElement]
) -> None:
    for cell in cells:
        if (listing := next(cell.iter("pre"), None)) is None:
            collapse_spaces(content, cell)
        elif len(cells) > 1:
            cell.text, listing.tag, listing.tail = None, "span", None
    if len(cells) > 1 or not tree.holds(table, "pre"):
        join_lines(table)
    else:
        tree.unwrap_table(table)


def _counts_lines(rows: list[list[HtmlElement]]) -> bool:
    """Whether the first of two columns holds numbers that go up by one."""
    if any(len(row) != 2 for row in rows):
        return False
    numbers = [
        text.strip(".:|")
        for number, _ in rows
        for text in " ".join(number.itertext()).split()
        or number.get("data-line-number", "?").split()
    ]
    return (
        len(numbers) > 1
        and all(each.isdecimal() and len(each) < 7 for each in numbers)
        and all(int(n) == int(numbers[0]) + at for at, n in enumerate(numbers))
        and (len(rows) == 1 or all(len(lines_of(c)) < 2 for _, c in rows))
    )


def _holds_code(content: Content, cells: list[HtmlElement]) -> bool:
    if any(tree.holds(cell, *_NO_CODE[1:]) for cell in cells):
        return False
    is_monospaced = all(
        content.styles[each].monospace or tree.is_within(each, *_CODE_TAGS)
        for cell in cells
        for each in text_holders(cell)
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
