"""Keeps the marks on a listing's highlighted, added and removed lines.

The code block holds the code as it should be typed, so it has no removed line.
A remark below the block says what was marked, because most Markdown viewers
cannot colour lines.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HIGHLIGHTED, LANGUAGE

_HIGHLIGHT, _ADDED, _REMOVED = "highlight", "added", "removed"
# Highlighters give these looks to tokens too. They are marks in a listing
# that has them only on whole lines.
_BOLD, _SHADED = "bold", "shaded"
_TAGS = {
    "mark": _HIGHLIGHT,
    "ins": _ADDED,
    **dict.fromkeys(("del", "s", "strike"), _REMOVED),
    **dict.fromkeys(("b", "strong"), _BOLD),
}
_STYLES = {
    _REMOVED: re.compile("line-through"),
    _SHADED: re.compile(r"background(-color)?:(?! *(transp|none|inherit))"),
}
_OF_A_LINE = r"(\S*(diff|line)[-_]+)?"
_CLASSES = {
    _REMOVED: re.compile(
        rf"{_OF_A_LINE}(del(eted)?|removed?)|\S*diff-(remove|del)\S*"
    ),
    _ADDED: re.compile(
        rf"{_OF_A_LINE}(ins(erted)?|add(ed)?)|\S*diff-(add|ins)\S*"
    ),
    _HIGHLIGHT: re.compile(
        r"hll?|mark|highlighted|has-focus|\S*line[-_]+highlight(ed)?"
        r"|\S*highlight(ed)?-(code-)?line\S*"
    ),
}
# Most elements of a listing are tokens, with a short class of their own.
_CANDIDATES = XPath(
    "descendant::*[not(self::span) or string-length(@class) > 2 or @class='hl'"
    " or @data-highlighted-line or @data-diff"
    " or contains(@style, 'background') or contains(@style, 'through')]"
)
# Prism and SyntaxHighlighter name the lines, and colour them by script.
_NAMED = re.compile(r"highlight: *\[?([\d, -]+)")
_RANGE = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")
_QUOTED = 60


class _Words(NamedTuple):
    highlighted: str
    added: str
    changes: str
    line: str
    lines: str


_ENGLISH = _Words("Highlighted", "Added", "Changes", "line {}", "lines {}")
_WORDS = {"ja": _Words("強調", "追加", "変更点", "{}行目", "{}行目")}


class _CodeLine(NamedTuple):
    """`before` and `after` the change are None where there is no such line."""

    before: str | None
    after: str | None
    is_highlighted: bool


class MarkedLines:
    """The highlighted, added and removed lines of one code block.

    Create it while the block still has its markup, and its lines are ended.
    """

    def __init__(self, pre: HtmlElement, language: str) -> None:
        self._pre = pre
        # A diff's own signs say it all.
        found = () if language == "diff" else _CANDIDATES(pre)
        self._marks = {each: mark for each in found if (mark := _mark(each))}
        named = _NAMED.search(pre.get("class", ""))
        numbers = named[1] if named else pre.get("data-line", "")
        self._named = [
            range(int(first), int(last or first) + 1)
            for first, last in _RANGE.findall(numbers)
        ]
        self._lines = list(self._read()) if self._marks or numbers else []

    def __bool__(self) -> bool:
        return any(
            line.is_highlighted or line.before != line.after
            for line in self._lines
        )

    def write(self, page_language: str) -> None:
        """Replaces the listing's text, and puts the remarks after it."""
        words = _WORDS.get(page_language[:2], _ENGLISH)
        kept = [line for line in self._lines if line.after is not None]
        while kept and not (kept[0].after or "").strip():
            del kept[0]
        texts = [line.after or "" for line in kept]
        self._pre.text = "\n".join(texts)
        added = [n for n, e in enumerate(kept, 1) if e.before != e.after]
        lit = [n for n, e in enumerate(kept, 1) if e.is_highlighted]
        remarks = []
        if lit:
            remarks.append(self._remark(words.highlighted, lit, texts, words))
        if any(e.before not in (None, e.after) for e in self._lines):
            remarks += (self._label(words.changes), self._diff())
        elif added:
            remarks.append(self._remark(words.added, added, texts, words))
        spans = (_span(run, "-") for run in _runs(sorted({*added, *lit})))
        self._pre.set(HIGHLIGHTED, " ".join(spans))
        for remark in reversed(remarks):
            tree.put_after(self._pre, remark)

    def _read(self) -> Iterator[_CodeLine]:
        rows: list[list[tuple[str, str]]] = [[]]
        for text, mark in self._pieces(self._pre, ""):
            first, *rest = text.replace("\xa0", " ").split("\n")
            rows[-1].append((first, mark))
            rows += ([(each, mark)] for each in rest)
        marks = [{mark for text, mark in row if text.strip()} for row in rows]
        lights = {_HIGHLIGHT, *_on_whole_lines(marks)}
        for number, row in enumerate(rows, 1):
            is_lit = not lights.isdisjoint(marks[number - 1])
            is_named = any(number in each for each in self._named)
            yield _CodeLine(
                _without(row, _ADDED),
                _without(row, _REMOVED),
                is_lit or (is_named and any(t.strip() for t, _ in row)),
            )

    def _pieces(
        self, element: HtmlElement, mark: str
    ) -> Iterator[tuple[str, str]]:
        if (own := self._marks.get(element)) and not (
            mark and own in (_BOLD, _SHADED)
        ):
            mark = own
        yield element.text or "", mark
        for child in element:
            yield from self._pieces(child, mark)
            yield child.tail or "", mark

    def _label(self, text: str) -> HtmlElement:
        line = tree.new("p")
        line.append(tree.new("em", f"{text}:"))
        return line

    def _remark(
        self, label: str, numbers: list[int], texts: list[str], words: _Words
    ) -> HtmlElement:
        """Describe marked lines by quoting the first and last of each run."""
        remark = self._label(label)
        for at, run in enumerate(_runs(numbers)):
            form = words.lines if run[1:] else words.line
            lead = f"{', ' if at else ' '}{form.format(_span(run, '–'))} "
            for number in dict.fromkeys((run[0], run[-1])):
                text = texts[number - 1].strip()
                if len(text) > _QUOTED:
                    text = text[:_QUOTED].rstrip() + "…"
                remark[-1].tail, lead = lead, " … "
                remark.append(tree.new("code", text))
        return remark

    def _diff(self) -> HtmlElement:
        """The changed lines, each run of them after the line above it."""
        rows = []
        for at, (before, after, _) in enumerate(self._lines):
            if before == after:
                below = self._lines[at + 1 : at + 2]
                if below and below[0].before != below[0].after:
                    rows.append(f" {after}")
                continue
            rows += [f"-{before}"] * (before is not None)
            rows += [f"+{after}"] * (after is not None)
        return tree.new("pre", "\n".join(rows), **{LANGUAGE: "diff"})


def _mark(element: HtmlElement) -> str:
    if element.get("data-highlighted-line") is not None:
        return _HIGHLIGHT
    names = [*tree.classes(element), *element.get("data-diff", "").split()]
    if "token" in names:
        return ""
    found = (m for m in _CLASSES if any(map(_CLASSES[m].fullmatch, names)))
    styled = (
        m for m in _STYLES if _STYLES[m].search(element.get("style", ""))
    )
    mark = next(found, "") or _TAGS.get(str(element.tag)) or next(styled, "")
    # Highlight, the program, gives every token the class "hl" and another.
    if "hl" in names and names[1:] and "line" not in names:
        return ""
    return mark


def _on_whole_lines(rows: list[set[str]]) -> Iterator[str]:
    """The looks that set some lines off from the others."""
    for look in (_BOLD, _SHADED):
        having = [row for row in rows if look in row]
        if all(len(row) == 1 for row in having) and (
            len(having) < sum(map(bool, rows))
        ):
            yield look


def _without(row: list[tuple[str, str]], mark: str) -> str | None:
    text = "".join(text for text, own in row if own != mark)
    had_some = any(text and own == mark for text, own in row)
    return None if had_some and not text.strip() else text


def _runs(numbers: list[int]) -> list[list[int]]:
    groups = groupby(enumerate(numbers), lambda each: each[1] - each[0])
    return [[number for _, number in group] for _, group in groups]


def _span(run: list[int], dash: str) -> str:
    return f"{run[0]}{dash}{run[-1]}" if run[1:] else str(run[0])
