"""Extracted content in, a compiled page out."""

import sys
from collections.abc import Mapping
from dataclasses import replace

from extractor.dom import tree
from extractor.dom.content import Content, Rewrite
from extractor.dom.doubtful import Doubtful, Doubts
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
from extractor.markdown.proposal import Draft, fit_spare, headings_in, outline
from extractor.markdown.read.containers import read_page
from extractor.markdown.read.fences import read_fenced
from extractor.markdown.read.outline import arrange
from extractor.markdown.read.references import References
from extractor.markdown.titles import Titles
from extractor.markdown.write.obsidian import ObsidianWriter
from extractor.markdown.write.portable import PortableWriter
from extractor.rewrite_order import BUILTIN_REWRITES
from utils.errors import PageError
from utils.records.compiled import CompiledPage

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

    def convert(
        self, content: Content, doubts: Doubts | None = None
    ) -> CompiledPage:
        try:
            return self._convert(content, doubts or Doubts())
        except RecursionError:
            raise PageError("the page is nested too deeply") from None

    def _convert(self, content: Content, doubts: Doubts) -> CompiledPage:
        extracted = list(content.root.itertext())
        doubts.left_out += self._rewrite(content)
        references = References(content)
        blocks, last_names, owners = read_fenced(
            content.root, references, [each.element for each in doubts.kept]
        )
        own = references.all()
        read = headings_in(blocks)
        titles = arrange(blocks, content.title)
        if last_names:
            _name_the_end(blocks, last_names)
        spares = self._spares(content, doubts, references)
        is_heading = any(each is titles[0] for each in read)
        naming = Titles(blocks, is_heading, doubts.naming, content.url)
        draft = Draft(blocks, owners, spares, doubts, naming)
        writer = _WRITERS[content.flavor](
            titles + [title for each in spares for title in headings_in(each)]
        )
        proposal = draft.write(
            writer,
            lambda nodes: self.pandoc.write(nodes, writer.inlines.has_mathml),
            references.all()[len(own) :],
        )
        return CompiledPage(
            title=plain_text(titles[0].runs),
            markdown=draft.markdown,
            references=own,
            anchors=draft.anchors,
            headings=outline(titles),
            embedded=references.embedded,
            lost_text=lost_text(extracted, content.discarded, draft.markdown),
            proposal=proposal,
            copyright=doubts.copyright,
        )

    def _rewrite(
        self, content: Content, is_spare: bool = False
    ) -> list[Doubtful]:
        """Runs each rewrite, and gives the doubts about what they deleted."""
        doubts: list[Doubtful] = []
        deleted: list[tuple[str, str]] = []
        for name, rewrite in self._rewrites.items():
            known, rule = len(content.discarded), f"rewrite {name}"
            is_ours = rewrite is BUILTIN_REWRITES.get(name)
            try:
                rewrite(content)
            except Exception:
                # A plugin may count on finding what every whole page has.
                if is_ours or not is_spare:
                    raise
            texts = [
                text for text in content.discarded[known:] if text.strip()
            ]
            content.removed += ((name, text) for text in texts)
            if is_ours:
                deleted += ((rule, t) for t in content.deleted if is_prose(t))
            else:
                theirs = ((rule, text) for text in texts)
                doubts += doubt_deletions(theirs, content.root, BY_PLUGIN)
            content.deleted.clear()
        return [*doubts, *doubt_deletions(deleted, content.root)]

    def _spares(
        self, content: Content, doubts: Doubts, references: References
    ) -> list[list[Block]]:
        """The blocks of each part that is left out, should it come back."""
        root = tree.new(content.root, "div")
        holders = [tree.new(root, "div") for _ in doubts.left_out]
        for holder, doubt in zip(holders, doubts.left_out, strict=True):
            if doubt.element is not None:
                holder.append(doubt.element)
                root.append(holder)
        if len(root):
            self._rewrite(
                replace(
                    content,
                    root=root,
                    has_chosen_title=False,
                    classes=None,
                    by_style=None,
                    discarded=[],
                    removed=[],
                ),
                is_spare=True,
            )
        return [
            fit_spare(read_page(holder, references)[0], doubt.is_leading)
            for holder, doubt in zip(holders, doubts.left_out, strict=True)
        ]


def _name_the_end(blocks: list[Block], names: tuple[str, ...]) -> None:
    """Targets that nothing follows point at the last line."""
    for block in reversed(list(descend(blocks))):
        if isinstance(block, Paragraph):
            block.runs[0].names += names
            return
        if isinstance(block, HeadingBlock | CodeBlock | Formula):
            block.names += names
            return
