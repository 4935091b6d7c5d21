"""Lays a table's cells out in columns, as their spans demand."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import product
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


Row = list[GridPosition | None]


def _place(table: Table) -> Iterator[tuple[int, int, Cell]]:
    """Each cell, with the row and the column in which it starts."""
    # Cells that reach down from above: first column -> (width, last row).
    hanging: dict[int, tuple[int, int]] = {}
    for at, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while (above := hanging.get(column)) and above[1] >= at:
                column += above[0]
            yield at, column, cell
            if cell.rows > 1:
                hanging[column] = (cell.columns, at + cell.rows - 1)
            column += cell.columns


def is_sparse(table: Table) -> bool:
    """Whether filling the grid out would make far more cells than it has."""
    cells = sum(map(len, table.rows))
    widest = (_PLACES_PER_CELL * cells + 1000) // len(table.rows)
    columns = set()
    for _, column, _ in _place(table):
        columns.add(column)
        # Placing all the cells of a sparse table takes quadratic time.
        if len(columns) > widest:
            return True
    return False


def fill(table: Table) -> list[Row]:
    """The grid, without the columns in which no cell starts."""
    cells = list(_place(table))
    starts = sorted({column for _, column, _ in cells})
    grid: list[Row] = [[None] * len(starts) for _ in table.rows]
    for row, column, cell in cells:
        first = bisect_left(starts, column)
        grid[row][first] = GridPosition(cell)
        if cell.rows > 1 or cell.columns > 1:
            end = bisect_left(starts, column + cell.columns)
            spanned = product(range(row, row + cell.rows), range(first, end))
            for down, across in spanned:
                place = GridPosition(cell, down > row, across > first)
                grid[down][across] = grid[down][across] or place
    return grid
