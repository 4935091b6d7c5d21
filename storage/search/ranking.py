"""Chooses the sections that answer a query, and puts them in order."""

from collections.abc import Iterator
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
# More than any score.
_EXACT_NAME = 1000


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
    matches: list[Match] = []
    with index.snapshot():
        relevance = Relevance(index, query)
        for found in _files(index, query, relevance.weights, limit):
            matches += _matches(query, relevance, *found)
    best = max((each.score for each in matches), default=0)
    least = best * _LEAST_SHARE
    return sorted(
        (m for m in matches if not m.is_partial or m.score >= least),
        key=lambda m: (m.rank, -m.score, m.path, m.section.line),
    )


def _files(
    index: SearchIndex, query: Query, weights: dict[str, float], limit: int
) -> Iterator[tuple[str, Document, bool]]:
    """Each file to score, and whether it lacks some word of the query."""

    def candidates() -> Iterator[int]:
        yield from index.with_terms([query.name], "AND")
        yield from index.with_terms(query.terms, "AND")
        yield from index.that_may_hold(" ".join(query.words))

    taken: set[int] = set()
    for number in (each for each in candidates() if each not in taken):
        path, document = index.document(number)
        if query.is_held_by(document):
            taken.add(number)
            yield path, document, False
            if len(taken) == max(limit + 1, _FILES_SCORED):
                break
    enough = 1 if query.is_one_word else _FEW_PAGES
    if len(taken) < enough or query.is_english_sentence:
        # A term that nearly every file has would only cost time.
        least = max(weights.values(), default=0) / 10
        telling = [term for term in weights if weights[term] >= least]
        for number in index.with_terms(telling, "OR")[:_FILES_SCORED]:
            if number not in taken:
                yield *index.document(number), True


def _matches(
    query: Query,
    relevance: Relevance,
    path: str,
    document: Document,
    is_partial: bool,
) -> Iterator[Match]:
    """The sections of one file that are worth showing."""
    page_score, scores, held = relevance.score(document)
    # One pair of letters in common with an unknown word is no match.
    if is_partial and held < 3 and held * 3 <= len(query.terms):
        return
    found = sorted(
        zip(scores, document.sections, strict=True),
        key=lambda pair: (query.name not in pair[1].names, -pair[0]),
    )
    for at, (score, section) in enumerate(found):
        names, text = section.names, section.body.folded
        if query.name in names:
            rank = ResultGroup.NAMED
            # A whole heading and a page's title come first.
            exactness = (query.name in names[:2]) + (query.name == names[0])
            exactness += section.heading == document.sections[0].heading
            score += _EXACT_NAME * exactness
        elif not at:
            # A long page has every word of a sentence just by chance, so a
            # page that lacks one is as good.
            is_last = is_partial and not query.is_english_sentence
            rank = ResultGroup.PARTIAL if is_last else ResultGroup.FULL
        elif not is_partial and any(word in text for word in query.words):
            rank = ResultGroup.FURTHER
        else:
            continue
        score += page_score
        yield Match(rank, score, path, document, section, is_partial)
