"""Finds the content by taking away what stands around it.

Chrome comes before the content or after it. So the walk goes down from the
body, by way of the title and of the column that holds the text, and at each
level judges only the blocks at the two edges. A block goes when there is
evidence against it, and otherwise stays.
"""

from collections.abc import Container

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.corrections import is_protected
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import outermost, visible_text
from extractor.main_content.blocks import blocks_of, is_container, untable
from extractor.main_content.chrome import BoilerplateClassifier
from extractor.main_content.cleaner import HTMLCleaner
from extractor.main_content.consent import CONSENT, consent_dialogs
from extractor.main_content.edges import FOOTER, Edges, Verdicts
from extractor.main_content.pagers import PAGER, is_pager
from extractor.main_content.text_stats import PARAGRAPH_SIZE, Measures
from extractor.main_content.title_heading import find_title
from extractor.main_content.title_tag import DocumentTitle
from utils.text import letters

# Layout is never this deep, and the walk recurses.
_DEEPEST = 60


class Trimmer:
    """Removes the chrome under `root`, in place.

    `is_marked` says that a landmark or a profile calls `root` the content, so
    that a block's place alone is not held against it.
    """

    def __init__(
        self,
        root: HtmlElement,
        title: DocumentTitle,
        resolver: LinkResolver,
        cleaner: HTMLCleaner,
        is_marked: bool = False,
    ) -> None:
        self._root = root
        self._cleaner = cleaner
        for dialog in consent_dialogs(root):
            cleaner.remove(dialog, f"structure: {CONSENT}")
        self._measures = Measures(root)
        self._chrome = BoilerplateClassifier(self._measures, resolver)
        self._pagers: set[tuple[str, str]] = set()
        self._to_title: set[HtmlElement] = set()
        self._title_tag, self._is_marked = title, is_marked

    def trim(self, title: HtmlElement | None = None) -> HtmlElement | None:
        """Gives the title. The `title` of a template spares the search."""
        is_given = title is not None and self._root in title.iterancestors()
        if not is_given:
            title = find_title(self._root, self._title_tag, self._chrome)
        text = "" if title is None else visible_text(title)
        self._chrome.page_name = letters(text)
        if title is not None:
            title = title if is_given else self._as_heading(title)
            self._to_title = {title, *title.iterancestors()}
        self.title = title
        self._edges = Edges(
            self._chrome, self._title_tag, title is not None, self._is_marked
        )
        self._trim(self._root, may_be_layout=True, depth=0)
        self._remove_inner_pagers()
        if title is not None and self._title_tag.is_part(text):
            _make_only_h1(self._root, title)
        return title

    def _as_heading(self, title: HtmlElement) -> HtmlElement:
        if title.tag in HEADINGS:
            return title
        if title.tag == "td":
            cell, title = title, title.makeelement("h1")
            title.text, cell.text = cell.text, None
            title.extend(list(cell))
            cell.append(title)
        title.tag = "h1"
        self._measures.retake(title)
        return title

    def _trim(
        self, node: HtmlElement, may_be_layout: bool, depth: int
    ) -> None:
        if depth > _DEEPEST:
            return
        blocks = blocks_of(node, self._measures)
        holder = next((b for b in blocks if b in self._to_title), None)
        column = None
        if holder is not None:
            at = blocks.index(holder)
            is_beside = holder is self.title
            is_group = is_beside and node.tag != "body"
            self._remove_blocks(
                self._edges.before_title(blocks[:at], is_group, is_beside),
                leading=blocks[:at],
            )
            blocks = blocks[at + 1 :]
            if is_container(holder, self._measures, holds_title=True):
                self._trim(holder, may_be_layout, depth + 1)
            column = holder if self._has_content(holder) else None
            outside_text = may_be_layout and not is_beside
        else:
            outside_text = may_be_layout
        verdicts = self._edges.after_title(blocks, outside_text, column)
        kept = [b for b in blocks if b not in verdicts and b.tag != "hr"]
        opens = kept and column is None
        self._remove_blocks(
            verdicts, blocks[: blocks.index(kept[0])] if opens else ()
        )
        self._descend(kept, may_be_layout and column is None, depth)
        untable(node)
        self._measures.take(node)

    def _has_content(self, holder: HtmlElement) -> bool:
        """Whether the block with the title holds more than the title."""
        if self.title is None or holder is self.title:
            return False
        measure = self._measures[holder]
        beside = measure.size - self._measures[self.title].size
        has_block = measure.code_and_tables or any(
            self._measures[each].figures or each.tag in ("dl", "table")
            for each in self.title.itersiblings()
        )
        return bool(measure.sentences or has_block) or (
            beside > PARAGRAPH_SIZE / 2
            and not self._chrome.stays_on_page(holder)
        )

    def _descend(
        self, kept: list[HtmlElement], seeks_column: bool, depth: int
    ) -> None:
        """Look for more chrome inside the blocks at the edges."""
        measures = self._measures
        texts = [block for block in kept if measures[block].prose] or kept
        for block in dict.fromkeys(kept[:1] + texts[:1] + kept[-1:]):
            if block is kept[-1] and block is not texts[0]:
                self._edges.note_text()
            if not is_container(block, measures):
                continue
            if self.title is not None and self._chrome.opens_section(block):
                if block is kept[-1]:
                    self._trim_end(block)
                continue
            is_column = seeks_column and texts == [block]
            if block.tag == "table" and not is_column:
                continue
            size = measures[block].size
            self._trim(block, is_column, depth + 1)
            left = measures[block]
            if not is_column and left.size < size and left.is_label:
                self._remove_blocks({block: "heading of a menu"})

    def _trim_end(self, section: HtmlElement) -> None:
        """The last section may share its wrapper with the page's footer."""
        measures, chrome = self._measures, self._chrome
        pending = list(section)
        while pending and not (pending[-1].tail or "").strip():
            block = pending.pop()
            if measures[block].is_blank:
                continue
            if is_pager(block, measures, outside_text=False):
                self._remove_blocks({block: PAGER})
            elif chrome.is_footer(block, outside_text=False):
                self._remove_blocks({block: FOOTER})
            elif is_container(block, measures) and block.tag != "table":
                pending = list(block)
            else:
                break

    def _remove_inner_pagers(self) -> None:
        """A page of several sections may repeat its bar above each."""
        for tag, classes in sorted(self._pagers):
            alike = [
                element
                for element in self._root.iterdescendants(tag)
                if element.get("class", "") == classes
                and self._measures[element].links > 1
                and is_pager(element, self._measures, outside_text=False)
            ]
            self._remove_blocks(dict.fromkeys(outermost(alike), PAGER))

    def _remove_blocks(
        self, verdicts: Verdicts, leading: Container[HtmlElement] = ()
    ) -> None:
        for block, reason in verdicts.items():
            if is_protected(block):
                continue
            if reason == PAGER and (
                block.get("class") or block.tag == "table"
            ):
                self._pagers.add((str(block.tag), block.get("class", "")))
            self._cleaner.remove(
                block, f"structure: {reason}", is_leading=block in leading
            )


def _make_only_h1(root: HtmlElement, title: HtmlElement) -> None:
    """A larger heading above the title names the site or the chapter."""
    if title.tag == "h1":
        return
    for heading in root.iter(*HEADINGS):
        if heading is title:
            break
        if heading.tag == "h1":
            heading.tag = "p"
    title.tag = "h1"
