"""The unlinked lines of a removed block, each with what it seems to be.

Links are navigation wherever they were removed from, so only the text between
them can be content that was lost.
"""

import re
from operator import or_
from typing import Literal, NamedTuple

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.hidden import is_hidden
from extractor.dom.selecting import visible_text
from extractor.main_content import vocabulary
from extractor.main_content.cleaner import PLACE_OF_CONTENT
from extractor.main_content.consent import is_consent_dialog
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE, UNREAD
from utils.text import size_of

LineKind = Literal["prose", "label", "footer", "navigation"]

_UNLINKED = XPath(
    "descendant::text()[normalize-space()][not(ancestor::a)"
    " or not(ancestor::a/@href or ancestor::a/@onclick)]"
)
_HEADER_CELLS = XPath("ancestor::table[1]/*/tr/th")
_NOT_TEXT = UNREAD | {"title", "head", "noframes", "label", "textarea"}
_CHROME_TAGS = ("aside", "dialog", "footer", "header", "nav")
_CHROME_ROLES = ("banner", "complementary", "contentinfo", "dialog", "alert")
_NAVIGATION_ROLES = re.compile(r"navigation|search|menu.*|tree.*|toolbar")
_CONTROL_ROLES = ("button", "tooltip", "status", "tab", "option", "switch")


class AncestorFlags(NamedTuple):
    """What the elements around a line say about the line."""

    is_marked: bool = False
    is_navigation: bool = False
    is_footer: bool = False
    is_unread: bool = False


class RemovedLine:
    """The unlinked text that stands directly in one block."""

    def __init__(
        self, block: HtmlElement, pieces: list[str], flags: AncestorFlags
    ) -> None:
        self.block, self.pieces, self.flags = block, pieces, flags
        self.text = " ".join(" ".join(pieces).split())
        self.size = size_of(self.text)
        # A line with no text stands for a block that is wanted whole.
        self.kind = self._kind() if pieces else "prose"

    def _kind(self) -> LineKind:
        block, text, size = self.block, self.text, self.size
        if block.tag == "pre":
            return "prose"
        if vocabulary.is_footer_text(text, size):
            return "footer"
        if size < 1.5 * PARAGRAPH_SIZE and vocabulary.is_page_tool(text):
            return "navigation"
        if self.flags.is_navigation and block.tag != "p":
            return "prose" if size >= 2 * PARAGRAPH_SIZE else "navigation"
        # A sentence may end with a link.
        end = visible_text(block)[-1:] if block.tag == "p" else ""
        is_sentence = end in (".", "。") or vocabulary.SENTENCE.search(text)
        if size >= (8 if is_sentence else PARAGRAPH_SIZE):
            return "prose"
        if self.flags.is_navigation or vocabulary.is_edition_line(text):
            return "navigation"
        return "prose" if is_data_cell(block) else "label"


def around_content(root: HtmlElement) -> set[HtmlElement]:
    """The elements that held the content, if `root` is what it left behind."""
    return {e for p in root.iter(PLACE_OF_CONTENT) for e in p.iterancestors()}


class _FlagsByElement(dict[HtmlElement | None, AncestorFlags]):
    """Works out flags on demand. The content's own wrappers say nothing."""

    def __init__(self, root: HtmlElement) -> None:
        self._around = around_content(root)
        self.update(dict.fromkeys((None, *self._around), AncestorFlags()))

    def __missing__(self, element: HtmlElement) -> AncestorFlags:
        outer = self[element.getparent()]
        is_unread = outer.is_unread or (self._around and is_hidden(element))
        own = (
            AncestorFlags(is_unread=True) if is_unread else _own_flags(element)
        )
        self[element] = AncestorFlags(*map(or_, outer, own))
        return self[element]


def read_lines(root: HtmlElement) -> list[RemovedLine]:
    """The lines under a removed element, in the order of the page."""
    flags = _FlagsByElement(root)
    texts: dict[HtmlElement, list[str]] = {}
    for node in _UNLINKED(root):
        block = node.getparent()
        block = block.getparent() if node.is_tail else block
        if (size_of(node) or "©" in node) and not flags[block].is_unread:
            while block.tag in INLINE and block is not root:
                block = block.getparent()
            texts.setdefault(block, []).append(str(node))
    return [RemovedLine(e, pieces, flags[e]) for e, pieces in texts.items()]


def _own_flags(element: HtmlElement) -> AncestorFlags:
    tag, role = element.tag, element.get("role", "")
    if (
        tag in _NOT_TEXT
        or role in _CONTROL_ROLES
        or is_consent_dialog(element)
    ):
        return AncestorFlags(is_unread=True)
    names = element.get("class", "")
    # A section's id is made from its heading, which may be "Menus".
    if tag != "section":
        names += " " + element.get("id", "")
    is_navigation = (
        tag in ("nav", "form", "menu")
        or bool(_NAVIGATION_ROLES.fullmatch(role))
        or vocabulary.is_navigation_name(names)
    )
    is_marked = (
        tag in _CHROME_TAGS
        or role in _CHROME_ROLES
        or is_hidden(element)
        or vocabulary.is_chrome_name(names)
    )
    is_footer = (
        tag == "footer" or role == "contentinfo" or "footer" in names.lower()
    )
    return AncestorFlags(is_marked or is_navigation, is_navigation, is_footer)


def is_data_cell(block: HtmlElement) -> bool:
    return block.tag == "td" and bool(_HEADER_CELLS(block))
