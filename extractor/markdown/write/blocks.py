"""Turns a page's blocks into Pandoc's, with a slot for every anchor."""

from abc import ABC, abstractmethod

from extractor.markdown.model import (
    Block,
    CodeBlock,
    Footnote,
    Formula,
    HeadingBlock,
    HorizontalRule,
    ListBlock,
    Paragraph,
    Quote,
    Run,
    Table,
    emboldened,
    plain_text,
)
from extractor.markdown.pandoc.ast import (
    NO_ATTRIBUTES,
    Node,
    attributes,
    node,
    raw,
    raw_block,
)
from extractor.markdown.write.anchors import Names
from extractor.markdown.write.inlines import InlineWriter
from utils import escaping
from utils.records.compiled import Anchor, Flavor

# Python-Markdown takes only a paragraph from the line of a list marker.
_EMPTY_LINE = node("Para", [raw("<!-- -->")])
_PLAIN = ((), ("strong",), ("em",))


class BlockWriter(ABC):
    """The base class of the writers that turn blocks into Pandoc nodes.

    `within` names the containers around the block that is being written, and
    `anchors` collects the places that a link may point at.
    """

    def __init__(self, flavor: Flavor) -> None:
        self.inlines = InlineWriter(flavor, self.inline_anchor)
        self._flavor = flavor
        self.within: list[str] = []
        self.anchors: list[Anchor] = []

    @abstractmethod
    def inline_anchor(self, names: Names) -> str:
        """What goes into the line where `names` point."""

    @abstractmethod
    def anchored(self, block: Block) -> list[Node]:
        """The block, with the anchors that cannot stand inside it."""

    @abstractmethod
    def callout(self, quote: Quote) -> list[Node]:
        """What stands inside the call-out's block quote."""

    @abstractmethod
    def table(self, table: Table) -> Node: ...

    def write(self, blocks: list[Block]) -> list[Node]:
        return [each for block in blocks for each in self.anchored(block)]

    def write_in(self, container: str, blocks: list[Block]) -> list[Node]:
        self.within.append(container)
        nodes = self.write(blocks)
        self.within.pop()
        return nodes

    def alert(self, marker: list[Node], blocks: list[Block]) -> list[Node]:
        """A call-out's blocks, after the line that marks it as one."""
        nodes = self.write_in("quote", blocks)
        if not (blocks and isinstance(blocks[0], Paragraph)):
            return [node("Para", marker), *nodes]
        nodes[0]["c"][:0] = (*marker, raw("\n"))
        return nodes

    def bare(self, block: Block) -> Node:
        match block:
            case Paragraph(runs):
                return node("Para", self.inlines.write(runs, "paragraph"))
            case HeadingBlock(runs, level=level):
                text = self.inlines.write(runs, "heading")
                return node("Header", (level, NO_ATTRIBUTES, text))
            case CodeBlock():
                return self._code(block)
            case ListBlock():
                return self._list(block)
            case Table():
                return self.table(block)
            case Quote(blocks, kind=""):
                return node("BlockQuote", self.write_in("quote", blocks))
            case Quote():
                return node("BlockQuote", self.callout(block))
            case Formula(source):
                return self._formula(source)
            case Footnote(number, blocks):
                body = self._after_marker("note", blocks)
                return node("Div", (attributes("note", number=number), body))
            case HorizontalRule():
                return {"t": "HorizontalRule"}

    def _code(self, block: CodeBlock) -> Node:
        info = block.language
        if block.highlighted:
            # MkDocs colours these lines, and the others pass over the option.
            info = f'{info or "text"} hl_lines="{block.highlighted}"'
        text = block.text
        if self._flavor == "obsidian":
            text = escaping.inert(text, "portable")
        return node("CodeBlock", (attributes(info), text))

    def _formula(self, source: Run) -> Node:
        if source.kind == "mathml":
            return node("Para", [self.inlines.mathml(source.text, "display")])
        tex = escaping.safe_tex(source.text)
        if not (tex[:1].isalpha() or tex.startswith(("\\", "(", "{"))):
            tex = "{}" + tex
        return raw_block(f"$$\n{tex}\n$$")

    def _after_marker(self, container: str, blocks: list[Block]) -> list[Node]:
        nodes = self.write_in(container, blocks)
        if blocks and isinstance(blocks[0], Paragraph):
            return nodes
        return [dict(_EMPTY_LINE), *nodes]

    def _list(self, block: ListBlock) -> Node:
        items = [self._after_marker("list", item) for item in block.items]
        if _is_tight(block):
            for item in items:
                item[0]["t"] = "Plain"
        if block.start is None:
            return node("BulletList", items)
        style = (block.start, {"t": "Decimal"}, {"t": "Period"})
        return node("OrderedList", (style, items))


def _is_tight(block: ListBlock) -> bool:
    """Whether each item is one line, with at most a tight list under it."""
    return all(map(_is_one_line, block.items))


def _is_one_line(item: list[Block]) -> bool:
    match item:
        case [Paragraph(), ListBlock(start=None | 1) as inner]:
            return _is_tight(inner)
    return len(item) == 1 and isinstance(item[0], Paragraph)


def repeats_kind(quote: Quote) -> bool:
    """Whether a call-out's title says no more than its marker does."""
    title = "".join(filter(str.isalnum, plain_text(quote.title))).lower()
    is_plain = len(quote.title) == 1 and quote.title[0].marks in _PLAIN
    return is_plain and title == quote.kind


def title_paragraph(quote: Quote) -> Paragraph:
    return Paragraph(emboldened(quote.title or [Run(quote.kind.title())]))
