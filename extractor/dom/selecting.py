"""Matches CSS selectors on the parsed tree, and spells their parts."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cssselect import HTMLTranslator
from lxml.etree import XPath
from lxml.html import HtmlElement

from utils.text import without_spaces

_IDENTIFIER = re.compile(r"[^\W\d][\w-]*")
_TEXT = XPath(
    "descendant::node()"
    "[self::br or self::text()[not(parent::script or parent::style)]]",
    smart_strings=False,
)


@lru_cache(maxsize=512)
def _compile(selector: str) -> XPath:
    # lxml's own translator makes a `:contains()` that fails when reused.
    return XPath(HTMLTranslator().css_to_xpath(selector))


def select(root: HtmlElement, selector: str) -> list[HtmlElement]:
    """The matches among `root` and its descendants, in page order."""
    matches: list[HtmlElement] = _compile(selector)(root)
    return matches


def tag_selector(element: HtmlElement) -> str:
    """The element's tag, or `*` if the tag would need an escape."""
    return str(element.tag) if _IDENTIFIER.fullmatch(str(element.tag)) else "*"


def name_selectors(element: HtmlElement) -> list[str]:
    """The element's `#id` and each `.class`, if they need no escape."""
    names = [f"#{element.get('id', '')}", *(f".{e}" for e in element.classes)]
    return [name for name in names if _IDENTIFIER.fullmatch(name, 1)]


def quoted(text: str) -> str:
    """A text as a string in a selector."""
    escaped = re.sub(r'["\\\n\r\f]', lambda c: f"\\{ord(c[0]):x} ", text)
    return f'"{escaped}"'


def outermost(elements: Sequence[HtmlElement]) -> list[HtmlElement]:
    """The elements that are not inside another of them."""
    all_of_them = set(elements)
    return [e for e in elements if all_of_them.isdisjoint(e.iterancestors())]


def follows(element: HtmlElement, *tags: str) -> bool:
    """Whether the sibling right before the element has one of these tags."""
    before = element.getprevious()
    return before is not None and before.tag in tags


def visible_text(element: HtmlElement) -> str:
    """The text that a reader sees, on one line."""
    pieces = [p if isinstance(p, str) else " " for p in _TEXT(element)]
    return " ".join("".join(pieces).split())


def holds_phrase(element: HtmlElement, phrases: Sequence[str]) -> bool:
    """Whether a text contains one of the phrases, ignoring white space."""
    if not phrases:
        return False
    text = without_spaces(visible_text(element))
    return any(without_spaces(phrase) in text for phrase in phrases)
