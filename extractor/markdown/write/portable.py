"""The flavour for GitHub, MkDocs, Zensical and Docusaurus."""

from functools import partial

from extractor.markdown.model import (
    Block,
    CodeBlock,
    Formula,
    HeadingBlock,
    Quote,
    Table,
)
from extractor.markdown.pandoc.ast import Node, node, raw
from extractor.markdown.write import tables
from extractor.markdown.write.anchors import Fragments, Names
from extractor.markdown.write.blocks import (
    BlockWriter,
    repeats_kind,
    title_paragraph,
)
from extractor.markdown.write.grid import is_sparse
from utils.records.compiled import Anchor, slot


class PortableWriter(BlockWriter):
    """Writes the portable flavour, with an `<a id>` ahead of each target."""

    def __init__(self, titles: list[HeadingBlock]) -> None:
        super().__init__("portable")
        self._fragments = Fragments(titles)

    def inline_anchor(self, names: Names) -> str:
        return slot("a", self._add_anchor(names))

    def _add_anchor(self, names: Names, fragment: str | None = None) -> int:
        """Adds an anchor, and gives its number."""
        if fragment is None:
            fragment = self._fragments.named(names)
        tag = f'<a id="{fragment}"></a>'
        self.anchors.append(Anchor(names, fragment, tag))
        return len(self.anchors) - 1

    def anchored(self, block: Block) -> list[Node]:
        names: Names = ()
        if isinstance(block, HeadingBlock | CodeBlock | Formula):
            names = block.names
        elif isinstance(block, Quote) and self._drops_title(block):
            names = block.title[0].names
        if not names:
            return [self.bare(block)]
        fragment = self._fragments.of_headings.get(id(block))
        anchor = slot("b", self._add_anchor(names, fragment))
        return [node("Para", [raw(anchor)]), self.bare(block)]

    def callout(self, quote: Quote) -> list[Node]:
        titled = [title_paragraph(quote), *quote.blocks]
        if self.within:
            # GitHub knows alerts only at the top level.
            return self.write_in("quote", titled)
        marker = [raw(f"[!{quote.kind.upper()}]")]
        is_titled = quote.title and not self._drops_title(quote)
        return self.alert(marker, titled if is_titled else quote.blocks)

    def _drops_title(self, quote: Quote) -> bool:
        return bool(quote.blocks) and not self.within and repeats_kind(quote)

    def table(self, table: Table) -> Node:
        # MkDocs reads Markdown in HTML only outside lists and quotes.
        may_be_html = all(place == "cell" for place in self.within)
        if is_sparse(table) or (may_be_html and tables.holds_blocks(table)):
            return tables.html_table(table, partial(self.write_in, "cell"))
        return tables.pipe_table(table, self.inlines)
