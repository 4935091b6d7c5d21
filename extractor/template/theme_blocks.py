"""Judges which blocks of one sampled page belong to the theme."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.main_content.blocks import CONTAINERS
from extractor.main_content.cleaner import OUTSIDE
from extractor.main_content.edges import BEFORE_TITLE, BESIDE
from extractor.main_content.text_stats import is_footer_text
from extractor.template.counting import ALL, COMMON, NEARLY_ALL, LayoutSample
from extractor.template.link_blocks import (
    CONSTRUCTS,
    Judgement,
    judge_navigation,
    judge_small_items,
)
from extractor.template.sample_page import Item, SamplePage
from extractor.template.zones import PageZones, Zone

# The finder gives these reasons on the evidence of a block's place alone.
WEAK_VOTES = (OUTSIDE, BEFORE_TITLE, BESIDE, "heading of a menu")

_REPEATED = Judgement("repeats on every page")
_TABLE_PARTS = ("table", "tbody", "tr", "td")
_WRAPPING_TAGS = ("div", "section", "aside", "footer", "header", "nav", "form")
# Tabs may have the same labels on every page, and are content all the same.
_HOLDS_TABS = XPath(
    "boolean(descendant-or-self::*[@role='tab' or @data-toggle='tab'"
    " or @data-bs-toggle='tab' or @type='radio' and not(ancestor::form)])"
)
_LINKED_CODE = (
    "descendant::a[code or ancestor::code or ancestor::pre or ancestor::h3"
    " or ancestor::h4]"
)
_LABEL_SIZE = 16


class ThemeBlockJudge:
    """Judges a block by what it repeats and by where it stands.

    Creating it fills `judged`, in the order of the page.
    """

    def __init__(self, page: SamplePage, sample: LayoutSample) -> None:
        self._page, self._sample = page, sample
        self.zones = PageZones(page, sample)
        self.judged: dict[HtmlElement, Judgement] = {}
        self._judge_children(page.body)
        items = (item for b in self.judged for item in page.items_in(b))
        pictures = {item.key for item in items if item.kind == "picture"}
        for element, why in judge_small_items(self.zones, sample, pictures):
            self.judged.setdefault(element, why)

    def _judge_children(self, parent: HtmlElement) -> None:
        blocks = [child for child in parent if self._page.span_of(child)]
        found = {block: self._judge(block, blocks) for block in blocks}
        self._keep_captions(blocks, found)
        for block, judgement in found.items():
            if judgement:
                self.judged[block] = judgement
            elif self._may_hold_chrome(block):
                self._judge_children(block)

    def _may_hold_chrome(self, block: HtmlElement) -> bool:
        zones = self.zones
        if block is self._page.heading or not tree.holds_blocks(block):
            return False
        if zones.holds_column(block) or zones.holds_title(block):
            return True
        if block.tag in _TABLE_PARTS or zones.of(block) is Zone.LEAD:
            # A tree of base classes, for one, starts alike on every page.
            return zones.is_outside(block)
        return block.tag in CONTAINERS or "-" in str(block.tag)

    def _keep_captions(
        self,
        blocks: list[HtmlElement],
        found: dict[HtmlElement, Judgement | None],
    ) -> None:
        """A heading and what it introduces stay together, or go together."""
        for at, block in reversed(list(enumerate(blocks[:-1]))):
            items, zone = self._page.items_in(block), self.zones.of(block)
            if zone is Zone.ABOVE or self.zones.holds_title(block):
                continue
            if not _is_caption(block, items, is_first=at == 0):
                continue
            following = self._page.items_in(blocks[at + 1])
            if (
                found[blocks[at + 1]]
                and zone is Zone.AFTER
                and all(item.share >= ALL for item in items)
                and any(map(_is_active, following))
            ):
                found[block] = found[block] or _REPEATED
            elif not items[0].vote:
                found[block] = None
                if not following[0].vote:
                    found[blocks[at + 1]] = None

    def _judge(
        self, block: HtmlElement, siblings: list[HtmlElement]
    ) -> Judgement | None:
        page, zones = self._page, self.zones
        items, zone = page.items_in(block), zones.of(block)
        if zones.holds_title(block) or any(item.is_own for item in items):
            return None
        if zone is Zone.WITHIN:
            is_box = not page.is_by_profile and self._is_box(block, siblings)
            return _REPEATED if is_box else None
        if all(item.vote for item in items):
            vote = page.votes.get(block, items[0].vote)
            if vote not in WEAK_VOTES:
                return Judgement(vote, 0)
            if not self._is_remark(items):
                return Judgement(vote)
        if not zones.is_outside(block) and self._is_part_of_text(block):
            return None
        if self._repeats(block, siblings):
            return _REPEATED
        return None if page.is_by_profile else judge_navigation(block, zones)

    def _is_remark(self, items: list[Item]) -> bool:
        """Whether it has words that only some pages have, and no menu."""
        return sum(map(_is_active, items)) < 2 and any(
            item.kind == "text"
            and not _is_on(ALL, item)
            and item.key not in self._sample.link_texts
            for item in items
        )

    def _is_part_of_text(self, block: HtmlElement) -> bool:
        """Some things in the content's frame repeat, and are no chrome."""
        zones, items = self.zones, self._page.items_in(block)
        if self._page.is_by_profile and (
            # A generator's package line, or its list of inherited members.
            zones.of(block) is Zone.ABOVE
            or block.xpath(_LINKED_CODE)
            or (zones.of(block) is Zone.LEAD and all(map(_is_active, items)))
        ):
            return True
        if tree.holds(block, *HEADINGS) and self._has_twin(block):
            # An entry that every page has, such as an inherited member.
            return True
        links = [item for item in items if _is_active(item)]
        if not (zones.has_text or links):
            # It is all that the page says, though other pages say it too.
            return True
        if (
            zones.of(block) is Zone.LEAD
            and len(items) == 1
            and block.tag == "a"
            and self._sample.is_reference(items[0])
            and not zones.holds_title(next(block.iterancestors()))
        ):
            # The first of a row of base classes, for one.
            return True
        is_contents = len(links) > 1 and all(map(zones.stays_on_page, links))
        return (
            (is_contents and not any(map(zones.leads_to_top, links)))
            or all(item.kind == "code" for item in items)
            or [item.kind for item in items] == ["control"]
            or bool(_HOLDS_TABS(block))
        )

    def _has_twin(self, block: HtmlElement) -> bool:
        """Whether a block of its class and tag stands within the text."""
        names = block.get("class", "").split()[:1]
        return bool(names) and any(
            other.get("class", "").split()[:1] == names
            and other is not block
            and self._page.span_of(other)
            and self.zones.of(other) is Zone.WITHIN
            for other in self._page.body.iter(str(block.tag))
        )

    def _is_box(self, block: HtmlElement, siblings: list[HtmlElement]) -> bool:
        """Whether a block in the middle of the text is a theme's."""
        items = self._page.items_in(block)
        if any(item.share < ALL for item in items):
            return False
        if _has_construct(block) or self._is_part_of_text(block):
            return False
        if all(item.kind == "picture" for item in items):
            # A picture beside one other block is that block's icon.
            return len(siblings) > 2
        least = (1 if any(map(_is_active, items)) else 2) * _LABEL_SIZE
        is_long = sum(item.size for item in items) >= least
        return is_long and not self._looks_like_text(block, siblings)

    def _repeats(
        self, block: HtmlElement, siblings: list[HtmlElement]
    ) -> bool:
        """Whether a block at an edge is on enough pages to be a theme's."""
        zones, items = self.zones, self._page.items_in(block)
        is_outside = zones.of(block) is Zone.ABOVE or zones.is_outside(block)
        if not is_outside and _has_construct(block):
            # Members that every class inherits are entries like the others.
            alike = self._page.body.iter(str(block.tag))
            return (
                all(item.share >= ALL for item in items)
                and sum(e.get("class") == block.get("class") for e in alike)
                == 1
                and not block.xpath(_LINKED_CODE)
                and not self._looks_like_text(block, siblings)
            )
        active = [item for item in items if _is_active(item)]
        if len(active) > 1 or active == items:
            return self._is_usual_bar(items, is_outside)
        return all(_is_on(ALL, item) for item in items) and (
            is_outside or self._stands_apart(block, siblings)
        )

    def _is_usual_bar(self, items: list[Item], is_outside: bool) -> bool:
        """For links and buttons, of which a few may differ between pages."""
        active = [item for item in items if _is_active(item)]
        if any(
            item.size > 2 * _LABEL_SIZE and not _is_on(NEARLY_ALL, item)
            for item in items
            if not _is_active(item)
        ):
            return False
        usual = sum(
            _is_on(COMMON if is_outside else NEARLY_ALL, i) for i in active
        )
        is_logo = len(items) == 1 and not items[0].size and items[0].count > 2
        return (
            2 * usual > len(active)
            or is_logo
            or any(
                i.share >= COMMON and self.zones.leads_to_top(i)
                for i in active
            )
        )

    def _stands_apart(
        self, block: HtmlElement, siblings: list[HtmlElement]
    ) -> bool:
        """Whether a block that every page has is no part of the text."""
        items, zone = self._page.items_in(block), self.zones.of(block)
        size = sum(item.size for item in items)
        is_active = any(map(_is_active, items))
        if zone is Zone.LEAD and size:
            # A label, or the version in which something was added.
            varies = any(i.share < ALL and i.kind == "text" for i in items)
            if varies or (size < _LABEL_SIZE and not is_active):
                return False
        if block.tag in HEADINGS:
            return False
        if is_active or not size or not self._looks_like_text(block, siblings):
            return True
        if block.tag in ("ul", "ol", "table") or tree.holds(block, *HEADINGS):
            return False
        is_ruled_off = bool(block.xpath("preceding-sibling::*[1][self::hr]"))
        return (is_ruled_off and zone is Zone.AFTER) or (
            size >= _LABEL_SIZE
            and len(self._sample.pages) >= 5
            and self.zones.own_size > 3 * size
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


def _is_on(share: float, item: Item) -> bool:
    """Whether so many pages have the item, or a footer's line in its place."""
    return item.pattern_share >= share or is_footer_text(item.text, item.size)


def _is_active(item: Item) -> bool:
    return item.kind in ("link", "control")


def _has_construct(block: HtmlElement) -> bool:
    return next(block.iter(*CONSTRUCTS), None) is not None


def _is_caption(block: HtmlElement, items: list[Item], is_first: bool) -> bool:
    if block.tag in HEADINGS:
        return True
    if any(map(_is_active, items)) or tree.holds(block, "p"):
        return False
    is_short = 0 < sum(item.size for item in items) < _LABEL_SIZE
    is_own = any(item.is_own for item in items)
    ends_open = items[-1].text.rstrip().endswith((":", "："))
    return ends_open or (is_short and is_first and not is_own)
