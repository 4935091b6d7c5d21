"""Words and numbers that a style sheet writes become part of the text.

Arrows, quotation marks and other decoration stay out.
"""

import re
import unicodedata

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS, MATH
from extractor.dom.content import Content

_SIGNS = frozenset("*＊※†‡★☆✓✔✗✘○◯◎△×%°")
_NOTE_SIGNS = frozenset("*＊※†‡")
_NUMBER = re.compile(r"\W*(\d+)\W*")
_LAST_NUMBER = re.compile(r"(\d+)\D*$")
_ICON_NAME = re.compile(r"[a-z]+(_[a-z]+)+")
_NO_PLACE = ("pre", "code", "button", "summary", "sup", MATH)


def rewrite_generated_text(content: Content) -> None:
    generated = content.styles.generated
    title = next(content.root.iter(*HEADINGS), None)
    styled = content.with_style(lambda style: style.before or style.after)
    for element, style in styled.items():
        if element not in generated or not _takes_text(element):
            continue
        before, after = (
            text if _means_something(content, element, text) else ""
            for text in generated[element]
        )
        # The title is also the page's name in the contents and in links.
        if element is title and tree.text_of(element) in content.title:
            continue
        if style.before and before and not _is_item_number(element, before):
            _write_before(element, before, style.before.is_block)
        if after:
            # A unit stays with its number, and a label is set off by a space.
            suffix = after if len(after) == 1 else f" {after}"
            element.append(tree.new("span", suffix))


def _takes_text(element: HtmlElement) -> bool:
    """Whether the text that a sheet writes on an element is content.

    On a listing it names the language, and on a control it shows the state.
    """
    holds_no_text = element.tag in ("table", "tbody", "tr", "ul", "ol", "img")
    if holds_no_text or tree.is_within(element, *_NO_PLACE):
        return False
    listing = next(element.iter("pre"), None)
    if listing is not None and element.tag != "li":
        return len(tree.text_of(element)) > len(tree.text_of(listing)) + 20
    return element.tag != "a" or tree.leads_away(element)


def _means_something(
    content: Content, element: HtmlElement, text: str
) -> bool:
    text = text.strip()
    own = tree.text_of(element)
    categories = [unicodedata.category(char) for char in text]
    if "Co" in categories or own.startswith(text) or own.endswith(text):
        return False
    if any(map(str.isalnum, text)):
        # An icon font draws a picture for one letter, or for a name.
        is_letter = len(text) == 1 and text.isascii() and text.isalpha()
        is_icon = is_letter and (text.islower() or not own)
        return not (is_icon or _ICON_NAME.fullmatch(text) or "://" in text)
    if element.tag in HEADINGS or tree.is_within(element, "a"):
        return False
    if not ("Sc" in categories or _SIGNS.intersection(text)):
        return False
    if element.tag not in BLOCKS or _NOTE_SIGNS.intersection(text):
        return True
    # A sign that all the neighbours have too is a bullet.
    generated = content.styles.generated
    peers = (e for e in tree.neighbours(element) if e.tag == element.tag)
    is_unlike = any(generated.get(e) != generated[element] for e in peers)
    return is_unlike or element.tag == "td"


def _is_item_number(item: HtmlElement, text: str) -> bool:
    """Whether a numbered list shows this number. If so, the item takes it."""
    items = tree.parent(item)
    number = _LAST_NUMBER.search(text)
    if item.tag != "li" or number is None:
        return False
    if items.tag == "ol" or _NUMBER.fullmatch(text):
        items.tag = "ol"
        item.set("value", number[1])
    return items.tag == "ol" and bool(_NUMBER.fullmatch(text))


def _write_before(element: HtmlElement, text: str, is_block: bool) -> None:
    is_line = element.tag in ("p", "div")
    if is_line and text.strip().isdecimal():
        text = f"{text.strip()}."
    if not is_block:
        element = tree.leading(element, "p", "div")[-1]
    if is_block and is_line and not any(map(str.isdigit, text)):
        tree.put_first(element, tree.new("p", tree.new("strong", text)))
    else:
        is_attached = len(text) == 1 and element.tag not in BLOCKS
        element.text = text + " " * (not is_attached) + (element.text or "")
