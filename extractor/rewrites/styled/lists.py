"""Paragraphs that begin with a bullet or a number become nested lists."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from operator import is_not

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.style import HEADLINE, Styles

_BULLETS = "•◦‣⁃∙·・･●○■□▪▫◆◇▶►▸➢➤"
_LABEL = (
    r"[(（]?(?:\d{1,3}|[a-zA-Zあ-んア-ンｱ-ﾝ]|[ivx]{2,5}|[IVX]{2,5})[.)．）]"
    r"|[①-⑳]"
)
# What may be typed ahead of the text, and what else a marker's box may hold.
_TYPED = re.compile(
    rf"\s*([{_BULLETS}](?![{_BULLETS}])|(?:{_LABEL}|[-–*])(?=\s)"
    r"|（\d{1,3}）|\d{1,3}．(?!\d))\s*"
)
_BOXED = re.compile(rf"[{_BULLETS}o§*–—\uf000-\uf0ff-]|{_LABEL}|[\d.]{{1,9}}")
_NUMBER = re.compile(r"\(?(\d{1,3})[.)]?")
# Indents that differ by less than this many pixels are the same.
_TOLERANCE = 5
_WORD_LEVEL = 1000


@dataclass
class _ListParagraph:
    """A paragraph that is shown as an item of a list.

    `box` is the element that holds the `marker`, and is None if a style sheet
    draws that. `depth` only orders the items of one list.
    """

    line: HtmlElement
    marker: str
    depth: float
    box: HtmlElement | None = None
    is_typed: bool = False
    is_bullet: bool = False

    @property
    def number(self) -> int | None:
        found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", self.marker))
        # The text and the pictures cite a circled number by that sign.
        if not found or self.is_bullet or "①" <= self.marker <= "⑳":
            return None
        return int(found[1])


def rewrite_styled_lists(content: Content) -> None:
    lines = content.with_style(lambda style: style.tag in ("p", "div"))
    items = {e: item for e in lines if (item := _read_item(e, content.styles))}
    while items:
        run = _run_from(next(iter(items)), items, content.styles)
        found = [items.pop(line) for line in run if line in items]
        if _is_list(found, content.styles):
            _build(content, run, {item.line: item for item in found})


def _read_item(line: HtmlElement, styles: Styles) -> _ListParagraph | None:
    style = styles[line]
    depth = style.indent + style.first_line
    if style.word_list.startswith("level"):
        depth = _WORD_LEVEL * int(style.word_list[-1])
    item = _marked(line, styles, depth)
    if item is None or tree.holds_blocks(line) or line.get(HEADLINE):
        return None
    if tree.text_of(line) == item.marker and not tree.holds(line, "img"):
        return None
    item.is_bullet |= not any(c.isalnum() for c in item.marker)
    return None if tree.is_inside(line, "pre") else item


def _marked(
    line: HtmlElement, styles: Styles, depth: float
) -> _ListParagraph | None:
    style, lead = styles[line], line
    before = styles.generated.get(line, ("", ""))[0].strip()
    if style.display == "list-item" or before in tuple(_BULLETS):
        return _ListParagraph(line, "", depth)
    while not (lead.text or "").strip():
        first = tree.first_child(lead)
        if not tree.has_tag(first, "span", "font", "b", "i"):
            return None
        lead, look = first, styles[first]
        is_box = look.word_list == "ignore" or look.display == "inline-block"
        if not (is_box or look.symbols) or len(text := tree.text_of(lead)) > 9:
            continue
        is_sign = bool(look.symbols) and len(text) == 1 and not text.isdigit()
        hangs = is_sign and style.first_line < 0
        if look.word_list or hangs or _BOXED.fullmatch(text):
            depth += min(look.margins[0], 0)
            is_bullet = is_sign or text == "o"
            return _ListParagraph(line, text, depth, lead, is_bullet=is_bullet)
    typed = _TYPED.match((lead.text or "") + " " * (lead is not line))
    return typed and _ListParagraph(line, typed[1], depth, lead, is_typed=True)


def _run_from(
    first: HtmlElement,
    items: dict[HtmlElement, _ListParagraph],
    styles: Styles,
) -> list[HtmlElement]:
    """The items that follow, with the blocks that are indented under them."""
    run, line = [first], first
    edge = styles[first].indent + min(styles[first].first_line, 0)
    if (box := items[first].box) is not None:
        edge += min(styles[box].margins[0], 0)
    while (after := tree.neighbour(line)) is not None:
        is_under = after.tag in ("p", "div", "pre") and (
            styles[after].indent > edge + _TOLERANCE
        )
        if after not in items and not is_under:
            break
        run.append(line := after)
    return run


def _is_list(items: list[_ListParagraph], styles: Styles) -> bool:
    """Whether there is enough evidence that these paragraphs are a list.

    One typed number may begin any sentence, and a dash may begin any remark.
    """
    if any(not i.is_typed or styles[i.line].first_line < 0 for i in items):
        return True
    if len(items) < 2:
        return items[0].marker == "•"
    numbers = [item.number for item in items if item.number is not None]
    if numbers:
        return any(number + 1 in numbers for number in numbers)
    return any(item.marker in _BULLETS for item in items)


def _build(
    content: Content,
    run: list[HtmlElement],
    items: dict[HtmlElement, _ListParagraph],
) -> None:
    run[0].addprevious(frame := tree.new("div"))
    frame.tail, styles = run[-1].tail, content.styles
    # The last item of each list that is still open, outermost first.
    open_items: list[_ListParagraph] = []
    for line in run:
        # Empty paragraphs only made room, but a link may lead to one.
        blanks = list(takewhile(partial(is_not, line), frame.itersiblings()))
        line.tail = None
        if item := items.get(line):
            _place(frame, item, open_items)
            _take_marker(content, item)
            for blank in blanks:
                blank.tag, blank.tail = "span", None
                tree.put_first(line, blank)
            continue
        edge = styles[line].indent + _TOLERANCE
        while open_items[1:] and edge < styles[open_items[-1].line].indent:
            open_items.pop()
        open_items[-1].line.extend((*blanks, line))


def _place(
    frame: HtmlElement, item: _ListParagraph, open_items: list[_ListParagraph]
) -> None:
    last = None
    while open_items and open_items[-1].depth > item.depth - _TOLERANCE:
        last = open_items.pop()
    tag = "ul" if item.number is None else "ol"
    items = last.line.getparent() if last else None
    restarts = last and 0 < (item.number or 0) <= (last.number or 0)
    if restarts or not tree.has_tag(items, tag):
        items = tree.new(tag)
        (open_items[-1].line if open_items else frame).append(items)
    item.line.tag = "li"
    if item.number is not None:
        item.line.set("value", str(item.number))
    items.append(item.line)
    open_items.append(item)


def _take_marker(content: Content, item: _ListParagraph) -> None:
    """Removes an item's marker. A letter stays, as Markdown has none."""
    if item.box is None:
        return
    label = "" if item.is_bullet or item.number is not None else item.marker
    if not item.is_typed:
        content.replace(item.box, "span", label and f"{label} ")
    elif not label:
        content.discarded.append(item.marker)
        item.box.text = (item.box.text or "").replace(item.marker, "", 1)
