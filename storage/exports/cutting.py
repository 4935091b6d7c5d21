"""The size of a text in tokens, and cutting a block that is too large."""

import re
from collections.abc import Iterator

from storage.vault.plain_text.blocks import Block

# Sizes are counted in quarters of a token, so that they add up exactly.
QUARTERS = 4
# Where too long a text may be cut, from the best place to the worst.
_SEAMS = (
    re.compile(r"(?<=\n)"),
    re.compile(r"(?<=[。！？])(?![」』）)])|(?<=[.!?] )"),
    re.compile(r"(?<=[、， ])"),
    re.compile(r"(?<=.)", re.DOTALL),
)


def estimate_tokens(text: str) -> int:
    """A token for four ASCII characters, and one for each of the others."""
    return -(-weight_of(text) // QUARTERS)


def weight_of(text: str) -> int:
    ascii_count = len(text.encode("ascii", "ignore"))
    return ascii_count + QUARTERS * (len(text) - ascii_count)


def divide(block: Block, room: int, limit: int) -> Iterator[Block]:
    """The first piece tries to fit `room`, and each fits `limit`."""
    if block.kind in ("text", "heading"):
        for text in _cut(block.text, room, limit):
            if text.strip():
                yield Block("text", (text.rstrip(),), tight=block.tight)
        return
    frame = weight_of(block._replace(parts=("",)).text)
    if frame * 2 > limit and not _fits_framed(block, frame, limit):
        # A header this large cannot be repeated; it is said once.
        if block.kind == "table":
            yield from divide(Block("text", (block.head,)), room, limit)
        block, frame = block._replace(head="", foot=""), 0
    parts: list[str] = []
    used = frame
    headed = False
    for part in block.parts:
        weight = weight_of(part)
        if parts and used + weight > room:
            yield block._replace(parts=tuple(parts))
            parts, used, room, headed = [], frame, limit, True
        if frame + weight <= limit:
            parts.append(part)
            used += weight + 1
        elif weight <= limit and block.kind == "table":
            # A whole row is worth more than a repeated header.
            if not headed:
                yield block._replace(parts=())
            yield Block("table", (part,))
            room, headed = limit, True
        else:
            for text in _cut(part, limit - frame, limit - frame):
                yield block._replace(parts=(text,))
            room, headed = limit, True
    if parts or not headed:
        yield block._replace(parts=tuple(parts))


def _fits_framed(block: Block, frame: int, limit: int) -> bool:
    return frame + max(map(weight_of, block.parts), default=0) <= limit


def _cut(text: str, room: int, limit: int) -> Iterator[str]:
    taken: list[str] = []
    used = 0
    for atom in _atoms(text, limit, 0):
        weight = weight_of(atom)
        if taken and used + weight > room:
            yield "".join(taken)
            taken, used, room = [], 0, limit
        taken.append(atom)
        used += weight
    yield "".join(taken)


def _atoms(text: str, limit: int, seam: int) -> Iterator[str]:
    """Lines and sentences, and smaller pieces only of those too long."""
    for piece in _SEAMS[seam].split(text):
        if seam == 0 or weight_of(piece) > limit:
            yield from _atoms(piece, limit, seam + 1)
        elif piece:
            yield piece
