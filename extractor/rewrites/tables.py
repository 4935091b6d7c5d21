"""Unwraps layout tables, and turns field lists into terms."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content

_ARIA_PARTS = {
    "row": "tr",
    "rowgroup": "tbody",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}


def rewrite_tables(content: Content) -> None:
    for table in content.find("div[role=table], div[role=grid]"):
        table.tag = "table"
        for part in table.iterdescendants("div", "span"):
            part.tag = _ARIA_PARTS.get(part.get("role", ""), part.tag)
    # The content may be one cell of the table that lays out the whole page.
    if content.root.tag in ("td", "th", "tr", "tbody"):
        content.root.tag = "div"
    for table in list(content.root.iter("table")):
        if tree.has_class(table, "field-list"):
            _as_definitions(table)
        elif is_layout(table):
            tree.unwrap_table(table)
        else:
            # HTML 4 has the footer ahead of the rows that it sums up.
            table.extend(table.findall("tfoot"))
            _find_coloured_header(table)


def _find_coloured_header(table: HtmlElement) -> None:
    """Make the first row a header if no other row has its colour."""
    rows = tree.rows_of(table)
    first = next(rows, None)
    if first is None or "" in (colours := _colours(first)):
        return
    others = [_colours(row) for row in rows]
    if others and all(each != colours for each in others):
        tree.retag(tree.cells_of(first), "th")


def _colours(row: HtmlElement) -> set[str]:
    shared = row.get("bgcolor", "")
    return {cell.get("bgcolor", shared).lower() for cell in tree.cells_of(row)}


def _as_definitions(table: HtmlElement) -> None:
    for row in list(tree.rows_of(table)):
        for cell in tree.cells_of(row):
            cell.tag = "dt" if cell.tag == "th" else "dd"
            table.append(cell)
        row.tag = "div"
    tree.unwrap(table, "tbody")
    table.tag = "dl"


def is_layout(table: HtmlElement) -> bool:
    if table.get("role") in ("presentation", "none"):
        return True
    if tree.has_class(table, "hlist") or tree.is_inside(table, *HEADINGS):
        return True
    rows = tree.cells_by_row(table)
    has_header = any(cell.tag == "th" for row in rows for cell in row)
    if not any(len(row) > 1 for row in rows):
        is_list = has_header and len(rows) > 1
        return not is_list or tree.holds(table, "pre", "table", *HEADINGS)
    if has_header:
        return False
    is_ruled = tree.is_ruled(table)
    if all(sum(map(tree.shows, row)) < 2 for row in rows):
        # A first column that is always empty only indents the second.
        is_used = any(len(row) > 1 and tree.shows(row[0]) for row in rows)
        if len(rows) < 3 or not (is_ruled or is_used):
            return True
    return not is_ruled and tree.holds(table, "h1", "h2")
