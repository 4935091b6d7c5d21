"""Bars of links to the previous and the next page."""

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.text_stats import INLINE, Measures
from extractor.main_content.vocabulary import (
    ARROWS,
    BAR_WORDS,
    RETURNING,
    TURNING,
)
from utils.text import size_of

PAGER = "previous and next links"
TRAIL = "breadcrumbs"
BAR_LINKS = 14
BAR_SIZE = 400

_RELATIONS = {"next", "prev", "previous", "up"}
_NOT_IN_A_BAR = "descendant-or-self::*[self::dl or self::pre or self::h1]"


def is_pager(
    block: HtmlElement, measures: Measures, outside_text: bool
) -> bool:
    """Whether a block is a bar of "previous" and "next" links.

    `outside_text` says that the block is not in the column of running text.
    """
    measure = measures[block]
    if not 0 < measure.links <= BAR_LINKS or measure.size > BAR_SIZE:
        return False
    links = list(block.iterfind(".//a[@href]"))
    declared = sum(map(_declares_turn, links))
    turning = declared or _count_turns(block, links, outside_text)
    if not turning or block.tag in HEADINGS or block.xpath(_NOT_IN_A_BAR):
        return False
    if _holds_more(block, measures):
        return False
    if any(_beyond_bar_words(visible_text(h)) for h in block.iter(*HEADINGS)):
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
    return is_mostly or (outside_text and turning > 1)


def _holds_more(block: HtmlElement, measures: Measures) -> bool:
    """Whether this is a wrapper that a bar shares with something else."""
    if block.tag in ("table", "tbody", "tr", "ul", "ol"):
        return False
    parts = [e for e in block if e.tag not in INLINE]
    parts = [e for e in parts if not measures[e].is_blank]
    others = [e for e in parts if not is_pager(e, measures, outside_text=True)]
    return any(
        measures[other].code_and_tables
        or measures[other].figures
        or next(other.iter("li", "td"), None) is not None
        or (len(parts) == 2 and len(others) == 1 and not measures[other].links)
        for other in others
    )


def _count_turns(
    block: HtmlElement, links: list[HtmlElement], outside_text: bool
) -> int:
    turns = set(filter(_reads_as_turn, links))
    returns = {link for link in links if RETURNING.search(_label(link))}
    before = block.getprevious()
    is_ruled_off = before is not None and before.tag == "hr"
    if not (turns or outside_text or is_ruled_off):
        # In running text, a way back to another page is the author's own.
        returns = {a for a in returns if a.get("href", "").startswith("#")}
    others = [_label(link) for link in links if link not in returns]
    is_in_doubt = len(others) == 1 or not (outside_text or is_ruled_off)
    # A way to the top may follow any entry, and makes no bar of it.
    if not turns and is_in_doubt and any(map(_beyond_bar_words, others)):
        return 0
    return len(turns | returns)


def _label(link: HtmlElement) -> str:
    """What a link says, unless that is a name from a program."""
    if link.xpath("code | tt | parent::code"):
        return ""
    fragment = link.get("href", "").partition("#")[2]
    if link.text in ("next", "previous") and link.text in fragment:
        return ""
    return "\n".join(link.xpath(".//text()[normalize-space()] | .//img/@alt"))


def _beyond_bar_words(text: str) -> bool:
    return size_of(BAR_WORDS.sub("", text)) > 0


def _declares_turn(link: HtmlElement) -> bool:
    relations = link.get("rel", "").lower().split()
    is_keyed = link.get("accesskey", "").lower() in ("n", "p", "u")
    return is_keyed or not _RELATIONS.isdisjoint(relations)


def _reads_as_turn(link: HtmlElement) -> bool:
    if not (label := _label(link)):
        return False
    before = link.xpath("string(preceding-sibling::node()[1][not(self::*)])")
    return bool(
        TURNING.search(label)
        or TURNING.search(before)
        or (ARROWS.search(label) and not {"<", ">"} <= set(label))
        or before.strip() in ("«", "≪", "←", "<<")
        # An arrow between two links is a step in a path.
        or (
            (link.tail or "").strip() in ("»", "≫", "→", ">>")
            and not link.xpath("following-sibling::*[1][self::a]")
        )
    )
