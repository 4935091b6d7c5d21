"""What is new on each changed page, once all that recurs is taken out."""

import re
from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from storage.update.changes import Change
from storage.update.note.edits import Edit, Swap, edits_of
from storage.vault.hrefs import absolute
from storage.vault.plain_text.lines import plain_line
from storage.vault.update_notes import section_names
from utils.records.compiled import CompiledPage

_MANY_PAGES = 3
_MOST_RECURRING = 15
_NOT_A_LETTER = re.compile(r"[\W_]+")
# A particle, a comma or a renumbered anchor says nothing without its line.
_TELLING = re.compile(r"\d\S*\d|[^\Wぁ-ん]{3}")
_NUMBERED_ANCHOR = re.compile(r"(id|index-?)?\d*")


class News(NamedTuple):
    """`edits` has, by URL, those of each page that are its own, largest
    first. `slight` are pages that changed only in links or in markup."""

    recurring: dict[Swap, list[Change]]
    edits: dict[str, list[Edit]]
    slight: set[str]


def sift(changed: Sequence[Change]) -> News:
    edits = {change.url: list(edits_of(change.diff)) for change in changed}
    pages: dict[Swap, list[Change]] = defaultdict(list)
    for change in changed:
        for swap in {s for edit in edits[change.url] for s in edit.swaps}:
            pages[swap].append(change)
    common = sorted(
        (-len(found), swap)
        for swap, found in pages.items()
        if len(found) >= _MANY_PAGES and _is_telling(swap)
    )
    recurring = {swap: pages[swap] for _, swap in common[:_MOST_RECURRING]}
    news = News(recurring, {}, set())
    for change in changed:
        own = [
            edit._replace(swaps=edit.swaps.difference(recurring))
            for edit in edits[change.url]
        ]
        if worded := [edit for edit in own if edit.size]:
            news.edits[change.url] = sorted(worded, key=lambda e: -e.size)
        elif not own or any(edit.swaps for edit in own):
            news.slight.add(change.url)
    return news


def _is_telling(swap: Swap) -> bool:
    if swap.in_link and all(map(_NUMBERED_ANCHOR.fullmatch, swap[:2])):
        return False
    return bool(_TELLING.search(f"{swap.old} {swap.new}"))


def changed_sections(
    page: CompiledPage, edits: Sequence[Edit]
) -> list[tuple[str, str]]:
    """The name and heading of each, with the most changed first."""
    waiting: dict[str, deque[tuple[str, str]]] = defaultdict(deque)
    names = section_names(page.headings)
    for name, heading in list(zip(names, page.headings, strict=True))[1:]:
        waiting[_letters(heading.text)].append((name, heading.text))
    starts, sections = [], []
    for at, line in enumerate(page.fill(absolute).split("\n")):
        if line.startswith("##") and (
            found := waiting[_letters(plain_line(line))]
        ):
            starts.append(at)
            sections.append(found.popleft())
    sizes: Counter[tuple[str, str]] = Counter()
    for edit in edits:
        if place := bisect(starts, edit.line):
            sizes[sections[place - 1]] += edit.size
    return [section for section, _ in sizes.most_common()]


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
