"""Matches the pieces of one text with the pieces of another."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

# From this percentage of common characters, a piece was changed, not replaced.
_ALIKE = 50
_SHORT = 1000
# A changed piece is looked for this far from where it is expected.
_REACH = 100
# Comparing all of a long listing would take quadratic time.
_COMPARED_LENGTH = 2000
_MARKERS = "#>|`<!"

Pair = tuple[int, int]


def distance(old: str, new: str) -> int:
    """How many lines were taken out or put in."""
    return Indel.distance(old.split("\n"), new.split("\n"))


def same_pieces(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each piece of `new` that is unchanged, its old index, in order.

    A long text is first cut at pieces that both sides have once, so that the
    time grows in step with its length.
    """
    cuts = _cuts(old, new) if len(old) * len(new) > _SHORT**2 else []
    pairs = list(cuts)
    for olds, news in _between(cuts, len(old), len(new)):
        left, right = old[olds.start : olds.stop], new[news.start : news.stop]
        pairs += (
            (olds[block.a + step], news[block.b + step])
            for block in Indel.opcodes(left, right).as_matching_blocks()
            for step in range(block.size)
        )
    return {b: a for a, b in sorted(pairs)}


def unique_pieces(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each piece of `new` that both sides have once, its old index."""
    in_old, in_new = Counter(old), Counter(new)
    once = {
        text: at
        for at, text in enumerate(old)
        if in_old[text] == in_new[text] == 1
    }
    return {b: once[text] for b, text in enumerate(new) if text in once}


def _cuts(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The longest rising run of unique pieces, as patience diff finds it."""
    ends: list[Pair] = []
    before: dict[Pair, Pair | None] = {}
    for b, a in unique_pieces(old, new).items():
        at = bisect(ends, (a, b))
        before[a, b] = ends[at - 1] if at else None
        ends[at : at + 1] = [(a, b)]
    run = ends[-1:]
    while run and (pair := before[run[-1]]):
        run.append(pair)
    return run[::-1]


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each piece of `new` that `old` had, changed or not, its old index.

    Both indexes rise together.
    """
    same = [(a, b) for b, a in same_pieces(old, new).items()]
    pairs = list(same)
    for olds, news in _between(same, len(old), len(new)):
        pairs += _alike(old, new, olds, news)
    pairs.sort()
    for olds, news in list(_between(pairs, len(old), len(new))):
        pairs += (
            (a, b)
            for a, b in zip(olds, news, strict=False)
            if _kind(old[a]) == _kind(new[b])
        )
    return {b: a for a, b in sorted(pairs)}


def align_with_moves(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """As `align`, but a piece that both have once is found wherever it is."""
    found = unique_pieces(old, new)
    taken = set(found.values())
    return {b: a for b, a in align(old, new).items() if a not in taken} | found


def _between(
    pairs: list[Pair], old_end: int, new_end: int
) -> Iterator[tuple[range, range]]:
    """The stretches in which both sides have pieces left over."""
    for (a, b), (next_a, next_b) in zip(
        [(-1, -1), *pairs], [*pairs, (old_end, new_end)], strict=True
    ):
        if next_a > a + 1 and next_b > b + 1:
            yield range(a + 1, next_a), range(b + 1, next_b)


def _alike(
    old: Sequence[str], new: Sequence[str], olds: range, news: range
) -> list[Pair]:
    """The most similar pairs come first, and no later one may cross them."""
    starts = [new[b][:_COMPARED_LENGTH] for b in news]
    candidates = []
    for step, a in enumerate(olds):
        middle = step * len(news) // len(olds)
        reach = max(_REACH, _SHORT**2 // 10 // len(olds))
        near = news[max(middle - reach, 0) : middle + reach]
        candidates += [
            (-score, a, near[at])
            for _, score, at in process.extract(
                old[a][:_COMPARED_LENGTH],
                starts[near.start - news.start : near.stop - news.start],
                scorer=fuzz.ratio,
                score_cutoff=_ALIKE,
                limit=5,
            )
        ]
    pairs = [(olds.start - 1, news.start - 1), (olds.stop, news.stop)]
    for _, a, b in sorted(candidates):
        at = bisect(pairs, (a, b))
        (low_a, low_b), (high_a, high_b) = pairs[at - 1 : at + 1]
        if low_a < a < high_a and low_b < b < high_b:
            pairs.insert(at, (a, b))
    return pairs[1:-1]


def _kind(text: str) -> str:
    first = text.lstrip()[:1]
    return first if first in _MARKERS else ""
