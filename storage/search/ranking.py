"""Chooses the sections that answer a query, and puts them in order."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from storage.search.document import Document, IndexedSection
from storage.search.index import SearchIndex
from storage.search.query import Query
from storage.search.relevance import Relevance

# The index's own order is rough, so more files are scored than are shown.
_FILES_SCORED = 100
# Partial matches are added if fewer pages than this have every word.
_FEW_PAGES = 5
# A partial match needs this share of the best match's score.
_LEAST_SHARE = 0.4


class ResultGroup(IntEnum):
    """The groups of results, first to last. Relevance orders each group."""

    NAMED = 0
    FULL = 1
    FURTHER = 2
    PARTIAL = 3


class Match(NamedTuple):
    """A section that was found. `path` is under `output/`.

    `is_partial`: the page lacks some word of the query.
    """

    rank: ResultGroup
    score: float
    path: str
    document: Document
    section: IndexedSection
    is_partial: bool


def ranked_matches(
    index: SearchIndex, query: Query, limit: int
) -> list[Match]:
    """Best first. There are more than `limit` if more pages match."""
    with index.snapshot():
        matches = _Collector(index, query).collect(limit)
    best = max((each.score for each in matches), default=0)
    least = best * _LEAST_SHARE
    return sorted(
        (m for m in matches if not m.is_partial or m.score >= least),
        key=lambda m: (m.rank, -m.score, m.path, m.section.line),
    )


class _Collector:
    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._index, self._query = index, query
        self._relevance = Relevance(index, query)
        self._matches: list[Match] = []
        self._taken: set[int] = set()

    def collect(self, limit: int) -> list[Match]:
        index, query = self._index, self._query
        wanted = max(limit + 1, _FILES_SCORED)
        self._take_full(index.with_terms([query.name], "AND"), wanted)
        self._take_full(index.with_terms(query.terms, "AND"), wanted)
        if len(self._taken) < wanted:
            self._take_full(index.that_may_hold(" ".join(query.words)), wanted)
        enough = 1 if query.is_one_word else _FEW_PAGES
        if len(self._taken) < enough or query.is_english_sentence:
            # A term that nearly every file has would only cost time.
            weights = self._relevance.weights
            least = max(weights.values(), default=0) / 10
            telling = [term for term in weights if weights[term] >= least]
            for number in index.with_terms(telling, "OR")[:_FILES_SCORED]:
                if number not in self._taken:
                    self._add(*index.document(number), is_partial=True)
        return self._matches

    def _take_full(self, numbers: Iterable[int], wanted: int) -> None:
        query = self._query
        for number in numbers:
            if len(self._taken) >= wanted:
                return
            if number in self._taken:
                continue
            path, document = self._index.document(number)
            is_named = any(query.name in s.names for s in document.sections)
            if is_named or query.is_held_by(document):
                self._taken.add(number)
                self._add(path, document, is_partial=False)

    def _add(self, path: str, document: Document, *, is_partial: bool) -> None:
        query = self._query
        page_score, scores, held = self._relevance.score(document)
        # One pair of letters in common with an unknown word is no match.
        if is_partial and held < 3 and held * 3 <= len(query.terms):
            return
        found = sorted(
            zip(scores, document.sections, strict=True),
            key=lambda pair: (query.name not in pair[1].names, -pair[0]),
        )
        for at, (score, section) in enumerate(found):
            if query.name in section.names:
                rank = ResultGroup.NAMED
                score += _exactness(query, document, section)
            elif at and (is_partial or not self._has_a_word(section)):
                continue
            elif at:
                rank = ResultGroup.FURTHER
            else:
                rank = ResultGroup.PARTIAL if is_partial else ResultGroup.FULL
            if query.is_english_sentence and not at:
                # A long page has every word of a sentence just by chance.
                rank = min(rank, ResultGroup.FULL)
            score += page_score
            match = Match(rank, score, path, document, section, is_partial)
            self._matches.append(match)

    def _has_a_word(self, section: IndexedSection) -> bool:
        return any(word in section.body.folded for word in self._query.words)


def _exactness(
    query: Query, document: Document, section: IndexedSection
) -> int:
    """Among named sections, a whole heading and a page's title come first."""
    return 1000 * (
        (query.name in section.names[:2])
        + (query.name == section.names[0])
        + (section.heading == document.sections[0].heading)
    )
