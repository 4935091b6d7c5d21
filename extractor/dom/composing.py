"""Inlines shadow roots and frames at the place where a reader sees them."""

from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from extractor.dom import tree
from extractor.dom.addresses import respell_addresses
from extractor.dom.parsing import parse_html
from extractor.dom.script_links import restore_script_links
from utils.records.analysis import Source

# The browser adapter leaves here what a script has written into a frame.
_WRITTEN = "data-docs2vault-document"
_SHADOW_ROOTS = etree.XPath(
    "descendant::template[@shadowrootmode or @shadowroot]"
)
_HOLDER = "vault-composed"


def read_document(source: Source, max_nesting: int) -> HtmlElement:
    encoding, text = html_to_unicode(
        source.content_type, source.body, url=source.url
    )
    is_xml = "xml" in source.content_type.partition(";")[0].lower()
    document = parse_html(text, max_nesting, is_xml)
    _compose(document, max_nesting)
    restore_script_links(document)
    respell_addresses(document, source.url, encoding)
    return document


def _compose(document: HtmlElement, max_nesting: int) -> None:
    # Inner ones first, so that the slots left in a root are its own.
    for root in reversed(_SHADOW_ROOTS(document)):
        _attach(root)
    for frame in list(document.iter("iframe")):
        markup = frame.get(_WRITTEN) or frame.get("srcdoc")
        if markup := markup or _rest_of_page_in(frame):
            _inline(frame, parse_html(markup, max_nesting), max_nesting)


def _rest_of_page_in(frame: HtmlElement) -> str:
    """An iframe that is never closed holds the rest of the page as text."""
    text = frame.text or ""
    return text if "</body>" in text.lower() else ""


def _attach(root: HtmlElement) -> None:
    """A child that no slot takes stays, since a click might show it."""
    host = tree.parent(root)
    tree.detach(root)
    slots = list(root.iter("slot"))
    first = {slot.get("name", ""): slot for slot in reversed(slots)}
    for name, slot in first.items():
        _fill(slot, name, host)
    # Their styles reach no further than the root did.
    etree.strip_elements(root, "style", "link", with_tail=False)
    tree.put_first(host, root)
    tree.retag((root, *slots), _HOLDER)
    etree.strip_tags(host, _HOLDER)


def _fill(slot: HtmlElement, name: str, host: HtmlElement) -> None:
    taken = [child for child in host if child.get("slot", "") == name]
    text = None
    if name:
        taken = list(map(tree.detach, taken))
    else:
        # The others give up the text behind them, which is this slot's.
        host.extend([tree.detach(e) for e in host[:] if e.get("slot")])
        text, host.text = host.text, None
    if taken or (text or "").strip():
        slot.clear(keep_tail=True)
        slot.text = text
        slot.extend(taken)


def _inline(frame: HtmlElement, inner: HtmlElement, max_nesting: int) -> None:
    _compose(inner, max_nesting)
    etree.strip_elements(inner, "style", "link", "meta", with_tail=False)
    body = inner.find("body")
    if body is None:
        return
    names = {n: v for n, v in frame.items() if n in ("id", "hidden", "style")}
    frame.clear(keep_tail=True)
    frame.tag, frame.text = "div", body.text
    frame.attrib.update(names)
    # The scripts tell that a browser may find more here.
    frame.extend([*body, *inner.iterfind("head/script")])
