"""Judges the links and pictures that a theme puts on every page.

Menus, trails and pagers have other links on each page, so they are known by
where their links lead. Links to the top, and spacers, may stand anywhere.
"""

from collections.abc import Iterator, Set
from typing import NamedTuple

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.main_content.deletions import is_prose
from extractor.main_content.text_stats import INLINE
from extractor.main_content.vocabulary import PAGER, SEE_ALSO, TRAIL
from extractor.template.counting import ALL, COMMON, NEARLY_ALL
from extractor.template.sample_page import Item
from extractor.template.zones import PageZones, SampleBlock

# Chrome seldom has these, and a reference's entries nearly always do.
CONSTRUCTS = ("pre", "code", "dl", "th")
_MENU_LINKS = 4
_PAGER_LINKS = 3
_IS_CONTROL_OR_CODE = XPath(
    "@role or @data-toggle or @data-bs-toggle or @aria-controls"
    " or ancestor::code or ancestor::dt"
)


class Judgement(NamedTuple):
    """Why a block is the theme's, if a `share` of the pages has one alike."""

    reason: str
    share: float = COMMON


def judge_navigation(block: SampleBlock) -> Judgement | None:
    """For a block at an edge whose links differ from page to page."""
    page, items, element = block.page, block.items, block.element
    links = [item for item in items if item.kind == "link"]
    words = [item for item in items if item.kind == "text"]
    if (
        not links
        or SEE_ALSO.match(" ".join(item.text for item in items))
        or tree.holds(element, *CONSTRUCTS)
        or any(i.pattern_share < ALL and is_prose(i.text) for i in words)
    ):
        return None
    if all(map(page.stays_on_page, links)):
        return Judgement("outline", 0.3) if block.is_outside else None
    targets = [page.target_of(link.element) for link in links]
    lists_itself = any(map(block.zones.names_page, words)) or any(
        target == page.key and "#" not in link.href[:-1]
        for link, target in zip(links, targets, strict=True)
    )
    is_shared = 2 * sum(link.count > 1 for link in links) > len(links)
    is_apart = block.is_outside or block.zone == "above" or is_shared
    if len(links) >= _MENU_LINKS and lists_itself and is_apart:
        return Judgement("menu")
    is_upward = page.leads_upward(links[0])
    is_trail = (is_upward or links[0].share >= ALL) and (
        lists_itself or len(links) > 1 or not words
    )
    if (is_trail and block.zone == "above") or (is_upward and lists_itself):
        return Judgement(TRAIL)
    host = page.key.partition("/")[0]
    is_pager = (
        len(links) <= _PAGER_LINKS
        and len(words) in (0, len(links))
        and all(target.startswith(host) for target in targets if target)
        and (block.zone != "lead" or (element.keys() and not words))
        and (block.tag not in ("ul", "ol") or element.keys())
        and not tree.holds(element, *HEADINGS)
    )
    return Judgement(PAGER, 0.6) if is_pager else None


def judge_small_items(
    zones: PageZones, theme_pictures: Set[str]
) -> Iterator[tuple[HtmlElement, Judgement]]:
    """Finds single links and pictures of the theme, wherever they stand."""
    page = zones.page
    for at in (*zones.title, *zones.frame):
        item, element = page.items[at], page.items[at].element
        if item.kind == "link" and (reason := _reason_against(item, zones)):
            yield page.widest_around(element), Judgement(reason, 0)
            yield element, Judgement(reason, 0)
        elif element.tag == "img" and item.share >= NEARLY_ALL:
            is_thin = "1" in (element.get("width"), element.get("height"))
            has_words = element.get("alt", "").strip()
            if (is_thin or item.key in theme_pictures) and not has_words:
                yield element, Judgement("spacer picture")


def _reason_against(item: Item, zones: PageZones) -> str:
    page, sample, link = zones.page, zones.sample, item.element
    if sample.anchor_count(item) < 3 or _IS_CONTROL_OR_CODE(link):
        return ""
    line = page.widest_around(link)
    if line.tag in (*HEADINGS, "li", "td", "th", "dd"):
        return ""
    is_alone = line.tag not in INLINE or any(
        each.tag in BLOCKS for each in line.xpath("../*")
    )
    is_in_heading = tree.is_inside(link, *HEADINGS)
    if is_in_heading and item.size and not page.is_by_profile:
        is_fixed = sample.is_reference(item) or page.stays_on_page(item)
        is_tool = item.share >= NEARLY_ALL and not tree.holds(link, "code")
        if is_tool and not is_fixed:
            return "link in each heading"
    if page.spans[link].start in zones.title:
        return ""
    may_be_arrow = is_alone or is_in_heading or not item.size
    if may_be_arrow and zones.leads_to_top(item):
        return "link to the top of the page"
    if (
        is_alone
        and item.share >= COMMON
        and zones.of(page.spans[link]) in ("within", "after")
        and (item.href.startswith("javascript:") or page.leads_upward(item))
        and sum(each.key == item.key for each in page.items) > 1
    ):
        return "link back after each section"
    return ""
