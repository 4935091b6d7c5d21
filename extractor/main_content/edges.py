"""Decides which blocks of one level, at its two edges, are chrome."""

import re

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.blocks import is_container
from extractor.main_content.chrome import BoilerplateClassifier
from extractor.main_content.pagers import PAGER
from extractor.main_content.text_stats import PARAGRAPH_SIZE
from extractor.main_content.title_tag import DocumentTitle
from extractor.main_content.vocabulary import EDITION, SEE_ALSO
from utils.text import letters

# Each block that is to go, with the reason.
Verdicts = dict[HtmlElement, str]

FOOTER = "footer"
BEFORE_TITLE = "stands before the title"
BESIDE = "links beside the content"
_RUNNING_TEXT = ("p", "pre", "dl", "blockquote", "table")
_SEVERAL_PARAGRAPHS = 5 * PARAGRAPH_SIZE
_LONG_MENU = 8
_PUNCTUATION = re.compile(r"[{};=]|\)\s*(:|->)")


class Edges:
    """Finds the chrome at the start and the end of one level of blocks."""

    def __init__(
        self,
        chrome: BoilerplateClassifier,
        title: DocumentTitle,
        has_title: bool,
        is_marked: bool,
    ) -> None:
        self._chrome = chrome
        self._measures = chrome.measures
        self._title = title
        self._has_title = has_title
        self._is_marked = is_marked
        # Without a title, nothing says where the header ends.
        self._is_open = not has_title and not is_marked
        self._headers: set[str] = set()

    def note_text(self) -> None:
        """The header is over once some of the text has been passed."""
        self._is_open = False

    def before_title(
        self, blocks: list[HtmlElement], is_group: bool, is_beside: bool
    ) -> Verdicts:
        """Little content precedes a title, and less precedes a menu.

        With `is_beside`, the blocks are siblings of the title itself. With
        `is_group`, they also share a wrapper that is not the body.
        """
        verdicts: Verdicts = {}
        for block in reversed(blocks):
            if reason := self._chrome.removal_reason(
                block, outside_text=not is_group
            ):
                verdicts[block] = reason
            elif not self._measures[block].is_substantial and (
                (verdicts and not self._is_marked)
                or self._is_banner(block, is_group, is_beside)
            ):
                verdicts[block] = BEFORE_TITLE
        self._headers.update(map(visible_text, verdicts))
        return dict(reversed(verdicts.items()))

    def _is_banner(
        self, block: HtmlElement, is_group: bool, is_beside: bool
    ) -> bool:
        measure = self._measures[block]
        if block.tag == "hr":
            return True
        text = visible_text(block)
        if not measure.sentences and (
            EDITION.search(text) or self._title.is_part(text)
        ):
            return True
        is_chapter = is_beside and block.tag in HEADINGS and not measure.links
        if self._is_marked or is_chapter:
            return False
        if is_group:
            is_labelled = measure.links == 1 and measure.size > measure.linked
            return measure.is_links and not is_labelled
        return (
            measure.is_links or not measure.sentences or block.tag == "header"
        )

    def after_title(
        self,
        blocks: list[HtmlElement],
        outside_text: bool,
        column: HtmlElement | None,
    ) -> Verdicts:
        """`column` is the block before these, if the content began in it.

        `outside_text` allows that this level is layout, and not running text.
        """
        if column is None and any(map(self._is_running_text, blocks)):
            outside_text = False
        verdicts = self._from_footer_on(blocks, column) if outside_text else {}
        blocks = [block for block in blocks if block not in verdicts]
        core = self._core(blocks, outside_text, column is not None)
        end = blocks.index(core[-1]) + 1 if core else 0
        if core and column is None:
            for block in blocks[: blocks.index(core[0])]:
                verdicts[block] = self._against_leading(
                    block, outside_text, core
                )
        last = core[-1] if core else column
        has_ended = False
        for block in blocks[end:]:
            reason = self._against_trailing(block, outside_text, last, column)
            if has_ended and self._chrome.is_fine_print(block):
                reason = reason or FOOTER
            has_ended = has_ended or reason in (FOOTER, PAGER)
            verdicts[block] = reason
        verdicts = {block: why for block, why in verdicts.items() if why}
        return verdicts | _loose_rules(blocks, verdicts, column is None)

    def _is_running_text(self, block: HtmlElement) -> bool:
        measure = self._measures[block]
        return (self._has_title and block.tag in HEADINGS) or (
            block.tag in _RUNNING_TEXT
            and bool(measure.sentences or measure.code_and_tables)
            and not is_container(block, self._measures)
        )

    def _from_footer_on(
        self, blocks: list[HtmlElement], column: HtmlElement | None
    ) -> Verdicts:
        """Dialogs and banners follow the footer; the content does not."""
        before = 0 if column is None else self._measures[column].prose
        after = sum(self._measures[block].prose for block in blocks)
        for at, block in enumerate(blocks):
            prose = self._measures[block].prose
            after -= prose
            is_late = 0 < after < min(before / 2, _SEVERAL_PARAGRAPHS)
            if is_late and self._chrome.is_footer(block, outside_text=True):
                if any(map(self._chrome.opens_section, blocks[at:])):
                    break
                return dict.fromkeys(blocks[at:], FOOTER)
            before += prose
        return {}

    def _core(
        self, blocks: list[HtmlElement], outside_text: bool, has_begun: bool
    ) -> list[HtmlElement]:
        """The first and the last block that are content beyond doubt."""
        measures, chrome = self._measures, self._chrome
        blocks = [block for block in blocks if block.tag != "hr"]
        total = sum(measures[block].prose for block in blocks)

        def may_open(block: HtmlElement) -> bool:
            is_header = (
                self._is_open
                and not measures[block].is_substantial
                and chrome.removal_reason(block, outside_text=True)
            )
            return not is_header and is_solid(block)

        def is_figure(block: HtmlElement) -> bool:
            """Beside any text, a lone picture may as well be a logo."""
            return bool(measures[block].figures) and not (total or has_begun)

        def is_solid(block: HtmlElement) -> bool:
            measure = measures[block]
            is_most = measure.prose > max(0.6 * total, _SEVERAL_PARAGRAPHS)
            if is_most and (not has_begun or measure.code_and_tables):
                return True
            if is_figure(block) and not measure.links:
                return self._has_no_removal_reason(block, outside_text)
            return (
                bool(measure.prose or measure.code_and_tables)
                and not measure.is_links
                and not chrome.is_fine_print(block)
                and self._has_no_removal_reason(block, outside_text)
            )

        if (first := next(filter(may_open, blocks), None)) is not None:
            return [first, next(filter(is_solid, reversed(blocks)))]
        if has_begun:
            return []
        # An imprint in the only text of a page does not make a footer of it.
        core = self._core_without_text(blocks, outside_text)
        for block in blocks:
            if chrome.is_text_with_copyright(block, outside_text):
                return [block, block]
            if block in core and self._has_no_removal_reason(
                block, outside_text
            ):
                break
        return core

    def _has_no_removal_reason(
        self, block: HtmlElement, outside_text: bool
    ) -> bool:
        return not (
            self._chrome.removal_reason(block, outside_text)
            or self._chrome.is_footer(block, outside_text)
        )

    def _core_without_text(
        self, blocks: list[HtmlElement], outside_text: bool
    ) -> list[HtmlElement]:
        """Only links and labels follow the title, so some are the content."""
        measures = self._measures
        innocent = [
            b for b in blocks if self._has_no_removal_reason(b, outside_text)
        ]
        links = [block for block in innocent if measures[block].links]
        if self._is_open and links[1:] and self._chrome.ends_ruled(links[0]):
            del links[0]
        if any(block.tag not in HEADINGS for block in links):
            return [links[0], links[-1]]
        rows = [
            block
            for block in blocks
            if is_container(block, measures) and self._chrome.is_mixed(block)
        ]
        if not rows:
            lists = [] if outside_text else blocks
            return list(filter(self._chrome.is_own_list, lists))[:1] * 2
        row = max(rows, key=lambda block: measures[block].size)
        has_columns = sum(is_container(e, measures) for e in row) > 1
        if innocent and innocent[-1] is not blocks[0] and not has_columns:
            return innocent[-1:] * 2
        return [row, row]

    def _against_leading(
        self, block: HtmlElement, outside_text: bool, core: list[HtmlElement]
    ) -> str:
        if reason := self._chrome.removal_reason(
            block, outside_text or self._is_open
        ):
            return reason
        is_row = outside_text and core[0] is core[-1]
        is_bar = self._is_open and block.tag not in ("ul", "ol", "dl")
        if (is_row or is_bar) and self._is_loose_menu(block):
            return BESIDE
        return ""

    def _against_trailing(
        self,
        block: HtmlElement,
        outside_text: bool,
        last: HtmlElement | None,
        column: HtmlElement | None,
    ) -> str:
        chrome = self._chrome
        if chrome.is_footer(block, outside_text):
            return FOOTER
        if reason := chrome.removal_reason(block, outside_text):
            return reason
        if not outside_text or last is None:
            return ""
        if self._is_outline(block):
            return "outline beside the content"
        if not self._is_loose_menu(block):
            return ""
        if visible_text(block) in self._headers:
            return "repeats the header"
        if not is_container(block, self._measures) or _are_alike(block, last):
            return ""
        # Links after the text are often its "see also", or its own contents.
        if SEE_ALSO.match(visible_text(block)):
            return ""
        if last is column and self._measures[last].is_substantial:
            return "" if chrome.leads_downward(block) else BESIDE
        is_long = self._measures[block].links >= _LONG_MENU
        return BESIDE if is_long and chrome.leads_home(block) else ""

    def _is_outline(self, block: HtmlElement) -> bool:
        """A column of links that only repeat this page's headings."""
        if not self._measures[block].is_links:
            return False
        if not self._chrome.stays_on_page(block):
            return False
        headings = block.getroottree().iter(*HEADINGS)
        names = {letters(visible_text(heading)) for heading in headings}
        return all(
            letters(visible_text(link)) in names for link in block.iter("a")
        )

    def _is_loose_menu(self, block: HtmlElement) -> bool:
        """Links that only their place speaks against."""
        measure = self._measures[block]
        return (
            not self._is_marked
            and measure.is_links
            and measure.links > 1
            and not self._chrome.opens_section(block)
            and not self._chrome.stays_on_page(block)
            and not _has_permalink(block)
            and not _is_declaration(block)
        )


def _has_permalink(block: HtmlElement) -> bool:
    """A member of a class links to itself, and a menu does not."""
    names = block.xpath("descendant-or-self::*/@id | .//a/@name")
    return not {f"#{name}" for name in names}.isdisjoint(
        block.xpath(".//a[not(ancestor::li)]/@href")
    )


def _is_declaration(block: HtmlElement) -> bool:
    """The names in a signature are links, with a program's marks between."""
    between = block.xpath(
        ".//text()[not(ancestor::a or parent::script or parent::style)]"
    )
    return bool(_PUNCTUATION.search("".join(between)))


def _are_alike(one: HtmlElement, other: HtmlElement) -> bool:
    return one.tag == other.tag and one.get("class", "") == other.get("class")


def _loose_rules(
    blocks: list[HtmlElement], verdicts: Verdicts, at_start: bool
) -> Verdicts:
    """The rules that parted the content from chrome which is now gone."""
    rules: Verdicts = {}
    for edge in (blocks if at_start else [], blocks[::-1]):
        for block in edge if verdicts else ():
            if block.tag == "hr":
                rules[block] = "rule beside chrome"
            elif block not in verdicts:
                break
    return rules
