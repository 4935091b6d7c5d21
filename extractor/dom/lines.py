"""Lines of text in the tree, and the pieces that they are made of."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS
from extractor.dom.content import Content
from extractor.dom.style import Style

_UNREAD = ("script", "style")
_ENOUGH_TO_TELL = 2000
_NEARLY_ALL = 0.9


def has_own_text(element: HtmlElement) -> bool:
    return bool((element.text or "").strip()) or any(
        (child.tail or "").strip() for child in element
    )


def text_holders(element: HtmlElement) -> Iterator[HtmlElement]:
    """The element and those inside it, as far as they have text themselves."""
    return (
        each
        for each in element.iter()
        if each.tag not in _UNREAD and has_own_text(each)
    )


def texts_after(element: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """The texts after an element, blank ones too, each with its holder.

    XPath's `following::` would read the rest of the page for the first one.
    """
    for inner, outer in pairwise(tree.outward(element)):
        yield outer, inner.tail or ""
        for sibling in inner.itersiblings():
            for event, each in iterwalk(sibling, events=("start", "end")):
                if event == "start":
                    yield each, each.text or ""
                else:
                    yield tree.parent(each), each.tail or ""


def line_of(element: HtmlElement) -> HtmlElement | None:
    """The block whose line the element is part of. Among blocks and breaks it
    is the inline element that has the line to itself, if there is one."""
    while element.tag not in BLOCKS:
        parent = element.getparent()
        if parent is None:
            return None
        if parent.tag in BLOCKS and not _is_one_line(parent):
            return element if _stands_alone(element, parent) else None
        element = parent
    return element


def _is_one_line(block: HtmlElement) -> bool:
    return block.tag in ("p", "div") and not any(
        child.tag in BLOCKS or (child.tag == "br" and _parts_text(child))
        for child in block
    )


def innermost_blocks(element: HtmlElement) -> list[HtmlElement]:
    """The blocks in an element that hold text, and no further blocks."""
    blocks = element.iter(*BLOCKS)
    return [e for e in blocks if tree.text_of(e) and not tree.holds_blocks(e)]


def _parts_text(line_break: HtmlElement) -> bool:
    return bool((line_break.tail or "").strip()) or (
        tree.neighbour(line_break) is not None
    )


def _stands_alone(line: HtmlElement, parent: HtmlElement) -> bool:
    before, after = line.getprevious(), line.getnext()
    ahead = parent.text if before is None else before.tail
    return not ((ahead or "").strip() or (line.tail or "").strip()) and all(
        other is None
        or other.tag in BLOCKS
        or other.tag == "br"
        or not tree.shows(other)
        for other in (before, after)
    )


def lines_of(block: HtmlElement) -> list[str]:
    """The lines that a block shows, each with its no-break spaces."""
    pieces = []
    for event, each in iterwalk(block, events=("start", "end")):
        if each.tag == "br" or each.tag in BLOCKS:
            pieces.append("\0")
        if event == "start":
            pieces.append(each.text or "")
        elif each is not block:
            pieces.append(each.tail or "")
    lines = "".join(pieces).replace("\n", " ").split("\0")
    return [line.strip(" \t") for line in lines if line.strip()]


def is_box(content: Content, block: HtmlElement) -> bool:
    """Whether a border or a background sets a block off from the text.

    A cell counts only if it is all of its table.
    """
    layers = [block]
    if block.tag == "td":
        table = tree.parent(block, "table")
        if not is_frame(table):
            return False
        if tree.is_ruled(table):
            return True
        layers += (table, tree.parent(block, "tr"))
    return any(content.styles[each].is_framed for each in layers)


def is_frame(table: HtmlElement) -> bool:
    """Whether a table has at most one cell, and so only draws a box."""
    return len(list(islice(table.iter("td", "th"), 2))) < 2


def is_the_body_type(content: Content, test: Callable[[Style], bool]) -> bool:
    """Whether the whole page has a look, which then sets nothing apart."""
    if any(s.tag == "body" and test(s) for s in content.styles.values()):
        return True
    having = sum(
        len(element.text or "") for element in content.with_style(test)
    )
    return having > _ENOUGH_TO_TELL and (
        having > _NEARLY_ALL * len(tree.text_of(content.root))
    )
