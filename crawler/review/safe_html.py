"""Turns a site's page, or its Markdown, into HTML that is safe to show.

Nothing in the result runs, and each address in it leads to this server. The
frame's sandbox and the server's content security policy enforce the same.
"""

import base64
import mimetypes
import re
from collections.abc import Callable
from copy import deepcopy
from urllib.parse import quote

import lxml.html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from extractor.dom.parsing import parse_html
from utils.records.compiled import EMBEDDED, CompiledPage, Reference
from utils.urls import resolve

# The attribute that gives each element of an original its number.
NUMBER = "data-review"

_DROPPED = frozenset(
    "script meta base object embed applet frame frameset iframe portal "
    "source track animate set noembed noframes".split()
)
_SHOWN_AS_TEXT = ("xmp", "plaintext", "listing")
_ADDRESSES = re.compile(
    r"on.*|(xlink:)?href|(low|dyn)?src(set|doc)?|(form)?action|ping|poster"
    r"|background|target|download|manifest|autofocus|imagesrcset"
)
_PICTURE_SOURCES = ("src", "data-src", "data-original", "srcset")
_CSS_ADDRESS = re.compile(
    r"""url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)"""
    r"""|(?<=@import)\s*(?:"([^"]*)"|'([^']*)')""",
    re.IGNORECASE,
)
_CALL_OUT = re.compile(r"\s*\[!(\w+)\][+-]? *")
_BLOCK_ID = re.compile(r"(?m)(^| )\^[A-Za-z0-9-]+(?=</p>|</li>|$)")


def file_address(url: str) -> str:
    """Where this server gives a picture or a style sheet of the mirror."""
    return f"file?url={quote(url, safe='')}"


def local_css(css: str, base_url: str) -> str:
    def replace(found: re.Match[str]) -> str:
        address = next(filter(None, found.groups()), "")
        if address.startswith(("data:", "#")):
            return found[0]
        return f" url({file_address(resolve(base_url, address) or '')})"

    return _CSS_ADDRESS.sub(replace, css)


def original_html(
    document: HtmlElement, url: str, is_kept: Callable[[str], bool]
) -> str:
    """`is_kept` tells whether the mirror has the picture at a URL."""
    document = deepcopy(document)
    base = resolve(url, str(document.xpath("string(//base/@href)"))) or url
    for number, element in enumerate(list(document.iter())):
        own = dict(element.attrib)
        _disarm(element, base)
        element.set(NUMBER, str(number))
        if element.tag == "link":
            relations = own.get("rel", "").lower().split()
            is_sheet = (
                "stylesheet" in relations and "alternate" not in relations
            )
            element.set("rel", "stylesheet" if is_sheet else "")
            element.set("href", _local(base, own.get("href", "")))
        elif element.tag == "img":
            sources = [own.get(name, "").strip() for name in _PICTURE_SOURCES]
            sources += re.split(r"[\s,]+", sources.pop())
            kept = (
                s for s in sources if s and is_kept(resolve(base, s) or "")
            )
            element.set("src", _local(base, next(kept, sources[0])))
    return _serialised(document)


def markdown_html(page: CompiledPage) -> str:
    def address(reference: Reference) -> str:
        name = reference.url.removeprefix(EMBEDDED)
        if reference.kind != "image":
            return "#"
        if name not in page.embedded:
            return file_address(reference.url)
        data = base64.b64encode(page.embedded[name]).decode()
        return f"data:{mimetypes.guess_type(name)[0]};base64,{data}"

    parser = MarkdownIt("commonmark", {"maxNesting": 200})
    parser.enable(["table", "strikethrough"]).use(
        footnote_plugin, inline=False
    )
    # It would refuse an embedded SVG. Addresses are checked below instead.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    document = parse_html(
        '<link rel="stylesheet" href="static/markdown.css">'
        + parser.render(page.fill(address))
    )
    for element in list(document.iterfind("body//*")):
        source = element.get("src", "")
        _disarm(element, "")
        if element.tag == "img" and source.startswith(("file?url=", "data:")):
            element.set("src", source)
    for first in document.xpath("//blockquote/p[1]"):
        if mark := _CALL_OUT.match(first.text or ""):
            first.getparent().set("data-kind", mark[1].lower())
            first.text = first.text[mark.end() :]
    return _BLOCK_ID.sub("", _serialised(document))


def _local(base: str, address: str) -> str:
    if address.startswith("data:"):
        return address
    return file_address(resolve(base, address) or "")


def _disarm(element: HtmlElement, base: str) -> None:
    if str(element.tag).lower() in _DROPPED:
        # An empty element in its place keeps the site's CSS positions true.
        element.clear(keep_tail=True)
        element.tag = "template"
    elif element.tag in _SHOWN_AS_TEXT:
        element.tag = "pre"
    elif element.tag == "style":
        element.text = local_css(element.text or "", base).replace("<", " ")
    for name, value in element.items():
        if element.tag == "a" and name == "href":
            element.set(name, "#")
        elif _ADDRESSES.fullmatch(name.lower().rpartition("}")[2]):
            del element.attrib[name]
        elif name == "style":
            element.set(name, local_css(value, base))


def _serialised(document: HtmlElement) -> str:
    return "<!DOCTYPE html>" + lxml.html.tostring(document, encoding="unicode")
