"""The flavour for GitHub, MkDocs, Zensical and Docusaurus."""

from extractor.markdown.model import (
    Block,
    Cell,
    CodeBlock,
    Formula,
    HeadingBlock,
    Paragraph,
    Quote,
    Table,
)
from extractor.markdown.pandoc.ast import Node, node, raw
from extractor.markdown.write import tables
from extractor.markdown.write.anchors import Names, PortableAnchors
from extractor.markdown.write.blocks import (
    BlockWriter,
    repeats_kind,
    title_paragraph,
)
from extractor.markdown.write.grid import is_sparse
from utils.records.compiled import Anchor


class PortableWriter(BlockWriter):
    """Writes blocks in the portable flavour."""

    def __init__(self, titles: list[HeadingBlock]) -> None:
        super().__init__("portable")
        self._anchors = PortableAnchors(titles)

    @property
    def anchors(self) -> list[Anchor]:
        return self._anchors.anchors

    def inline_anchor(self, names: Names) -> str:
        return self._anchors.inline(names)

    def anchored(self, block: Block) -> list[Node]:
        slot = ""
        if isinstance(block, HeadingBlock):
            slot = self._anchors.heading(block)
        elif isinstance(block, Quote) and self._drops_title(block):
            slot = self._anchors.block(block.title[0].names)
        elif isinstance(block, CodeBlock | Formula):
            slot = self._anchors.block(block.names)
        if slot:
            return [node("Para", [raw(slot)]), self.bare(block)]
        return [self.bare(block)]

    def callout(self, quote: Quote) -> list[Node]:
        titled = [title_paragraph(quote), *quote.blocks]
        if self.within:
            # GitHub knows alerts only at the top level.
            return self.write_in("quote", titled)
        marker = f"[!{quote.kind.upper()}]"
        is_titled = quote.title and not self._drops_title(quote)
        blocks = titled if is_titled else quote.blocks
        nodes = self.write_in("quote", blocks)
        if not isinstance(blocks[0], Paragraph):
            return [node("Para", [raw(marker)]), *nodes]
        nodes[0]["c"].insert(0, raw(marker + "\n"))
        return nodes

    def _drops_title(self, quote: Quote) -> bool:
        return bool(quote.blocks) and not self.within and repeats_kind(quote)

    def table(self, table: Table) -> Node:
        # MkDocs reads Markdown in HTML only outside lists and quotes.
        may_be_html = all(place == "cell" for place in self.within)
        if is_sparse(table) or (may_be_html and tables.holds_blocks(table)):
            return tables.html_table(table, self._cell)
        return tables.pipe_table(table, self.inlines)

    def _cell(self, cell: Cell) -> list[Node]:
        return self.write_in("cell", cell.blocks)
