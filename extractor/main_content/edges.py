"""Decides which blocks of one level, at its two edges, are chrome."""

import re
from functools import cache

from extractor.dom.canonical import HEADINGS, names_within
from extractor.dom.selecting import visible_text
from extractor.main_content import chrome, vocabulary
from extractor.main_content.blocks import is_container
from extractor.main_content.pagers import is_pager
from extractor.main_content.text_stats import PARAGRAPH_SIZE, PageBlock
from extractor.main_content.title_tag import DocumentTitle
from extractor.main_content.vocabulary import BESIDE, FOOTER, PAGER
from utils.text import letters

# Each block that is to go, with the reason.
Verdicts = dict[PageBlock, str]

_RUNNING_TEXT = ("p", "pre", "dl", "blockquote", "table")
_SEVERAL_PARAGRAPHS = 5 * PARAGRAPH_SIZE
_LONG_MENU = 8
_PUNCTUATION = re.compile(r"[{};=]|\)\s*(:|->)")
_UNLINKED = ".//text()[not(ancestor::a or parent::script or parent::style)]"


class Header:
    """Finds the chrome above a page's title, and remembers its `texts`.

    `is_marked` says that a landmark or a profile calls the whole region the
    content, so that a block's place alone is not held against it.
    """

    def __init__(
        self, title: DocumentTitle, has_title: bool, is_marked: bool
    ) -> None:
        self._title = title
        self.has_title, self.is_marked = has_title, is_marked
        # Without a title, the header may go on until some text is passed.
        self.is_open = not has_title and not is_marked
        self.texts: set[str] = set()

    def judge(
        self, blocks: list[PageBlock], is_group: bool, is_beside: bool
    ) -> Verdicts:
        """Little content precedes a title, and less precedes a menu.

        With `is_beside`, the blocks are siblings of the title itself. With
        `is_group`, they also share a wrapper that is not the body.
        """
        verdicts: Verdicts = {}
        for block in reversed(blocks):
            if reason := chrome.removal_reason(block, not is_group):
                verdicts[block] = reason
            elif not block.is_substantial and (
                (verdicts and not self.is_marked)
                or self._is_banner(block, is_group, is_beside)
            ):
                verdicts[block] = vocabulary.BEFORE_TITLE
        self.texts.update(block.text for block in verdicts)
        return dict(reversed(verdicts.items()))

    def _is_banner(
        self, block: PageBlock, is_group: bool, is_beside: bool
    ) -> bool:
        label = "" if block.sentences else block.text
        names_manual = vocabulary.EDITION.search(label)
        if block.tag == "hr" or names_manual or self._title.is_part(label):
            return True
        is_chapter = is_beside and block.tag in HEADINGS and not block.links
        if self.is_marked or is_chapter:
            return False
        if is_group:
            is_labelled = block.links == 1 and block.size > block.linked
            return block.is_links and not is_labelled
        return block.is_links or not block.sentences or block.tag == "header"


class Edges:
    """Finds the chrome at both ends of one level of blocks below the title.

    `column` is the block before these, if the content began in it.
    `outside_text` allows that this level is layout, and not running text.
    """

    def __init__(
        self,
        blocks: list[PageBlock],
        header: Header,
        column: PageBlock | None,
        outside_text: bool,
    ) -> None:
        self._header, self._column = header, column
        is_text = not column and any(map(self._is_running_text, blocks))
        self._outside_text = outside = outside_text and not is_text
        end = self._start_of_footer(blocks) if outside else len(blocks)
        self._blocks, self._footer = blocks[:end], blocks[end:]
        self._reason = cache(lambda e: chrome.removal_reason(e, outside))

    def judge(self) -> Verdicts:
        blocks, column = self._blocks, self._column
        verdicts = dict.fromkeys(self._footer, FOOTER)
        core = self._core([block for block in blocks if block.tag != "hr"])
        start = blocks.index(core[0]) if core and not column else 0
        end = blocks.index(core[-1]) + 1 if core else 0
        for block in blocks[:start]:
            if reason := self._against_leading(block, core):
                verdicts[block] = reason
        last, has_ended = core[-1] if core else column, False
        for block in blocks[end:]:
            if reason := self._against_trailing(block, last):
                verdicts[block] = reason
                has_ended |= reason in (FOOTER, PAGER)
            elif has_ended and chrome.is_fine_print(block):
                verdicts[block] = FOOTER
        # A rule may have parted the content from chrome that is now gone.
        for edge in ([] if column else blocks, blocks[::-1]):
            for block in edge if verdicts else ():
                if block.tag == "hr":
                    verdicts[block] = "rule beside chrome"
                elif block not in verdicts:
                    break
        return verdicts

    def _is_running_text(self, block: PageBlock) -> bool:
        return (self._header.has_title and block.tag in HEADINGS) or (
            block.tag in _RUNNING_TEXT
            and bool(block.sentences or block.code_and_tables)
            and not is_container(block)
        )

    def _start_of_footer(self, blocks: list[PageBlock]) -> int:
        """Dialogs and banners follow the footer; the content does not."""
        before = self._column.prose if self._column else 0
        after = sum(block.prose for block in blocks)
        for at, block in enumerate(blocks):
            after -= block.prose
            is_late = 0 < after < min(before / 2, _SEVERAL_PARAGRAPHS)
            if is_late and chrome.is_footer(block, outside_text=True):
                has_section = any(map(chrome.opens_section, blocks[at:]))
                return len(blocks) if has_section else at
            before += block.prose
        return len(blocks)

    def _core(self, blocks: list[PageBlock]) -> list[PageBlock]:
        """Blocks that are content beyond doubt. Only the first and the last
        of them are sure to be listed."""
        total = sum(block.prose for block in blocks)

        def is_solid(block: PageBlock) -> bool:
            is_most = block.prose > max(0.6 * total, _SEVERAL_PARAGRAPHS)
            if is_most and (not self._column or block.code_and_tables):
                return True
            # Beside any text, a lone picture may as well be a logo.
            if block.figures and not (block.links or total or self._column):
                return self._may_stay(block)
            return (
                bool(block.prose or block.code_and_tables)
                and not (block.is_links or chrome.is_fine_print(block))
                and self._may_stay(block)
            )

        for first in filter(is_solid, blocks):
            may_be_header = self._header.is_open and not first.is_substantial
            if not (may_be_header and chrome.removal_reason(first, True)):
                return [first, next(filter(is_solid, reversed(blocks)))]
        if self._column:
            return []
        core = self._core_without_text(blocks)
        for block in blocks:
            if self._is_text_with_copyright(block):
                return [block]
            if block in core and self._may_stay(block):
                break
        return core

    def _may_stay(self, block: PageBlock) -> bool:
        return not (
            self._reason(block) or chrome.is_footer(block, self._outside_text)
        )

    def _is_text_with_copyright(self, block: PageBlock) -> bool:
        """A copyright line in a page's only text does not make it a footer."""
        if not (block.copyright_lines and block.prose) or block.is_links:
            return False
        if not block.sentences and vocabulary.COPYRIGHT.search(block.text):
            return False
        return not (chrome.is_marked(block) or self._reason(block))

    def _core_without_text(self, blocks: list[PageBlock]) -> list[PageBlock]:
        """Only links and labels follow the title, so some are the content."""
        staying = list(filter(self._may_stay, blocks))
        links = [block for block in staying if block.links]
        if self._header.is_open and links[1:] and _ends_ruled(links[0]):
            del links[0]
        if any(block.tag not in HEADINGS for block in links):
            return [links[0], links[-1]]
        if not (rows := list(filter(_may_mix_menu_and_content, blocks))):
            lists = [] if self._outside_text else blocks
            return list(filter(self._is_own_list, lists))[:1]
        row = max(rows, key=lambda block: block.size)
        has_columns = sum(map(is_container, row.children)) > 1
        if staying and staying[-1] is not blocks[0] and not has_columns:
            return staying[-1:]
        return [row]

    def _is_own_list(self, block: PageBlock) -> bool:
        """Whether it may be the contents that a front page is made of."""
        return (
            block.tag == "nav"
            and block.has("li")
            and self._reason(block) == vocabulary.MARKED
            and not chrome.is_site_menu(block)
        )

    def _against_leading(self, block: PageBlock, core: list[PageBlock]) -> str:
        outside_text, is_open = self._outside_text, self._header.is_open
        if reason := chrome.removal_reason(block, outside_text or is_open):
            return reason
        is_row = outside_text and core[0] is core[-1]
        is_bar = is_open and block.tag not in ("ul", "ol", "dl")
        is_menu = (is_row or is_bar) and self._is_loose_menu(block)
        return BESIDE if is_menu else ""

    def _against_trailing(
        self, block: PageBlock, last: PageBlock | None
    ) -> str:
        """`last` is the last block of the content."""
        if chrome.is_footer(block, self._outside_text):
            return FOOTER
        if self._reason(block) or not (self._outside_text and last):
            return self._reason(block)
        if _is_outline(block):
            return "outline beside the content"
        if not self._is_loose_menu(block):
            return ""
        if block.text in self._header.texts:
            return "repeats the header"
        if not is_container(block) or _are_alike(block, last):
            return ""
        # Links after the text are often its "see also", or its own contents.
        if vocabulary.SEE_ALSO.match(block.text):
            return ""
        if last is self._column and last.is_substantial:
            return "" if _leads_downward(block) else BESIDE
        is_long = block.links >= _LONG_MENU
        return BESIDE if is_long and chrome.leads_home(block) else ""

    def _is_loose_menu(self, block: PageBlock) -> bool:
        """Whether it holds links that only their place speaks against."""
        element = block.element
        if self._header.is_marked or not block.is_links or block.links < 2:
            return False
        permalinks = {f"#{name}" for name in names_within(element)}
        return not (
            chrome.opens_section(block)
            or chrome.stays_on_page(block)
            # A member of a class links to itself, and a menu does not.
            or permalinks & set(element.xpath(".//a[not(ancestor::li)]/@href"))
            # The names in a signature are links, with a program's marks.
            or _PUNCTUATION.search("".join(element.xpath(_UNLINKED)))
        )


def _ends_ruled(block: PageBlock) -> bool:
    """Whether a rule closes it, with at most a marked menu after that."""
    return bool(block.find("hr")) and all(
        after.is_blank or chrome.is_marked(after)
        for after in block.find("hr[last()]/following-sibling::*")
    )


def _may_mix_menu_and_content(block: PageBlock) -> bool:
    return is_container(block) and not (
        chrome.is_marked(block)
        or is_pager(block, outside_text=True)
        or chrome.is_footer(block, outside_text=True)
    )


def _is_outline(block: PageBlock) -> bool:
    """Whether it is a column of links that repeat this page's headings."""
    if not (block.is_links and chrome.stays_on_page(block)):
        return False
    headings = block.element.getroottree().iter(*HEADINGS)
    names = {letters(visible_text(heading)) for heading in headings}
    links = block.element.iter("a")
    return all(letters(visible_text(link)) in names for link in links)


def _leads_downward(block: PageBlock) -> bool:
    """Whether it lists pages below this one, and no way up."""
    resolver = block.page.resolver
    folder = resolver.page_key.removesuffix(".html").rstrip("/") + "/"
    is_below = any(resolver.key_of(h).startswith(folder) for h in block.hrefs)
    return is_below and not chrome.leads_home(block)


def _are_alike(one: PageBlock, other: PageBlock) -> bool:
    classes = one.element.get("class", "")
    return one.tag == other.tag and classes == other.element.get("class")
