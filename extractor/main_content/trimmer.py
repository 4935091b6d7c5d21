"""Finds the content by taking away what stands around it.

Chrome comes before the content or after it. So the walk goes down from the
body, by way of the title and of the column that holds the text, and at each
level judges only the blocks at the two edges. A block goes when there is
evidence against it, and otherwise stays.
"""

from collections.abc import Container
from itertools import takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.corrections import is_protected
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import outermost
from extractor.main_content import chrome, vocabulary
from extractor.main_content.blocks import blocks_of, is_container, untable
from extractor.main_content.cleaner import HTMLCleaner
from extractor.main_content.consent import BOXES, is_consent_dialog
from extractor.main_content.edges import Edges, Header, Verdicts
from extractor.main_content.pagers import is_pager
from extractor.main_content.text_stats import (
    PARAGRAPH_SIZE,
    MeasuredPage,
    PageBlock,
)
from extractor.main_content.title_heading import find_title
from extractor.main_content.title_tag import DocumentTitle
from extractor.main_content.vocabulary import FOOTER, PAGER
from utils.text import letters

# Layout is never this deep, and the walk recurses.
_DEEPEST = 60


class Trimmer:
    """Removes the chrome from a region of a page, in place."""

    def __init__(
        self,
        title: DocumentTitle,
        resolver: LinkResolver,
        cleaner: HTMLCleaner,
    ) -> None:
        self._title_tag, self._resolver = title, resolver
        self._cleaner = cleaner
        # The tag and the class of each pager that has been removed.
        self._pagers: set[tuple[str, str]] = set()

    def trim(
        self, root: HtmlElement, heading: HtmlElement | None, is_marked: bool
    ) -> HtmlElement | None:
        """Gives the title. A `heading` inside `root` spares the search for it.

        `is_marked` says that a landmark or a profile calls `root` the content.
        """
        dialogs = filter(is_consent_dialog, root.iterdescendants(*BOXES))
        for dialog in outermost(list(dialogs)):
            self._cleaner.remove(dialog, f"structure: {vocabulary.CONSENT}")
        page = MeasuredPage(root)
        page.resolver = self._resolver
        if heading is not None and root in heading.iterancestors():
            title: PageBlock | None = page[heading]
        elif title := find_title(page[root], self._title_tag):
            title = _as_heading(title)
        self._title, text = title, title.text if title else ""
        self._header = Header(self._title_tag, bool(title), is_marked)
        path = tree.outward(title.element) if title else ()
        self._to_title, page.name = set(path), letters(text)
        self._remove_inner_pagers(self._trim(page[root], True, depth=0))
        if title and self._title_tag.is_part(text):
            _make_only_h1(root, title.element)
        # The blocks refer back to the page, which would keep the tree alive.
        page.clear()
        return title.element if title else None

    def _trim(
        self, node: PageBlock, may_be_layout: bool, depth: int
    ) -> PageBlock:
        """Gives what is left of the block."""
        if depth > _DEEPEST:
            return node
        blocks, column, outside_text = blocks_of(node), None, may_be_layout
        holder = next((b for b in blocks if b.element in self._to_title), None)
        if holder and self._title:
            at, is_beside = blocks.index(holder), holder is self._title
            above, blocks = blocks[:at], blocks[at + 1 :]
            is_group = is_beside and node.tag != "body"
            self._remove(self._header.judge(above, is_group, is_beside), above)
            if is_container(holder, holds_title=True):
                holder = self._trim(holder, may_be_layout, depth + 1)
            if not is_beside and _has_content(holder, self._title):
                column = holder
            outside_text = may_be_layout and not is_beside
        verdicts = Edges(blocks, self._header, column, outside_text).judge()
        kept = [b for b in blocks if b not in verdicts and b.tag != "hr"]
        start = blocks.index(kept[0]) if kept and not column else 0
        self._remove(verdicts, leading=blocks[:start])
        self._descend(kept, may_be_layout and not column, depth)
        untable(node.element)
        return node.page.measure(node.element)

    def _descend(
        self, kept: list[PageBlock], seeks_column: bool, depth: int
    ) -> None:
        """Looks for more chrome inside the blocks at the edges."""
        texts = [block for block in kept if block.prose] or kept
        for block in dict.fromkeys(kept[:1] + texts[:1] + kept[-1:]):
            if block is kept[-1] and block is not texts[0]:
                self._header.is_open = False
            if not is_container(block):
                continue
            if self._title and chrome.opens_section(block):
                if block is kept[-1]:
                    self._trim_end(block)
            elif seeks_column and texts == [block]:
                self._trim(block, True, depth + 1)
            elif block.tag != "table":
                left = self._trim(block, False, depth + 1)
                if left.size < block.size and left.is_label:
                    self._remove({left: vocabulary.MENU_HEADING})

    def _trim_end(self, section: PageBlock) -> None:
        """The last section may share its wrapper with the page's footer."""
        for block in reversed(section.children):
            if (block.element.tail or "").strip():
                return
            if block.is_blank:
                continue
            if is_pager(block, outside_text=False):
                self._remove({block: PAGER})
            elif chrome.is_footer(block, outside_text=False):
                self._remove({block: FOOTER})
            else:
                if is_container(block) and block.tag != "table":
                    self._trim_end(block)
                return

    def _remove_inner_pagers(self, root: PageBlock) -> None:
        """A page of several sections may repeat its bar above each."""
        for tag, classes in sorted(self._pagers):
            alike = [
                element
                for element in root.element.iterdescendants(tag)
                if element.get("class", "") == classes
                and root.page[element].links > 1
                and is_pager(root.page[element], outside_text=False)
            ]
            self._remove({root.page[e]: PAGER for e in outermost(alike)})

    def _remove(
        self, verdicts: Verdicts, leading: Container[PageBlock] = ()
    ) -> None:
        for block, reason in verdicts.items():
            if is_protected(block.element):
                continue
            classes = block.element.get("class", "")
            if reason == PAGER and (classes or block.tag == "table"):
                self._pagers.add((block.tag, classes))
            rule, is_leading = f"structure: {reason}", block in leading
            self._cleaner.remove(block.element, rule, is_leading=is_leading)


def _as_heading(title: PageBlock) -> PageBlock:
    """Makes an `h1` of a line that is only styled as a heading."""
    element, page = title.element, title.page
    if title.tag in HEADINGS:
        return title
    if title.tag == "td":
        element = tree.wrap_contents(element, "h1")
    element.tag = "h1"
    for each in (element, *filter(page.get, element.iterancestors())):
        page.measure(each)
    return page[element]


def _has_content(holder: PageBlock, title: PageBlock) -> bool:
    """Whether the block with the title holds more than the title."""
    later = title.find("following-sibling::*")
    if holder.sentences or holder.code_and_tables:
        return True
    if any(each.figures or each.tag in ("dl", "table") for each in later):
        return True
    has_words = holder.size - title.size > PARAGRAPH_SIZE / 2
    return has_words and not chrome.stays_on_page(holder)


def _make_only_h1(root: HtmlElement, title: HtmlElement) -> None:
    """A larger heading above the title names the site or the chapter."""
    if title.tag != "h1":
        title.tag = "h1"
        tree.retag(takewhile(lambda e: e is not title, root.iter("h1")), "p")
