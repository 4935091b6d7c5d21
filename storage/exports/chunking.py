"""Cut a page's blocks into pieces that an embedding model can take."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from storage.exports.chunk_groups import ChunkGroups
from storage.exports.cutting import QUARTERS, divide, weight_of
from storage.vault.plain_text.blocks import Block

_GAP = len("\n\n")
# Repeated labels and lines may take no more of a chunk than one part in this.
_CONTEXT_SHARE = 3


def sections(blocks: Iterable[Block]) -> list[list[Block]]:
    """The blocks before the first heading, and those of each heading.

    A heading with no text of its own joins its first subsection, and leaves
    its own section empty.
    """
    found: list[list[Block]] = [[]]
    for block in blocks:
        if block.kind == "heading":
            # Only a heading has a level.
            joins = all(0 < each.level < block.level for each in found[-1])
            found[-1:] = [[], found[-1]] if joins else [found[-1], []]
        found[-1].append(block)
    return found


def join(blocks: Iterable[Block]) -> str:
    pieces: list[str] = []
    before = None
    for block in blocks:
        if before:
            tight = block.tight and before.kind == "text"
            pieces.append("\n" if tight else "\n\n")
        pieces.append(block.text)
        before = block
    return "".join(pieces)


def split(blocks: Sequence[Block], tokens: int) -> list[str]:
    """Texts of at most `tokens` each, which together hold every block.

    What belongs together stays so if it fits. If not, each further chunk
    repeats the labels above it, and the lines of code that it explains.
    """
    groups = ChunkGroups(blocks)
    limit = tokens * QUARTERS
    packer = _Packer(limit)
    sums = [0, *accumulate(_size([block]) for block in blocks)]
    for at, block in enumerate(blocks):
        ends = groups.ends[at]
        sizes = [sums[end] - sums[at] for end in ends]
        leads_in = at in groups.lead_ins
        if leads_in and min(sizes, default=0) > limit:
            # A listing that must be cut starts where its label is.
            sizes = [limit // 2]
        packer.make_room(block, sizes)
        if at in groups.quotes:
            packer.add_explanation(block, groups.quotes[at])
        else:
            packer.add(block, is_bound=at - 1 in groups.lead_ins)
        packer.may_end &= not leads_in
    return [join(chunk) for chunk in packer.chunks if chunk]


def _size(blocks: Iterable[Block]) -> int:
    return sum(weight_of(block.text) + _GAP for block in blocks)


class _Packer:
    def __init__(self, limit: int) -> None:
        # The last block of a chunk needs no gap after it.
        self._limit = self._room = limit + _GAP
        self.chunks: list[list[Block]] = [[]]
        self._labels: dict[str, Block] = {}
        # Whether the chunk may end here: not after a heading or a label.
        self.may_end = False

    def make_room(self, first: Block, sizes: list[int]) -> None:
        """For the longest of these runs that a chunk can hold."""
        context = self._context(first)
        full = self._limit - _size(context)
        fitting = [size for size in sizes if size <= full]
        if self.may_end and max(fitting, default=0) > self._room:
            self._open(context)

    def add(
        self,
        block: Block,
        quoted: Sequence[Block] = (),
        *,
        is_bound: bool = False,
    ) -> None:
        context = repeated = self._context(block, quoted)
        if block.label is not None and block.under:
            title = Block("text", (f"> {block.label}",), label="")
            self._labels[block.under[-1]] = title if block.label else block
        if block.label:
            # Its own later pieces are under it too.
            repeated = max(context, self._context(block), key=_size)
        full, size = self._limit - _size(repeated), _size([block])
        pieces = [block]
        # A heading should not be left alone if what follows can be divided.
        may_cut = is_bound or block.kind in ("text", "table")
        lonely = may_cut and not self.may_end
        if size > full or (lonely and size > self._room):
            room = self._room if self._room * 2 > self._limit else full
            cut = divide(block, min(room, full) - _GAP, full - _GAP)
            pieces = [piece for piece in cut if piece.text]
        for at, piece in enumerate(pieces):
            if at or _size([piece]) > self._room:
                self._open(repeated if at else context)
            self._put([piece])
            self.may_end = piece.kind != "heading" and piece.label != ""

    def add_explanation(
        self, table: Block, quotes: Sequence[Block | None]
    ) -> None:
        """Each row comes with its line of the listing, in any chunk."""
        rows = list(zip(table.parts, quotes, strict=True))
        while rows:
            taken = 0
            while taken < len(rows) and self._room >= _size(
                self._with_lines(table, rows[: taken + 1])
            ):
                taken += 1
            if taken:
                self._put(self._with_lines(table, rows[:taken]))
                self.may_end = True
            elif self.may_end:
                self._open(self._context(table))
            else:
                *quoted, row = self._with_lines(table, rows[:1])
                if quoted and quoted[0] in self._context(table, quoted):
                    self._open(self._context(table, quoted))
                self.add(row, quoted)
                taken = 1
            del rows[:taken]

    def _with_lines(
        self, table: Block, rows: list[tuple[str, Block | None]]
    ) -> list[Block]:
        code = (each for each in self.chunks[-1] if each.kind == "code")
        present = {line for each in code for line in each.parts}
        quotes = [q for _, q in rows if q and q.parts[0] not in present]
        lines = (line for q in dict.fromkeys(quotes) for line in q.parts)
        return [
            *(first._replace(parts=tuple(lines)) for first in quotes[:1]),
            table._replace(parts=tuple(row for row, _ in rows)),
        ]

    def _context(
        self, block: Block, quoted: Sequence[Block] = ()
    ) -> list[Block]:
        """What a chunk that starts with this block says again."""
        known = [self._labels[n] for n in block.under if n in self._labels]
        for context in ([*known, *quoted], known, known[-1:]):
            if _size(context) * _CONTEXT_SHARE <= self._limit:
                return context
        return []

    def _open(self, context: list[Block]) -> None:
        chunk = self.chunks[-1]
        while chunk and chunk[-1].label == "" and chunk[-1] in context:
            chunk.pop()
        self.chunks.append([])
        self._room, self.may_end = self._limit, False
        self._put(context)

    def _put(self, blocks: list[Block]) -> None:
        self.chunks[-1] += blocks
        self._room -= _size(blocks)
