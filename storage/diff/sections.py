"""Compares two versions of a page, section by section, in plain words.

Link targets and markup are not among those words, so they make no change.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from storage.diff.records import LineChange, SectionChange
from storage.vault.merge.alignment import align
from storage.vault.outline import outline
from storage.vault.plain_text.lines import plain_lines
from storage.vault.slugs import github_slugs
from utils.pairing import PageText, pair_pages


class _DiffSection(NamedTuple):
    """The first of its `lines` is its heading, if it has one."""

    heading_path: tuple[str, ...]
    anchor: str
    lines: tuple[str, ...]


_PAIRING_KEYS: tuple[Callable[[_DiffSection], Hashable], ...] = (
    lambda each: (each.heading_path, each.lines),
    lambda each: each.heading_path,
    # The rest were renamed or renumbered, or stand under another heading.
    lambda each: each.lines,
    lambda each: tuple(map(_unnumbered, each.heading_path)),
)


def changed_sections(old: str, new: str) -> tuple[SectionChange, ...]:
    """In the order of the new page. The removed sections come last."""
    return () if old == new else tuple(_changes(old, new))


def _changes(old: str, new: str) -> Iterator[SectionChange]:
    olds, news = _sections(old), _sections(new)
    origins = _pair(olds, news)
    for at, (path, anchor, lines) in enumerate(news):
        if at not in origins:
            yield SectionChange("added", path, anchor, _changed((), lines))
        elif changed := _changed(olds[origins[at]].lines, lines):
            yield SectionChange("changed", path, anchor, changed)
    for at in sorted(set(range(len(olds))).difference(origins.values())):
        path, _, lines = olds[at]
        yield SectionChange("removed", path, "", _changed(lines, ()))


def _sections(markdown: str) -> list[_DiffSection]:
    lines, headings = plain_lines(markdown)
    titles = [(each.level, lines[each.line]) for each in headings]
    # The page's title is not a part of the paths.
    places = outline((n, text if n > 1 else "") for n, text in titles)
    anchors = ["", *github_slugs(text for _, text in titles)]
    starts = [0, *(each.line for each in headings), len(lines)]
    sections = []
    for at, (start, end) in enumerate(pairwise(starts)):
        path = tuple(filter(None, places[at].heading_path))
        filled = (line for line in lines[start:end] if line.strip("| "))
        if body := tuple(" ".join(line.split()) for line in filled):
            sections.append(
                _DiffSection(path, anchors[at] if path else "", body)
            )
    return sections


def _pair(
    olds: list[_DiffSection], news: list[_DiffSection]
) -> dict[int, int]:
    """The old index of each new section that the old page had."""
    origins: dict[int, int] = {}
    free, unpaired = dict(enumerate(olds)), dict(enumerate(news))
    for key in _PAIRING_KEYS:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, section in free.items():
            waiting[key(section)].append(at)
        for at, section in list(unpaired.items()):
            if found := waiting[key(section)]:
                origins[at] = found.popleft()
                del free[origins[at]], unpaired[at]
    if free and unpaired:
        pairs = pair_pages(_as_pages("old", free), _as_pages("new", unpaired))
        origins |= {int(new): int(old) for old, new in pairs.items()}
    return origins


def _unnumbered(heading: str) -> str:
    return re.sub(r"^\d[\d.]*[.\s]\s*(?=\D)", "", heading)


def _as_pages(
    side: str, sections: dict[int, _DiffSection]
) -> Iterator[PageText]:
    for at, (_, _, (heading, *body)) in sections.items():
        yield PageText(f"{side} {at}", heading, "\n".join(body), str(at))


def _changed(old: Sequence[str], new: Sequence[str]) -> tuple[LineChange, ...]:
    changes: list[LineChange] = []
    last_old = last_new = -1
    for b, a in [*align(old, new).items(), (len(new), len(old))]:
        changes += (LineChange(line, "") for line in old[last_old + 1 : a])
        changes += (LineChange("", line) for line in new[last_new + 1 : b])
        if a < len(old) and old[a] != new[b]:
            changes.append(LineChange(old[a], new[b]))
        last_old, last_new = a, b
    return tuple(changes)
