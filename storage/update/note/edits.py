"""A page's diff, taken apart into edits that can be compared across pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Opcode

from storage.vault.merge.alignment import align
from storage.vault.plain_text.lines import plain_line

_HUNK = re.compile(r"@@ -\S+ \+(\d+)")
_ADDRESS = re.compile(r'\]\(([^()\s]*)\)|(?<= )(?:href|src)="([^"]*)"')
_WORD = re.compile(
    r"[0-9A-Za-z]+(?:[._-][0-9A-Za-z]+)*|[ぁ-ん]+|[ァ-ヶー]+|[^\W_]+?(?![一-龠])|\s+|."
)
# A line that keeps less than this percentage was rewritten.
_ALIKE = 50
_LEFT_OUT = "…"


class Swap(NamedTuple):
    """`old` is empty for text that was added, and `new` for text removed."""

    old: str
    new: str
    in_link: bool = False


class Edit(NamedTuple):
    """`old` and `new` are whole lines, in plain words. `line` is where the
    new text has them, from 0. `swaps` are the words that differ."""

    line: int
    old: str
    new: str
    swaps: frozenset[Swap]

    @property
    def size(self) -> int:
        """In characters. A link's address counts for nothing."""
        return sum(
            len(s.old) + len(s.new) for s in self.swaps if not s.in_link
        )


def edits_of(diff: str) -> Iterator[Edit]:
    runs = list(_runs(diff))
    # Lines that only moved, or only got another indent, are no news.
    moved = Counter(x.strip() for _, olds, _ in runs for x in olds)
    moved &= Counter(x.strip() for _, _, news in runs for x in news)
    left, arrived = moved, moved.copy()
    for start, olds, news in runs:
        yield from _edits_in_run(
            start, _blank_out(olds, left), _blank_out(news, arrived)
        )


def _blank_out(lines: list[str], unwanted: Counter[str]) -> list[str]:
    for at, line in enumerate(lines):
        if line and unwanted[line.strip()]:
            unwanted[line.strip()] -= 1
            lines[at] = _LEFT_OUT
    return lines


def _edits_in_run(
    start: int, olds: list[str], news: list[str]
) -> Iterator[Edit]:
    was, now = (
        [at for at, x in enumerate(side) if x not in ("", _LEFT_OUT)]
        for side in (olds, news)
    )
    origins = align([olds[at] for at in was], [news[at] for at in now])
    for at, origin in ((now[b], was[a]) for b, a in origins.items()):
        old, new = olds[origin], news[at]
        if (swaps := _swaps(old, new)) is not None:
            if swaps:
                yield Edit(start + at, plain_line(old), plain_line(new), swaps)
            olds[origin] = news[at] = _LEFT_OUT
    gone = _words(olds)
    # What was added is cut at its headings.
    for at, lines in _sections(news) or [(0, [])]:
        if (new := _words(lines)) != gone:
            yield Edit(start + at, gone, new, frozenset([Swap(gone, new)]))
        gone = ""


def _runs(diff: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each stretch of changed lines, after its place in the new text."""
    at = 0
    lines = diff.split("\n")[2:]
    for is_change, run in groupby(lines, lambda line: line[:1] in ("+", "-")):
        if is_change:
            changed = list(run)
            news = [line[1:] for line in changed if line[0] == "+"]
            yield at, [line[1:] for line in changed if line[0] == "-"], news
            at += len(news)
            continue
        for line in run:
            hunk = _HUNK.match(line)
            at = int(hunk[1]) - 1 if hunk else at + 1


def _sections(lines: list[str]) -> list[tuple[int, list[str]]]:
    sections: list[tuple[int, list[str]]] = []
    for at, line in enumerate(lines):
        if line.startswith("##") or (
            line.strip(" " + _LEFT_OUT) and not sections
        ):
            sections.append((at, []))
        if sections:
            sections[-1][1].append(line)
    return sections


def _words(lines: list[str]) -> str:
    pieces = (x for x, _ in groupby(filter(None, map(plain_line, lines))))
    return " ".join(pieces).strip(" " + _LEFT_OUT)


def _swaps(old: str, new: str) -> frozenset[Swap] | None:
    """None for a line that was rewritten."""
    before, after = plain_line(old), plain_line(new)
    if fuzz.ratio(before, after) < _ALIKE:
        return None
    swaps = [Swap(*_difference(before, after))]
    for pair in zip(_addresses(old), _addresses(new), strict=False):
        swaps.append(Swap(*_difference(*pair), in_link=True))
    return frozenset(swap for swap in swaps if swap.old != swap.new)


def _addresses(line: str) -> list[str]:
    return [a or b for a, b in _ADDRESS.findall(line)]


def _difference(old: str, new: str) -> tuple[str, str]:
    """The one replacement that was made throughout, or else all the words
    from the first that differs to the last."""
    olds, news = _WORD.findall(old), _WORD.findall(new)

    def words(steps: list[Opcode]) -> tuple[str, str]:
        return (
            "".join(olds[steps[0].src_start : steps[-1].src_end]).strip(),
            "".join(news[steps[0].dest_start : steps[-1].dest_end]).strip(),
        )

    steps = groupby(Indel.opcodes(olds, news), lambda s: s.tag == "equal")
    runs = [list(run) for is_same, run in steps if not is_same]
    if len(set(map(words, runs))) > 1:
        return words(runs[0] + runs[-1])
    return words(runs[0]) if runs else ("", "")
