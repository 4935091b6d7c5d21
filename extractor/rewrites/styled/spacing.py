"""Words that only their boxes kept apart, or kept on one line."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import has_own_text
from extractor.dom.style import Style

_VISIBLE_GAP = 3
_LONGEST_LABEL = 40
_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row")
_KEEPS_LINES = ("pre", "pre-wrap", "pre-line", "break-spaces")
_PADDED = ("span", "a", "small", "label")
_AS_WRITTEN = ("pre", "code", MATH)


def rewrite_spacing(content: Content) -> None:
    for element, style in content.with_style(_needs_spacing).items():
        if element.tag == "pre" or tree.is_inside(element, *_AS_WRITTEN):
            continue
        if not any(text.strip() for text in element.itertext()):
            continue
        if style.flow:
            _part_items(element, style)
        if style.white_space in _KEEPS_LINES and element.tag != "code":
            _break_lines(element)
        parent = tree.parent(element)
        if not content.styles[parent].flow and not style.is_lifted:
            _set_apart(element, parent, style)


def _set_apart(
    element: HtmlElement, parent: HtmlElement, style: Style
) -> None:
    if element.tag in BLOCKS:
        is_inline = element.tag == "div" and style.display == "inline"
        if is_inline and not tree.holds_blocks(element):
            element.tag = "span"
            _pad(element, style)
    elif style.floats_right and element.tag == "span":
        # It stood at the far end of the line, and would now run into it.
        has_company = tree.only_child(parent) is not element
        if has_company and tree.text_of(element)[:1].isalnum():
            tree.parenthesise(element)
    elif style.display not in _OWN_LINE:
        _pad(element, style)
    # A theme that draws links as cards did not mean those in a sentence.
    elif element.tag != "a" or not has_own_text(parent):
        _give_a_line(element)


def _needs_spacing(style: Style) -> bool:
    if style.flow or style.white_space in _KEEPS_LINES:
        return True
    if style.tag in BLOCKS:
        return style.display.startswith("inline")
    return (
        style.floats_right
        or style.display not in ("inline", "none")
        or max(_gaps(style)) >= _VISIBLE_GAP
    )


def _gaps(style: Style) -> list[float]:
    """The room to the left and to the right of an element.

    The padding of code does not count. It is for the background, even in a
    word.
    """
    if style.display == "table-cell":
        return [_VISIBLE_GAP] * 2
    padding = style.padding if style.tag in _PADDED else (0, 0)
    return [a + b for a, b in zip(style.margins, padding, strict=True)]


def _part_items(box: HtmlElement, style: Style) -> None:
    items = [item for item in box if tree.text_of(item)]
    if style.flow == "column":
        for item in items:
            if item.tag not in BLOCKS:
                _give_a_line(item)
        return
    is_row = "flex" in style.display and len(items) > 1
    if is_row and all(map(_is_label, items)):
        tree.retag(items, "span")
    for item in items:
        if item is not items[0] or (box.text or "").strip():
            _add_space(item, ahead=True)
        if (item.tail or "")[:1].isalnum():
            _add_space(item, ahead=False)


def _is_label(item: HtmlElement) -> bool:
    return (
        item.tag in ("div", "span")
        and len(tree.text_of(item)) <= _LONGEST_LABEL
        and not tree.holds_blocks(item)
        and not tree.holds(item, "br")
    )


def _pad(element: HtmlElement, style: Style) -> None:
    """Adds spaces for an element's gaps, but not beside punctuation."""
    left, right = _gaps(style)
    if left >= _VISIBLE_GAP and _beside(element, True)[-1:] not in "([「（":
        _add_space(element, ahead=True)
    if right >= _VISIBLE_GAP and _beside(element, False)[:1].isalnum():
        _add_space(element, ahead=False)


def _beside(element: HtmlElement, ahead: bool) -> str:
    """The text that touches the element on that side."""
    if not ahead and element.tail:
        return element.tail
    for other in element.itersiblings(preceding=ahead):
        text = tree.raw_text(other) + (other.tail or "")
        if text:
            return text
    parent = element.getparent()
    if parent is None:
        return ""
    if ahead and parent.text:
        return parent.text
    return "" if parent.tag in BLOCKS else _beside(parent, ahead)


def _add_space(element: HtmlElement, ahead: bool) -> None:
    if not ahead:
        element.tail = " " + (element.tail or "")
    elif (before := element.getprevious()) is not None:
        before.tail = (before.tail or "") + " "
    elif (parent := element.getparent()) is not None:
        parent.text = (parent.text or "") + " "


def _give_a_line(element: HtmlElement) -> None:
    """Puts an element on a line of its own.

    In a heading or a link, only a space can part two lines.
    """
    is_bound = tree.is_inside(element, "a", *HEADINGS)
    for ahead in (True, False):
        near = element.getprevious() if ahead else element.getnext()
        between = (near if ahead and near is not None else element).tail
        if tree.has_tag(near, "br", *BLOCKS) and not (between or "").strip():
            continue
        if is_bound:
            _add_space(element, ahead)
        elif ahead:
            element.addprevious(tree.new("br"))
        else:
            tree.put_after(element, tree.new("br"))


def _break_lines(element: HtmlElement) -> None:
    """Turns the newlines that `white-space` shows into line breaks."""
    if tree.holds_blocks(element):
        return
    for holder in (None, *list(element)):
        text = element.text if holder is None else holder.tail
        first, *lines = (text or "").split("\n")
        for line in reversed(lines):
            line_break = tree.new("br")
            line_break.tail = line
            if holder is None:
                element.text = first
                element.insert(0, line_break)
            else:
                holder.tail = first
                holder.addnext(line_break)
