"""Writes the index that search.js reads, a few small files for each query.

rules.js     the patterns by which words.js splits a query
index.js     the first term of each terms file, and the sizes of the sections
terms/N.js   for each term, a posting for each section that has the term
texts/N.js   some sections of one page

The terms that rank a page are those of the `search` command. Two more kinds
only narrow down the sections that may hold a word: any pair of characters
that are not both letters, and an identifier's tail from each capital on.

A posting holds the section's number, four bits that count the term, one bit
for a term in the heading, and five bits for the term's places in the section,
modulo five. The places rule out most sections that have the parts of a word
but not the word.

The files are scripts, as a browser lets a site in a folder load nothing else.
"""

import hashlib
import json
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from storage.search import words

LONGEST_TERM = 48

_TAIL = re.compile(r"(?<=[a-z0-9])[A-Z]|(?<=[A-Z])[A-Z][a-z]|(?<=\D)\d")
# At each character, the pair that starts there, or "" within a word.
_OTHER = f"(?!{words.LETTER})."
_PAIR = re.compile(f"(?=({_OTHER}.|.{_OTHER})?).")
_PLACES = (1, 2, 4, 8, 16)
_ANYWHERE = sum(_PLACES)
_MOST_COUNTED = 15
_LENGTH_STEP = 50
_HEADING = re.compile(r'<h([1-6]) id="([^"]*)">(.*?)</h[1-6]>', re.DOTALL)
_CODE = re.compile("<code>[^<]*</code>")
_NOT_CONTENT = re.compile(
    r'<a class="headerlink".*?</a>|<footer.*?</footer>', re.DOTALL
)
_PARTING_TAG = re.compile(r"<(?:br|li|p|pre|td|th)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_TEXT_FILE_CHARACTERS = 4000
_PIECE = re.compile(r"(?s).{1,4000}(?:\n|\Z)|.{4000}")
_TERMS_FILE_BYTES = 24_000


class Section(NamedTuple):
    """A heading and its text. A long text comes in several of these."""

    fragment: str
    heading: str
    text: str
    names: list[str]


class SiteSearchIndex:
    """Collects the postings of all pages, and writes the files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._lengths: list[int] = []
        self._per_page: list[int] = []
        self._per_text: list[int] = []
        self._version = hashlib.sha256()

    def add(self, about: dict[str, str], html: str) -> None:
        sections = list(_sections(html, about["title"]))
        for section in sections:
            self._add_section(section)
        self._per_page.append(len(sections))
        while sections:
            taken = size = 0
            while taken < len(sections) and size < _TEXT_FILE_CHARACTERS:
                size += len(sections[taken].text)
                taken += 1
            texts = [section[:3] for section in sections[:taken]]
            name = f"texts/{len(self._per_text)}"
            self._write(name, {**about, "sections": texts})
            self._per_text.append(taken)
            del sections[:taken]

    def _add_section(self, section: Section) -> None:
        # Only the first piece of a long section has names.
        heading = section.heading if section.names else ""
        text = f"{heading}\n{section.text}"
        folded = words.fold(text)
        counts = Counter(_ranking_terms(text, folded))
        in_heading = set(_ranking_terms(heading, words.fold(heading)))
        places: dict[str, int] = defaultdict(int)
        pairs = _PAIR.findall("".join(folded.split()) + " ")
        for pair, place in zip(pairs, cycle(_PLACES)):
            places[pair] |= place
        places.pop("", None)
        # The count of a name says how much of the heading it is.
        for at, name in enumerate(section.names):
            counts[name[:LONGEST_TERM]] = max(3 - at, 1)
        for term in (*counts, *_tails(text)):
            places.setdefault(term, _ANYWHERE)
        number = len(self._lengths)
        self._lengths.append(len(folded) // _LENGTH_STEP + 1)
        for term, bits in places.items():
            bits |= min(counts[term], _MOST_COUNTED) << 6
            bits |= (term in in_heading) << 5
            self._postings[term].append(number << 10 | bits)

    def finish(self) -> None:
        files: list[tuple[str, int]] = []
        for terms, size in self._term_files():
            self._write(f"terms/{len(files)}", terms)
            files.append((terms[0][0], size))
        index = {
            "version": self._version.hexdigest()[:12],
            "lengths": "".join(map(_digits, self._lengths)),
            "longestTerm": LONGEST_TERM,
            "terms": files,
            "sectionsPerPage": self._per_page,
            "sectionsPerText": self._per_text,
        }
        self._write("index", index)
        self._write("rules", words.RULES)

    def _term_files(self) -> Iterator[tuple[list[tuple[str, str]], int]]:
        """A very common term is alone in its file, so that no other pays."""
        terms: list[tuple[str, str]] = []
        size = 0
        # In JavaScript's order.
        for term in sorted(self._postings, key=_utf16):
            encoded = _encoded(self._postings.pop(term))
            more = len(term.encode()) + len(encoded) + len('["",""],')
            if terms and size + more > _TERMS_FILE_BYTES:
                yield terms, size
                terms, size = [], 0
            terms.append((term, encoded))
            size += more
        if terms:
            yield terms, size

    def _write(self, name: str, value: object) -> None:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        data = f'searchFileLoaded("{name}",{text})'.encode()
        self._version.update(data)
        path = self._folder / f"{name}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _sections(html: str, title: str) -> Iterator[Section]:
    """The first section's heading stands for the page's title."""
    before, *rest = _HEADING.split(_NOT_CONTENT.sub("", html))
    if _text(before) or not rest:
        rest = ["0", "", escape(title), before, *rest]
    for at in range(0, len(rest), 4):
        level, fragment, markup, body = rest[at : at + 4]
        heading, is_code = _text(markup), bool(_CODE.fullmatch(markup))
        names = words.names_of(
            heading, title, level=int(level), is_code=is_code
        )
        for piece in _PIECE.findall(_text(body)) or [""]:
            yield Section(unescape(fragment), heading, piece, names)
            names = []


def _text(html: str) -> str:
    text = unescape(_TAG.sub("", _PARTING_TAG.sub("\n", html)))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _ranking_terms(text: str, folded: str) -> list[str]:
    stems = [stem[:LONGEST_TERM] for stem in words.stems(text)]
    return stems + words.unspaced_terms(folded)


def _tails(text: str) -> Iterator[str]:
    for word in sorted(set(words.words(text))):
        for start in (0, *(tail.start() for tail in _TAIL.finditer(word))):
            yield word[start : start + LONGEST_TERM].lower()


def _utf16(term: str) -> bytes:
    return term.encode("utf-16-be")


def _encoded(postings: "array[int]") -> str:
    """Each section is counted from the one before."""
    steps = zip(postings, [0, *postings], strict=False)
    return "".join([_digits(now - (before & ~1023)) for now, before in steps])


@lru_cache(maxsize=1 << 16)
def _digits(number: int) -> str:
    """Base 32, lowest digit first. The last is from `#`, the rest from `^`."""
    if number < 32:
        return chr(ord("#") + number)
    return chr(ord("^") + number % 32) + _digits(number // 32)


_index: SiteSearchIndex
_in_navigation: set[str]


def on_pre_build(config: Any) -> None:
    global _index
    _index = SiteSearchIndex(Path(config.site_dir, "search"))
    config.extra["has_search_index"] = True


def on_nav(nav: Any, **_: Any) -> None:
    global _in_navigation
    _in_navigation = {page.file.src_uri for page in nav.pages}


def on_page_content(html: str, page: Any, **_: Any) -> None:
    path, is_mirrored = page.file.src_uri, "source_url" in page.meta
    is_menu = path == "index.md" and not is_mirrored
    is_copy_of_home = is_mirrored and path not in _in_navigation
    if not (is_menu or is_copy_of_home):
        title = str(page.meta.get("title") or unescape(page.title))
        above = [unescape(each.title) for each in reversed(page.ancestors)]
        trail = " › ".join(each for each in above if each != title)
        _index.add({"url": page.url, "title": title, "trail": trail}, html)


def on_post_build(**_: Any) -> None:
    _index.finish()
