"""Builds Pandoc tables: with pipes where that can be, else as HTML."""

from collections.abc import Callable
from itertools import compress, islice

from msgspec.structs import replace

from extractor.markdown.model import (
    Block,
    Cell,
    CodeBlock,
    HeadingBlock,
    Run,
    Table,
    descend,
    emboldened,
)
from extractor.markdown.pandoc.ast import NO_ATTRIBUTES, Node, attributes, node
from extractor.markdown.write import grid
from extractor.markdown.write.cells import one_line, span_attributes
from extractor.markdown.write.grid import Row
from extractor.markdown.write.inlines import InlineWriter

# A spanned value is repeated in each of its places, up to these lengths.
_REPEAT_BESIDE = 40
_REPEAT_BELOW = 400
_SEE_ABOVE = [Run("↑")]
_UNALIGNED = {"t": "AlignDefault"}


def holds_blocks(table: Table) -> bool:
    """Whether a cell has something that only HTML can show."""
    inner = islice(descend([table]), 1, None)
    return any(isinstance(e, CodeBlock | Table | HeadingBlock) for e in inner)


def pipe_table(table: Table, inlines: InlineWriter) -> Node:
    rows = grid.fill(table)
    if not table.header_rows:
        used = [
            any(p and not p.beside and p.cell.blocks for p in column)
            for column in zip(*rows, strict=True)
        ]
        rows = [list(compress(row, used)) for row in rows]
    head, body = rows[: table.header_rows], rows[table.header_rows :]
    columns = range(len(rows[0]))
    head = [
        [row[0], *[None] * len(row[1:])] if _is_caption(row) else row
        for row in head
    ]
    lines = _Lines()
    texts = [[_header([row[at] for row in head], lines) for at in columns]]
    texts += (
        [lines.at(place, row) for place in row]
        for row in body
        if any(p and not p.below and p.cell.blocks for p in row)
    )
    written = [
        (NO_ATTRIBUTES, [_cell(runs, inlines) for runs in row])
        for row in texts
    ]
    looks = [_column([row[at] for row in body]) for at in columns]
    header, footer = (NO_ATTRIBUTES, written[:1]), (NO_ATTRIBUTES, ())
    bodies = [(NO_ATTRIBUTES, 0, (), written[1:])]
    caption = (None, ())
    parts = (NO_ATTRIBUTES, caption, looks, header, bodies, footer)
    return node("Table", parts)


def _cell(runs: list[Run], inlines: InlineWriter) -> tuple[object, ...]:
    blocks = [node("Plain", inlines.write(runs, "cell"))] if runs else []
    return (NO_ATTRIBUTES, _UNALIGNED, 1, 1, blocks)


def _column(places: Row) -> tuple[Node, Node]:
    """A column's alignment, which all its cells must share, and its width."""
    found = {p.cell.align for p in places if p and p.cell.columns == 1}
    align = found.pop().title() if len(found) == 1 else ""
    return {"t": f"Align{align or 'Default'}"}, {"t": "ColWidthDefault"}


class _Lines:
    """The one-line form of each cell. Only its first use has the anchors."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[list[Run], int]] = {}

    def of(self, cell: Cell) -> list[Run]:
        if copy := self._copies.get(id(cell)):
            return copy[0]
        runs = one_line(cell.blocks)
        if cell.rows > 1 or cell.columns > 1:
            unnamed = [replace(run, names=()) for run in runs]
            self._copies[id(cell)] = unnamed, sum(len(r.text) for r in runs)
        return runs

    def at(self, place: grid.GridPosition | None, row: Row) -> list[Run]:
        if place is None:
            return []
        runs = self.of(place.cell)
        if place.cell.header and not any(run.marks for run in runs):
            runs = emboldened(runs)
        if not (place.beside or place.below):
            return runs
        length = self._copies[id(place.cell)][1]
        if not place.beside:
            is_picture = any(run.kind == "image" for run in runs)
            return _SEE_ABOVE if is_picture or length > _REPEAT_BELOW else runs
        return [] if _is_caption(row) or length > _REPEAT_BESIDE else runs


def html_table(
    table: Table, write: Callable[[list[Block]], list[Node]]
) -> Node:
    """Cells keep their spans, so they are handed over as a flat list."""
    rows = []
    for at, row in enumerate(table.rows):
        cells = []
        for cell in row:
            tag = "th" if cell.header or at < table.header_rows else "td"
            settings = attributes("", tag=tag, spans=span_attributes(cell))
            cells.append(node("Div", (settings, write(cell.blocks))))
        rows.append(node("Div", (NO_ATTRIBUTES, cells)))
    settings = attributes("table", head=str(table.header_rows))
    return node("Div", (settings, rows))


def _is_caption(row: Row) -> bool:
    """Whether a row is one full-width cell, a caption for the rows below."""
    first, last = row[0], row[-1]
    return bool(first and last and first.cell is last.cell)


def _header(column: Row, lines: _Lines) -> list[Run]:
    """The header row. Several header rows are merged into one."""
    runs: list[Run] = []
    for place in column:
        if place and not place.below and (line := lines.of(place.cell)):
            length = sum(len(run.text) for run in line)
            if not place.beside or length <= _REPEAT_BESIDE:
                runs += (Run("", (), "break"), *line) if runs else line
    for run in runs:
        run.marks = tuple(mark for mark in run.marks if mark != "strong")
    return runs
