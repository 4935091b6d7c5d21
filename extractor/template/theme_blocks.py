"""Judges which blocks of one sampled page belong to the theme.

A block is judged by what it repeats and by where it stands: above the title,
between the title and the page's own text, within that text, or after it.
"""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.main_content import vocabulary
from extractor.main_content.blocks import CONTAINERS
from extractor.main_content.cleaner import OUTSIDE
from extractor.main_content.deletions import is_prose
from extractor.main_content.edges import BEFORE_TITLE, BESIDE
from extractor.main_content.pagers import PAGER, TRAIL
from extractor.main_content.text_stats import INLINE, is_footer_text
from extractor.template.counting import COMMON, LayoutSample
from extractor.template.sample_page import Item, SamplePage

REPEATED = "repeats on every page"
MENU = "menu"
TO_TOP = "link to the top of the page"
SPACER = "spacer picture"
# The finder gives these reasons on the evidence of a block's place alone.
WEAK_VOTES = (OUTSIDE, BEFORE_TITLE, BESIDE, "heading of a menu")

_ALL = 0.95
_NEARLY_ALL = 0.85
_TABLE_PARTS = ("table", "tbody", "tr", "td")
_WRAPPING_TAGS = ("div", "section", "aside", "footer", "header", "nav", "form")
_CONSTRUCTS = ("pre", "code", "dl", "th")
# Tabs may have the same labels on every page, and are content all the same.
_HOLDS_TABS = XPath(
    "boolean(descendant-or-self::*[@role='tab' or @data-toggle='tab'"
    " or @data-bs-toggle='tab' or @type='radio' and not(ancestor::form)])"
)
_LABEL_SIZE = 16
_MENU_LINKS = 4
_PAGER_LINKS = 3


class Zone(Enum):
    """Where a block stands, by the page's title and its own text."""

    ABOVE = auto()
    LEAD = auto()
    WITHIN = auto()
    AFTER = auto()


class Judgement(NamedTuple):
    """Why a block is the theme's, if a `share` of the pages has one alike."""

    reason: str
    share: float = COMMON


class ThemeBlockJudge:
    """Creating it fills `judged`, in the order of the page."""

    def __init__(self, page: SamplePage, sample: LayoutSample) -> None:
        self._page, self._sample = page, sample
        self._title = page.span_of(page.heading)
        after_title = range(
            max(self._title.stop, page.column.start), page.column.stop
        )
        varying = [
            at
            for at in after_title
            if page.items[at].share < COMMON and not page.items[at].vote
        ]
        # Text that only names the page is the next best, and then links.
        own = (
            [at for at in after_title if page.items[at].is_own]
            or [
                at
                for at in varying
                if page.items[at].kind == "text"
                and not sample.is_neutral(page.items[at], page)
            ]
            or varying
        )
        # With no text of its own, a page has no edges to judge by.
        self._text = range(own[0], own[-1] + 1) if own else after_title
        self._own_size = sum(page.items[at].size for at in own)
        self.has_text = any(page.items[at].is_own for at in own)
        self._frame = self._common_frame()
        self.judged: dict[HtmlElement, Judgement] = {}
        self._judge_children(page.body)
        self._judge_small_items()

    def _common_frame(self) -> range:
        """The items of the smallest element with the title and the text."""
        page, heading = self._page, self._page.heading
        for outer in () if heading is None else heading.iterancestors():
            span = page.spans.get(outer, range(0))
            holds_column = page.column.stop <= span.stop
            if holds_column and span.start <= page.column.start:
                is_whole = span == page.spans[page.body]
                return page.column if is_whole else span
        return page.column

    def zone(self, span: range) -> Zone:
        start = self._title.start if self._title else self._page.column.start
        if span.stop <= start:
            return Zone.ABOVE
        if span.start >= self._text.stop:
            return Zone.AFTER
        return Zone.LEAD if span.stop <= self._text.start else Zone.WITHIN

    def _is_outside(self, span: range) -> bool:
        return span.stop <= self._frame.start or span.start >= self._frame.stop

    def _judge_children(self, parent: HtmlElement) -> None:
        page = self._page
        blocks = [child for child in parent if page.spans.get(child)]
        found = {block: self._judge(block, blocks) for block in blocks}
        self._keep_captions(blocks, found)
        for block, judgement in found.items():
            if judgement:
                self.judged[block] = judgement
            elif self._may_hold_chrome(block):
                self._judge_children(block)

    def _may_hold_chrome(self, block: HtmlElement) -> bool:
        page, span = self._page, self._page.spans[block]
        if block is page.heading or not tree.holds_blocks(block):
            return False
        frames_text = (
            span.start <= page.column.start < page.column.stop <= span.stop
        )
        if frames_text or (self._title and self._title.start in span):
            return True
        if block.tag in _TABLE_PARTS:
            return self._is_outside(span)
        return block.tag in CONTAINERS or "-" in str(block.tag)

    def _keep_captions(
        self,
        blocks: list[HtmlElement],
        found: dict[HtmlElement, Judgement | None],
    ) -> None:
        """A heading and what it introduces stay together, or go together."""
        page = self._page
        for at, block in reversed(list(enumerate(blocks[:-1]))):
            items, span = page.items_in(block), page.spans[block]
            zone, following = self.zone(span), blocks[at + 1]
            if zone is Zone.ABOVE or block is page.heading:
                continue
            if not _is_caption(block, items, is_first=at == 0):
                continue
            is_repeated = all(item.share >= _ALL for item in items)
            if (
                found[following]
                and is_repeated
                and zone is Zone.AFTER
                and any(map(_is_active, page.items_in(following)))
            ):
                found[block] = found[block] or Judgement(REPEATED)
                continue
            if items[0].vote or (self._title and self._title.start in span):
                continue
            found[block] = None
            if not page.items_in(following)[0].vote:
                found[following] = None

    def _judge(
        self, block: HtmlElement, siblings: list[HtmlElement]
    ) -> Judgement | None:
        page = self._page
        span, items = page.spans[block], page.items_in(block)
        if self._title and self._title.start in span:
            return None
        zone = self.zone(span)
        if zone is Zone.WITHIN and (
            self._text[0] in span or self._text[-1] in span
        ):
            return None
        if any(item.is_own for item in items):
            return None
        if all(item.vote for item in items) and zone is not Zone.WITHIN:
            vote = page.votes.get(block, items[0].vote)
            if vote not in WEAK_VOTES:
                return Judgement(vote, 0)
            if not self._is_remark(items):
                return Judgement(vote)
        is_button = len(items) == 1 and items[0].kind == "control"
        if not self._is_outside(span) and (is_button or _HOLDS_TABS(block)):
            return None
        if page.is_by_profile and zone in (Zone.ABOVE, Zone.WITHIN):
            # What a generator puts above a title, such as a package, is meant.
            return None
        if self._repeats(block, items, zone, siblings):
            return Judgement(REPEATED)
        if zone is Zone.WITHIN or page.is_by_profile:
            return None
        return self._judge_links(block, items, zone)

    def _is_remark(self, items: list[Item]) -> bool:
        """Whether it has words that only some pages have, and no menu."""
        return sum(map(_is_active, items)) < 2 and any(
            item.kind == "text"
            and item.pattern_share < _ALL
            and not is_footer_text(item.text, item.size)
            and item.key not in self._sample.link_texts
            for item in items
        )

    def _repeats(
        self,
        block: HtmlElement,
        items: list[Item],
        zone: Zone,
        siblings: list[HtmlElement],
    ) -> bool:
        span = self._page.spans[block]
        is_outside = zone is Zone.ABOVE or self._is_outside(span)
        active = [item for item in items if _is_active(item)]
        rest = [item for item in items if not _is_active(item)]
        is_bar = len(active) > 1 or (bool(active) and not rest)
        if is_bar and zone is not Zone.WITHIN:
            least = COMMON if is_outside or len(active) > 1 else _NEARLY_ALL
            usual = [i for i in active if i.pattern_share >= least]
            is_logo = (
                not items[0].size and items[0].count > 2 and not items[1:]
            )
            has_remark = any(
                item.size > 2 * _LABEL_SIZE
                and item.pattern_share < _NEARLY_ALL
                for item in rest
                if not is_footer_text(item.text, item.size)
            )
            is_usual = 2 * len(usual) > len(active) or any(
                map(self._leads_to_top, usual)
            )
            if not is_outside and tree.holds(block, *_CONSTRUCTS):
                return False
            return (is_usual or is_logo) and not has_remark
        if any(
            item.pattern_share < _ALL
            and not is_footer_text(item.text, item.size)
            for item in items
        ):
            return False
        if is_outside:
            return True
        if any(item.kind == "code" for item in items) or (
            tree.holds(block, *_CONSTRUCTS) or block.tag in _CONSTRUCTS
        ):
            return False
        return self._stands_apart(block, items, zone, siblings)

    def _stands_apart(
        self,
        block: HtmlElement,
        items: list[Item],
        zone: Zone,
        siblings: list[HtmlElement],
    ) -> bool:
        """Whether a block that every page has is no part of the text."""
        size = sum(item.size for item in items)
        is_active = any(map(_is_active, items))
        is_exact = all(item.share >= _ALL for item in items)
        has_heading = block.tag in HEADINGS or tree.holds(block, *HEADINGS)
        is_plain = self._looks_like_text(block, siblings)
        before = block.getprevious()
        if not size and not is_active:
            # Within the text, a picture beside one other block is its icon.
            return zone is not Zone.WITHIN or len(siblings) > 2
        if zone is Zone.WITHIN:
            is_long = size >= (1 if is_active else 2) * _LABEL_SIZE
            same_links = all(i.kind != "link" or i.size > 8 for i in items)
            return is_exact and is_long and same_links and not is_plain
        if zone is Zone.AFTER and before is not None and before.tag == "hr":
            is_plain = is_plain and (has_heading or block.tag == "table")
        if zone is Zone.LEAD and any(item.key.isdigit() for item in items):
            # The version in which something was added, for example.
            return False
        if (
            zone is Zone.LEAD
            and not is_active
            and (size < _LABEL_SIZE or not is_exact)
        ):
            return False
        if is_active or not is_plain:
            return block.tag not in HEADINGS
        return (
            block.tag not in ("ul", "ol", "table", "blockquote")
            and not has_heading
            and size >= _LABEL_SIZE
            and len(self._sample.pages) >= 5
            and self._own_size > 3 * size
        )

    def _looks_like_text(
        self, block: HtmlElement, siblings: list[HtmlElement]
    ) -> bool:
        """Whether it is marked up as the page's own blocks are."""
        names = block.get("class"), block.get("id")
        if not any(names) and block.tag not in _WRAPPING_TAGS:
            return True
        return any(
            (other.tag, other.get("class")) == (block.tag, names[0])
            and (names[0] or not names[1] or other.get("id"))
            and any(item.is_own for item in self._page.items_in(other))
            for other in siblings
        )

    def _judge_links(
        self, block: HtmlElement, items: list[Item], zone: Zone
    ) -> Judgement | None:
        """For links that differ from page to page."""
        page = self._page
        links = [item.element for item in items if item.kind == "link"]
        words = [item for item in items if item.kind == "text"]
        text = " ".join(item.text for item in items)
        if not links or vocabulary.SEE_ALSO.match(text):
            return None
        if tree.holds(block, *_CONSTRUCTS) or any(
            item.pattern_share < _ALL and is_prose(item.text) for item in words
        ):
            return None
        targets = [page.target_of(link) for link in links]
        is_outside = self._is_outside(page.spans[block])
        away = [target for target in targets if target != page.key]
        if not away:
            return Judgement("outline", 0.3) if is_outside else None
        lists_itself = any(
            target == page.key and "#" not in link.get("href", "")[:-1]
            for link, target in zip(links, targets, strict=True)
        ) or any(map(self._names_page, words))
        shared = sum(item.kind == "link" and item.count > 1 for item in items)
        is_menu = is_outside or zone is Zone.ABOVE or 2 * shared > len(links)
        if len(links) >= _MENU_LINKS and lists_itself and is_menu:
            return Judgement(MENU)
        first = next(item for item in items if item.kind == "link")
        is_upward = targets[0].endswith("/") and page.key.startswith(
            targets[0]
        )
        is_trail = (is_upward or first.share >= _ALL) and (
            lists_itself or len(links) > 1 or not words
        )
        if is_trail and (zone is Zone.ABOVE or (is_upward and lists_itself)):
            return Judgement(TRAIL)
        host = page.key.partition("/")[0]
        is_pager = (
            len(links) <= _PAGER_LINKS
            and (zone is not Zone.LEAD or (bool(block.keys()) and not words))
            and all(t.startswith(host) or not t for t in targets)
            and not tree.holds(block, *HEADINGS)
            and len(words) in (0, len(links))
            and block.tag not in ("ol", "dl")
            and (block.tag != "ul" or bool(block.keys()))
        )
        return Judgement(PAGER, 0.6) if is_pager else None

    def _names_page(self, item: Item) -> bool:
        title = "".join(self._page.items[at].key for at in self._title)
        return item.key == title or self._page.title.is_part(item.text)

    def _leads_to_top(self, item: Item) -> bool:
        page, link = self._page, item.element
        _, is_local, name = link.get("href", "").partition("#")
        if item.kind != "link" or not is_local:
            return False
        if page.target_of(link) not in ("", page.key):
            return False
        named = page.document.xpath("//*[@id=$n] | //a[@name=$n]", n=name)
        if not named:
            return name.lower() in ("", "top")
        start = page.span_of(named[0]).start
        if start <= self._title.start and named[0] in page.spans:
            return True
        # A link back to the page's contents list follows each section.
        same = page.document.xpath("//a[@href=$h]", h=link.get("href", ""))
        later = [a for a in same if page.span_of(a).start > start + 1]
        keys = [each.key for a in later for each in page.items_in(a)]
        return link in later and keys.count(item.key) > 1

    def _judge_small_items(self) -> None:
        """Links to the top, and spacers, may stand anywhere in the text."""
        page = self._page
        items = page.items[self._frame.start : self._frame.stop]
        links = [item for item in items if item.kind == "link"]
        for item in links:
            link = item.element
            if page.spans[link].start in self._title:
                continue
            if "#" not in link.get("href", "") or link.xpath(
                "@role | @data-toggle | @data-bs-toggle | @aria-controls"
                " | ancestor::*[self::li or self::dt or self::code]"
            ):
                continue
            line = page.widest_around(link)
            is_alone = line.tag not in (*INLINE, "td") or (
                any(e.tag in BLOCKS for e in line.xpath("../*"))
            )
            if (
                (is_alone or not item.size or tree.is_inside(link, *HEADINGS))
                and self._sample.anchor_count(item) > 2
                and self._leads_to_top(item)
            ):
                for each in (line, link):
                    self.judged.setdefault(each, Judgement(TO_TOP, 0))
        outside = Counter(
            item.key
            for block in self.judged
            for item in page.items_in(block)
            if item.kind == "picture"
        )
        for item in items:
            picture = item.element
            sides = (picture.get("width"), picture.get("height"))
            if (
                picture.tag == "img"
                and item.share >= _NEARLY_ALL
                and not picture.get("alt", "").strip()
                and (outside[item.key] or "1" in sides)
            ):
                self.judged.setdefault(picture, Judgement(SPACER))


def _is_active(item: Item) -> bool:
    return item.kind in ("link", "control")


def _is_caption(block: HtmlElement, items: list[Item], is_first: bool) -> bool:
    if block.tag in HEADINGS:
        return True
    if any(map(_is_active, items)) or tree.holds(block, "p"):
        return False
    is_short = 0 < sum(item.size for item in items) < _LABEL_SIZE
    ends_open = items[-1].text.rstrip().endswith((":", "："))
    is_own = any(item.is_own for item in items)
    return ends_open or (is_short and is_first and not is_own)
