"""A table cell that says something by its colour gets the colour's name.

Stripes, header rows and label columns are decoration, and stay as they are.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.rewrites.styled.colours import (
    ColourLegend,
    colour_label,
    colour_name,
)
from extractor.rewrites.tables import is_layout

Row = list[tuple[HtmlElement, str]]

_SWATCHES = ("", "■", "●", "◆")


def rewrite_shaded_cells(content: Content) -> None:
    if not content.with_style(lambda s: colour_name(s.background)):
        return
    legend = ColourLegend(content)

    @cache
    def has_legend(colour: str) -> bool:
        return legend.mentions(colour, True) or any(
            swatch.tag != "td" for swatch in _swatches(content, {colour})
        )

    cells: dict[HtmlElement, str] = {}
    for table in content.with_tag("table"):
        rows = _body(content, table)
        telling = _telling_colours(rows, has_legend)
        for row in rows if telling and not is_layout(table) else ():
            # A row of one colour needs the name only once.
            if _is_uniform(row) and tree.shows(row[0][0]):
                row = row[:1]
            cells |= {cell: own for cell, own in row if own in telling}
    colours = set(cells.values())
    names = Counter(map(colour_name, colours))
    for element, colour in (cells | _swatches(content, colours)).items():
        name = colour_name(colour)
        word = "shaded" if names == {"grey": 1} else name
        text = colour_label(content, word)
        if names[name] > 1:
            text += f" {colour}"
        element.append(tree.new("span", text))


def _swatches(content: Content, colours: set[str]) -> dict[HtmlElement, str]:
    """The samples of these colours in the page's legend."""
    swatches = {}
    found = content.with_style(lambda s: colours & {s.background, s.colour})
    for element, style in found.items():
        is_filled = style.background in colours
        if (
            element.tag in ("span", "font", "td")
            and not len(element)
            and (text := tree.text_of(element)) in _SWATCHES
            and (text or is_filled)
            and (element.tag != "td" or len(tree.parent(element)) == 2)
            and not tree.is_inside(element, "thead")
        ):
            swatches[element] = style.background if is_filled else style.colour
    return swatches


def _is_uniform(row: Row) -> bool:
    return len({colour for _, colour in row}) == 1


def _body(content: Content, table: HtmlElement) -> list[Row]:
    """The data cells of each row below the header, with their colours."""
    styles, rows = content.styles, []
    for at, row in enumerate(tree.rows_of(table)):
        cells = [
            (cell, styles[cell].background or styles[row].background)
            for cell in row.findall("td")
        ]
        cells = [(cell, c if colour_name(c) else "") for cell, c in cells]
        is_header = row.xpath("parent::thead") or (
            not at and all(colour for _, colour in cells)
        )
        # A cell as wide as the table is a heading for the rows below it.
        is_data = cells and len(tree.cells_of(row)) > 1 and not is_header
        if is_data and tree.shows(row):
            rows.append(cells)
    return rows


def _telling_colours(
    rows: list[Row], has_legend: Callable[[str], bool]
) -> set[str]:
    places: dict[str, list[tuple[int, int]]] = {}
    for at, row in enumerate(rows):
        for column, (_, colour) in enumerate(row):
            places.setdefault(colour, []).append((at, column))
    return {
        colour
        for colour in filter(None, places)
        if _is_telling(rows, places[colour], has_legend(colour))
    }


def _is_telling(
    rows: list[Row], places: list[tuple[int, int]], is_mentioned: bool
) -> bool:
    """`places` are the row and the column of each cell that has the colour."""
    cells = [rows[at][column][0] for at, column in places]
    is_blank = not any(map(tree.shows, cells))
    if len(places) == len(rows) * len({column for _, column in places}):
        return is_blank and is_mentioned
    if is_blank:
        # An empty cell at the start of a row only indents the next.
        return all(cell.getprevious() is not None for cell in cells)
    shaded = sorted({at for at, _ in places})
    # The first cell may be a label, in a colour of its own.
    values = [rows[at][len(rows[at]) > 2 :] for at in shaded]
    if all(map(_is_uniform, values)):
        stripes = [list(range(start, len(rows), 2)) for start in (0, 1)]
        return is_mentioned and not (shaded[1:] and shaded in stripes)
    has_twin = any(_has_twin(rows[at], column) for at, column in places)
    return is_mentioned or has_twin


def _has_twin(row: Row, column: int) -> bool:
    """Whether a cell of another colour in the same row has the same text."""
    cell, colour = row[column]
    return cell.getprevious() is not None and any(
        tree.text_of(other) == tree.text_of(cell)
        for other, other_colour in row
        if other_colour != colour and other.getprevious() is not None
    )
