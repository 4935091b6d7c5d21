"""Framesets, and frames that hold nothing but a menu for another frame."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.main_content.vocabulary import SENTENCE

# These name a new window or the frame itself, and no other frame.
_NO_OTHER_FRAME = re.compile(r"(?i)|_?(blank|new.*|self)")
_NO_INNER_FRAME = re.compile(rf"{_NO_OTHER_FRAME.pattern}|_?(top|parent)")
_UNLINKED_TEXT = XPath(
    ".//text()[normalize-space()][not(ancestor::a[@href] or ancestor::script"
    " or ancestor::style or ancestor::noscript or ancestor::select)]",
    smart_strings=False,
)
_CODE_OR_DATA = XPath(
    "boolean(.//pre | .//tr[count(th | td[not(.//a)][normalize-space()]) > 1])"
)
# A line that names the maker or the version says nothing of the manual.
_FOOTER_LINE = re.compile(
    r"(?i)©|\(c\)|copyright|all rights reserved|^.{0,30}\b(ltd|inc|ver)\."
)
# The characters that a menu's own title and captions may have in any case.
_CAPTIONS_LENGTH = 120


def is_frame_holder(document: HtmlElement) -> bool:
    body = document.find("body")
    if body is None:
        return True
    base = document.find("head/base[@target]")
    default = "" if base is None else base.get("target", "")
    if not default and not body.xpath("boolean(.//a/@target)"):
        return False
    # A page in the main frame may also open its links in the whole window.
    has_title = body.find(".//h1") is not None
    elsewhere = _NO_INNER_FRAME if has_title else _NO_OTHER_FRAME
    links = body.findall(".//a[@href]")
    targets = (link.get("target", default) for link in links)
    for_other_frame = sum(not elsewhere.fullmatch(each) for each in targets)
    if for_other_frame * 2 <= len(links) or _CODE_OR_DATA(body):
        return False
    captions = [
        t.strip() for t in _UNLINKED_TEXT(body) if not _FOOTER_LINE.search(t)
    ]
    most = sum(len(link.text_content().strip()) for link in links)
    if for_other_frame > 1 and not body.xpath(".//img[not(ancestor::a)]"):
        most = max(most, _CAPTIONS_LENGTH)
    return sum(map(len, captions)) <= most and not any(
        len(each) > _CAPTIONS_LENGTH or SENTENCE.search(each)
        for each in captions
    )
