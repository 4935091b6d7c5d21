"""Turns what a page links to and shows into destinations."""

import hashlib
import re
from typing import Literal
from urllib.parse import parse_qs, quote

from extractor.dom.content import Content
from extractor.dom.data_uris import read_data_image
from extractor.dom.routes import with_route
from utils.records.compiled import EMBEDDED, Reference, slot
from utils.urls import is_web, resolve

# Any other scheme might run code, or names something on the author's machine.
_HARMLESS = re.compile(
    r"(mailto|tel|sms|ftps?|sftp|ircs?|news|nntp|xmpp|git|svn|ssh):"
)
_EXTENSIONS = {
    "apng": "png",
    "avif": "avif",
    "bmp": "bmp",
    "gif": "gif",
    "jpeg": "jpg",
    "jpg": "jpg",
    "png": "png",
    "svg+xml": "svg",
    "vnd.microsoft.icon": "ico",
    "webp": "webp",
    "x-icon": "ico",
}

Kind = Literal["link", "image", "download"]


def direct_destination(url: str) -> str:
    """`url` spelled so that it is safe in a link, a cell and an attribute."""
    quoted = quote(url, safe="%/:?#@!&+,;=~")
    return re.sub(r"&(?=#|\w+;)", "&amp;", quoted)


class References:
    """The links and images of one page, each with its slot.

    Each method gives "" for a target that must not reach the vault.
    """

    def __init__(self, content: Content) -> None:
        self.embedded: dict[str, bytes] = {}
        self._content = content
        self._slots: dict[Reference, str] = {}
        self._known: dict[tuple[str, Kind], str] = {}

    def all(self) -> tuple[Reference, ...]:
        return tuple(self._slots)

    def link(self, href: str, kind: Kind = "link") -> str:
        known = self._known.get((href, kind))
        if known is None:
            known = self._known[href, kind] = self._destination(href, kind)
        return known

    def image(self, src: str) -> str:
        src = src.strip()
        if image := read_data_image(src):
            return self._embed(*image)
        return self.link(src, "image") if src else ""

    def _destination(self, href: str, kind: Kind) -> str:
        url = resolve(self._content.base_url, href)
        if url is None:
            return ""
        if not is_web(url):
            allowed = kind != "image" and _HARMLESS.match(url)
            return direct_destination(url) if allowed else ""
        url, _, fragment = url.partition("#")
        if self._content.hash_routes and fragment.startswith(("/", "!/")):
            route, _, query = fragment.partition("?")
            url += "#" + route
            fragment = parse_qs(query).get("id", [""])[0]
        elif (route := href.partition("#")[2].strip()) in self._content.routes:
            url, fragment = with_route(url, route), ""
        elif href.lstrip().startswith("#"):
            url = self._content.url
        return self._slot(Reference(url, fragment, kind))

    def _embed(self, subtype: str, data: bytes) -> str:
        extension = _EXTENSIONS.get(subtype)
        if not (extension and data):
            return ""
        name = f"{hashlib.sha256(data).hexdigest()[:16]}.{extension}"
        self.embedded[name] = data
        return self._slot(Reference(EMBEDDED + name, "", "image"))

    def _slot(self, reference: Reference) -> str:
        return self._slots.setdefault(reference, slot("r", len(self._slots)))
