"""The style sheets and other files that the crawler has fetched for pages."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.styles.cascade import LinkedSheet
from extractor.styles.sheets import Layer, read_sheet
from extractor.styles.values import media_holds
from utils import urls
from utils.records.analysis import SheetsNeeded, Source

_MOST_KEPT = 256
_MOST_FOR_A_PAGE = 64


class PageSheets(NamedTuple):
    """The style sheets of one page, in cascade order.

    `sheets` is None if they were not looked for. `digests` holds the hash of
    each linked sheet.
    """

    sheets: tuple[LinkedSheet, ...] | None
    digests: dict[str, str]


class SheetLibrary:
    """A cache of the files that pages need in order to be read.

    Most are style sheets. The rest are XSLT files and the parts of drawings.

    With `asks`, a page that links to an unknown sheet raises `SheetsNeeded`.
    Otherwise the page is read without that sheet.
    """

    def __init__(self, asks: bool = False) -> None:
        self._asks, self._generation = asks, 0
        self._entries: dict[str, Source | None] = {}

    def add(
        self, sources: Mapping[str, Source | None], generation: int = 0
    ) -> None:
        """Add sheets. Sheets of another `generation` are forgotten."""
        is_full = sources and len(self._entries) > _MOST_KEPT
        if is_full or generation != self._generation:
            self._entries, self._generation = {}, generation
        self._entries.update(sources)

    def files(
        self, addresses: Iterable[str], digests: dict[str, str]
    ) -> dict[str, Source]:
        """The files that could be fetched. Each is noted in `digests`."""
        wanted = list(filter(urls.is_web, dict.fromkeys(addresses)))
        unknown = [url for url in wanted if url not in self._entries]
        if unknown and self._asks:
            raise SheetsNeeded(*unknown)
        found = {url: s for url in wanted if (s := self._entries.get(url))}
        for url in wanted:
            digests[url] = _digest(found[url].body) if url in found else ""
        return found

    def of_page(
        self, document: HtmlElement, base_url: str, host: str = ""
    ) -> PageSheets:
        """The sheets that a page holds, links to and imports.

        With a `host`, the caller only wants a list of the sheets on that host.
        It is in `digests`, and `sheets` is then not complete.
        """
        digests: dict[str, str] = {}

        def linked(
            base: str, href: str, layer: Layer
        ) -> Iterator[LinkedSheet]:
            url = (urls.resolve(base, href) or "").partition("#")[0]
            is_new = url not in digests and len(digests) < _MOST_FOR_A_PAGE
            is_wanted = urls.is_web(url) and host in ("", urls.split(url).host)
            if is_new and is_wanted and not _serves_fonts(url):
                digests[url] = ""
                source = self._entries.get(url)
                # Parsing a large sheet takes as long as ten pages.
                if source and (not host or _may_import(source.body)):
                    sheet = read_sheet(source.body, _charset(source))
                    outer = LinkedSheet(sheet, source.url, layer)
                    yield from with_imports(outer)

        def with_imports(outer: LinkedSheet) -> Iterator[LinkedSheet]:
            if outer.sheet.imports and outer.sheet.layers:
                # The order of its layers holds for the sheets that it imports.
                yield outer._replace(sheet=outer.sheet.layers_only)
            for href, layer in outer.sheet.imports:
                base = outer.url or base_url
                yield from linked(base, href, outer.layer + layer)
            yield outer

        sheets: list[LinkedSheet] = []
        for each in filter(_applies, document.iter("link", "style")):
            if each.tag == "link":
                sheets += linked(base_url, each.get("href", ""), ())
            else:
                sheet = read_sheet(each.text or "")
                sheets += with_imports(LinkedSheet(sheet))
        self.files(digests, digests)
        used = (s for s in sheets if s.sheet.rules or s.sheet.layers)
        return PageSheets(tuple(used), digests)


@lru_cache(maxsize=_MOST_KEPT)
def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


@lru_cache(maxsize=_MOST_KEPT)
def _may_import(body: bytes) -> bool:
    # In UTF-16, a zero byte stands beside each of these letters.
    return b"@import" in body.replace(b"\0", b"").lower()


def _charset(source: Source) -> str:
    return source.content_type.lower().partition("charset=")[2].strip('"; ')


def _serves_fonts(url: str) -> bool:
    """Whether a host's sheets only declare fonts."""
    return urls.split(url).host.startswith("fonts.")


def _applies(element: HtmlElement) -> bool:
    if element.tag == "link":
        relations = element.get("rel", "").lower().split()
        if "stylesheet" not in relations or "alternate" in relations:
            return False
        if not element.get("href", "").strip() or "disabled" in element.attrib:
            return False
    # What stands in these is for readers without scripts, or for one drawing.
    apart = element.iterancestors("noscript", "template", "svg")
    holds = media_holds(element.get("media", ""))
    return next(apart, None) is None and bool(holds)
