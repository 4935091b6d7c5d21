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
from utils.labels import label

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


class _CodeLine(NamedTuple):
    """`before` and `after` the change are None where there is no such line."""

    before: str | None
    after: str | None
    is_highlighted: bool

    @property
    def is_changed(self) -> bool:
        return self.before != self.after


def read_marked_lines(pre: HtmlElement, language: str) -> list[_CodeLine]:
    """The lines of a listing that has any marks. Its lines must be ended."""
    # A diff's own signs say it all.
    found = () if language == "diff" else _CANDIDATES(pre)
    marks = {each: mark for each in found if (mark := _mark(each))}
    named = _NAMED.search(pre.get("class", ""))
    numbers = named[1] if named else pre.get("data-line", "")
    if not (marks or numbers):
        return []
    ranges = [(int(a), int(b or a)) for a, b in _RANGE.findall(numbers)]
    rows: list[list[tuple[str, str]]] = [[]]
    for text, mark in _pieces(pre, "", marks):
        first, *rest = text.replace("\xa0", " ").split("\n")
        rows[-1].append((first, mark))
        rows += ([(each, mark)] for each in rest)
    looks = [{mark for text, mark in row if text.strip()} for row in rows]
    lights = {_HIGHLIGHT, *_on_whole_lines(looks)}
    lines = []
    for number, (row, own) in enumerate(zip(rows, looks, strict=True), 1):
        is_named = any(first <= number <= last for first, last in ranges)
        is_lit = bool(own & lights or (own and is_named))
        before, after = _without(row, _ADDED), _without(row, _REMOVED)
        lines.append(_CodeLine(before, after, is_lit))
    return lines


def write_marked_lines(
    pre: HtmlElement, lines: list[_CodeLine], language: str
) -> None:
    """Replaces the listing's text, and adds remarks in the page's language."""
    kept = [line for line in lines if line.after is not None]
    while kept and not (kept[0].after or "").strip():
        del kept[0]
    texts = [line.after or "" for line in kept]
    pre.text = "\n".join(texts)
    added = [n for n, line in enumerate(kept, 1) if line.is_changed]
    lit = [n for n, line in enumerate(kept, 1) if line.is_highlighted]
    spans = (_span(run, "-") for run in _runs(sorted({*added, *lit})))
    pre.set(HIGHLIGHTED, " ".join(spans))
    # Each remark goes right after the listing, so the last is put first.
    if any(line.is_changed and line.before is not None for line in lines):
        tree.put_after(pre, _diff(lines))
        tree.put_after(pre, _remark("Changes", [], texts, language))
    elif added:
        tree.put_after(pre, _remark("Added", added, texts, language))
    if lit:
        tree.put_after(pre, _remark("Highlighted", lit, texts, language))


def _pieces(
    element: HtmlElement, mark: str, marks: dict[HtmlElement, str]
) -> Iterator[tuple[str, str]]:
    """Each piece of text in an element, with the mark that it has."""
    if (own := marks.get(element)) and not (mark and own in (_BOLD, _SHADED)):
        mark = own
    yield element.text or "", mark
    for child in element:
        yield from _pieces(child, mark, marks)
        yield child.tail or "", mark


def _remark(
    title: str, numbers: list[int], texts: list[str], language: str
) -> HtmlElement:
    """Describe marked lines by quoting the first and last of each run."""
    remark = tree.new("p", tree.new("em", f"{label(title, language)}:"))
    for at, run in enumerate(_runs(numbers)):
        form = "lines {numbers}" if run[1:] else "line {numbers}"
        place = label(form, language, numbers=_span(run, "–"))
        lead = f", {place} " if at else f" {place} "
        for number in dict.fromkeys((run[0], run[-1])):
            text = texts[number - 1].strip()
            if len(text) > _QUOTED:
                text = text[:_QUOTED].rstrip() + "…"
            remark[-1].tail, lead = lead, " … "
            remark.append(tree.new("code", text))
    return remark


def _diff(lines: list[_CodeLine]) -> HtmlElement:
    """The changed lines, each run of them after the line above it."""
    rows = []
    for at, line in enumerate(lines):
        if line.is_changed:
            rows += [f"-{line.before}"] * (line.before is not None)
            rows += [f"+{line.after}"] * (line.after is not None)
        elif any(below.is_changed for below in lines[at + 1 : at + 2]):
            rows.append(f" {line.after}")
    return tree.new("pre", "\n".join(rows), **{LANGUAGE: "diff"})


def _mark(element: HtmlElement) -> str:
    if element.get("data-highlighted-line") is not None:
        return _HIGHLIGHT
    names = [*tree.classes(element), *element.get("data-diff", "").split()]
    # Highlight, the program, gives every token the class "hl" and another.
    is_token = "hl" in names and names[1:] and "line" not in names
    if is_token or "token" in names:
        return ""
    style = element.get("style", "")
    found = (m for m in _CLASSES if any(map(_CLASSES[m].fullmatch, names)))
    styled = (mark for mark in _STYLES if _STYLES[mark].search(style))
    return next(found, "") or _TAGS.get(str(element.tag)) or next(styled, "")


def _on_whole_lines(rows: list[set[str]]) -> Iterator[str]:
    """The looks that set some lines off from the others."""
    for look in (_BOLD, _SHADED):
        having = [row for row in rows if look in row]
        is_whole = all(len(row) == 1 for row in having)
        if is_whole and len(having) < sum(map(bool, rows)):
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
