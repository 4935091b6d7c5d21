"""Writes an inline SVG drawing as a file, with nothing in it that runs."""

import re
from xml.sax.saxutils import escape, quoteattr

from lxml.html import HtmlElement

_ACTIVE = {"script", "iframe", "object", "embed", "animate", "set", "handler"}
_ADDRESSES = {"href", "src", "action", "formaction"}
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_SAFE_ADDRESS = re.compile(r"#|https?:|data:image/(png|jpeg|gif|webp)")
_REFERENCE = re.compile(r"(?:url\(|href=\")#([\w.:-]+)")
_SVG = "http://www.w3.org/2000/svg"
_XHTML = "http://www.w3.org/1999/xhtml"


def shared_parts(drawings: list[HtmlElement]) -> dict[str, HtmlElement]:
    """What a drawing may borrow from another on the same page."""
    return {
        name: part
        for drawing in drawings
        for part in drawing.iterdescendants()
        if (name := part.get("id"))
    }


def as_file(drawing: HtmlElement, shared: dict[str, HtmlElement]) -> bytes:
    xml = _xml(drawing, _SVG)
    own = {part.get("id") for part in drawing.iter()}
    borrowed = "".join(
        _xml(shared[name])
        for name in dict.fromkeys(_REFERENCE.findall(xml))
        if name in shared and name not in own
    )
    if borrowed:
        xml = f"{xml.removesuffix('</svg>')}<defs>{borrowed}</defs></svg>"
    return (xml + "\n").encode()


def _xml(element: HtmlElement, namespace: str = "") -> str:
    tag = str(element.tag)
    if tag.lower() in _ACTIVE or not _NAME.fullmatch(tag):
        return ""
    kept = {"xmlns": namespace} if namespace else {}
    for name, value in element.items():
        name = name.removeprefix("xlink:")
        if name.startswith(("on", "xmlns")) or not _NAME.fullmatch(name):
            continue
        if name not in _ADDRESSES or _SAFE_ADDRESS.match(value):
            kept[name] = value
    inside = _XHTML if tag == "foreignObject" else ""
    body = escape(element.text or "") + "".join(
        _xml(child, inside) + escape(child.tail or "") for child in element
    )
    attributes = "".join(f" {k}={quoteattr(v)}" for k, v in kept.items())
    return f"<{tag}{attributes}>{body}</{tag}>"
