"""Which blocks of a section belong in one chunk."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from storage.vault.plain_text.blocks import Block

_CIRCLED = "[①-⑳]"
# `(1)` in a comment or alone at the end of a line, and not in `get(1)`.
_MARK = re.compile(rf"(?<![\w)\]>])[(（](\d{{1,2}})[)）]|({_CIRCLED})")
_ROW_NUMBER = re.compile(rf"\| [(（]?(\d{{1,2}}|{_CIRCLED})[)）.]? \|")
_ITEM_NUMBER = re.compile(r"[> ]*(?:- )?[(（]?(\d{1,2})[)）.] ")
_LETTER = re.compile(r"[^\W\d_]")
# How many other blocks may stand between a listing and its explanation.
_REACH = 3
_LEAD_INS, _LONGEST_LEAD_IN = 5, 150


class ChunkGroups:
    """The runs of a section's blocks that should stay in one chunk.

    `ends[n]` holds the end of each run that starts at block `n`.

    `quotes[n]` holds, for each row of a table that explains a listing, the
    lines that the row is about. `lead_ins` are the labels and the short texts,
    such as a file's name, between a label and its listing.
    """

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.ends: dict[int, set[int]] = defaultdict(set)
        self.quotes: dict[int, list[Block | None]] = {}
        self.lead_ins: set[int] = set()
        self._bind_listings()
        self._bind_labels()

    def _bind_listings(self) -> None:
        marks: dict[str, tuple[int, Block]] = {}
        listing = last = -_REACH - 2
        for at, block in enumerate(self._blocks):
            if block.kind == "code":
                marks |= {n: (at, quote) for n, quote in _marked_lines(block)}
                if last == at - 1 and self._blocks[last].is_remark:
                    self.ends[listing].add(at + 1)
                listing = last = at
                continue
            if at - last > _REACH + 1:
                marks.clear()
            elif block.is_remark:
                self.ends[listing].add(at + 1)
                last = at
            found = [marks.get(number) for number in _numbers(block)]
            for start in {each[0] for each in found if each}:
                self.ends[start].add(at + 1)
                last = at
            if block.kind == "table" and any(found):
                self.quotes[at] = [each and each[1] for each in found]
                marks.clear()

    def _bind_labels(self) -> None:
        """A label's run may go on to the explanation of its listing."""
        starts: dict[str, int] = {}
        ends: dict[str, int] = {}
        for at, block in enumerate(self._blocks):
            for label in block.under:
                start = starts.setdefault(label, at)
                ends[label] = at + 1
                if block.kind == "code":
                    self.ends[start] |= {at + 1, *self.ends[at]}
                    before = self._blocks[
                        start : min(at, start + _LEAD_INS + 1)
                    ]
                    if len(before) <= _LEAD_INS and all(
                        map(_is_short, before)
                    ):
                        self.lead_ins.update(range(start, at))
        for label, start in starts.items():
            self.ends[start].add(ends[label])


def _is_short(block: Block) -> bool:
    return block.kind == "text" and len(block.text) <= _LONGEST_LEAD_IN


def _marked_lines(listing: Block) -> Iterator[tuple[str, Block]]:
    """A mark that is alone on its line is about the next line too."""
    lines = listing.parts
    for at, line in reversed(list(enumerate(lines))):
        for mark in _MARK.finditer(line):
            about = lines[at : at + (1 if _LETTER.search(line) else 2)]
            number = normalize("NFKC", mark[1] or mark[2])
            yield number, listing._replace(parts=about)


def _numbers(block: Block) -> list[str]:
    """The number that each row or item starts with, or ""."""
    pattern = _ROW_NUMBER if block.kind == "table" else _ITEM_NUMBER
    starts = map(pattern.match, block.parts)
    return [normalize("NFKC", each[1]) if each else "" for each in starts]
