"""A page as blocks, and each line of text as a flat list of runs.

`names` are the ids on the site that point at a block or a run.
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# A mark is an HTML tag name, or LINK followed by a destination. They are
# listed from the outside in, and CODE is always the last.
Marks = tuple[str, ...]
LINK = "@"
CODE = "code"

RunKind = Literal["text", "break", "image", "math", "mathml", "note", "html"]


class Run(Struct, gc=False):
    """A piece of a line that has one kind and one set of marks.

    `target` is the destination of an image.
    """

    text: str
    marks: Marks = ()
    kind: RunKind = "text"
    names: tuple[str, ...] = ()
    target: str = ""

    @property
    def is_linked(self) -> bool:
        return any(mark[0] == LINK for mark in self.marks)


class Paragraph(Struct):
    """A paragraph."""

    runs: list[Run]


class HeadingBlock(Struct):
    """A heading. `rank` is its depth on the site, and `level` is ours."""

    runs: list[Run]
    rank: int
    names: tuple[str, ...] = ()
    level: int = 1


class CodeBlock(Struct):
    """A fenced code block. `highlighted` lists lines, as in "2 4-6"."""

    text: str
    language: str = ""
    names: tuple[str, ...] = ()
    highlighted: str = ""


class Formula(Struct):
    """Display math, as TeX or MathML."""

    source: Run
    names: tuple[str, ...] = ()


class HorizontalRule(Struct):
    """A horizontal line between blocks."""


class ListBlock(Struct):
    """A list, which has bullets when `start` is None."""

    items: list[list["Block"]]
    start: int | None = None


class Quote(Struct):
    """A quotation, or with a `kind` a call-out."""

    blocks: list["Block"]
    kind: str = ""
    title: list[Run] = []


class Footnote(Struct):
    """The text of a footnote."""

    number: str
    blocks: list["Block"]


class Cell(Struct):
    """A table cell. `rows` and `columns` say how far it spans."""

    blocks: list["Block"]
    header: bool = False
    rows: int = 1
    columns: int = 1
    align: str = ""


class Table(Struct):
    """A table, whose first `header_rows` rows are its header."""

    rows: list[list[Cell]]
    header_rows: int = 0


Block = (
    Paragraph
    | HeadingBlock
    | CodeBlock
    | Formula
    | HorizontalRule
    | ListBlock
    | Quote
    | Footnote
    | Table
)


def plain_text(runs: list[Run]) -> str:
    text = "".join(
        " " if run.kind == "break" else run.text
        for run in runs
        if run.kind not in ("image", "note", "html", "mathml")
    )
    return text.strip() or " ".join(
        run.text for run in runs if run.kind == "image"
    )


def with_mark(marks: Marks, mark: str) -> Marks:
    if mark in marks:
        return marks
    if marks and marks[-1] == CODE:
        return (*marks[:-1], mark, CODE)
    return (*marks, mark)


def emboldened(runs: list[Run]) -> list[Run]:
    return [
        replace(run, marks=("strong", *without(run.marks, "strong")))
        for run in runs
    ]


def without(marks: Marks, mark: str) -> Marks:
    return tuple(each for each in marks if each != mark)


def descend(blocks: list[Block]) -> Iterator[Block]:
    """Every block, at any depth, in the order of the page."""
    for block in blocks:
        yield block
        if isinstance(block, ListBlock):
            for item in block.items:
                yield from descend(item)
        elif isinstance(block, Quote | Footnote):
            yield from descend(block.blocks)
        elif isinstance(block, Table):
            for row in block.rows:
                for cell in row:
                    yield from descend(cell.blocks)


def runs_in(blocks: list[Block]) -> Iterator[Run]:
    for block in descend(blocks):
        if isinstance(block, Paragraph | HeadingBlock):
            yield from block.runs
        elif isinstance(block, Quote):
            yield from block.title
        elif isinstance(block, Formula):
            yield block.source
