"""Bars of links to the previous and the next page."""

from lxml.html import HtmlElement

from extractor.finding.measures import HEADINGS, Measures, size_of
from extractor.finding.wording import ARROWS, BAR_WORDS, TURNING
from extractor.selecting import text_of

PAGER = "previous and next links"
BAR_LINKS = 14
BAR_SIZE = 400

_RELATIONS = {"next", "prev", "previous", "up"}
_NOT_IN_A_BAR = "descendant-or-self::*[self::dl or self::pre or self::h1]"


def is_pager(block: HtmlElement, measures: Measures, apart: bool) -> bool:
    """`apart` says that the block is outside the column of running text."""
    measure = measures[block]
    if not 0 < measure.links <= BAR_LINKS or measure.size > BAR_SIZE:
        return False
    links = list(block.iterfind(".//a[@href]"))
    declared = sum(map(_declares_turn, links))
    turning = declared or sum(map(_reads_as_turn, links))
    if not turning or block.tag in HEADINGS or block.xpath(_NOT_IN_A_BAR):
        return False
    if any(_beyond_bar_words(text_of(h)) for h in block.iter(*HEADINGS)):
        return False
    unlinked = block.xpath(".//text()[not(ancestor::a[@href])]")
    is_mostly = 2 * turning >= len(links)
    if _beyond_bar_words(" ".join(unlinked)):
        # The titles of the neighbouring pages may stand beside the links.
        if declared > 1:
            return not any(measures[p].sentences for p in block.iter("p"))
        return turning > 1 and is_mostly and not measure.sentences
    if declared or next(block.iter("ul", "ol"), None) is None:
        return True
    # A list of members may hold a "next" and a "previous".
    before = block.getprevious()
    if before is not None and before.tag in HEADINGS[1:]:
        return False
    return is_mostly or (apart and turning > 1)


def _beyond_bar_words(text: str) -> bool:
    return size_of(BAR_WORDS.sub("", text)) > 0


def _declares_turn(link: HtmlElement) -> bool:
    relations = link.get("rel", "").lower().split()
    is_keyed = link.get("accesskey", "").lower() in ("n", "p", "u")
    return is_keyed or not _RELATIONS.isdisjoint(relations)


def _reads_as_turn(link: HtmlElement) -> bool:
    if link.xpath("code | tt | parent::code"):
        return False
    label = "\n".join(link.xpath(".//text()[normalize-space()] | .//img/@alt"))
    before = link.xpath("string(preceding-sibling::node()[1][not(self::*)])")
    return bool(
        TURNING.search(label)
        or TURNING.search(before)
        or (ARROWS.search(label) and not {"<", ">"} <= set(label))
        or before.strip() in ("«", "≪", "←", "<<")
        or (link.tail or "").strip() in ("»", "≫", "→", ">>")
    )
