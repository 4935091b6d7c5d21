"""A drop-down becomes a heading and its body, with no arrow."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, CALLOUT, HEADINGS, RANK
from extractor.dom.content import Content
from extractor.dom.lines import has_own_text
from extractor.rewrites.styled.hidden import is_switch, switches
from extractor.styles.headlines import LONGEST_HEADING

_DOES_NOTHING = re.compile(r"\s*javascript:\s*(void\W*0\W*|;?\s*)", re.I)
_LARGEST_ARROW = 32
_NO_DROP_DOWN = ("summary", "label", "pre", "th", "nav", *HEADINGS)
_NO_PLACE_FOR_HEADINGS = ("ul", "ol", "td", "dd", "blockquote", CALLOUT)
_IN_TABS = XPath(
    "boolean(ancestor-or-self::*[@role='tab' or @role='tablist'])"
)


def rewrite_drop_downs(content: Content) -> None:
    """Make a section of a clickable line and the block that it opens."""
    candidates = (
        *switches(content),
        *content.with_style(lambda style: style.clickable),
        *content.find("[onclick]:not(a)"),
    )
    heads: dict[HtmlElement, HtmlElement] = {}
    for switch in candidates:
        head = _head_around(content.root, switch)
        body = None if head is None else tree.neighbour(head)
        if head is None or body is None or head in heads:
            continue
        if _opens(content, switch, head, body):
            heads[head] = body
    if heads:
        _make_headings(content, heads)


def _head_around(root: HtmlElement, switch: HtmlElement) -> HtmlElement | None:
    """The outermost element that has no other words than the switch."""
    if tree.is_within(switch, *_NO_DROP_DOWN):
        return None
    head = switch
    while (parent := head.getparent()) not in (None, root):
        if (parent.text or "").strip() or (head.tail or "").strip():
            return head if head.tag in BLOCKS else None
        others = (other for other in parent if other is not head)
        if any(map(tree.text_of, others)) or has_own_text(parent):
            break
        head = parent
    return head


def _opens(
    content: Content, switch: HtmlElement, head: HtmlElement, body: HtmlElement
) -> bool:
    text = tree.text_of(head)
    if body.tag != "div" or head.tag not in ("div", "p", "span", "a", "table"):
        return False
    if not any(map(str.isalpha, text)) or len(text) > 2 * LONGEST_HEADING:
        return False
    if tree.holds(head, *_NO_DROP_DOWN) or _IN_TABS(switch):
        return False
    links = (link for link in head.iter("a") if link.get("href"))
    if not all(is_switch(content, link) for link in links):
        return False
    is_copy_button = switch.get("role") == "button" and (
        tree.has_tag(tree.only_child(body), "pre")
    )
    if is_copy_button or tree.is_inside(head, "a"):
        return False
    if content.styles[body].hidden:
        return True
    names = {value for _, value in body.items() if value} - {body.get("class")}
    said = (v for k, v in switch.items() if k not in ("class", "style"))
    if names.intersection(re.findall(r"[\w-]+", " ".join(said))):
        return True
    if _DOES_NOTHING.fullmatch(switch.get("href", "")):
        return True
    # The two are all of their box. A bare link may just lead to the top.
    return (switch.tag != "a" or tree.holds(head, "img")) and (
        tree.neighbour(head, back=True) is None
        and tree.neighbour(body) is None
        and not content.styles[body].clickable
    )


def _make_headings(
    content: Content, heads: dict[HtmlElement, HtmlElement]
) -> None:
    """Make headings, each one level below the heading or drop-down above."""
    ranks: dict[HtmlElement, int] = {}
    section = 1
    for element in list(content.root.iterdescendants()):
        if element.tag in HEADINGS and tree.text_of(element):
            rank = element.get(RANK, "")
            section = int(rank if rank.isdecimal() else str(element.tag)[1])
        elif element in heads:
            around = (ranks.get(each, 0) for each in element.iterancestors())
            ranks[heads[element]] = max((section, *around)) + 1
            _make_heading(content, element, ranks[heads[element]])
            if element.tag in HEADINGS:
                # What follows would otherwise read as more of its section.
                heads[element].append(tree.new("hr"))


def _make_heading(content: Content, head: HtmlElement, rank: int) -> None:
    content.discard(*filter(_is_arrow, head.iter("img")))
    tree.retag(head.iter(*BLOCKS), "span")
    tree.unlink(head)
    is_long = len(tree.text_of(head)) > LONGEST_HEADING
    if is_long or tree.is_inside(head, *_NO_PLACE_FOR_HEADINGS):
        head.tag = "p"
        tree.wrap_contents(head, "strong")
    else:
        head.tag = f"h{min(rank, len(HEADINGS))}"


def _is_arrow(image: HtmlElement) -> bool:
    width = image.get("width", "").removesuffix("px")
    return not width.isdecimal() or int(width) <= _LARGEST_ARROW
