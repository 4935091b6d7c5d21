"""The flavour for Obsidian, which reaches only headings and block ids.

A block id ends a paragraph or a list item's first line. For any other block
it stands on a line after it, and it cannot point inside a quote or a table.
"""

import hashlib

from extractor.markdown.model import (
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
from extractor.markdown.write.anchors import Names, heading_paths
from extractor.markdown.write.blocks import BlockWriter, repeats_kind
from extractor.markdown.write.cells import as_html
from extractor.markdown.write.grid import is_sparse
from utils.records.compiled import Anchor, slot


class ObsidianWriter(BlockWriter):
    """Writes blocks in the Obsidian flavour."""

    def __init__(self, titles: list[HeadingBlock]) -> None:
        super().__init__("obsidian")
        self._paths = heading_paths(titles)
        self._ids: set[str] = set()
        # The names that the next block id will stand for.
        self._waiting: list[str] = []

    def inline_anchor(self, names: Names) -> str:
        self._waiting += names
        return ""

    def anchored(self, block: Block) -> list[Node]:
        if isinstance(block, HeadingBlock | CodeBlock | Formula):
            path = self._paths.get(id(block))
            if path and block.names and not self.within:
                self.anchors.append(Anchor(block.names, path))
            else:
                self._waiting += block.names
        written = self.bare(block)
        if self.within or not self._waiting:
            return [written]
        if isinstance(block, Paragraph):
            self._end_line(written)
        elif isinstance(block, Footnote):
            self._end_line(written["c"][1][0])
        else:
            return [written, node("Para", [raw(slot("b", self._add_id("")))])]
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
        marker = [raw(f"[!{quote.kind.upper()}]")]
        title = self.inlines.write(quote.title, "heading")
        if title and not repeats_kind(quote):
            marker += (raw(" "), *title)
        return self.alert(marker, quote.blocks)

    def table(self, table: Table) -> Node:
        # Obsidian reads no Markdown inside HTML, so links need a pipe table.
        is_text_only = tables.holds_blocks(table) and all(
            run.kind in ("text", "break") and not run.is_linked
            for run in runs_in([table])
        )
        if is_text_only or is_sparse(table):
            html, names = as_html(table)
            self._waiting += names
            return raw_block(html)
        return tables.pipe_table(table, self.inlines)

    def _end_line(self, paragraph: Node) -> None:
        paragraph["c"] = [*paragraph["c"], raw(slot("a", self._add_id(" ")))]

    def _add_id(self, space: str) -> int:
        """Adds a block id for the waiting names, and gives its number."""
        names, self._waiting = tuple(self._waiting), []
        # It comes from a name, so that it outlasts edits elsewhere.
        digest = hashlib.sha256(names[0].encode()).hexdigest()
        length = 6
        while (block_id := f"^{digest[:length]}") in self._ids:
            length += 1
        self._ids.add(block_id)
        self.anchors.append(Anchor(names, block_id, space + block_id))
        return len(self.anchors) - 1
