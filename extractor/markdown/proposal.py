"""Writes a page together with all that its manual may change in it.

One call to Pandoc writes the page, its spare parts and its other titles, with
a cut between them. What may change is then an edit between two cuts.
"""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

from extractor.dom.doubtful import Doubtful, Doubts
from extractor.markdown.model import (
    Block,
    HeadingBlock,
    HorizontalRule,
    Paragraph,
    Run,
    descend,
    emboldened,
    plain_text,
)
from extractor.markdown.pandoc.ast import Node, node, raw
from extractor.markdown.titles import OtherTitle, Titles
from extractor.markdown.write.anchors import ObsidianAnchors
from extractor.markdown.write.blocks import BlockWriter
from utils.records.compiled import (
    SLOT_CLOSE,
    SLOT_OPEN,
    Anchor,
    Edit,
    Heading,
    Part,
    Proposal,
    Reference,
    Title,
)
from utils.records.evidence import Question

_CUT = SLOT_OPEN + SLOT_CLOSE
_HEADING_LINE = re.compile(r"^#.*", re.MULTILINE)


def headings_in(blocks: list[Block]) -> list[HeadingBlock]:
    return [b for b in descend(blocks) if isinstance(b, HeadingBlock)]


def outline(titles: Iterable[HeadingBlock]) -> tuple[Heading, ...]:
    return tuple(
        Heading(t.level, plain_text(t.runs), t.names[0] if t.names else "")
        for t in titles
    )


def fit_spare(blocks: list[Block], is_leading: bool) -> list[Block]:
    """A part must not change the outline of the page, in it or out of it."""
    if is_leading:
        for at, block in enumerate(blocks):
            if isinstance(block, HeadingBlock):
                block.runs[0].names += block.names
                blocks[at] = Paragraph(emboldened(block.runs))
    titles = headings_in(blocks)
    ranks = sorted({title.rank for title in titles})
    for title in titles:
        title.level = min(ranks.index(title.rank) + 2, 6)
    return blocks


class Draft:
    """`owners` give, by a block's `id`, its place among `doubts.kept`.

    `spares` hold the blocks of each of `doubts.left_out`.
    """

    def __init__(
        self,
        blocks: list[Block],
        owners: dict[int, int],
        spares: list[list[Block]],
        doubts: Doubts,
        titles: Titles,
    ) -> None:
        self._blocks, self._spares, self._doubts = blocks, spares, doubts
        self._others = list(titles.others())
        self._questions: dict[Question, int] = {}
        for question in (*doubts.seen, *titles.witnesses()):
            self._ask(question)
        self._spans: dict[int, tuple[int, int]] = {}
        for at, block in enumerate(blocks[1:], 1):
            if (owner := owners.get(id(block))) is not None:
                # A rule goes with what it sets off.
                start = at - isinstance(blocks[at - 1], HorizontalRule)
                start = self._spans.get(owner, (start,))[0]
                self._spans[owner] = (start, at + 1)
        self.markdown = ""
        self.anchors: tuple[Anchor, ...] = ()
        self._offsets: dict[int, int] = {}

    def write(
        self,
        writer: BlockWriter,
        pandoc: Callable[[list[Node]], str],
        spare_references: tuple[Reference, ...],
    ) -> Proposal:
        cuts = self._cuts()
        stretches = [
            writer.write(self._blocks[start:end])
            for start, end in pairwise(cuts)
        ]
        self.anchors = tuple(writer.anchors)
        anchor_counts = [len(self.anchors)]
        for blocks in self._spares:
            stretches.append(writer.write(blocks))
            anchor_counts.append(len(writer.anchors))
        for other in self._others:
            stretches.append([writer.bare(other.heading)])
        cut = node("Para", [raw(_CUT)])
        nodes = [each for stretch in stretches for each in (cut, *stretch)]
        written = pandoc(nodes[1:])
        texts = [t.strip("\n") + "\n\n" for t in written.split(_CUT)]
        own, spare = len(cuts) - 1, len(cuts) - 1 + len(self._spares)
        self.markdown = "".join(texts[:own])[:-1]
        offsets = accumulate(map(len, texts[:own]), initial=0)
        self._offsets = dict(zip(cuts, offsets, strict=True))
        parts = [
            *self._kept_parts(),
            *map(
                self._spare_part,
                self._doubts.left_out,
                self._spares,
                texts[own:spare],
                pairwise(anchor_counts),
            ),
        ]
        titles = tuple(map(self._title, self._others, texts[spare:]))
        return Proposal(
            tuple(self._questions),
            tuple(parts),
            titles,
            spare_references,
            tuple(writer.anchors[len(self.anchors) :]),
        )

    def _cuts(self) -> list[int]:
        cuts = {0, 1, len(self._blocks)}
        cuts.update(at for span in self._spans.values() for at in span)
        for other in self._others:
            if other.place:
                cuts.update((other.place, other.place + 1))
                cuts.update(self._subheadings(other.place))
        return sorted(cuts)

    def _subheadings(self, place: int) -> list[int]:
        """The places of the headings that rise when this one is the title."""
        top, places = self._blocks[place], []
        for at, block in enumerate(self._blocks[place + 1 :], place + 1):
            if isinstance(block, HeadingBlock):
                if (
                    not isinstance(top, HeadingBlock)
                    or block.level <= top.level
                ):
                    break
                places.append(at)
        return places

    def _ask(self, question: Question | None) -> int:
        if question is None:
            return -1
        return self._questions.setdefault(question, len(self._questions))

    def _part(self, doubt: Doubtful) -> tuple[int, str, str, str]:
        index = self._ask(doubt.question)
        return index, doubt.rule, doubt.quoted, doubt.setting

    def _kept_parts(self) -> list[Part]:
        return [
            Part(
                *self._part(self._doubts.kept[owner]),
                Edit(self._offsets[start], self._offsets[end]),
                outline(headings_in(self._blocks[start:end])),
            )
            for owner, (start, end) in self._spans.items()
        ]

    def _spare_part(
        self,
        doubt: Doubtful,
        blocks: list[Block],
        text: str,
        anchors: tuple[int, int],
    ) -> Part:
        at = self._offsets[1 if doubt.is_leading else len(self._blocks)]
        edit = Edit(at, at, text) if blocks else None
        headings = outline(headings_in(blocks))
        return Part(*self._part(doubt), edit, headings, anchors)

    def _heading_line(self, place: int) -> tuple[int, int]:
        line = _HEADING_LINE.search(self.markdown, self._offsets[place])
        assert line
        return line.span()

    def _title(self, other: OtherTitle, line: str) -> Title:
        edits = [Edit(*self._heading_line(0), line.rstrip("\n"))]
        rising = self._subheadings(other.place) if other.place else []
        if other.place:
            start, end = (self._offsets[other.place + n] for n in (0, 1))
            edits.append(Edit(start, end))
        for place in rising:
            start, _ = self._heading_line(place)
            edits.append(Edit(start, start + 1))
        risen = {id(self._blocks[place]) for place in rising}
        first, *rest = headings_in(self._blocks)
        titles = [HeadingBlock([Run(other.text)], 1, first.names)] + [
            HeadingBlock(t.runs, t.rank, t.names, t.level - (id(t) in risen))
            for t in rest
            if t is not self._blocks[other.place]
        ]
        return Title(
            other.text,
            self._ask(other.when),
            self._ask(other.unless),
            tuple(edits),
            outline(titles),
            self._paths_without(first),
        )

    def _paths_without(
        self, title: HeadingBlock
    ) -> tuple[tuple[int, str], ...]:
        """Obsidian reaches a heading by its text, and the title's changes."""
        by_text = [
            (at, a) for at, a in enumerate(self.anchors) if not a.markup
        ]
        if not by_text:
            return ()
        old = ObsidianAnchors([title]).path_of(title)
        return tuple(
            (at, anchor.fragment.partition("#")[2])
            for at, anchor in by_text
            if anchor.fragment.partition("#")[0] == old
        )
