"""Copies into an inline SVG drawing all that it takes from outside itself.

The drawing is saved as a file, and a viewer loads nothing that such a file
names: no picture, no sprite and no style sheet.
"""

import base64
import copy
import re

import filetype
from lxml.etree import tostring
from lxml.html import HtmlElement

from extractor.dom.parsing import decode, parse_html, safe_text
from extractor.styles.cascade import Cascade
from utils.records.analysis import FetchFiles
from utils.urls import resolve

_ADDRESSES = ("href", "xlink:href", "src")
_LINKING = ("image", "feImage", "img", "use")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)")
_REFERENCE = re.compile(r"""url\(["']?#([^"')]+)""")


def complete_drawing(
    drawing: HtmlElement, base_url: str, cascade: Cascade, fetch: FetchFiles
) -> None:
    _copy_styles(drawing, cascade)
    linked = {
        part: url
        for part in drawing.iter(*_LINKING)
        if not (address := _address(part)).startswith(("#", "data:"))
        and (url := address and resolve(base_url, address))
    }
    files = fetch(url.partition("#")[0] for url in linked.values())
    documents = [drawing.getroottree().getroot()]
    for part, url in linked.items():
        address, _, name = url.partition("#")
        if (file := files.get(address)) and part.tag == "use":
            documents.append(parse_html(decode(file.body, "", "")))
            url = f"#{name}"
        elif file:
            kind = filetype.guess_mime(file.body) or "image/svg+xml"
            url = f"data:{kind};base64,{base64.b64encode(file.body).decode()}"
        for attribute in _ADDRESSES:
            part.attrib.pop(attribute, None)
        part.set("src" if part.tag == "img" else "href", url)
    _borrow_parts(drawing, documents)


def _copy_styles(drawing: HtmlElement, cascade: Cascade) -> None:
    styles, variables = cascade.drawing_styles(drawing)
    markup = tostring(drawing, encoding="unicode", with_tail=False)
    used = map(str.lower, _VARIABLE.findall(markup))
    inherited = {name: variables[name] for name in used if name in variables}
    if "currentcolor" in markup.lower() and styles[drawing].colour:
        inherited["color"] = styles[drawing].colour
    # A drawing's own sheet would lose against rules copied into attributes.
    has_own_sheet = drawing.find(".//style") is not None
    for part, style in styles.items():
        paint = {} if has_own_sheet else dict(style.paint)
        if paint := inherited | paint if part is drawing else paint:
            css = ";".join(f"{name}:{value}" for name, value in paint.items())
            css = safe_text(f"{part.get('style', '')};{css}")
            part.set("style", css.lstrip(";"))


def _address(part: HtmlElement) -> str:
    attributes = dict(part.items())
    return next(filter(None, map(attributes.get, _ADDRESSES)), "").strip()


def _borrow_parts(drawing: HtmlElement, documents: list[HtmlElement]) -> None:
    """Copies the symbols, markers and gradients that other drawings hold."""
    known = {part.get("id") for part in drawing.iter()}
    borrowed = drawing.makeelement("defs", {})
    parts = list(drawing.iter())
    for part in parts:
        names = _REFERENCE.findall(" ".join(part.values()))
        if (address := _address(part)).startswith("#"):
            names.append(address[1:])
        for name in (each for each in names if each not in known):
            known.add(name)
            for document in reversed(documents):
                if found := document.xpath("//svg//*[@id=$id]", id=name):
                    borrowed.append(twin := copy.deepcopy(found[0]))
                    twin.tail = None
                    parts += twin.iter()
                    break
    if len(borrowed):
        drawing.append(borrowed)
