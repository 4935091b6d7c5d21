"""The results of a search, as they are shown."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from storage.authorship import Authorship
from storage.db.manuals import Manual
from storage.mirror import Mirror
from storage.search.index import SearchIndex
from storage.search.query import Query
from storage.search.ranking import Match, ResultGroup, ranked_matches
from storage.search.words import fold
from storage.vault.hrefs import absolute
from storage.vault.parser import read_text
from storage.vault.source_headings import source_fragments
from utils.records.compiled import Heading, Reference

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
    return list(map(_HitMaker(mirror, query).hit, shown)), bool(left_out)


class _HitMaker:
    def __init__(self, mirror: Mirror, query: Query) -> None:
        self._mirror, self._query = mirror, query
        self._authorship = Authorship(mirror)
        self._user_lines = cache(self._read_user_lines)
        self._site_headings = cache(self._read_site_headings)

    def hit(self, match: Match) -> Hit:
        document, section = match.document, match.section
        folded = section.body.folded.split("\n")
        at = (
            0
            if match.rank == ResultGroup.NAMED
            else _best_line(folded, self._query)
        )
        first = section.line + at
        end = min(section.line + len(folded), first + _EXCERPT_LINES)
        lines = document.text.split("\n", end)[first:end]
        own = self._user_lines(match.path)
        # An excerpt never mixes the user's words with the site's.
        authored = [
            (number in own, line)
            for number, line in enumerate(lines, first + 1)
            if line.strip()
        ]
        by_user = authored[0][0] if authored else first + 1 in own
        same = takewhile(lambda each: each[0] == by_user, authored)
        url = document.source_url
        key = self._mirror.resolve(url) if "://" in url else None
        manual = self._manuals.get(self._mirror.manuals.root_of(key or ""))
        return Hit(
            match.path,
            first + 1,
            document.title,
            section.heading_path,
            None if by_user else _source_url(self._site_headings(key), match),
            _excerpt([line for _, line in same], self._query),
            match.is_partial,
            manual.name if manual else "",
            manual.edition if manual else "",
            by_user,
        )

    @cached_property
    def _manuals(self) -> dict[str, Manual]:
        return {each.root: each for each in self._mirror.manuals.all()}

    def _read_site_headings(self, key: str | None) -> Sequence[Heading]:
        return self._mirror.compiled(key).headings if key else ()

    def _read_user_lines(self, path: str) -> set[int]:
        try:
            text = read_text(self._mirror.output / path)
        except FileNotFoundError:
            # A run has moved the file since it was indexed.
            return set()
        # SQLite refuses a name in a legacy encoding, which is never ours.
        name = path.encode(errors="replace").decode()
        return self._authorship.user_lines(name, text)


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


def _source_url(on_site: Sequence[Heading], match: Match) -> str | None:
    """The page on the site, at the nearest heading that has a fragment."""
    url, sections = match.document.source_url, match.document.sections[1:]
    if not on_site:
        return url or None
    paths = [s.heading_path for s in sections if s.line <= match.section.line]
    fragments = source_fragments([path[-1] for path in paths], on_site)
    # Of two sections with one path, the later one is above the match.
    by_path = dict(zip(paths, fragments, strict=True))
    path = match.section.heading_path
    for length in range(len(path), 0, -1):
        if fragment := by_path.get(path[:length]):
            return absolute(Reference(url, fragment))
    return url
