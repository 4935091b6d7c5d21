"""Finds which old page is which new page: by text, then title and address.

`update` and `diff` pair pages with it, and a merge pairs sections.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Postfix

from utils.text import alphanumeric, fingerprint, folded, similarity, words

_NOT_READ = re.compile(
    r"(?<=\])\([^()\s]*\)|<[^<>\n]+>| \^[\w-]+$|^# .*|^[ >#]*[\d.\\]+ ", re.M
)
_SENTENCE_END = re.compile(r"\n|。|\. ")
_NUMBERING = re.compile(r"^[\d.\s]+(?=\D)")
_DIGITS = re.compile(r"\d+")

# Samples of this size keep tens of thousands of pages within memory.
_MOST_SENTENCES, _EXCERPT_LENGTH = 150, 1500
_MOST_CANDIDATES = 20
_LONG_SENTENCE, _LEAST_EVIDENCE = 60, 20
# The share of their text that two pages must have in common.
_WITH_TEXT_ALONE, _WITH_TITLE, _WITH_ADDRESS, _ALL = 0.6, 0.4, 0.25, 0.999


class PageText(NamedTuple):
    """One version of a page, with its Markdown but no front matter.

    `id` names the page in the result, and is its `address` by default.
    """

    address: str
    title: str
    text: str
    id: str = ""


def pair_pages(
    old: Iterable[PageText],
    new: Iterable[PageText],
    *,
    redirects: Mapping[str, str] = {},
    neighbours: Iterable[str] = (),
) -> dict[str, str]:
    """The id of the new page that each old page has become, if it has one.

    No page is in two pairs. `redirects` maps old addresses to new ones.
    `neighbours` are the texts of other pages of the site: what they have too
    says little about which page is which.
    """
    olds, news = list(map(_ComparedPage, old)), list(map(_ComparedPage, new))
    others = [_ComparedPage(PageText("", "", text)) for text in neighbours]
    scorer = _Scorer(olds, news, others, redirects)
    ranked = sorted(
        (-score, -Postfix.similarity(a.address, b.address), a.id, b.id)
        for a in olds
        for b in scorer.candidates(a)
        if (score := scorer.score(a, b))
    )
    pairs: dict[str, str] = {}
    taken = set()
    for *_, old_id, new_id in ranked:
        if old_id not in pairs and new_id not in taken:
            pairs[old_id] = new_id
            taken.add(new_id)
    _add_pages_that_moved_with_their_folder(olds, news, pairs)
    return pairs


class _ComparedPage:
    """The parts of a page that are compared."""

    def __init__(self, page: PageText) -> None:
        self.id, self.address = page.id or page.address, page.address
        self.title = folded(_NUMBERING.sub("", page.title))
        text = _NOT_READ.sub("", page.text)
        self._excerpt = text[:_EXCERPT_LENGTH]
        letters = (alphanumeric(s) for s in _SENTENCE_END.split(text))
        # The last six bits of a sentence's number hold its length.
        numbers = {
            fingerprint(each) << 6 | min(len(each), _LONG_SENTENCE)
            for each in letters
            if each
        }
        self.sentences = heapq.nsmallest(_MOST_SENTENCES, numbers)

    @cached_property
    def words(self) -> set[str]:
        return words(self._excerpt)


class _Scorer:
    """Says how well two pages match. Rare sentences count for the most."""

    def __init__(
        self,
        olds: list[_ComparedPage],
        news: list[_ComparedPage],
        others: list[_ComparedPage],
        redirects: Mapping[str, str],
    ) -> None:
        self._redirects = redirects
        self._by_address = {page.address: page for page in news}
        self._old_addresses = {page.address for page in olds}
        self._by_title = defaultdict(list)
        for page in news:
            self._by_title[page.title].append(page)
        self._pages_with = _count(olds) | _count(news)
        self._by_sentence = defaultdict(list)
        for page in news:
            for sentence in self._rarest(page):
                self._by_sentence[sentence].append(page)
        self._pages_with += _count(others)
        self._totals = {p: self._weight(p.sentences) for p in (*olds, *news)}
        uses = Counter(word for page in others for word in page.words)
        self._common_words = {
            word for word, n in uses.items() if n > max(len(others) / 2, 1)
        }

    def _rarest(self, page: _ComparedPage) -> list[int]:
        count = self._pages_with.__getitem__
        return sorted(page.sentences, key=count)[: 2 * _MOST_CANDIDATES]

    def candidates(self, old: _ComparedPage) -> set[_ComparedPage]:
        votes = Counter(
            page
            for sentence in old.sentences
            for page in self._by_sentence.get(sentence, [])[:_MOST_CANDIDATES]
        )
        found = {page for page, _ in votes.most_common(5)}
        address = self._redirects.get(old.address, old.address)
        if address in self._by_address:
            found.add(self._by_address[address])
        if len(namesakes := self._by_title[old.title]) <= _MOST_CANDIDATES:
            found.update(namesakes)
        return found

    def score(self, old: _ComparedPage, new: _ComparedPage) -> float:
        """Zero for two different pages."""
        shared = set(old.sentences).intersection(new.sentences)
        total = self._totals[old] + self._totals[new]
        text = 2 * self._weight(shared) / total if total else 1
        same_title = old.title == new.title
        if new.address == self._redirects.get(old.address, old.address):
            if same_title or _titles_alike(old, new):
                # A page that gave most of its text to a new page stays itself.
                return text + (0.6 if same_title and text > 0.2 else 0.2)
            if text >= _WITH_ADDRESS or self._words_alike(old, new):
                return text + 0.1
        elif same_title:
            if text >= _WITH_TITLE or self._words_alike(old, new):
                return text + 0.15
        elif sum(each & 63 for each in shared) >= _LEAST_EVIDENCE:
            # "Error 101" and "Error 102" are two pages, however alike, unless
            # the pages around them were renumbered.
            renumbered = (
                old.address in self._by_address
                or new.address in self._old_addresses
            )
            must_be_equal = _titles_alike(old, new) and not renumbered
            if text >= (_ALL if must_be_equal else _WITH_TEXT_ALONE):
                return text
        return 0

    def _weight(self, sentences: Iterable[int]) -> float:
        return sum((s & 63) / self._pages_with[s] ** 2 for s in sentences)

    def _words_alike(self, old: _ComparedPage, new: _ComparedPage) -> bool:
        """For a release that touched every sentence of a page."""
        own = [each.words - self._common_words for each in (old, new)]
        return all(own) and similarity(*own) >= 0.5


def _count(pages: list[_ComparedPage]) -> Counter[int]:
    return Counter(each for page in pages for each in page.sentences)


def _titles_alike(old: _ComparedPage, new: _ComparedPage) -> bool:
    return _DIGITS.sub("", old.title) == _DIGITS.sub("", new.title)


def _add_pages_that_moved_with_their_folder(
    olds: list[_ComparedPage], news: list[_ComparedPage], pairs: dict[str, str]
) -> None:
    """Rewritten pages whose address changed as that of other pages did."""
    taken = set(pairs.values())
    free = {page.address: page for page in news if page.id not in taken}
    addresses = {page.id: page.address for page in news}
    moves: Counter[tuple[str, str]] = Counter()
    for page in olds:
        if page.id in pairs:
            before, after = page.address, addresses[pairs[page.id]]
            same = Postfix.similarity(before, after)
            if "/" in before[len(before) - same :] and before != after:
                moves[before[:-same], after[:-same]] += 1
    for (before, after), _ in moves.most_common(_MOST_CANDIDATES):
        for page in olds:
            if page.id not in pairs and page.address.startswith(before):
                new = free.get(after + page.address[len(before) :])
                if new and _titles_alike(page, new):
                    pairs[page.id] = free.pop(new.address).id
