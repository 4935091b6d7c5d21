"""Dialogs that ask a visitor to accept cookies."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.selecting import visible_text

_NAME = re.compile(r"cookie|consent|gdpr|privacy", re.IGNORECASE)
# A section about cookies has that word for its id, and none of these with it.
_BOX = re.compile(
    r"banner|bar\b|notice|dialog|modal|pop-?up|overlay|cookie.?consent", re.I
)
_SUBJECT = re.compile(r"cookie|クッキー|куки|쿠키|tracking|analytics", re.I)
_ANSWER = re.compile(
    r"\W*(i )?(accept|agree|allow|got it|ok(ay)?\b|understand|reject|refuse"
    r"|decline|dismiss)|.{0,12}(同意|承諾|許可|受け入れ|接受|동의|akzeptier"
    r"|zustimm|accepter|acept|aceit|принять)",
    re.IGNORECASE,
)
BOXES = ("div", "section", "aside", "dialog", "form", "footer")
_IS_MANUAL = XPath(
    "boolean(descendant::*[self::pre or self::code or self::h1 or self::main]"
    " | ancestor::*[contains(@class, 'example') or contains(@class, 'demo')"
    " or contains(@class, 'preview')])"
)
_BUTTONS = XPath(".//button | .//a | .//*[@role='button'] | .//input[@value]")
_ANSWER_SIZE = 30
_BANNER_SIZE = 600


def is_consent_dialog(element: HtmlElement) -> bool:
    """By two of a dialog's form, its name and its buttons, and by its text."""
    if element.tag not in BOXES:
        return False
    names = " ".join(element.values())
    is_dialog = (
        element.tag == "dialog"
        or element.get("role", "").endswith("dialog")
        or "position:fixed" in element.get("style", "").replace(" ", "")
    )
    is_named = bool(_NAME.search(names))
    if not (is_dialog or is_named) or _IS_MANUAL(element):
        return False
    text = visible_text(element)
    if not _SUBJECT.search(text):
        return False
    is_section = element.tag == "section" or "section" in element.classes
    is_box = not is_section and _BOX.search(names) and len(text) < _BANNER_SIZE
    if is_named and (is_dialog or is_box):
        return True
    return any(
        len(words) < _ANSWER_SIZE and _ANSWER.match(words)
        for button in _BUTTONS(element)
        if not (is_section and button.tag == "a")
        for words in [button.get("value") or visible_text(button)]
    )
