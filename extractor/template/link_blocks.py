"""Judges the links and pictures that a theme puts on every page.

Menus, trails and pagers have other links on each page, so they are known by
where their links lead. Links to the top, and spacers, may stand anywhere.
"""

from collections.abc import Iterator, Set
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.main_content import vocabulary
from extractor.main_content.deletions import is_prose
from extractor.main_content.pagers import PAGER, TRAIL
from extractor.main_content.text_stats import INLINE
from extractor.template.counting import ALL, COMMON, NEARLY_ALL, LayoutSample
from extractor.template.sample_page import Item
from extractor.template.zones import PageZones, Zone

# Chrome seldom has these, and a reference's entries nearly always do.
CONSTRUCTS = ("pre", "code", "dl", "th")
_MENU_LINKS = 4

_PAGER_LINKS = 3
_IS_CONTROL = "@role | @data-toggle | @data-bs-toggle | @aria-controls"


class Judgement(NamedTuple):
    """Why a block is the theme's, if a `share` of the pages has one alike."""

    reason: str
    share: float = COMMON


def judge_navigation(block: HtmlElement, zones: PageZones) -> Judgement | None:
    """For a block at an edge whose links differ from page to page."""
    page, zone = zones.page, zones.of(block)
    items = page.items_in(block)
    links = [item for item in items if item.kind == "link"]
    words = [item for item in items if item.kind == "text"]
    if (
        not links
        or vocabulary.SEE_ALSO.match(" ".join(item.text for item in items))
        or tree.holds(block, *CONSTRUCTS)
        or any(i.pattern_share < ALL and is_prose(i.text) for i in words)
    ):
        return None
    is_outside = zones.is_outside(block)
    if all(map(zones.stays_on_page, links)):
        return Judgement("outline", 0.3) if is_outside else None
    targets = [page.target_of(link.element) for link in links]
    lists_itself = any(map(zones.names_page, words)) or any(
        target == page.key and "#" not in link.element.get("href", "")[:-1]
        for link, target in zip(links, targets, strict=True)
    )
    is_shared = 2 * sum(link.count > 1 for link in links) > len(links)
    is_apart = is_outside or zone is Zone.ABOVE or is_shared
    if len(links) >= _MENU_LINKS and lists_itself and is_apart:
        return Judgement("menu")
    is_upward = zones.leads_upward(links[0])
    is_trail = (is_upward or links[0].share >= ALL) and (
        lists_itself or len(links) > 1 or not words
    )
    if is_trail and (zone is Zone.ABOVE or (is_upward and lists_itself)):
        return Judgement(TRAIL)
    host = page.key.partition("/")[0]
    is_pager = (
        len(links) <= _PAGER_LINKS
        and len(words) in (0, len(links))
        and all(target.startswith(host) or not target for target in targets)
        and (zone is not Zone.LEAD or (bool(block.keys()) and not words))
        and (block.tag not in ("ul", "ol") or bool(block.keys()))
        and not tree.holds(block, *HEADINGS)
    )
    return Judgement(PAGER, 0.6) if is_pager else None


def judge_small_items(
    zones: PageZones, sample: LayoutSample, theme_pictures: Set[str]
) -> Iterator[tuple[HtmlElement, Judgement]]:
    page = zones.page
    for at in (*zones.title, *zones.frame):
        item, element = page.items[at], page.items[at].element
        if item.kind == "link" and not element.xpath(_IS_CONTROL):
            if reason := _reason_against_link(item, zones, sample):
                yield page.widest_around(element), Judgement(reason, 0)
                yield element, Judgement(reason, 0)
        elif (
            element.tag == "img"
            and item.share >= NEARLY_ALL
            and not element.get("alt", "").strip()
            and (
                item.key in theme_pictures
                or "1" in (element.get("width"), element.get("height"))
            )
        ):
            yield element, Judgement("spacer picture")


def _reason_against_link(
    item: Item, zones: PageZones, sample: LayoutSample
) -> str:
    page, link = zones.page, item.element
    if sample.anchor_count(item) < 3 or tree.is_inside(link, "code", "dt"):
        return ""
    line = page.widest_around(link)
    if line.tag in (*HEADINGS, "li", "td", "th", "dd"):
        return ""
    is_alone = line.tag not in INLINE or any(
        each.tag in BLOCKS for each in line.xpath("../*")
    )
    is_in_heading = tree.is_inside(link, *HEADINGS)
    if is_in_heading and item.size and not page.is_by_profile:
        is_tool = item.share >= NEARLY_ALL and not tree.holds(link, "code")
        if is_tool and not (
            sample.is_reference(item) or zones.stays_on_page(item)
        ):
            return "link in each heading"
    if page.spans[link].start in zones.title:
        return ""
    may_be_arrow = is_alone or is_in_heading or not item.size
    if may_be_arrow and zones.leads_to_top(item):
        return "link to the top of the page"
    is_script = link.get("href", "").startswith("javascript:")
    if (
        is_alone
        and item.share >= COMMON
        and zones.of(link) in (Zone.WITHIN, Zone.AFTER)
        and (is_script or zones.leads_upward(item))
        and sum(each.key == item.key for each in page.items) > 1
    ):
        return "link back after each section"
    return ""
