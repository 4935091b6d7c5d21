"""Finds the lines that are set as headings, though the markup has none."""

import re
from collections import Counter

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.lines import line_of, text_holders
from extractor.dom.style import HEADLINE, MEDIUM, Style, Styles

LONGEST_HEADING = 120
# How much larger than the running text a line is, if bold and if not.
_LARGER_IN_BOLD, _LARGER = 1.07, 1.22
_SENTENCE_END = re.compile(r"(?<!\d)[.。．,、;]\s*$")
_SENTENCE = re.compile(r"\w\w[.!](\s|$)|。")
_SHARE_OF_PROSE = 0.2
_NO_PROSE = frozenset({"a", "script", "style", "pre", "option", *HEADINGS})
_NO_PLACE_FOR_ONE = (
    *("li", "dt", "th", "a", "button", "label", "summary", "nav"),
    *("caption", "figcaption", "blockquote", *HEADINGS),
)


def mark_headlines(styles: Styles, is_whole_page: bool) -> None:
    """The mark's value is the line's size, with a little more for bold."""
    body = _body_size(styles) if is_whole_page else MEDIUM
    real = {
        prominence(style)
        for style in styles.values()
        if style.tag in HEADINGS and style.size > body
    }

    def stands_out(style: Style, is_kept: bool) -> bool:
        return _stands_out(style, body, is_kept) or prominence(style) in real

    lines = dict.fromkeys(
        line_of(element)
        for element, style in styles.items()
        if (style.size > body or style.bold)
        and style.tag not in _NO_PROSE
        and (element.text or "").strip()
        and stands_out(style, True)
    )
    looks = {
        line: min(map(prominence, parts))
        for line in lines
        if line is not None
        and reads_as_a_heading(line)
        and (parts := [styles[each] for each in text_holders(line)])
        and all(stands_out(p, styles[line].keeps_with_next) for p in parts)
        and not any(part.monospace for part in parts)
    }
    for line, look in looks.items():
        # Several such lines in a row are text in large type.
        if look not in map(looks.get, tree.neighbours(line)):
            line.set(HEADLINE, str(look))


def prominence(style: Style) -> float:
    return round(style.size) + style.bold / 4


def _body_size(styles: Styles) -> float:
    """The largest type that a fair share of the sentences is set in. Tables
    and menus in smaller type may well hold more words."""
    words: Counter[float] = Counter()
    prose: Counter[float] = Counter()
    for element, style in styles.items():
        text = element.text
        if text and style.tag not in _NO_PROSE and (text := text.strip()):
            is_prose = len(text) > LONGEST_HEADING or _SENTENCE.search(text)
            (prose if is_prose else words)[style.size] += len(text)
    enough = _SHARE_OF_PROSE * prose.total()
    sizes = [size for size, length in prose.items() if length >= enough]
    return max(sizes or [s for s, _ in words.most_common(1)], default=MEDIUM)


def _stands_out(style: Style, body: float, is_kept: bool) -> bool:
    """Word processors keep a heading on the page of the text below it."""
    if not style.bold:
        return style.size >= body * _LARGER
    return style.size >= body * (1 if is_kept else _LARGER_IN_BOLD)


def reads_as_a_heading(line: HtmlElement) -> bool:
    if line.tag in BLOCKS and line.tag not in ("p", "div", "center"):
        return False
    text = tree.text_of(line)
    if len(text) > LONGEST_HEADING or _SENTENCE_END.search(text):
        return False
    if not any(map(str.isalpha, text)) or tree.holds_blocks(line):
        return False
    # All of a cell that has another ahead of it is a value.
    cell = tree.parent(line, "td")
    is_later_cell = tree.neighbour(cell, back=True) is not None
    if is_later_cell and tree.raw_text(cell).strip() == text:
        return False
    links = filter(tree.leads_away, line.iter("a"))
    is_link = text in map(tree.text_of, links)
    return not (is_link or tree.is_inside(line, *_NO_PLACE_FOR_ONE))
