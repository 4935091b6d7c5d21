"""The unlinked lines of a removed block, each with what it seems to be.

Links are navigation wherever they were removed from, so only the text between
them can be content that was lost.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.hidden import is_hidden
from extractor.dom.selecting import visible_text
from extractor.main_content import vocabulary
from extractor.main_content.cleaner import PLACE_OF_CONTENT
from extractor.main_content.consent import is_consent_dialog
from extractor.main_content.text_stats import (
    INLINE,
    PARAGRAPH_SIZE,
    UNREAD,
    is_footer_text,
)
from utils.text import size_of

LineKind = Literal["prose", "label", "footer", "navigation"]

_UNLINKED = XPath(
    "descendant::text()[normalize-space()][not(ancestor::a)"
    " or not(ancestor::a/@href or ancestor::a/@onclick)]"
)
_NOT_TEXT = UNREAD | {"title", "head", "noframes", "label", "textarea"}
_CHROME_TAGS = ("aside", "dialog", "footer", "header", "nav")
_CHROME_ROLES = ("banner", "complementary", "contentinfo", "dialog", "alert")
_NAVIGATION_ROLES = re.compile(r"navigation|search|menu.*|tree.*|toolbar")
_CONTROL_ROLES = ("button", "tooltip", "status", "tab", "option", "switch")


@dataclass(frozen=True)
class AncestorFlags:
    """What the elements around a line say about the line."""

    is_marked: bool = False
    is_navigation: bool = False
    is_footer: bool = False
    is_unread: bool = False


@dataclass
class RemovedLine:
    """The unlinked text that stands directly in one block."""

    block: HtmlElement
    pieces: list[str]
    text: str
    size: int
    flags: AncestorFlags
    kind: LineKind


class RemovedLines:
    """The lines under one removed element, in the order of the page.

    `around_content` are the elements that held the content as well.
    """

    def __init__(self, root: HtmlElement) -> None:
        self.root = root
        places = root.iter(PLACE_OF_CONTENT)
        self.around_content = {e for p in places for e in p.iterancestors()}
        self._flags: dict[Any, AncestorFlags] = {
            root.getparent(): AncestorFlags()
        }
        texts: dict[HtmlElement, list[str]] = {}
        node: Any
        for node in _UNLINKED(root):
            if not size_of(node) and "©" not in node:
                continue
            block = node.getparent()
            block = block.getparent() if node.is_tail else block
            if not self._flags_of(block).is_unread:
                while block.tag in INLINE and block is not root:
                    block = block.getparent()
                texts.setdefault(block, []).append(str(node))
        self.all = [self._line(*each) for each in texts.items()]

    def line_of(self, block: HtmlElement) -> RemovedLine:
        """A block's line, though all of its text may be links."""
        return RemovedLine(block, [], "", 0, AncestorFlags(), "prose")

    def _line(self, block: HtmlElement, pieces: list[str]) -> RemovedLine:
        text = " ".join(" ".join(pieces).split())
        size, flags = size_of(text), self._flags_of(block)
        kind = _kind_of(block, text, size, flags)
        return RemovedLine(block, pieces, text, size, flags, kind)

    def _flags_of(self, element: Any) -> AncestorFlags:
        if element not in self._flags:
            outer = self._flags_of(element.getparent())
            is_idle = outer.is_unread or element in self.around_content
            self._flags[element] = (
                outer if is_idle else self._within(element, outer)
            )
        return self._flags[element]

    def _within(
        self, element: HtmlElement, outer: AncestorFlags
    ) -> AncestorFlags:
        tag, role = element.tag, element.get("role", "")
        if (
            tag in _NOT_TEXT
            or role in _CONTROL_ROLES
            or (bool(self.around_content) and is_hidden(element))
            or is_consent_dialog(element)
        ):
            return AncestorFlags(is_unread=True)
        names = element.get("class", "")
        # A section's id is made from its heading, which may be "Menus".
        if tag != "section":
            names += " " + element.get("id", "")
        is_navigation = (
            outer.is_navigation
            or tag in ("nav", "form", "menu")
            or bool(_NAVIGATION_ROLES.fullmatch(role))
            or vocabulary.is_navigation_name(names)
        )
        return AncestorFlags(
            outer.is_marked
            or is_navigation
            or tag in _CHROME_TAGS
            or role in _CHROME_ROLES
            or is_hidden(element)
            or vocabulary.is_chrome_name(names),
            is_navigation,
            outer.is_footer
            or tag == "footer"
            or role == "contentinfo"
            or "footer" in names.lower(),
        )


def _kind_of(
    block: HtmlElement, text: str, size: int, flags: AncestorFlags
) -> LineKind:
    if block.tag == "pre":
        return "prose"
    if is_footer_text(text, size):
        return "footer"
    if size < 1.5 * PARAGRAPH_SIZE and vocabulary.is_page_tool(text):
        return "navigation"
    if flags.is_navigation and block.tag != "p":
        return "prose" if size >= 2 * PARAGRAPH_SIZE else "navigation"
    # A sentence may end with a link.
    has_stop = block.tag == "p" and visible_text(block).endswith((".", "。"))
    if size >= PARAGRAPH_SIZE or (
        size >= 8 and (has_stop or vocabulary.SENTENCE.search(text))
    ):
        return "prose"
    if flags.is_navigation or vocabulary.is_edition_line(text):
        return "navigation"
    return "prose" if is_data_cell(block) else "label"


def is_data_cell(block: HtmlElement) -> bool:
    return block.tag == "td" and bool(
        block.xpath("ancestor::table[1]/*/tr/th")
    )
