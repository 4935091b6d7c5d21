"""Finds every URL that a page links to."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlElement

from extractor.dom.routes import with_route
from utils import urls

_ANCHORS = etree.XPath("descendant::a/@href", smart_strings=False)
_RELATIONS = frozenset({"next", "prev", "previous", "up"})
_ROUTE = re.compile(r"#!?/[^?]*")
_FOLDER_CACHE_SIZE = 20_000


@lru_cache(maxsize=32)
def _known_in(folder: str) -> dict[str, str | None]:
    """Pages of one folder share a sidebar, and so share these answers."""
    return {}


class LinkResolver:
    """Turns one page's hrefs into http(s) URLs without fragments."""

    def __init__(
        self,
        document: HtmlElement,
        url: str,
        hash_routes: bool = False,
        routes: frozenset[str] = frozenset(),
    ) -> None:
        base = document.find(".//base[@href]")
        href = "" if base is None else base.get("href", "")
        self.page_url, self.page_key = url, urls.page_key(url)
        self.base_url = _absolute(url, href) or url.partition("#")[0]
        self._hash_routes = hash_routes
        self.routes = routes
        self._known = _known_in(urls.folder_of(self.base_url))
        if len(self._known) > _FOLDER_CACHE_SIZE:
            self._known.clear()

    def resolve(self, href: str) -> str | None:
        address, _, fragment = href.partition("#")
        try:
            url = self._known[address]
        except KeyError:
            url = _absolute(self.base_url, address)
            if not _depends_on_file_name(address):
                self._known[address] = url
        if url and self._hash_routes:
            return self._with_route(url, address, fragment)
        if url and fragment in self.routes:
            return with_route(url, fragment)
        return url if address or not self.routes else self.page_url

    def _with_route(self, url: str, address: str, fragment: str) -> str | None:
        if route := _ROUTE.match(f"#{fragment}"):
            is_home = not route[0].strip("#!/")
            return url if is_home else urls.resolve(url, route[0])
        return url if address else self.page_url

    def resolve_all(self, hrefs: Iterable[str]) -> tuple[str, ...]:
        found = map(self.resolve, dict.fromkeys(hrefs))
        return tuple(dict.fromkeys(filter(None, found)))

    def key_of(self, href: str) -> str:
        """The key of the page that an href leads to, or ""."""
        url = self.resolve(href)
        return urls.page_key(url) if url else ""

    def is_this_page(self, href: str) -> bool:
        return self.key_of(href) == self.page_key

    def leads_upward(self, href: str) -> bool:
        """Whether it leads to the index of a folder that this page is in."""
        key = self.key_of(href)
        return key.endswith("/") and self.page_key.startswith(key)


def _depends_on_file_name(address: str) -> bool:
    return bool(re.match(r"[\x00- ]*(https?:)?(\?|$)", address, re.IGNORECASE))


def _absolute(base: str, href: str) -> str | None:
    url = urls.resolve(base, href)
    if url and "@" in url:
        url = urls.normalize(url)
    return url.partition("#")[0] if url and urls.is_web(url) else None


def find_links(
    document: HtmlElement, resolver: LinkResolver
) -> dict[str, tuple[str, ...]]:
    """The page's URLs by discovery source, chrome included."""
    hrefs: dict[str, list[str]] = {
        "anchor": _ANCHORS(document),
        "rel": [],
        "frame": [],
    }
    for element in document.iter("area", "link", "frame", "iframe"):
        if element.tag == "area":
            source, href = "anchor", element.get("href")
        elif element.tag != "link":
            source, href = "frame", element.get("src")
        elif _RELATIONS.intersection(element.get("rel", "").lower().split()):
            source, href = "rel", element.get("href")
        else:
            continue
        if href:
            hrefs[source].append(href)
    return {name: resolver.resolve_all(each) for name, each in hrefs.items()}
