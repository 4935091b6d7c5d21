"""How well a page and its sections answer a query, by BM25.

A page's score is that of its whole text plus that of its best section. The
script of an exported site, `search.js`, has the same formula and numbers.
"""

from math import log

from storage.search.document import Document
from storage.search.index import SearchIndex
from storage.search.query import Query

# How soon further occurrences of a term stop counting: BM25's k1.
_SECTION_SATURATION = 1.2
_PAGE_SATURATION = 3
# How much less an occurrence counts in a long text: BM25's b.
_LENGTH_EFFECT = 0.75
# How many occurrences a term in a heading or in the title is worth.
_IN_HEADING = 3
_IN_TITLE_FOR_SECTION = 2
_IN_TITLE_FOR_PAGE = 10
# A section with the words side by side, as they were typed, or apart.
_PHRASE_FACTOR = 1.5
_ALL_TERMS_FACTOR = 1.2
# More than any score, so `redirection` comes before all `redirect`.
_EXACT_FORM = 200


class Relevance:
    """Scores documents for one query."""

    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._query = query
        files, sections, length = index.totals()
        self._page_length = (length + 1) / (files + 1)
        self._section_length = (length + 1) / (sections + 1)
        # A rare term says more than a common one.
        self.weights = {
            term: weight * log(1 + 4 * sections / (1 + times))
            for term, weight in query.terms.items()
            if (times := index.occurrences(term)) or term in query.stems
        }

    def score(self, document: Document) -> tuple[float, list[float], int]:
        """The page's score, each section's, and how many terms it has."""
        query, sections = self._query, document.sections
        lengths = [len(each.body.folded) for each in sections]
        scales = [_scale(each / self._section_length) for each in lengths]
        page_scale = _scale(sum(lengths) / self._page_length)
        page, scores, held = 0.0, [0.0] * len(sections), 0
        terms_in = [0] * len(sections)
        for term, weight in self.weights.items():
            is_stem = term in query.stems
            in_title = min(sections[0].heading.count(term, is_stem=is_stem), 1)
            on_page = 0.0
            for at, section in enumerate(sections):
                times = section.body.count(term, is_stem=is_stem)
                if not times and (at or not in_title):
                    continue
                in_heading = section.heading.count(term, is_stem=is_stem)
                on_page += times + _IN_HEADING * in_heading
                times = times / scales[at] + _IN_HEADING * in_heading
                times += _IN_TITLE_FOR_SECTION * in_title
                terms_in[at] += 1
                scores[at] += weight * times / (times + _SECTION_SATURATION)
            times = on_page / page_scale + _IN_TITLE_FOR_PAGE * in_title
            page += weight * times / (times + _PAGE_SATURATION)
            held += bool(times)
        for at, section in enumerate(sections):
            if query.phrase in section.body.folded:
                # Punctuation alone has no terms, and so no score as yet.
                scores[at] = scores[at] * _PHRASE_FACTOR or 1
                scores[at] += _EXACT_FORM * query.wants_exact_form
            elif terms_in[at] == len(query.terms):
                scores[at] *= _ALL_TERMS_FACTOR
        return page, scores, held


def _scale(relative_length: float) -> float:
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length
