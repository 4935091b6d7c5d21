"""Links that open their page by a script, often in a pop-up window."""

import re
from urllib.parse import unquote

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.tree import wrap_contents

_CANDIDATES = XPath(
    "descendant::a/@href[contains(., 'cript:') or contains(., 'CRIPT:')]/.."
    " | descendant::area | descendant::*/@onclick/parent::*[self::a or"
    " (self::span or self::u or self::font or self::b or self::li or self::td)"
    " and not(ancestor::a or .//a or */*) and normalize-space()]"
)
_LEADS_NOWHERE = re.compile(r"(?is)\s*(?:#|javascript:(.*))?\s*")
_STRING = re.compile(
    r"(?P<before>\+\s*)?(['\"])(?P<text>.*?)\2(?P<after>\s*\+)?"
)
_PAGE = re.compile(r"(?i)[^\s<>?#]*[^\s<>?#/]\.[sx]?html?([?#]\S*)?")
# Only a call that opens its argument makes an address of any other string.
_FILE = re.compile(
    r"(?i)[^\s<>?#]*[^\s<>?#/]\.(php|jsp|aspx?|cgi|pdf|png|jpe?g|gif|svg)"
    r"([?#]\S*)?|(https?:/|\.\.?)?/\S+"
)
_OPENS = re.compile(r"(?i)open|pop|win|zoom|location")
# A button may do something to the site, which a link is not expected to.
ACTS = re.compile(r"(?i)confirm\s*\(|delete|remove|reset|clear|submit|cancel")
_CALL = re.compile(r"([\w$]+)\s*\(\s*(?:'([^']*)'|\"([^\"]*)\"|(\d+))")
_OTHER_FRAME = re.compile(
    r"\b(?:parent|top)\.(?:(\w+|frames\[.*?\])\.)?location"
)


def restore_script_links(document: HtmlElement) -> None:
    """Give each such link the address that its script would open."""
    for element in _CANDIDATES(document):
        href = _LEADS_NOWHERE.fullmatch(element.get("href", ""))
        if not href:
            continue
        code = f"{unquote(href[1] or '')};{element.get('onclick', '')}"
        if address := _address_in(code, document):
            is_link = element.tag in ("a", "area")
            link = element if is_link else wrap_contents(element, "a")
            link.set("href", address)
            if frame := _OTHER_FRAME.search(code):
                link.set("target", frame[1] or "_top")


def _address_in(code: str, document: HtmlElement) -> str:
    """Empty unless the code names exactly one address."""
    call = _CALL.search(code)
    strings = (call and _built_by_function(call, document)) or [
        each["text"]
        for each in _STRING.finditer(code)
        if not (each["before"] or each["after"])
    ]
    found = set(filter(_PAGE.fullmatch, strings))
    if not found and _OPENS.search(code) and not ACTS.search(code):
        found = set(filter(_FILE.fullmatch, strings))
    return found.pop() if len(found) == 1 else ""


def _built_by_function(
    call: re.Match[str], document: HtmlElement
) -> list[str]:
    """For `help('a')`, if the page says `open('help/' + name + '.html')`."""
    scripts = "\n".join(each.text or "" for each in document.iter("script"))
    built = re.search(
        rf"function\s+{re.escape(call[1])}\s*\(\s*(\w+)[^{{}}]*\{{[^{{}}]*?"
        r"(?:\bopen\s*\(|=)\s*(?=['\"]|\1\s*\+)"
        r"(?:['\"]([^'\"]*)['\"]\s*\+\s*)?"
        r"\1\b(?:\s*\+\s*['\"]([^'\"]*)['\"])?(?!\s*\+)",
        scripts,
    )
    if not built:
        return []
    _, before, after = built.groups("")
    return [before + (call[2] or call[3] or call[4] or "") + after]
