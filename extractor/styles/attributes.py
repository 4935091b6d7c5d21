"""The look that old HTML attributes give, such as `bgcolor`, as CSS."""

import re

from lxml.html import HtmlElement
from tinycss2.serializer import serialize_url

from extractor.styles.properties import FONT_SIZES

HAS_STYLE_ATTRIBUTES = frozenset(
    {"font", "body", "table", "tbody", "tr", "td", "th", "col"}
)
_PROPERTIES = {
    "face": "font-family",
    "color": "color",
    "text": "color",
    "bgcolor": "background-color",
    "width": "width",
    "height": "height",
}
_FONT_SIZE = re.compile(r"\s*([+-]?)(\d)")
_BARE_COLOUR = re.compile(r"[0-9a-fA-F]{6}")


def attribute_css(element: HtmlElement) -> str:
    css = []
    for name, value in element.items():
        if name in _PROPERTIES:
            sign = "#" if _BARE_COLOUR.fullmatch(value) else ""
            css.append(f"{_PROPERTIES[name]}:{sign}{value}")
        elif name == "size" and (size := _FONT_SIZE.match(value)):
            number = int(size[1] + size[2]) + (3 if size[1] else 0)
            css.append(f"font-size:{FONT_SIZES[min(max(number, 1), 7) - 1]}")
        elif name == "border" and value != "0":
            css.append("border:solid")
        elif name == "background":
            css.append(f"background-image:url({serialize_url(value)})")
    return ";".join(css)
