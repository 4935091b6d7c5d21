"""The flavour for Obsidian, which reaches only headings and block ids.

A block id ends a paragraph or a list item's first line. For any other block
it stands on a line after it, and it cannot point inside a quote or a table.
"""

from extractor.markdown.model import (
    LINK,
    Block,
    CodeBlock,
    Footnote,
    Formula,
    HeadingBlock,
    Paragraph,
    Quote,
    Table,
    runs_in,
)
from extractor.markdown.pandoc.ast import Node, node, raw, raw_block
from extractor.markdown.write import tables
from extractor.markdown.write.anchors import Names, ObsidianAnchors
from extractor.markdown.write.blocks import BlockWriter, repeats_kind
from extractor.markdown.write.cells import as_html
from extractor.markdown.write.grid import is_sparse
from utils.records.compiled import Anchor


class ObsidianWriter(BlockWriter):
    """Writes blocks in the Obsidian flavour."""

    def __init__(self, titles: list[HeadingBlock]) -> None:
        super().__init__("obsidian")
        self._anchors = ObsidianAnchors(titles)
        self._waiting: list[str] = []

    @property
    def anchors(self) -> list[Anchor]:
        return self._anchors.anchors

    def inline_anchor(self, names: Names) -> str:
        self._waiting += names
        return ""

    def anchored(self, block: Block) -> list[Node]:
        if isinstance(block, HeadingBlock):
            if self.within or not self._anchors.heading(block):
                self._waiting += block.names
        elif isinstance(block, CodeBlock | Formula):
            self._waiting += block.names
        written = self.bare(block)
        if self.within or not self._waiting:
            return [written]
        if isinstance(block, Paragraph):
            self._end_line(written)
        elif isinstance(block, Footnote):
            self._end_line(written["c"][1][0])
        else:
            slot = self._anchors.own_line(self._take_waiting())
            return [written, node("Para", [raw(slot)])]
        return [written]

    def write_in(self, container: str, blocks: list[Block]) -> list[Node]:
        if container != "list" or set(self.within) - {"list"}:
            return super().write_in(container, blocks)
        outer, self._waiting = self._waiting, []
        nodes = super().write_in(container, blocks)
        if self._waiting and isinstance(blocks[0], Paragraph):
            self._end_line(nodes[0])
        self._waiting[:0] = outer
        return nodes

    def callout(self, quote: Quote) -> list[Node]:
        line = [raw(f"[!{quote.kind.upper()}]")]
        title = self.inlines.write(quote.title, "heading")
        if title and not repeats_kind(quote):
            line += (raw(" "), *title)
        nodes = self.write_in("quote", quote.blocks)
        if not (nodes and isinstance(quote.blocks[0], Paragraph)):
            return [node("Para", line), *nodes]
        nodes[0]["c"][:0] = (*line, raw("\n"))
        return nodes

    def table(self, table: Table) -> Node:
        # Obsidian reads no Markdown inside HTML, so links need a pipe table.
        if is_sparse(table) or (
            tables.holds_blocks(table) and _is_text_only(table)
        ):
            html, names = as_html(table)
            self._waiting += names
            return raw_block(html)
        return tables.pipe_table(table, self.inlines)

    def _end_line(self, paragraph: Node) -> None:
        slot = self._anchors.line_end(self._take_waiting())
        paragraph["c"] = [*paragraph["c"], raw(slot)]

    def _take_waiting(self) -> Names:
        names, self._waiting = tuple(self._waiting), []
        return names


def _is_text_only(table: Table) -> bool:
    return all(
        run.kind in ("text", "break") and all(m[0] != LINK for m in run.marks)
        for run in runs_in([table])
    )
