"""The results of a search, as they are shown."""

from bisect import bisect_left
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from storage.authorship import Authorship
from storage.mirror import Mirror
from storage.search.index import SearchIndex
from storage.search.query import Query
from storage.search.ranking import Match, ResultGroup, ranked_matches
from storage.search.words import fold
from storage.vault.hrefs import absolute
from storage.vault.outline import outline
from storage.vault.parser import read_text
from utils.records.compiled import Reference
from utils.text import storable

_EXCERPT = 160
_BEFORE_MATCH = 40
_EXCERPT_LINES = 40


class Hit(NamedTuple):
    """One result. `path` is under `output/`, and `line` counts from 1.

    `partial` says that the page lacks some word of the query. `manual` and
    `edition` are empty for a file of the user's. With `by_user`, the user
    wrote the excerpt, so it has no `source_url`.
    """

    path: str
    line: int
    title: str
    heading_path: tuple[str, ...]
    source_url: str | None
    excerpt: str
    partial: bool
    manual: str
    edition: str
    by_user: bool


def search(
    mirror: Mirror, index: SearchIndex, typed: str, limit: int
) -> tuple[list[Hit], bool]:
    """The hits, and whether the limit left out a page with every word."""
    query = Query(typed)
    matches = ranked_matches(index, query, limit) if query.words else []
    shown = matches[:limit]
    left_out = {each.path for each in matches if not each.is_partial}
    left_out -= {each.path for each in shown}
    user_lines = cache(partial(_user_lines, mirror, Authorship(mirror)))
    on_site = cache(lambda key: mirror.compiled(key).headings if key else ())
    manuals = {each.root: each for each in mirror.manuals.all()}

    def hit(match: Match) -> Hit:
        document, section = match.document, match.section
        folded = section.body.folded.split("\n")
        first = section.line
        if match.rank != ResultGroup.NAMED:
            first += _best_line(folded, query)
        end = min(section.line + len(folded), first + _EXCERPT_LINES)
        lines = document.text.split("\n", end)
        own = user_lines(match.path)
        # An excerpt never mixes the user's words with the site's.
        authored = [
            (number in own, line)
            for number, line in enumerate(lines[first:end], first + 1)
            if line.strip()
        ]
        by_user = authored[0][0] if authored else first + 1 in own
        same = takewhile(lambda each: each[0] == by_user, authored)
        url = document.source_url
        key = mirror.resolve(url) if "://" in url else None
        manual = manuals.get(mirror.manuals.root_of(key or ""))
        above = (s for s in document.sections[1:] if s.line <= section.line)
        headings = [(s.level, lines[s.line]) for s in above if section.level]
        place = outline(headings, on_site(key))[-1]
        if place.fragment:
            url = absolute(Reference(url, place.fragment))
        return Hit(
            match.path,
            first + 1,
            document.title,
            place.heading_path,
            None if by_user else url or None,
            _excerpt([line for _, line in same], query),
            match.is_partial,
            manual.name if manual else "",
            manual.edition if manual else "",
            by_user,
        )

    return [*map(hit, shown)], bool(left_out)


def _user_lines(mirror: Mirror, authorship: Authorship, path: str) -> set[int]:
    try:
        text = read_text(mirror.output / path)
    except FileNotFoundError:
        # A run has moved the file since it was indexed.
        return set()
    # SQLite refuses a name in a legacy encoding, which is never ours.
    return authorship.user_lines(storable(path), text)


def _excerpt(lines: list[str], query: Query) -> str:
    line, *rest = lines or [""]
    start = 0
    if len(line) > _EXCERPT:
        place = _best_place(fold(line), query) - _BEFORE_MATCH
        start = bisect_left(
            range(len(line)), place, key=lambda n: len(fold(line[:n]))
        )
    text = " ".join(" ".join([line[start:], *rest]).split())
    return "…" * bool(start) + text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)


def _best_line(lines: list[str], query: Query) -> int:
    """The first line that has the most of the query."""
    for at, line in enumerate(lines):
        if query.phrase in line:
            return at
    scores = [
        (
            sum(word in line for word in query.words),
            sum(n for term, n in query.terms.items() if term in line),
        )
        for line in lines
    ]
    return scores.index(max(scores))


def _best_place(folded: str, query: Query) -> int:
    wanted = (
        query.phrase,
        *sorted(query.words, key=len, reverse=True),
        *sorted(query.terms, key=query.terms.__getitem__, reverse=True),
    )
    return next((folded.find(each) for each in wanted if each in folded), 0)
