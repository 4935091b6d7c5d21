"""Splits a page into passages, to compare its plain and rendered forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS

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


@dataclass(eq=False)
class Passage:
    """A block with no block in it. `labels` are the texts of its controls.

    It `is_source` when it is code, or text for a script to draw.
    """

    element: HtmlElement
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    drawings: int = 0
    images: int = 0
    is_source: bool = False

    @cached_property
    def text(self) -> str:
        return "".join(self.texts)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.text) or self.text.split())

    @cached_property
    def letters(self) -> str:
        return "".join(self.text.split())

    @cached_property
    def key(self) -> tuple[object, ...]:
        """The same for a passage that no script has changed."""
        squeezed = self.letters + "".join("".join(self.labels).split())
        return self.element.tag, squeezed, self.drawings, self.images

    @property
    def is_listing(self) -> bool:
        return self.element.tag == "pre"

    @property
    def is_control(self) -> bool:
        return not (self.words or self.drawings or self.images)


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
            _read(child, passage := Passage(child), in_control)
            passage.is_source |= bool(_TEX.search(passage.text))
            yield passage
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


def _read(element: HtmlElement, passage: Passage, in_control: bool) -> None:
    if element.get("type", "").startswith("math/tex"):
        passage.is_source = True
        passage.texts.append(f" {element.text or ''} ")
        return
    if element.tag in _UNREAD:
        return
    in_control = in_control or _is_control(element)
    if _is_drawing(element):
        passage.drawings += not in_control
        passage.texts.append(" ")
        return
    passage.images += element.tag == "img" and not in_control
    passage.is_source |= element.tag == "pre" or bool(
        _SOURCE.search(element.get("class", ""))
    )
    texts = passage.labels if in_control else passage.texts
    texts.append("\n" if element.tag in BLOCKS or element.tag == "br" else "")
    texts.append(element.text or "")
    for child in element:
        _read(child, passage, in_control)
        texts.append(child.tail or "")


def _is_drawing(element: HtmlElement) -> bool:
    return element.tag in _DRAWINGS or bool(
        _TYPESET.search(element.get("class", ""))
    )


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
