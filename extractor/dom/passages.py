"""Splits a page into passages, to compare its plain and rendered forms."""

import re
from collections.abc import Iterator
from functools import cached_property

from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS
from utils.text import without_spaces

# Holds text that stands between blocks, until the comparison is over.
RUN = "vault-run"
WAITING = re.compile(
    r"(?i)\bloading\b|please wait|読み込み中|読込中|加载中"
    r"|(enable|requires?|needs?) javascript|javascript ?を有効"
)

# A tick or a circle in a cell says as much as a word.
_WORD = re.compile(r"\w+|[\u00d7\u2190-\u2bff]")
_UNREAD = ("script", "style", "noscript", "template")
_DRAWINGS = ("svg", "canvas", "math", "mjx-container")
_TYPESET = re.compile(r"(^| )(katex|MathJax|MJX_)")
_SOURCE = re.compile(
    r"(?i)\b(mermaid|plantuml|graphviz|diagram|math|tex|arithmatex)\b"
)
_TEX = re.compile(r"\\[(\[]|\\begin\{|\$\$|\$[^\s$][^$]*\$")
_CONTROL_ROLES = ("button", "toolbar", "tooltip", "search")
_CONTROL_CLASS = re.compile(r"(?i)(^|[\s_-])(btn|button|print|copy)($|\s)")
_LABEL_LENGTH = 80


class Passage:
    """A block with no block in it.

    It `is_source` when it is code, or text for a script to draw. `key` is the
    same for a passage that no script has changed.
    """

    def __init__(self, element: HtmlElement, in_control: bool) -> None:
        self.element, self.is_listing = element, element.tag == "pre"
        self.drawings, self.images, self.is_source = 0, 0, False
        self._texts: list[str] = []
        # The texts of its buttons and other controls.
        self._labels: list[str] = []
        self._read(element, in_control)
        self.text = "".join(self._texts)
        self.letters = without_spaces(self.text)
        self.is_source |= bool(_TEX.search(self.text))
        shown = self.letters + without_spaces("".join(self._labels))
        self.key = (element.tag, shown, self.drawings, self.images)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.text) or self.text.split())

    @property
    def is_control(self) -> bool:
        return not (self.words or self.drawings or self.images)

    def _read(self, element: HtmlElement, in_control: bool) -> None:
        tag = element.tag
        if element.get("type", "").startswith("math/tex"):
            self.is_source = True
            self._texts.append(f" {element.text or ''} ")
        elif _is_drawing(element) and tag not in _UNREAD:
            self.drawings += not (in_control or _is_control(element))
            self._texts.append(" ")
        elif tag not in _UNREAD:
            in_control = in_control or _is_control(element)
            self.images += tag == "img" and not in_control
            if tag == "pre" or _SOURCE.search(element.get("class", "")):
                self.is_source = True
            texts = self._labels if in_control else self._texts
            texts.append("\n" if tag in BLOCKS or tag == "br" else "")
            texts.append(element.text or "")
            for child in element:
                self._read(child, in_control)
                texts.append(child.tail or "")


def passages(body: HtmlElement) -> list[Passage]:
    """The passages that show anything. Loose text is wrapped in `RUN`."""
    holders = {body}
    for block in body.iter(*BLOCKS):
        for outer in block.iterancestors():
            if outer in holders:
                break
            holders.add(outer)
    found = _passages_in(body, holders, in_control=False)
    return [passage for passage in found if any(passage.key[1:])]


def _passages_in(
    holder: HtmlElement, holders: set[HtmlElement], in_control: bool
) -> Iterator[Passage]:
    _wrap_runs(holder, holders)
    for child in holder:
        if child not in holders or child.tag == "pre" or _is_drawing(child):
            yield Passage(child, in_control)
        elif child.tag not in _UNREAD:
            inside = in_control or _is_control(child)
            yield from _passages_in(child, holders, inside)


def _wrap_runs(holder: HtmlElement, holders: set[HtmlElement]) -> None:
    children = list(holder)
    run = holder.makeelement(RUN)
    run.text, holder.text = holder.text, None
    holder.insert(0, run)
    for child in children:
        if child.tag in BLOCKS or child in holders:
            run = holder.makeelement(RUN)
            run.text, child.tail = child.tail, None
            child.addnext(run)
        else:
            run.append(child)


def _is_drawing(element: HtmlElement) -> bool:
    is_typeset = bool(_TYPESET.search(element.get("class", "")))
    return is_typeset or element.tag in _DRAWINGS


def _is_control(element: HtmlElement) -> bool:
    """The label of a tab names what it shows, and `onclick` may name a page,
    so neither is one."""
    tag, href = str(element.tag), element.get("href", "")
    classes = element.get("class", "")
    looks_so = (
        tag == "button"
        or element.get("role") in _CONTROL_ROLES
        or tag.endswith("toolbar")
        or classes.endswith("toolbar")
        or (tag == "a" and (href == "#" or _CONTROL_CLASS.search(classes)))
    )
    return bool(looks_so) and not (
        element.get("role") == "tab"
        or element.get("aria-controls")
        or "location" in element.get("onclick", "")
        or element.find(".//pre") is not None
        or len(" ".join(element.text_content().split())) > _LABEL_LENGTH
    )
