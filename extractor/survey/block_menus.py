"""Menus that are nested blocks, or several lists under headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement
from msgspec.structs import replace

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.survey.link_lists import INLINE, is_pager, label_of
from extractor.survey.list_menus import HEADER_CLASS, MAX_CAPTION, ListReader
from utils.records.navigation import NavEntry, walk

_MENU_NAME = re.compile(r"(?i)side|menu|nav|tree|(?<![a-z])toc|mokuji")
_LOGO = re.compile(r"logo|brand")
_LEVEL = re.compile(r"(?i)(?:level|lvl?|depth|indent|toc)[-_]?(\d)\b")
_LAYOUT = ("div", "nav", "aside", "main", "table", "tbody", "tr", "td")
_CAPTIONS = (*HEADINGS, "summary", "dt", "th", "button", "label", "strong")
_UNREAD = ("script", "style", "svg", "select", "form", "template", "noscript")
# A sidebar stands near the top of the document.
_SEARCH_DEPTH = 8
_MAX_DEPTH = 60


class _NoMenu(Exception):
    """The block has prose in it."""


class _Part(NamedTuple):
    """What one element holds: entries, or else the words of a caption.
    `depth` counts the blocks down to its first link."""

    element: HtmlElement
    entries: list[NavEntry]
    depth: int = 0
    words: str = ""


def read_block_menus(
    document: HtmlElement, reader: ListReader
) -> Iterator[tuple[HtmlElement, tuple[NavEntry, ...]]]:
    """Each block that says more than the lists that `reader` has read."""
    pending = [(0, body) for body in document.iterchildren("body")]
    while pending:
        depth, block = pending.pop()
        try:
            if not _may_be_menu(block):
                raise _NoMenu
            entries = _read(block, reader, 0).entries
        except _NoMenu:
            if depth < _SEARCH_DEPTH:
                below = block.iterchildren(*_LAYOUT, reversed=True)
                pending += ((depth + 1, each) for each in below)
            continue
        # What stands alone above all the rest is a title, and no level.
        while len(entries) == 1 and (top := entries[0]).children:
            entries = [replace(top, children=())] * bool(top.url)
            entries += top.children
        if (
            entries not in reader.lists.values()
            and len(list(walk(entries))) > 2
        ):
            yield block, tuple(entries)


def _may_be_menu(block: HtmlElement) -> bool:
    if block.tag == "body":
        # A menu for another frame.
        first = block.xpath("string((../head/base | .//a[@href])[1]/@target)")
        return first[:1] not in ("", "_")
    names = " ".join(block.get(each, "") for each in ("id", "class", "role"))
    return block.tag in ("nav", "aside") or bool(_MENU_NAME.search(names))


def _read(element: HtmlElement, reader: ListReader, depth: int) -> _Part:
    if element.tag in ("ul", "ol"):
        return _Part(element, reader.lists.get(element, []), _MAX_DEPTH)
    if element.tag == "a" and element.get("href") is not None:
        return _read_link(element, reader)
    if element.tag in ("main", "article", "pre") or depth > _MAX_DEPTH:
        raise _NoMenu
    parts = [_Part(element, [], words=_words(element.text))]
    for child in element:
        if child.tag not in _UNREAD:
            parts.append(_read(child, reader, depth + 1))
        _words(child.tail)
    parts = [each for each in parts if each.entries or each.words]
    first = next((each for each in parts if each.entries), None)
    if first is None:
        words = _words(" ".join(each.words for each in parts))
        # Such as the page's own headings, which are no caption.
        has_list = tree.holds(element, "ul", "ol")
        return _Part(element, [], words="" if has_list else words)
    below = first.depth + (element.tag not in INLINE)
    return _Part(element, _arranged(parts), below)


def _read_link(link: HtmlElement, reader: ListReader) -> _Part:
    title = label_of(link)
    url = reader.target(link.get("href", ""), False)
    if not url:
        return _Part(link, [], words=title[:MAX_CAPTION])
    if not title or is_pager(link) or _LOGO.search(link.get("class", "")):
        return _Part(link, [])
    return _Part(link, [NavEntry(title, url)])


def _words(text: str | None) -> str:
    words = " ".join(text.split()) if text else ""
    if len(words) > MAX_CAPTION:
        raise _NoMenu
    return words if any(map(str.isalpha, words)) else ""


def _arranged(parts: list[_Part]) -> list[NavEntry]:
    """A caption owns all up to the next, and a row what is set in below it."""
    sections: list[tuple[str, list[_Part]]] = [("", [])]
    for part in parts:
        if part.entries:
            sections[-1][1].append(part)
        elif part is parts[0] or _is_caption(part.element):
            sections.append((part.words, []))
    entries = []
    for caption, rows in sections:
        nested = _nested(rows)
        # Words before a lone link are its number or its icon.
        if caption and rows and (rows[1:] or rows[0].depth):
            nested = [NavEntry(caption, "", tuple(nested))]
        entries += nested
    return entries


def _is_caption(element: HtmlElement) -> bool:
    is_named = bool(HEADER_CLASS.search(element.get("class", "")))
    return is_named or next(element.iter(*_CAPTIONS), None) is not None


def _nested(rows: list[_Part]) -> list[NavEntry]:
    entries: list[NavEntry] = []
    start = 0
    while start < len(rows):
        head, end = rows[start], start + 1
        while end < len(rows) and _is_below(rows[end], head, start == 0):
            end += 1
        entries += head.entries
        if below := _nested(rows[start + 1 : end]):
            children = (*entries[-1].children, *below)
            entries[-1] = replace(entries[-1], children=children)
        start = end
    return entries


def _is_below(row: _Part, head: _Part, head_is_first: bool) -> bool:
    if len(head.entries) > 1 or head.entries[0].children:
        return False
    levels = [_level(each.element) for each in (head, row)]
    if all(levels) and levels[0] != levels[1]:
        return levels[1] > levels[0]
    # A whole branch is the sibling of any row but the one that heads a block.
    is_branch = len(row.entries) == 1 and bool(row.entries[0].children)
    if row.depth <= head.depth or (is_branch and not head_is_first):
        return False
    shares_class = tree.has_class(row.element, *tree.classes(head.element))
    return not (shares_class and row.element.tag == head.element.tag)


def _level(element: HtmlElement) -> str:
    match = _LEVEL.search(element.get("class", ""))
    return element.get("aria-level") or (match[1] if match else "")
