"""Judges which blocks of one sampled page belong to the theme.

A block is judged by what it repeats and by where it stands.
"""

from collections.abc import Iterator
from itertools import pairwise

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import follows
from extractor.main_content.blocks import CONTAINERS
from extractor.main_content.vocabulary import WEAK_REASONS
from extractor.template.counting import ALL, COMMON, NEARLY_ALL
from extractor.template.link_blocks import (
    CONSTRUCTS,
    Judgement,
    judge_navigation,
    judge_small_items,
)
from extractor.template.zones import PageZones, SampleBlock

_REPEATED = Judgement("repeats on every page")
_TABLE_PARTS = ("table", "tbody", "tr", "td")
_WRAPPING_TAGS = ("div", "section", "aside", "footer", "header", "nav", "form")
# Tabs may have the same labels on every page, and are content all the same.
_HOLDS_TABS = XPath(
    "boolean(descendant-or-self::*[@role='tab' or @data-toggle='tab'"
    " or @data-bs-toggle='tab' or @type='radio' and not(ancestor::form)])"
)
_LINKED_CODE = XPath(
    "descendant::a[code or ancestor::code or ancestor::pre or ancestor::h3"
    " or ancestor::h4]"
)
_LABEL_SIZE = 16


def find_theme_blocks(zones: PageZones) -> dict[HtmlElement, Judgement]:
    """The theme's blocks in the order of the page, then its small items."""
    judged = dict(_judge_children(zones.page.body, zones))
    items = (item for block in judged for item in zones.page.items_in(block))
    pictures = {item.key for item in items if item.kind == "picture"}
    for element, judgement in judge_small_items(zones, pictures):
        judged.setdefault(element, judgement)
    return judged


def _judge_children(
    parent: HtmlElement, zones: PageZones
) -> Iterator[tuple[HtmlElement, Judgement]]:
    blocks = [SampleBlock(e, zones) for e in parent if zones.page.span_of(e)]
    found = {block: _judge(block) for block in blocks}
    # A heading and what it introduces stay together, or go together.
    for caption, following in reversed(list(pairwise(blocks))):
        if not _is_caption(caption, is_first=caption is blocks[0]):
            continue
        if (
            found[following]
            and following.active
            and caption.zone == "after"
            and _is_on_all_pages(caption)
        ):
            found[caption] = found[caption] or _REPEATED
        elif not caption.items[0].vote:
            found[caption] = None
            if not following.items[0].vote:
                found[following] = None
    for block, judgement in found.items():
        if judgement:
            yield block.element, judgement
        elif _may_hold_chrome(block):
            yield from _judge_children(block.element, zones)


def _is_caption(block: SampleBlock, is_first: bool) -> bool:
    if block.zone == "above" or block.holds_title:
        return False
    if block.tag in HEADINGS:
        return True
    if block.active or tree.holds(block.element, "p"):
        return False
    is_label = 0 < block.size < _LABEL_SIZE and not _has_own_text(block)
    ends_open = block.items[-1].text.rstrip().endswith((":", "："))
    return ends_open or (is_label and is_first)


def _may_hold_chrome(block: SampleBlock) -> bool:
    page = block.page
    if block.element is page.heading or not tree.holds_blocks(block.element):
        return False
    if block.holds_title or page.holds_column(block.span):
        return True
    if block.tag in _TABLE_PARTS or block.zone == "lead":
        # A tree of base classes, for one, starts alike on every page.
        return block.is_outside
    return block.tag in CONTAINERS or "-" in str(block.tag)


def _judge(block: SampleBlock) -> Judgement | None:
    page = block.page
    if block.holds_title or _has_own_text(block):
        return None
    if block.zone == "within":
        is_box = not page.is_by_profile and _is_box(block)
        return _REPEATED if is_box else None
    if all(item.vote for item in block.items):
        vote = page.votes.get(block.element, block.items[0].vote)
        if vote not in WEAK_REASONS:
            return Judgement(vote, 0)
        if not _is_remark(block):
            return Judgement(vote)
    if not block.is_outside and _is_part_of_text(block):
        return None
    if _repeats(block):
        return _REPEATED
    return None if page.is_by_profile else judge_navigation(block)


def _is_remark(block: SampleBlock) -> bool:
    """Whether it has words that only some pages have, and no menu."""
    return len(block.active) < 2 and any(
        item.kind == "text"
        and not item.is_on(ALL)
        and item.key not in block.sample.link_texts
        for item in block.items
    )


def _is_part_of_text(block: SampleBlock) -> bool:
    """Some things in the content's frame repeat, and are no chrome."""
    zones, items, links = block.zones, block.items, block.active
    if block.page.is_by_profile and (
        # A generator's package line, or its list of inherited members.
        block.zone == "above"
        or _LINKED_CODE(block.element)
        or (block.zone == "lead" and links == items)
    ):
        return True
    if tree.holds(block.element, *HEADINGS) and _has_twin(block):
        # An entry that every page has, such as an inherited member.
        return True
    if not (zones.has_text or links):
        # It is all that the page says, though other pages say it too.
        return True
    if (
        (block.zone, block.tag, len(items)) == ("lead", "a", 1)
        and block.sample.is_reference(items[0])
        and not SampleBlock(tree.parent(block.element), zones).holds_title
    ):
        # The first of a row of base classes, for one.
        return True
    is_contents = len(links) > 1 and all(map(block.page.stays_on_page, links))
    return (
        (is_contents and not any(map(zones.leads_to_top, links)))
        or all(item.kind == "code" for item in items)
        or [item.kind for item in items] == ["control"]
        or bool(_HOLDS_TABS(block.element))
    )


def _has_twin(block: SampleBlock) -> bool:
    """Whether a block of its class and tag stands within the text."""
    names = tree.classes(block.element)[:1]
    return bool(names) and any(
        tree.classes(other)[:1] == names
        and other is not block.element
        and (span := block.page.span_of(other))
        and block.zones.of(span) == "within"
        for other in block.page.body.iter(str(block.tag))
    )


def _is_box(block: SampleBlock) -> bool:
    """Whether a block in the middle of the text is a theme's."""
    if not _is_on_all_pages(block):
        return False
    if _has_construct(block) or _is_part_of_text(block):
        return False
    if all(item.kind == "picture" for item in block.items):
        # A picture beside one other block is that block's icon.
        return len(_siblings(block)) > 2
    least = _LABEL_SIZE if block.active else 2 * _LABEL_SIZE
    return block.size >= least and not _looks_like_text(block)


def _repeats(block: SampleBlock) -> bool:
    """Whether a block at an edge is on enough pages to be a theme's."""
    is_outside = block.is_outside or block.zone == "above"
    if not is_outside and _has_construct(block):
        # Members that every class inherits are entries like the others.
        alike = (e.get("class") for e in block.page.body.iter(str(block.tag)))
        return (
            _is_on_all_pages(block)
            and list(alike).count(block.element.get("class")) == 1
            and not _LINKED_CODE(block.element)
            and not _looks_like_text(block)
        )
    if len(block.active) > 1 or block.active == block.items:
        return _is_usual_bar(block, COMMON if is_outside else NEARLY_ALL)
    return all(item.is_on(ALL) for item in block.items) and (
        is_outside or _stands_apart(block)
    )


def _is_usual_bar(block: SampleBlock, usual_share: float) -> bool:
    """For links and buttons, of which a few may differ between pages."""
    items, active = block.items, block.active
    texts = (i for i in items if i.size > 2 * _LABEL_SIZE and not i.is_active)
    if not all(text.is_on(NEARLY_ALL) for text in texts):
        return False
    is_usual = 2 * sum(i.is_on(usual_share) for i in active) > len(active)
    is_logo = len(items) == 1 and not block.size and items[0].count > 2
    common = (item for item in active if item.share >= COMMON)
    return is_usual or is_logo or any(map(block.zones.leads_to_top, common))


def _stands_apart(block: SampleBlock) -> bool:
    """Whether a block that every page has is no part of the text."""
    element, size = block.element, block.size
    if block.zone == "lead" and size:
        # A label, or the version in which something was added.
        varies = any(i.share < ALL and i.kind == "text" for i in block.items)
        if varies or (size < _LABEL_SIZE and not block.active):
            return False
    if block.tag in HEADINGS:
        return False
    if block.active or not size or not _looks_like_text(block):
        return True
    if block.tag in ("ul", "ol", "table") or tree.holds(element, *HEADINGS):
        return False
    return (block.zone == "after" and follows(element, "hr")) or (
        _LABEL_SIZE <= size < block.zones.own_size / 3
        and len(block.sample.pages) >= 5
    )


def _looks_like_text(block: SampleBlock) -> bool:
    """Whether it is marked up as the page's own blocks are."""
    classes, name = block.element.get("class"), block.element.get("id")
    if not (classes or name or block.tag in _WRAPPING_TAGS):
        return True
    return any(
        (other.tag, other.get("class")) == (block.tag, classes)
        and (classes or not name or other.get("id"))
        and any(item.is_own for item in block.page.items_in(other))
        for other in _siblings(block)
    )


def _siblings(block: SampleBlock) -> list[HtmlElement]:
    return list(filter(block.page.span_of, tree.parent(block.element)))


def _has_own_text(block: SampleBlock) -> bool:
    return any(item.is_own for item in block.items)


def _is_on_all_pages(block: SampleBlock) -> bool:
    return all(item.share >= ALL for item in block.items)


def _has_construct(block: SampleBlock) -> bool:
    return block.tag in CONSTRUCTS or tree.holds(block.element, *CONSTRUCTS)
