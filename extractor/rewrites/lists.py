"""Rewrites lists that are drawn as tables, nest by indent or use letters."""

import re
import unicodedata

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.numbering import spell_number

_BULLETS = frozenset("・•‣·●■◦▪\uf0a7\uf0b7")
_STEP = re.compile(r"\(?(\d{1,3})[.)]")
# These explain the numbered marks in the code block above them.
_REMARKS = ("colist", "calloutlist")
_TYPES = {
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
_COUNTING_CLASS = re.compile(r"(lower|upper)-?(alpha|latin|roman)")
_LEAST_INDENT = 12
_SPELLED_BULLET = re.compile(r"^\s*[-*•]\s")


def rewrite_lists(content: Content) -> None:
    for table in content.with_tag("table"):
        if not tree.is_ruled(table):
            _from_table(content, table)
    _nest_by_indent(content)
    for items in content.with_tag("ol"):
        if "reversed" in items.attrib:
            lines, start = items.findall("li"), items.get("start", "")
            first = int(start) if start.isdecimal() else len(lines)
            for at, line in enumerate(lines):
                line.set("value", line.get("value", str(first - at)))
        _spell_out_letters(content, items)
        _keep_bare_numbers(items)
    for items in content.with_class("no-bullet"):
        # Texinfo spells out any bullet but the usual one.
        for item in items.iterchildren("li"):
            item.text = _SPELLED_BULLET.sub("", item.text or "")


def _from_table(content: Content, table: HtmlElement) -> None:
    """Make a list of a table whose rows are a bullet or number and text."""
    is_remarks = tree.has_class(table.getparent(), *_REMARKS)
    rows, tags, start = list(tree.rows_of(table)), set(), 1
    for at, row in enumerate(rows):
        cells = tree.cells_of(row)
        if [cell.tag for cell in cells] != ["td", "td"]:
            return
        text = tree.text_of(cells[0])
        step = _STEP.fullmatch(unicodedata.normalize("NFKC", text))
        if step and len(rows) == 1:
            # Help-authoring tools make a table of each item.
            start = int(step[1])
        if is_remarks or (step and int(step[1]) == start + at):
            tags.add("ol")
        elif text in _BULLETS:
            tags.add("ul")
        else:
            return
    if len(tags) != 1:
        return
    table.tag = tags.pop()
    table.set("start", str(start))
    tree.retag(table.iterchildren("tbody"), "div")
    for row in rows:
        marker, item = tree.cells_of(row)
        content.discard(marker)
        row.tag, item.tag = "li", "div"


def _nest_by_indent(content: Content) -> None:
    """Nest the lists that an editor wrote side by side, by their indent."""
    lists = content.with_tag("ul", "ol") if content.styles else []
    # For the box of each list, the lists that it lies in, and then itself.
    levels: dict[HtmlElement | None, list[tuple[float, HtmlElement]]] = {}
    for items in lists:
        if (indent := _indent(content, items)) is None:
            continue
        box = tree.wrappers(items, content.root, "div")[-1]
        before = tree.neighbour(box, back=True)
        around = [
            level
            for level in levels.get(before, ())
            if level[0] <= indent - _LEAST_INDENT
        ]
        if around:
            _lines_of(around[-1][1])[-1].append(tree.take(box))
        levels[before if around else box] = [*around, (indent, items)]


def _lines_of(items: HtmlElement) -> list[HtmlElement]:
    return items.findall("li") or items.findall("div/li")


def _indent(content: Content, items: HtmlElement) -> float | None:
    """How far a list's items are indented, without the list's own margin.

    That margin comes from the theme, and says nothing about the list's level.
    """
    styles, lines = content.styles, _lines_of(items)
    if not lines or items not in styles:
        return None
    look = styles[items]
    own = 0 if look.tag == "table" else look.margins[0] + look.padding[0]
    return styles[lines[0]].indent - own


def _spell_out_letters(content: Content, items: HtmlElement) -> None:
    """Write a list's letters as text, since Markdown has only numbers."""
    lines = _lines_of(items)
    if not lines:
        return
    names = f"{items.get('class')} {items.get('style')}"
    named = _COUNTING_CLASS.search(names)
    style = (
        _TYPES.get(lines[0].get("type") or items.get("type", ""))
        or (named and named[0])
        or content.styles[lines[0]].list_marker
    )
    if not spell_number(1, style).isalpha():
        return
    items.tag = "ul"
    if len(lines) == 1 and not tree.shows(items):
        items.tag, lines[0].tag = "p", "span"
    number = _integer(items.get("start"), 1) - 1
    for line in lines:
        number = _integer(line.get("value"), number + 1)
        line = tree.leading(line, "p", "div")[-1]
        line.text = f"{spell_number(number, style)}. {line.text or ''}"


def _integer(text: str | None, default: int) -> int:
    found = re.match(r"\s*(\d{1,8})", text or "")
    return int(found[1]) if found else default


def _keep_bare_numbers(items: HtmlElement) -> None:
    """Restore a lone "(4)" that became a list of one empty item."""
    if items.tag == "ol" and [each.tag for each in items] == ["li"]:
        number = items[0].get("value") or items.get("start", "1")
        is_blank = all(each.tag in ("p", "br") for each in items[0])
        if is_blank and number.strip().isdecimal() and not tree.shows(items):
            tree.empty(items, "p", f"{int(number)}.")
