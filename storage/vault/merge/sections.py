"""Aligns two versions of a page by heading first, and then line by line."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz import fuzz

from storage.vault.merge.alignment import align_with_moves, unique_pieces
from storage.vault.merge.line import without_block_id
from storage.vault.merge.relinking import without_destinations
from utils.pairing import PageText, pair_pages

_HEADING = re.compile(r"(#{1,6}) (?:[\d.\\]+ (?=\S))?(.*)")
_ANCHOR = re.compile(r'<a id="[^"]*"></a>')
# A shorter line, such as "Returns nothing.", may recur by chance.
_DISTINCTIVE_LENGTH = 40
_SIMILAR_HEADING = 70


class MergeSection(NamedTuple):
    """A heading with the pieces up to the next heading, as their `span`.

    `path` joins the headings that lead to it, without the page's title. `body`
    is the text of the pieces after the heading.
    """

    title: str
    path: str
    span: range
    body: str


_Pairs = dict[MergeSection, MergeSection]


class Alignment(NamedTuple):
    """The matching of an old text's pieces and sections with a new text's.

    `origins` has the old index of each new piece that the old text had.

    The sections in `removed` and `added` have no piece on the other side.
    """

    origins: dict[int, int]
    removed: list[MergeSection]
    added: list[MergeSection]


def align_sections(old: list[str], new: list[str]) -> Alignment:
    olds, news = _sections(old), _sections(new)
    pairs = _pair(olds, news)
    origins = _moved_between_sections(old, olds, new, news, pairs)
    taken = set(origins.values())
    for before, after in pairs.items():
        left = [a for a in before.span if a not in taken]
        right = [b for b in after.span if b not in origins]
        texts = [old[a] for a in left], [new[b] for b in right]
        for b, a in align_with_moves(*texts).items():
            origins[right[b]] = left[a]
        if before.title and after.title:
            origins[after.span.start] = before.span.start
    # A changed heading has its origin whatever its lines were matched with.
    starts = {a.span.start: b.span.start for a, b in pairs.items() if a.title}
    origins = {b: a for b, a in origins.items() if starts.get(a, b) == b}
    taken = set(origins.values())
    return Alignment(
        origins,
        [each for each in olds if taken.isdisjoint(each.span)],
        [each for each in news if origins.keys().isdisjoint(each.span)],
    )


def _sections(pieces: list[str]) -> list[MergeSection]:
    """The first section is what stands above the first heading."""
    starts = [(0, "", "")]
    above: dict[int, str] = {}
    for at, piece in enumerate(pieces):
        if found := _HEADING.fullmatch(piece):
            level, text = len(found[1]), without_block_id(found[2])
            title = without_destinations(_ANCHOR.sub("", text))
            title = title.replace("]()", "]").strip() or "#"
            above = {n: each for n, each in above.items() if n < level}
            above[level] = title
            path = " > ".join(each for n, each in above.items() if n > 1)
            starts.append((at, title, path or "#"))
    starts.append((len(pieces), "", ""))
    return [
        MergeSection(title, path, range(a, b), "\n".join(pieces[a + 1 : b]))
        for (a, title, path), (b, _, _) in pairwise(starts)
    ]


def _pair(olds: list[MergeSection], news: list[MergeSection]) -> _Pairs:
    pairs: _Pairs = {}
    for name_of in (attrgetter("path"), attrgetter("title")):
        names = [list(map(name_of, side)) for side in (olds, news)]
        taken = set(pairs.values())
        for b, a in unique_pieces(*names).items():
            # "Step 2" may be what "Step 1" was.
            is_numbered = re.search(r"\d", names[0][a])
            if not (is_numbered or olds[a] in pairs or news[b] in taken):
                pairs[olds[a]] = news[b]
    by_text = pair_pages(
        _as_pages(olds, pairs),
        _as_pages(news, set(pairs.values())),
        neighbours=(each.body for each in list(pairs)[:200]),
    )
    pairs |= {olds[int(a)]: news[int(b)] for a, b in by_text.items()}
    # A heading that was reworded in its place, above a rewritten text.
    following = dict(pairwise(news))
    taken = set(pairs.values())
    for previous, before in pairwise(olds):
        after = following.get(pairs[previous]) if previous in pairs else None
        if before in pairs or not after or after in taken:
            continue
        if (
            len(before.span) == len(after.span) == 1
            or fuzz.ratio(before.title, after.title) >= _SIMILAR_HEADING
        ):
            pairs[before] = after
            taken.add(after)
    return pairs


def _as_pages(
    sections: list[MergeSection], paired: Container[MergeSection]
) -> Iterator[PageText]:
    """The address of a section is its path, with a number if that recurs."""
    seen = Counter[str]()
    for at, each in enumerate(sections):
        seen[each.path] += 1
        address = f"{each.path}\n{seen[each.path]}"
        if each not in paired:
            yield PageText(address, each.title, each.body, str(at))


def _moved_between_sections(
    old: list[str],
    olds: list[MergeSection],
    new: list[str],
    news: list[MergeSection],
    pairs: _Pairs,
) -> dict[int, int]:
    """The pieces that went under another heading, by their new index."""
    old_home, new_home = (
        [each for each in side for _ in each.span] for side in (olds, news)
    )
    paired_news = set(pairs.values())
    moved = {}
    for b, a in unique_pieces(old, new).items():
        before, after = old_home[a], new_home[b]
        if pairs.get(before) == after or _HEADING.fullmatch(new[b]):
            continue
        # A heading that comes or goes divides the same lines differently.
        is_redivided = (before in pairs) != (after in paired_news)
        if is_redivided or len(new[b]) >= _DISTINCTIVE_LENGTH:
            moved[b] = a
    taken = set(moved.values())
    for b, a in list(moved.items()):
        # The lines that recur, such as a table's rule, go along.
        while (b := b + 1) in new_home[b - 1].span and b not in moved:
            a += 1
            if a not in old_home[a - 1].span or a in taken or old[a] != new[b]:
                break
            moved[b] = a
            taken.add(a)
    return moved
