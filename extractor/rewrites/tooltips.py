"""A tooltip that explains a word or a sign follows it, in parentheses.

A long explanation becomes a footnote.
"""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import (
    BLOCKS,
    HEADINGS,
    MATH,
    NOTE,
    NOTE_REFERENCE,
)
from extractor.dom.content import Content
from extractor.dom.hidden import is_hidden
from extractor.dom.lines import has_own_text
from utils.text import alphanumeric

_ATTRIBUTES = (
    *("title", "data-tooltip", "data-tip", "data-hint", "data-tippy-content"),
    *("data-original-title", "data-bs-original-title", "data-bs-title"),
    *("data-bs-content", "data-balloon", "uk-tooltip"),
)
_WITH_TOOLTIP = XPath(
    " | ".join(f"descendant::*/@{name}/.." for name in _ATTRIBUTES)
)
_EXPLAINED = (
    *("abbr", "acronym", "dfn", "span", "td", "th", "a", "font", "label"),
    *("b", "strong", "i", "em", "u", "sup", "small", "mark", "img"),
)
_NO_PLACE = ("pre", "code", "button", MATH, *HEADINGS)
# These tell how to use a control, and say nothing about the word.
_INSTRUCTION = re.compile(
    r"click|copy|copied|expand|collapse|toggle|sort|permalink|^(open|close)"
    r"|クリック|コピー|並べ?替|開く|閉じる|拡大",
    re.IGNORECASE,
)
_HELP_ICON = re.compile("help|info|question|tip", re.IGNORECASE)
_TIPS = re.compile(r"(\S*[-_])?(tool-?tips?|tips|popover)([-_]\S*)?", re.I)
# The marks of a table of features, and of a remark. Arrows are not among them.
_MARK = re.compile(r"[○◯〇◎△✓✔✗※*†]\d?")
_LONGEST_TERM, _LONGEST_SIGN = 40, 2
_LONGEST_IN_PARENTHESES = 100
# A shorter tooltip on an icon is only the icon's name.
_LONGEST_NAME = 11
_TIP_LINK = re.compile("tip|popover|gloss|term|^name", re.IGNORECASE)


def rewrite_tooltip_elements(content: Content) -> None:
    """Moves the text of a hidden tooltip to the word that it belongs to."""
    tips = [e for e in content.with_class_like(_TIPS) if is_hidden(e)]
    for tip in content.find("[role=tooltip]"):
        # A `tooltiptext` is written out where it stands, as any pop-up is.
        if is_hidden(tip) or not tree.has_class(tip, "tooltiptext"):
            tips.append(tip)
    for box in content.with_style(lambda style: style.hidden):
        word = tree.parent(box)
        if (
            box.tag == "div"
            and word.tag in ("span", "a")
            and has_own_text(word)
            and box not in tips
            and not tree.is_inside(box, *_NO_PLACE)
            and not tree.holds(box, "a", "img", "table", "li", "pre")
        ):
            tree.retag(box.iter("div", "p"), "span")
            tree.parenthesise(box)
    owners = {
        name: owner
        for owner in (content.find("[aria-describedby]") if tips else ())
        for name in owner.get("aria-describedby", "").split()
    }
    for tip in tips:
        if content.has_kept_text(tip) or tip.tag == tree.GONE:
            continue
        text = tree.text_of(tip)
        owner = owners.get(tip.get("id", ""), tree.parent(tip))
        if owner.tag in _EXPLAINED and text:
            owner.set("title", text)
        # It is not on the screen, so its removal needs no warning.
        content.replace(tip)


def is_tooltip(content: Content, box: HtmlElement) -> bool:
    """Whether a box shows only under the pointer, or holds one that does."""
    style = content.styles[box]
    if style.display.startswith("inline") and style.tag == "div":
        return any(content.styles[child].hidden for child in box)
    is_in_line = tree.parent(box).tag in ("span", "a", "label")
    return style.is_lifted or (
        style.hidden and (is_in_line or tree.has_class(box, "tip", "hint"))
    )


def rewrite_tooltips(content: Content) -> None:
    explained: set[tuple[str, str]] = set()
    page = ""
    for element in filter(_may_be_explained, _WITH_TOOLTIP(content.root)):
        texts = (element.get(name, "").split() for name in _ATTRIBUTES)
        tip = " ".join(max(texts, key=len))
        if not _explains(element, tip):
            continue
        # A word is explained once, unless the page's text explains it. A sign
        # in a cell is explained each time.
        term = tree.text_of(element)
        page = page or alphanumeric(tree.text_of(content.root))
        is_known = (term, tip) in explained or alphanumeric(term + tip) in page
        if is_known and len(term) > 1:
            continue
        explained.add((term, tip))
        if element.get("href") == "#":
            del element.attrib["href"]
        note = tree.new("span", f" ({tip})")
        if len(tip) > _LONGEST_IN_PARENTHESES:
            number = str(len(content.with_tag(NOTE)) + 1)
            content.root.append(tree.new(NOTE, tip, number=number))
            note = tree.new(NOTE_REFERENCE, number=number)
        if element.tag in BLOCKS:
            element.append(note)
        else:
            tree.put_after(next(element.iterancestors("a"), element), note)


def _may_be_explained(element: HtmlElement) -> bool:
    if element.tag in ("div", "p", "li", "dt"):
        return 0 < len(tree.text_of(element)) <= _LONGEST_SIGN
    links = (*element.iter("a"), *element.iterancestors("a"))
    return element.tag in ("abbr", "acronym") or (
        element.tag in _EXPLAINED and all(map(_only_shows_a_tip, links))
    )


def _explains(element: HtmlElement, tip: str) -> bool:
    """Whether a tooltip tells the reader something about the element."""
    term = tree.text_of(element) or element.get("alt", "")
    if len(term) > _LONGEST_TERM or _INSTRUCTION.search(tip):
        return False
    if tree.is_inside(element, *_NO_PLACE) or tree.holds(element, *_NO_PLACE):
        return False
    # The number has only been put into a sentence.
    numbers = re.findall(r"\d[\d.]+", term)
    if numbers and numbers[0] in tip and element.tag == "span":
        return False
    line = next(element.iterancestors("td", "th", "li", "p", "dd"), element)
    if tip.casefold() in f"{term} {tree.text_of(line)}".casefold():
        return False
    names = f"{element.get('class')} {element.get('src', '')[-40:]}"
    if element.tag == "img":
        is_later_cell = line.tag == "td" and line.getprevious() is not None
        is_sign = is_later_cell and not tree.text_of(line)
        is_icon = is_sign or _MARK.fullmatch(term) or _HELP_ICON.search(names)
        # A tooltip with a dot near its end is the name of the file.
        return bool(is_icon) and "." not in tip[-5:-1]
    return bool(term) or (
        len(tip) > _LONGEST_NAME and bool(_HELP_ICON.search(names))
    )


def _only_shows_a_tip(link: HtmlElement) -> bool:
    """Whether a link exists only for its tooltip.

    The tooltip of any other link describes where the link leads.
    """
    if tree.leads_away(link):
        return False
    names = " ".join(f"{k} {v}" for k, v in link.items() if k != "title")
    if link.get("href", "#") == "#" and _MARK.fullmatch(tree.text_of(link)):
        return True
    return bool(_TIP_LINK.search(names))
