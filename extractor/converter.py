"""Converts a page's extracted content to Markdown with slots for links."""

import sys
from collections.abc import Mapping

from extractor.dom.content import Content, Rewrite
from extractor.main_content.deletions import (
    BY_PLUGIN,
    doubt_deletions,
    is_prose,
)
from extractor.markdown.audit import lost_text
from extractor.markdown.model import (
    Block,
    CodeBlock,
    Formula,
    HeadingBlock,
    Paragraph,
    descend,
    plain_text,
)
from extractor.markdown.pandoc.process import PandocWorker
from extractor.markdown.read.containers import read_page
from extractor.markdown.read.outline import arrange
from extractor.markdown.read.references import References
from extractor.markdown.write.obsidian import ObsidianWriter
from extractor.markdown.write.portable import PortableWriter
from extractor.rewrite_order import BUILTIN_REWRITES
from utils.errors import PageError
from utils.records.compiled import CompiledPage, Doubt, Heading

# The reader takes up to four frames for each level of the tree.
_RECURSION_LIMIT = 20_000
_WRITERS = {"portable": PortableWriter, "obsidian": ObsidianWriter}


class MarkdownConverter:
    """Converts extracted content to Markdown.

    It rewrites the tree, has Pandoc write it, and checks for lost text.
    """

    def __init__(self, added: Mapping[str, Rewrite] = {}) -> None:
        """`added` rewrites run first, but for those that replace one."""
        first = {n: r for n, r in added.items() if n not in BUILTIN_REWRITES}
        self._rewrites = {**first, **BUILTIN_REWRITES, **added}
        self.pandoc = PandocWorker()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def start(self) -> None:
        """Start Pandoc now, so that the first page need not wait for it."""
        self.pandoc.start()

    def close(self) -> None:
        self.pandoc.close()

    def convert(self, content: Content) -> CompiledPage:
        try:
            return self._convert(content)
        except RecursionError:
            raise PageError("the page is nested too deeply") from None

    def _convert(self, content: Content) -> CompiledPage:
        extracted = list(content.root.itertext())
        doubts = self._rewrite(content)
        references = References(content)
        blocks, last_names = read_page(content.root, references)
        titles = arrange(blocks, content.title)
        if last_names:
            _attach_trailing_anchors(blocks, last_names)
        writer = _WRITERS[content.flavor](titles)
        nodes = writer.write(blocks)
        written = self.pandoc.write(nodes, writer.inlines.has_mathml)
        markdown = written.strip("\n") + "\n"
        return CompiledPage(
            title=plain_text(titles[0].runs),
            markdown=markdown,
            references=references.all(),
            anchors=tuple(writer.anchors),
            headings=tuple(
                Heading(t.level, plain_text(t.runs), "".join(t.names[:1]))
                for t in titles
            ),
            embedded=references.embedded,
            lost_text=lost_text(extracted, content.discarded, markdown),
            doubts=tuple(doubts),
        )

    def _rewrite(self, content: Content) -> list[Doubt]:
        """Runs each rewrite, and gives the doubts about what they deleted."""
        doubts: list[Doubt] = []
        deleted: list[tuple[str, str]] = []
        for name, rewrite in self._rewrites.items():
            known, rule = len(content.discarded), f"rewrite {name}"
            rewrite(content)
            texts = [
                text for text in content.discarded[known:] if text.strip()
            ]
            content.removed += ((name, text) for text in texts)
            if rewrite is BUILTIN_REWRITES.get(name):
                deleted += ((rule, t) for t in content.deleted if is_prose(t))
            else:
                theirs = ((rule, text) for text in texts)
                doubts += doubt_deletions(theirs, content.root, BY_PLUGIN)
            content.deleted.clear()
        return [*doubts, *doubt_deletions(deleted, content.root)]


def _attach_trailing_anchors(
    blocks: list[Block], names: tuple[str, ...]
) -> None:
    """Move the anchors that nothing follows onto the last line."""
    for block in reversed(list(descend(blocks))):
        if isinstance(block, Paragraph):
            block.runs[0].names += names
            return
        if isinstance(block, HeadingBlock | CodeBlock | Formula):
            block.names += names
            return
