"""Recognises bars of "previous" and "next" links, and breadcrumb trails.

A block that is `outside_text` is not in the column of running text.
"""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content import vocabulary
from extractor.main_content.text_stats import INLINE, PageBlock
from utils.text import size_of

_BAR_LINKS = 14
_BAR_SIZE = 400
_RELATIONS = {"next", "prev", "previous", "up"}


def is_trail(block: PageBlock, outside_text: bool) -> bool:
    element = block.element
    if block.size > _BAR_SIZE or block.links > _BAR_LINKS:
        return False
    if not outside_text and block.tag == "p" and not element.keys():
        # A path in a paragraph may go on from the sentence before it.
        before = element.getprevious()
        if tree.has_tag(before, "p") and block.page[before].sentences:
            return False
    if "breadcrumb" in element.get("aria-label", "").lower():
        return True
    if block.sentences or block.code_and_tables or block.has(*HEADINGS):
        return False
    if vocabulary.TRAIL_NAME.search(element.get("class", "")):
        return True
    gaps = [(a.tail or "").strip() for a in element.iterfind(".//a[@href]")]
    parted = list(filter(vocabulary.TRAIL_SEPARATOR.match, gaps))
    is_path = len(parted) >= max(1, len(gaps) - 1)
    return is_path and block.page.resolver.leads_upward(block.hrefs[0])


def is_pager(block: PageBlock, outside_text: bool) -> bool:
    element = block.element
    if not 0 < block.links <= _BAR_LINKS or block.size > _BAR_SIZE:
        return False
    if block.tag in HEADINGS or block.has("dl", "pre", "h1"):
        return False
    links = element.findall(".//a[@href]")
    declared = sum(map(_declares_turn, links))
    turning = declared or _count_turns(block, links, outside_text)
    if not turning or _holds_more(block):
        return False
    if any(map(_beyond_bar_words, map(visible_text, element.iter(*HEADINGS)))):
        return False
    unlinked = element.xpath(".//text()[not(ancestor::a[@href])]")
    is_mostly = 2 * turning >= len(links)
    if _beyond_bar_words(" ".join(unlinked)):
        # The titles of the neighbouring pages may stand beside the links.
        if declared > 1:
            return not any(block.page[p].sentences for p in element.iter("p"))
        return turning > 1 and is_mostly and not block.sentences
    if declared or not block.has("ul", "ol"):
        return True
    # A list of members may hold a "next" and a "previous".
    is_bar = is_mostly or (outside_text and turning > 1)
    return is_bar and not block.follows(*HEADINGS[1:])


def _holds_more(block: PageBlock) -> bool:
    """Whether this is a wrapper that a bar shares with something else."""
    if block.tag in ("table", "tbody", "tr", "ul", "ol"):
        return False
    parts = [e for e in block.children if not (e.tag in INLINE or e.is_blank)]
    others = [part for part in parts if not is_pager(part, outside_text=True)]
    if len(parts) == 2 and len(others) == 1 and not others[0].links:
        return True
    return any(
        e.code_and_tables or e.figures or e.has("li", "td") for e in others
    )


def _count_turns(
    block: PageBlock, links: list[HtmlElement], outside_text: bool
) -> int:
    turns = set(filter(_reads_as_turn, links))
    returns = {a for a in links if vocabulary.RETURNING.search(_label(a))}
    is_in_text = not (outside_text or block.follows("hr"))
    if is_in_text and not turns:
        # In running text, a way back to another page is the author's own.
        returns = {a for a in returns if a.get("href", "").startswith("#")}
    others = [_label(link) for link in links if link not in returns]
    is_in_doubt = not turns and (is_in_text or len(others) == 1)
    # A way to the top may follow any entry, and makes no bar of it.
    if is_in_doubt and any(map(_beyond_bar_words, others)):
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
    return size_of(vocabulary.BAR_WORDS.sub("", text)) > 0


def _declares_turn(link: HtmlElement) -> bool:
    relations = link.get("rel", "").lower().split()
    is_keyed = link.get("accesskey", "").lower() in ("n", "p", "u")
    return is_keyed or not _RELATIONS.isdisjoint(relations)


def _reads_as_turn(link: HtmlElement) -> bool:
    if not (label := _label(link)):
        return False
    before = tree.text_before(link)
    has_words = any(map(vocabulary.TURNING.search, (label, before)))
    has_arrow = vocabulary.ARROWS.search(label) and not {"<", ">"} <= {*label}
    if has_words or has_arrow or before.strip() in ("«", "≪", "←", "<<"):
        return True
    # An arrow between two links is a step in a path.
    is_before_arrow = (link.tail or "").strip() in ("»", "≫", "→", ">>")
    return is_before_arrow and not tree.has_tag(link.getnext(), "a")
