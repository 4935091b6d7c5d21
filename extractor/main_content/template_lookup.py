"""How one page consults the template of its manual."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from lxml.html import HtmlElement

from utils.records.template import Layout, ManualTemplate, TemplateUse
from utils.text import fingerprint, letters, size_of

# text     a line of the theme
# pattern  a line of the theme, less its numbers and the page's title
# site     a part of <title> that names the site
# heading  a first heading that most pages have
# affix    with no text: most pages have the site's name in their heading
# manual   with no text: the template was learnt from enough pages
# drawn    with no text: those pages were renderings
TextKind = Literal[
    "text", "pattern", "site", "heading", "affix", "manual", "drawn"
]

_NUMBERS = re.compile(r"\b(?=[a-f]*\d)[\da-f]{7,40}\b|\d+")
_ZEROS = re.compile("00+")
_MONTHS = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri"
    r"|sat|sun)[a-z]{0,6}\b(?=\W{1,2}(\d|[a-z]{3}\W{1,2}\d))"
)
# A date, a time, a version, a commit, or a counter such as "3 of 10".
_CHANGES_BY_ITSELF = re.compile(
    r"\d[-./:年]\s?\d|\b(19|20)\d\d\b|\d\s*(/|[^\W\d]{2,3}\s)\s*\d"
    r"|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b"
)
# These look like a date or a version, and state a fact about their page: an
# IP address, a measure, a range, or a number after which something holds.
_STATES_A_FACT = re.compile(
    r"(?<![\d.])(10|127|172|192)(\.\d{1,3}){3}"
    r"|(?<![\d./:-])\d+(\.\d\d?|-\d+)\s?"
    r"([%秒分倍件個]|時間|文字|([KMGT]i?B|[mc]m|ms|kg|[kMG]?Hz|V|W)(?![A-Za-z]))"
    r"|\d日?\s?(以降|以上|以下|以前|まで)|既定|デフォルト|初期値|非推奨|廃止|終了|期限"
    r"|(?i:\b(since|until|default|deprecated|(added|new|removed) in"
    r"|(or|and) (later|newer|higher|above)|end of (life|support))\b)"
)
_LANDMARK_TAGS = ("header", "nav", "main", "aside", "footer", "article")
_FRAMING_TAGS = (
    *_LANDMARK_TAGS,
    *("div", "section", "center", "form", "table", "tbody", "tr", "td"),
)
_PAGE_TAGS = ("html", "body")
_MARK_DEPTH = 3
_SHORTEST_NAME = 4


def text_fingerprint(kind: TextKind, text: str) -> int:
    return fingerprint(kind, letters(text))


@lru_cache(maxsize=4096)
def _without_numbers(text: str) -> str:
    masked = _NUMBERS.sub("0", _MONTHS.sub("", text.lower()))
    return _ZEROS.sub("0", letters(masked))


def pattern_of(text: str, names: Iterable[str]) -> str:
    """A text without its numbers, and without these names of its page."""
    pattern = _without_numbers(text)
    for name in names:
        pattern = pattern.replace(name, "")
    return pattern


def page_names(*titles: str) -> list[str]:
    """The `names` for `pattern_of`, longest first."""
    long = (title for title in titles if size_of(title) >= _SHORTEST_NAME)
    names = set(map(_without_numbers, long))
    return sorted(names, key=lambda name: (-len(name), name))


@lru_cache(maxsize=4096)
def has_plain_number(text: str) -> bool:
    """Whether it has a number that may be data, such as a port or a limit."""
    return any(map(str.isdigit, text)) and bool(
        _STATES_A_FACT.search(text) or not _CHANGES_BY_ITSELF.search(text)
    )


def layout_marks(document: HtmlElement) -> set[str]:
    """The named containers in the upper levels of a page, above its text."""

    def marks(parent: HtmlElement, depth: int) -> Iterator[str]:
        # A wrapper around the whole page is not counted as a level.
        depth -= len(parent) > 1
        for child in parent.iterchildren(*_FRAMING_TAGS):
            names = (child.get("id") or child.get("class", "")).split()
            if names or child.tag in _LANDMARK_TAGS:
                yield " ".join((str(child.tag), *names[:1]))
            text = next(child.iterchildren("p", "pre", "h2"), None)
            if depth > 0 and text is None:
                yield from marks(child, depth)

    bodies = document.iterfind("body")
    return {mark for body in bodies for mark in marks(body, _MARK_DEPTH)}


def _shape_of(document: HtmlElement) -> int:
    """The way down to the first heading, which a layout's pages share."""
    heading = next(document.iter("h1", "h2"), document)
    outer = (e for e in heading.iterancestors() if e.tag not in _PAGE_TAGS)
    return fingerprint(*(f"{e.tag!s} {e.get('class')}" for e in outer))


class TemplateLookup:
    """A manual's template, and a record of what one page looked up in it.

    The record tells later whether another template would change the page.
    """

    def __init__(
        self, template: ManualTemplate | None = None, is_rendered: bool = False
    ) -> None:
        self._is_rendered = is_rendered
        self._template = template or ManualTemplate()
        self._answers: dict[int, bool] = {}
        self._layout, self._shape = -1, 0
        self.uses_all_drops = True

    def has(self, kind: TextKind, text: str = "") -> bool:
        asked = text_fingerprint(kind, text)
        self._answers[asked] = asked in self._template.repeated
        return self._answers[asked]

    @property
    def knows_theme(self) -> bool:
        """Plain pages do not show the chrome that scripts draw."""
        return self.has("drawn" if self._is_rendered else "manual")

    def choose_layout(self, document: HtmlElement) -> Layout:
        """The layout with most in common with the page, or an empty one."""
        self._shape = _shape_of(document)
        layouts = self._template.layouts
        if not self._template.digest():
            return Layout()
        marks = layout_marks(document) if layouts[1:] else set()
        shares = [
            len(marks.intersection(each.marks)) / (len(each.marks) + 1)
            for each in layouts
        ]
        self._layout = shares.index(max(shares))
        return layouts[self._layout]

    def use(self, extraction: int) -> TemplateUse:
        answers = self._answers.items()
        return TemplateUse(
            self._template.digest(self.uses_all_drops),
            self._layout,
            tuple(asked for asked, found in answers if found),
            tuple(asked for asked, found in answers if not found),
            extraction,
            self._shape,
        )
