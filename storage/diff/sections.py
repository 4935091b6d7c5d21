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
from storage.vault.plain_text.lines import plain_lines
from storage.vault.slugs import github_slugs
from utils.pairing import PageText, pair_pages


class _ComparedSection(NamedTuple):
    """The first of its `lines` is its heading, if it has one."""

    heading_path: tuple[str, ...]
    anchor: str
    lines: tuple[str, ...]


def changed_sections(old: str, new: str) -> tuple[SectionChange, ...]:
    """In the order of the new page. The removed sections come last."""
    if old == new:
        return ()
    olds, news = _sections(old), _sections(new)
    origins = _pair(olds, news)
    changes = []
    for at, section in enumerate(news):
        before = olds[origins[at]].lines if at in origins else ()
        if lines := tuple(_changed_lines(before, section.lines)):
            changes.append(
                SectionChange(
                    "changed" if at in origins else "added",
                    section.heading_path,
                    section.anchor,
                    lines,
                )
            )
    kept = set(origins.values())
    for at, section in enumerate(olds):
        if at not in kept:
            lines = tuple(_changed_lines(section.lines, ()))
            changes.append(
                SectionChange("removed", section.heading_path, "", lines)
            )
    return tuple(changes)


def _sections(markdown: str) -> list[_ComparedSection]:
    lines, headings = plain_lines(markdown)
    starts = [0, *(each.line for each in headings), len(lines)]
    bodies = [
        tuple(
            " ".join(line.split()) for line in lines[a:b] if line.strip("| ")
        )
        for a, b in pairwise(starts)
    ]
    sections = [_ComparedSection((), "", bodies[0])]
    anchors = github_slugs(lines[each.line] for each in headings)
    above: dict[int, str] = {}
    for heading, anchor, body in zip(
        headings, anchors, bodies[1:], strict=True
    ):
        above = {n: text for n, text in above.items() if n < heading.level}
        above[heading.level] = lines[heading.line]
        path = tuple(text for n, text in above.items() if n > 1)
        sections.append(_ComparedSection(path, anchor if path else "", body))
    return [each for each in sections if each.lines]


def _pair(
    olds: list[_ComparedSection], news: list[_ComparedSection]
) -> dict[int, int]:
    """The old index of each new section that the old page had."""
    origins: dict[int, int] = {}
    free = dict(enumerate(olds))

    def pair_equal(key: Callable[[_ComparedSection], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, section in free.items():
            waiting[key(section)].append(at)
        for at, section in enumerate(news):
            if at not in origins and (found := waiting[key(section)]):
                origins[at] = found.popleft()
                del free[origins[at]]

    pair_equal(lambda each: (each.heading_path, each.lines))
    pair_equal(lambda each: each.heading_path)
    # The rest were renamed or renumbered, or stand under another heading.
    pair_equal(lambda each: each.lines)
    pair_equal(lambda each: tuple(map(_unnumbered, each.heading_path)))
    if free and len(origins) < len(news):
        pairs = pair_pages(
            (_as_page("old", at, each) for at, each in free.items()),
            (
                _as_page("new", at, each)
                for at, each in enumerate(news)
                if at not in origins
            ),
        )
        origins |= {int(new): int(old) for old, new in pairs.items()}
    return origins


def _unnumbered(heading: str) -> str:
    return re.sub(r"^\d[\d.]*[.\s]\s*(?=\D)", "", heading)


def _as_page(side: str, at: int, section: _ComparedSection) -> PageText:
    heading, *body = section.lines
    return PageText(f"{side} {at}", heading, "\n".join(body), str(at))


def _changed_lines(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[LineChange]:
    last_old = last_new = -1
    for b, a in [*align(old, new).items(), (len(new), len(old))]:
        yield from (LineChange(line, "") for line in old[last_old + 1 : a])
        yield from (LineChange("", line) for line in new[last_new + 1 : b])
        if a < len(old) and old[a] != new[b]:
            yield LineChange(old[a], new[b])
        last_old, last_new = a, b
