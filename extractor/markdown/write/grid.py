"""Lays a table's cells out in columns, as their spans demand."""

from collections.abc import Iterator
from typing import NamedTuple

from extractor.markdown.model import Cell, Table

# How many places a grid may have for each cell that the table really has.
_PLACES_PER_CELL = 40


class GridPosition(NamedTuple):
    """One position in a table's grid, and the cell that covers it.

    `below` and `beside` say that the cell starts in another row or column.
    """

    cell: Cell
    below: bool = False
    beside: bool = False


class _Placed(NamedTuple):
    row: int
    column: int
    cell: Cell


def _place(table: Table) -> Iterator[_Placed]:
    # Cells that reach down from above: first column -> (width, last row).
    hanging: dict[int, tuple[int, int]] = {}
    for at, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while (above := hanging.get(column)) and above[1] >= at:
                column += above[0]
            yield _Placed(at, column, cell)
            if cell.rows > 1:
                hanging[column] = (cell.columns, at + cell.rows - 1)
            column += cell.columns


def is_sparse(table: Table) -> bool:
    """Whether filling the grid out would make far more cells than it has."""
    cells = sum(map(len, table.rows))
    widest = (_PLACES_PER_CELL * cells + 1000) // len(table.rows)
    columns = set()
    for placed in _place(table):
        columns.add(placed.column)
        if len(columns) > widest:
            return True
    return False


def fill(table: Table) -> list[list[GridPosition | None]]:
    """The grid, without the columns in which no cell starts."""
    cells = list(_place(table))
    starts = sorted({placed.column for placed in cells})
    index = {column: at for at, column in enumerate(starts)}
    grid: list[list[GridPosition | None]] = [
        [None] * len(starts) for _ in table.rows
    ]
    for row, column, cell in cells:
        first = last = index[column]
        while (
            last + 1 < len(starts) and starts[last + 1] < column + cell.columns
        ):
            last += 1
        grid[row][first] = GridPosition(cell)
        if cell.rows > 1 or last > first:
            for down in range(row, row + cell.rows):
                for across in range(first, last + 1):
                    if grid[down][across] is None:
                        place = GridPosition(cell, down > row, across > first)
                        grid[down][across] = place
    return grid
