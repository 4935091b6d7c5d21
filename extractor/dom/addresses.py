"""Rewrites a page's addresses into the form in which they are requested."""

import re
from contextlib import suppress
from urllib.parse import quote

from lxml import etree
from lxml.html import HtmlElement

from utils import urls
from utils.url_noise import without_noise

_WITH_PARAMETERS = etree.XPath(
    "(descendant::*/@href | descendant::*/@src)"
    "[contains(., '=') or contains(., '?') or contains(., '))/')]"
    "[not(starts-with(., 'data:'))]"
)
_QUERY = re.compile(r"^([^?#]*\?)([^#]*)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def respell_addresses(document: HtmlElement, url: str, encoding: str) -> None:
    """Queries get the page's encoding, as in a browser, and the addresses of
    its own host lose their session ids and tracking parameters."""
    host = urls.split(url).host
    for written in _WITH_PARAMETERS(document):
        address = str(written)
        if not (address.isascii() or encoding.startswith("utf")):
            address = _with_query_in(encoding, address)
        clean = without_noise(address)
        if clean != address and _host_of(url, address) == host:
            address = clean
        if address != written:
            written.getparent().set(written.attrname, address or url)


def _host_of(base: str, address: str) -> str:
    url = urls.resolve(base, address)
    return urls.split(url).host if url and urls.is_web(url) else ""


def _with_query_in(encoding: str, address: str) -> str:
    def escaped(character: re.Match[str]) -> str:
        with suppress(LookupError):
            raw = character[0].encode(encoding, "xmlcharrefreplace")
            return quote(raw, safe="")
        return character[0]

    if re.match(r"(?i)\s*(?!https?:)[a-z][\w+.-]*:", address):
        return address
    return _QUERY.sub(lambda m: m[1] + _NOT_ASCII.sub(escaped, m[2]), address)
