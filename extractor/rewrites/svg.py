"""Writes an inline SVG drawing as a file, without any script."""

import base64
import re
from xml.sax.saxutils import escape, quoteattr

from lxml.html import HtmlElement

from extractor.dom.data_uris import read_data_image
from extractor.dom.parsing import decode, parse_html

# What only draws: SVG's own elements, then the HTML of labels.
_HARMLESS = """
svg a animatemotion animatetransform circle clippath defs desc ellipse filter
foreignobject g image line lineargradient marker mask metadata mpath path
pattern polygon polyline radialgradient rect stop style switch symbol text
textpath title tspan use view
b big blockquote br caption center code col colgroup dd del div dl dt em font
h1 h2 h3 h4 h5 h6 hr i img ins kbd label li mark ol p pre s samp small span
strike strong sub sup table tbody td tfoot th thead tr tt u ul var wbr
""".split()
_FILTER = re.compile(r"fe[A-Z]\w+")
_ADDRESSES = {"href", "src"}
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_SAFE_ADDRESS = re.compile(
    r"#|https?:|data:image/(png|jpeg|gif|webp|bmp|avif)"
)
_SVG = "http://www.w3.org/2000/svg"
_XHTML = "http://www.w3.org/1999/xhtml"


def as_data_uri(drawing: HtmlElement) -> str:
    file = (_xml(drawing, _SVG) + "\n").encode()
    return "data:image/svg+xml;base64," + base64.b64encode(file).decode()


def without_scripts(src: str) -> str:
    """An image's address, with any drawing in it written anew."""
    image = read_data_image(src)
    if image is None or image.subtype != "svg+xml":
        return src
    text = decode(image.data, "", "")
    drawing = next(parse_html(text).iter("svg"), None)
    return "" if drawing is None else as_data_uri(drawing)


def _xml(element: HtmlElement, namespace: str = "") -> str:
    tag = str(element.tag)
    if tag.lower() == "script" or not _NAME.fullmatch(tag):
        return ""
    if tag.lower() not in _HARMLESS and not _FILTER.fullmatch(tag):
        # Its words stay: a span shows them in a label, and nowhere else.
        tag = "span"
    elif tag == "svg":
        namespace = _SVG
    kept = {"xmlns": namespace} if namespace else {}
    for name, value in element.items():
        name = name.removeprefix("xlink:")
        if name.startswith(("on", "xmlns")) or not _NAME.fullmatch(name):
            continue
        if tag == "image" and value.startswith("data:image/svg+xml"):
            kept[name] = without_scripts(value)
        elif name not in _ADDRESSES or _SAFE_ADDRESS.match(value):
            kept[name] = value
    inside = _XHTML if tag == "foreignObject" else ""
    body = escape(element.text or "") + "".join(
        _xml(child, inside) + escape(child.tail or "") for child in element
    )
    attributes = "".join(f" {k}={quoteattr(v)}" for k, v in kept.items())
    return f"<{tag}{attributes}>{body}</{tag}>"
