"""Notices that a server sends with status 200 in place of a page.

Taking a real page for one of these loses it, so a notice must be short, have
none of the furniture of a manual, and speak of *this* page or site.
"""

import re
from typing import Literal

from lxml.html import HtmlElement

from extractor.dom.selecting import select, visible_text
from extractor.dom.tree import holds
from extractor.survey.notices import words
from utils.text import size_of

Notice = Literal["not_found", "login", "maintenance", "wall"]

_NOTICE_SIZE = 450
_LOGIN_SIZE = 600
_FURNITURE = "pre, dl, ol, th, h2 ~ h2, section ~ section"


_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]")
_EXCLAMATION = 12
_PUNCTUATION = " -–—:|.,!¶#()。、！…"
_STATUS = re.compile(
    r"(?i)\b(?:http |error:? )*(?:404|410|503)\b(?: error)?|^(?:oops|sorry)\b"
)


def notice_kind(
    content: HtmlElement, title: str, sample: str
) -> Notice | None:
    """`sample` is the start of the content's text."""
    size = size_of(sample)
    first = next(content.iter("h1", "h2", "h3"), None)
    shown = "" if first is None else visible_text(first)
    if size < _LOGIN_SIZE and _is_login(content, title, shown, sample):
        return "login"
    heading = title if first is None else shown
    if _is_server_error(content, heading, sample):
        return "wall"
    if size > _NOTICE_SIZE or select(content, _FURNITURE):
        return None
    return _missing_or_down(content, heading, sample) or (
        "wall" if _is_wall(content, shown, sample) else None
    )


def _missing_or_down(
    content: HtmlElement, heading: str, sample: str
) -> Notice | None:
    if words.EXPLAINING.search(sample):
        return None
    name = _STATUS.sub("", heading).strip(_PUNCTUATION)
    has_heading = holds(content, "h1", "h2", "h3")
    is_plain = words.PLAIN_HEADING.fullmatch(name) or not has_heading
    has_code = holds(content, "code")
    if is_plain and words.MISSING_SENTENCE.search(sample):
        return "not_found"
    if is_plain and words.DOWN_SENTENCE.search(sample):
        return "maintenance"
    if has_code or not _only_apologises(sample.replace(heading, "", 1)):
        return None
    if words.MISSING_HEADING.fullmatch(name):
        return "not_found"
    if words.DOWN_HEADING.fullmatch(name):
        return "maintenance"
    if not name and "404" in heading:
        rest = sample.replace(heading, "")
        if not size_of(rest) or words.MISSING_HEADING.search(rest):
            return "not_found"
    return None


def _is_server_error(content: HtmlElement, heading: str, sample: str) -> bool:
    """A server's own error page may be long, with a stack trace. A manual
    that quotes one has a title of its own, or links to its other pages."""
    return bool(
        words.SERVER_HEADING.match(heading)
        and words.SERVER_SENTENCE.search(sample)
        and not content.xpath("boolean(//a[@href][not(contains(@href, ':'))])")
    )


def _is_wall(content: HtmlElement, heading: str, sample: str) -> bool:
    """For a short page with none of a manual's furniture."""
    if select(content, "code, blockquote"):
        return False
    text = sample.replace(heading, "", 1).strip()
    if words.SCRIPT_ERROR.match(text):
        return True
    # "An error occurred" has a word with which a manual explains, too.
    if words.EXPLAINING.search(words.WALL_PHRASE.sub("", text)):
        return False
    name = _STATUS.sub("", heading).strip(_PUNCTUATION)
    if words.PLAIN_HEADING.fullmatch(name) or words.WALL_HEADING.match(name):
        return bool(
            words.WALL_PHRASE.search(text) or words.HUMAN_CHECK.search(sample)
        )
    # A check or an error may stand under the name of the site or the page.
    return size_of(text) < _NOTICE_SIZE / 2 and bool(
        words.HUMAN_CHECK.match(text) or _is_only_error(name, text)
    )


def _is_only_error(heading: str, text: str) -> bool:
    """Whether it opens with an error, and the rest is advice to a visitor.

    A manual's page about a message has the message or its number as a heading.
    """
    first, *rest = _SENTENCE_END.split(text + " ")
    rest = [each for each in rest if each.strip()]
    says = words.WALL_PHRASE.search
    return bool(
        not (re.search(r"\d", heading) or words.WALL_HINT.search(heading))
        and not says(heading)
        and says(first)
        and any(map(says, rest))
        and all(says(each) or words.TO_A_VISITOR.search(each) for each in rest)
    )


def _only_apologises(text: str) -> bool:
    """A page about an error says what caused it, in its product's terms."""
    if words.MISSING_SENTENCE.search(text) or words.DOWN_SENTENCE.search(text):
        return True
    *sentences, _ = _SENTENCE_END.split(text + " ")
    return all(
        size_of(sentence) < _EXCLAMATION or words.TO_A_VISITOR.search(sentence)
        for sentence in sentences
    )


def _is_login(
    content: HtmlElement, title: str, heading: str, sample: str
) -> bool:
    fields = select(content, "input[type]")
    passwords = [f for f in fields if f.get("type", "").lower() == "password"]
    # A page about a form shows its code, or several states of it.
    if len(passwords) != 1 or select(content, "pre, code, h2 ~ h2"):
        return False
    form = next(passwords[0].iterancestors("form"), None)
    if form is not None and form.get("action", "").startswith("#"):
        return False
    if form is None and words.EXPLAINING.search(sample):
        return False
    in_form = "" if form is None else visible_text(form)
    beside = size_of(sample) - size_of(in_form)
    if words.SIGN_IN.search(f"{title} {heading}"):
        return beside < _LOGIN_SIZE / 3 and not words.EXPLAINING.search(sample)
    return beside - size_of(heading) < _LOGIN_SIZE / 10
