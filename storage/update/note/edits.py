"""The edits of each page, and those that many pages have in common."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Opcode

from storage.diff.records import LineChange, PageChange, SectionChange

_WORD = re.compile(
    r"[0-9A-Za-z]+(?:[._-][0-9A-Za-z]+)*|[ぁ-ん]+|[ァ-ヶー]+|[^\W_]+?(?![一-龠])|\s+|."
)
# A line that keeps less than this percentage was rewritten.
_ALIKE = 50
_MANY_PAGES = 3
_MOST_RECURRING = 15
# A particle or a comma says nothing without its line.
_MEANINGFUL = re.compile(r"\d\S*\d|[^\Wぁ-ん]{3}")


class Edit(NamedTuple):
    """A changed line, or a run of lines that were added or removed.

    `words` holds only the part of `lines` that differs.
    """

    section: SectionChange
    lines: LineChange
    words: LineChange

    @property
    def size(self) -> int:
        return len(self.words.old) + len(self.words.new)


def edits_of(page: PageChange) -> Iterator[Edit]:
    for section in page.sections:
        runs = groupby(section.lines, lambda e: (bool(e.old), bool(e.new)))
        for (has_old, has_new), group in runs:
            run = list(group)
            if has_old and has_new:
                yield from (Edit(section, e, _difference(e)) for e in run)
            else:
                text = " ".join(each.old or each.new for each in run)
                lines = LineChange(text * has_old, text * has_new)
                yield Edit(section, lines, lines)


def recurring(
    edits: Iterable[tuple[str, list[Edit]]],
) -> dict[LineChange, list[str]]:
    """The changes of words that many pages share, with those pages' URLs."""
    urls: dict[LineChange, list[str]] = defaultdict(list)
    for url, found in edits:
        for words in dict.fromkeys(each.words for each in found):
            if _MEANINGFUL.search(f"{words.old} {words.new}"):
                urls[words].append(url)
    common = sorted(urls.items(), key=lambda item: -len(item[1]))
    return {w: u for w, u in common[:_MOST_RECURRING] if len(u) >= _MANY_PAGES}


def _difference(line: LineChange) -> LineChange:
    """The one replacement that was made throughout, or else all the words
    from the first that differs to the last."""
    if fuzz.ratio(line.old, line.new) < _ALIKE:
        return line
    olds, news = _WORD.findall(line.old), _WORD.findall(line.new)

    def words(steps: list[Opcode]) -> LineChange:
        return LineChange(
            "".join(olds[steps[0].src_start : steps[-1].src_end]).strip(),
            "".join(news[steps[0].dest_start : steps[-1].dest_end]).strip(),
        )

    steps = groupby(Indel.opcodes(olds, news), lambda s: s.tag == "equal")
    runs = [list(run) for is_same, run in steps if not is_same]
    if len(set(map(words, runs))) > 1:
        return words(runs[0] + runs[-1])
    return words(runs[0])
