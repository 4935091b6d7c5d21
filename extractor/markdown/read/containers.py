"""Reads the elements that hold blocks: headings, lists, quotes and tables."""

import re

from lxml.html import HtmlElement

from extractor.dom import canonical, tree
from extractor.markdown.model import (
    Block,
    Cell,
    Footnote,
    HeadingBlock,
    ListBlock,
    Marks,
    Paragraph,
    Quote,
    Run,
    Table,
    runs_in,
)
from extractor.markdown.read.reader import Handler, Reader
from extractor.markdown.read.references import References

_LISTS = ("ul", "ol", "menu", "dir")
_PLAIN = {"value", "id", "style"}
_NUMBER = re.compile(r"\s*\+?(\d{1,8})")
_ALIGNMENT = re.compile(r"(?:^|text-align:\s*|\btext-)(right|center)\b")


def read_page(
    root: HtmlElement, references: References
) -> tuple[list[Block], tuple[str, ...]]:
    """The blocks, and the names that come after the last of them."""
    reader = Reader(references, _CONTAINERS)
    reader.element(root, ())
    reader.end_paragraph()
    return reader.blocks, reader.line.take_names()


def _number(element: HtmlElement, attribute: str, default: int) -> int:
    value = element.get(attribute)
    match = _NUMBER.match(value) if value else None
    return int(match[1]) if match else default


def _one_line(blocks: list[Block]) -> tuple[list[Run], list[Block]]:
    """The leading paragraphs as one line, and the blocks that remain."""
    runs: list[Run] = []
    for at, block in enumerate(blocks):
        if not isinstance(block, Paragraph | HeadingBlock):
            return runs, blocks[at:]
        if runs:
            runs.append(Run(" "))
        if isinstance(block, HeadingBlock):
            block.runs[0].names += block.names
        runs += (Run(" ") if r.kind == "break" else r for r in block.runs)
    return runs, []


def _heading(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    blocks = reader.blocks_of(element, marks)
    further = _take_further_targets(blocks)
    runs, rest = _one_line(blocks)
    if runs:
        names = [name for run in runs for name in run.names]
        for run in runs:
            run.names = ()
            run.marks = tuple(m for m in run.marks if m != "strong")
        # The heading's own id goes first, as the one to cite.
        parent = element.getparent()
        own = element.get("id") or (parent is not None and parent.get("id"))
        names.sort(key=lambda name: name != (own if own in names else None))
        rank = _number(element, canonical.RANK, int(str(element.tag)[1]))
        reader.blocks.append(HeadingBlock(_merged(runs), rank, tuple(names)))
    reader.blocks += [*rest, *further]


def _take_further_targets(blocks: list[Block]) -> list[Block]:
    """A heading ends ahead of a line that is a target in its own right."""
    if len(blocks) == 1 and isinstance(blocks[0], Paragraph):
        runs = blocks[0].runs
        for at in range(2, len(runs)) if runs[0].names else ():
            if runs[at].names and runs[at - 1].kind == "break":
                blocks[0].runs = runs[: at - 1]
                return [Paragraph(runs[at:])]
    return []


def _merged(runs: list[Run]) -> list[Run]:
    merged = runs[:1]
    for run in runs[1:]:
        last = merged[-1]
        if last.kind == run.kind == "text" and last.marks == run.marks:
            last.text += run.text
        else:
            merged.append(run)
    return merged


def _list(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    number = _number(element, "start", 1) if element.tag == "ol" else None
    outer = reader.blocks
    _items(reader, element, marks, outer, number)
    reader.end_paragraph()
    reader.blocks = outer


def _items(
    reader: Reader,
    parent: HtmlElement,
    marks: Marks,
    outer: list[Block],
    number: int | None,
) -> int | None:
    """Read a list's items. Content between two items joins the first."""
    reader.line.add_text(parent.text or "", marks)
    for child in parent:
        if child.tag == "li":
            reader.end_paragraph()
            reader.add_name(child.get("id"))
            item = reader.blocks_of(child, marks)
            if number is not None:
                number = _number(child, "value", number)
                # The dots of a slide show are empty items too, but act.
                is_blank = not (item or len(child))
                if is_blank and _PLAIN.issuperset(child.keys()):
                    item = [Paragraph([Run("<!-- -->", (), "html")])]
            if item:
                _list_for(outer, number).items.append(item)
                reader.blocks = item
            if number is not None:
                number += 1
        elif child.tag not in _LISTS and child.find("li") is not None:
            reader.add_name(child.get("id"))
            number = _items(reader, child, marks, outer, number)
        else:
            reader.element(child, marks)
        if text := child.tail:
            reader.line.add_text(text, marks)
    return number


def _stray_item(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    if item := reader.blocks_of(element, marks):
        _list_for(reader.blocks, None).items.append(item)


def _list_for(blocks: list[Block], number: int | None) -> ListBlock:
    """The list that an item continues, or a new one."""
    last = blocks[-1] if blocks else None
    if isinstance(last, ListBlock) and number == (
        None if last.start is None else last.start + len(last.items)
    ):
        return last
    blocks.append(started := ListBlock([], number))
    return started


def _quote(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    if blocks := reader.blocks_of(element, marks):
        reader.blocks.append(Quote(blocks))


def _callout(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    kind = element.get("kind")
    titles = (e for e in element[:1] if e.tag == canonical.CALLOUT_TITLE)
    titled = any(tree.raw_text(title).strip() for title in titles)
    blocks = reader.blocks_of(element, marks)
    title: list[Run] = []
    if titled and blocks and isinstance(blocks[0], Paragraph):
        title, _ = _one_line([blocks.pop(0)])
    if title or blocks:
        kind = kind if kind in canonical.CALLOUT_KINDS else "note"
        reader.blocks.append(Quote(blocks, kind, title))


def _footnote(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    number = str(_number(element, "number", 0))
    reader.blocks.append(Footnote(number, reader.blocks_of(element, marks)))


def _table(reader: Reader, element: HtmlElement, marks: Marks) -> None:
    table = Table([])
    _row_group(reader, element, marks, table)
    reader.end_paragraph()
    if not any(cell.blocks for row in table.rows for cell in row):
        return
    if not table.header_rows:
        table.header_rows = _implied_header_rows(table.rows)
    if len(table.rows) == table.header_rows:
        table.header_rows = 1
    reader.blocks.append(table)


def _row_group(
    reader: Reader, group: HtmlElement, marks: Marks, table: Table
) -> None:
    """Reads rows. What is not in a cell goes ahead of the table."""
    rows: list[list[Cell]] = []
    reader.line.add_text(group.text or "", marks)
    for child in group:
        if child.tag == "tr":
            rows.append(_row(reader, child, marks))
            table.rows.append(rows[-1])
        elif child.tag in ("thead", "tbody", "tfoot"):
            reader.add_name(child.get("id"))
            is_head = child.tag == "thead" and not table.rows
            _row_group(reader, child, marks, table)
            if is_head:
                table.header_rows = len(table.rows)
        else:
            bold = child.tag == "caption" and not marks
            reader.element(child, ("strong",) if bold else marks)
        reader.line.add_text(child.tail or "", marks)
    for at, row in enumerate(rows):
        for cell in row:
            if cell.rows != 1:
                cell.rows = min(cell.rows or len(rows), len(rows) - at)


def _row(reader: Reader, row: HtmlElement, marks: Marks) -> list[Cell]:
    cells = []
    reader.add_name(row.get("id"))
    reader.line.add_text(row.text or "", marks)
    for child in row:
        if child.tag in ("td", "th"):
            reader.end_paragraph()
            reader.add_name(child.get("id"))
            cells.append(_cell(child, reader.blocks_of(child, marks)))
        else:
            reader.element(child, marks)
        if text := child.tail:
            reader.line.add_text(text, marks)
    return cells


def _cell(element: HtmlElement, blocks: list[Block]) -> Cell:
    cell = Cell(blocks, element.tag == "th")
    if element.keys():
        cell.rows = _number(element, "rowspan", 1)
        cell.columns = min(_number(element, "colspan", 1), 1000) or 1
        for attribute in ("align", "style", "class"):
            if match := _ALIGNMENT.search(element.get(attribute, "").lower()):
                cell.align = match[1]
    return cell


def _implied_header_rows(rows: list[list[Cell]]) -> int:
    count = 0
    for row in rows[:3]:
        filled = [cell for cell in row if cell.blocks]
        if not (filled and all(cell.header for cell in filled)):
            break
        # A header at the side, with empty cells after it, starts the body.
        if count and not row[-1].header:
            break
        count += 1
    if count or len(rows) < 2:
        return count
    return int(_is_bold(rows[0]) and not _is_bold(rows[1]))


def _is_bold(row: list[Cell]) -> bool:
    # The corner of a matrix names both axes, in any style.
    cells = row[1:] if len(row) > 3 else row
    runs = [run for cell in cells for run in runs_in(cell.blocks)]
    return sum(bool(cell.blocks) for cell in cells) > 1 and all(
        "strong" in run.marks
        for run in runs
        if run.kind != "note" and run.text.strip()
    )


_CONTAINERS: dict[str, Handler] = {
    **dict.fromkeys(canonical.HEADINGS, _heading),
    **dict.fromkeys(_LISTS, _list),
    "li": _stray_item,
    "blockquote": _quote,
    "table": _table,
    canonical.CALLOUT: _callout,
    canonical.NOTE: _footnote,
}
