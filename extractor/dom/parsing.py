"""Bytes to text, and text to the tree that a browser would build.

lxml's own HTML parser does not follow the HTML standard, and loses content in
silence. So turbohtml builds the tree and hands it to lxml as XML, which costs
a third of copying it node by node.

The tree has no namespaces and no `xmlns` attributes. SVG keeps its camel case,
and `xlink:href` is a plain attribute name.
"""

import re

import turbohtml
from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from extractor.dom import repairs
from utils.errors import PageError

# Browsers put what is nested deeper than this side by side.
_BROWSER_DEPTH = 512
# A deeper page has tags that were never closed.
_DEEPEST_UNREPAIRED = 200
_CONTROL_PICTURES = 0x2400
_FORM_FEED_PICTURE = "\u240c"

_REFUSED = re.compile(
    "[\x01-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0\ufdd1\ufffe\uffff]"
)
_REFERENCE = re.compile(
    r"&#(?:[xX]0*([0-9a-fA-F]{1,4})(?![0-9a-fA-F])|0*([0-9]{1,5})(?![0-9]));?"
)
_XMLNS = re.compile(
    r' xmlns(?::[^\s="<>]*)?="[^"<>]*"(?=(?: [^\s="<>]+="[^"]*")*/?>)'
)

# One class for every tag spares a Python call for each element touched.
_LOOKUP = etree.ElementDefaultClassLookup(element=HtmlElement)


def decode(body: bytes, content_type: str, url: str) -> str:
    return html_to_unicode(content_type, body, url=url)[1]


def parse_html(
    text: str, max_nesting: int = 1000, is_xml: bool = False
) -> HtmlElement:
    """The `html` element, without comments.

    Control characters become their Unicode pictures, and the two characters
    that mark a slot in a compiled page become U+FFFD.
    """
    safe = safe_text(text)
    safe = _REFERENCE.sub(_safe_reference, safe)
    safe = repairs.close_empty_elements(safe, is_xml)
    safe = repairs.close_inline_code(safe)
    root = _build_tree(safe)
    if _is_deeper(root, min(max_nesting, _DEEPEST_UNREPAIRED)):
        root = _build_tree(safe := repairs.close_repeated_tags(safe))
        _check_nesting(root, safe, max_nesting)
    if "\f" in text:
        _blank_form_feeds(root)
    return root


def _build_tree(text: str) -> HtmlElement:
    source = turbohtml.parse(
        text, positions=False, allow_declarative_shadow_roots=False
    ).root
    assert source is not None
    root = _read_xml(f"<html>{_XMLNS.sub('', source.inner_xml)}</html>")
    for name, value in source.attrs.items():
        name = name.removeprefix("xml:").replace(":", "-")
        if re.fullmatch(r"(?!xmlns)[a-z][a-z0-9_-]*", name):
            words = value if isinstance(value, list) else [value or ""]
            root.set(name, " ".join(words))
    return root


def safe_text(text: str) -> str:
    """Replaces the characters that must not stand in the tree."""
    return _REFUSED.sub(lambda char: _stand_in(char[0]), text)


def _stand_in(char: str) -> str:
    return chr(_CONTROL_PICTURES + ord(char)) if char < " " else "\ufffd"


def _safe_reference(match: re.Match[str]) -> str:
    char = chr(int(match[1], 16) if match[1] else int(match[2]))
    return _stand_in(char) if _REFUSED.match(char) else match[0]


def _read_xml(xml: str) -> HtmlElement:
    # Recovery is for names with a colon, such as Word's `o:p`, alone.
    parser = etree.XMLParser(
        recover=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    parser.set_element_class_lookup(_LOOKUP)
    root = etree.fromstring(xml.encode(), parser)
    for fault in parser.error_log.filter_from_fatals():
        raise PageError(f"the page's HTML cannot be read: {fault.message}")
    assert isinstance(root, HtmlElement)
    if len(parser.error_log):
        for element in root.iter():
            if ":" in str(element.tag):
                element.tag = str(element.tag).replace(":", "_")
    return root


def _is_deeper(root: HtmlElement, depth: int) -> bool:
    return bool(root.xpath(f"boolean(.{'/*' * depth})"))


def _check_nesting(root: HtmlElement, text: str, limit: int) -> None:
    if not _is_deeper(root, min(limit, _BROWSER_DEPTH - 1)):
        return
    if limit < _BROWSER_DEPTH or repairs.depth_as_written(text) > limit:
        raise PageError(
            f"elements are nested more than {limit} deep (limits.max_nesting)"
        )


def _blank_form_feeds(root: HtmlElement) -> None:
    """Outside code, a form feed is white space."""
    path = "//text()[contains(., $mark)][not(ancestor::pre)]"
    for text in root.xpath(path, mark=_FORM_FEED_PICTURE):
        side = "tail" if text.is_tail else "text"
        setattr(text.getparent(), side, text.replace(_FORM_FEED_PICTURE, " "))
