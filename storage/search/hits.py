"""The results of a search, as they are shown."""

from bisect import bisect_left
from typing import NamedTuple

from storage.mirror import Mirror
from storage.search.index import SearchIndex
from storage.search.query import Query
from storage.search.ranking import Match, Rank, ranked_matches
from storage.search.words import fold
from storage.vault.hrefs import absolute
from storage.vault.source_headings import source_fragments
from utils.records.compiled import Reference

_EXCERPT = 160
_BEFORE_MATCH = 40


class Hit(NamedTuple):
    """One result. `path` is under `output/`, and `line` counts from 1.

    `partial` says that the page lacks some word of the query. `manual` and
    `edition` are empty for a file of the user's.
    """

    path: str
    line: int
    title: str
    heading_path: tuple[str, ...]
    source_url: str | None
    excerpt: str
    partial: bool
    manual: str = ""
    edition: str = ""


def search(
    mirror: Mirror, index: SearchIndex, typed: str, limit: int
) -> tuple[list[Hit], bool]:
    """The hits, and whether the limit left out a page with every word."""
    query = Query(typed)
    matches = ranked_matches(index, query, limit) if query.words else []
    shown = matches[:limit]
    left_out = {each.path for each in matches if not each.is_partial}
    left_out -= {each.path for each in shown}
    hits = [_hit(mirror, each, query) for each in shown]
    manuals = mirror.manuals.by_page() if hits else {}
    for at, hit in enumerate(hits):
        url = shown[at].document.source_url
        if "://" in url and (manual := manuals.get(mirror.resolve(url) or "")):
            hits[at] = hit._replace(manual=manual.name, edition=manual.edition)
    return hits, bool(left_out)


def _hit(mirror: Mirror, match: Match, query: Query) -> Hit:
    document, section = match.document, match.section
    folded = section.body.folded.split("\n")
    at = 0 if match.rank == Rank.NAMED else _best_line(folded, query)
    first = section.line + at
    end = min(section.line + len(folded), first + 40)
    line, *rest = document.text.split("\n", end)[first:end]
    start = 0
    if len(line) > _EXCERPT:
        place = _best_place(folded[at], query) - _BEFORE_MATCH
        start = bisect_left(
            range(len(line)), place, key=lambda n: len(fold(line[:n]))
        )
    text = " ".join(" ".join([line[start:], *rest]).split())
    return Hit(
        match.path,
        first + 1,
        document.title,
        section.heading_path,
        _source_url(mirror, match),
        "…" * bool(start) + text[:_EXCERPT] + "…" * (len(text) > _EXCERPT),
        match.is_partial,
    )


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


def _source_url(mirror: Mirror, match: Match) -> str | None:
    """The page on the site, at the nearest heading that has a fragment."""
    url, sections = match.document.source_url, match.document.sections[1:]
    if "://" not in url or not (key := mirror.resolve(url)):
        return url or None
    paths = [s.heading_path for s in sections if s.line <= match.section.line]
    fragments = source_fragments(
        [path[-1] for path in paths], mirror.compiled(key).headings
    )
    # Of two sections with one path, the later one is above the match.
    by_path = dict(zip(paths, fragments, strict=True))
    path = match.section.heading_path
    for length in range(len(path), 0, -1):
        if fragment := by_path.get(path[:length]):
            return absolute(Reference(url, fragment))
    return url
