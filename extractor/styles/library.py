"""The sheets that a page names, out of those that the crawler has sent."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.styles.sheets import Sheet, read_sheet
from extractor.styles.values import media_holds
from utils import urls
from utils.records.analysis import SheetsNeeded, Source

_MOST_KEPT = 256
_MOST_FOR_A_PAGE = 64


class _Entry(NamedTuple):
    """`url` is where it was found. One that could not be had is all empty."""

    sheet: Sheet | None = None
    url: str = ""
    digest: str = ""


class PageSheets(NamedTuple):
    """The style sheets of one page, in cascade order.

    `sheets` is None if they were not looked for. `digests` holds the hash of
    each linked sheet.
    """

    sheets: tuple[Sheet, ...] | None
    digests: dict[str, str]


class SheetLibrary:
    """A cache of the parsed style sheets that the crawler has fetched.

    With `asks`, a page that links to an unknown sheet raises `SheetsNeeded`.
    Otherwise the page is read without that sheet.
    """

    def __init__(self, asks: bool = False) -> None:
        self._asks, self._edition = asks, 0
        self._entries: dict[str, _Entry] = {}

    def add(
        self, sources: Mapping[str, Source | None], edition: int = 0
    ) -> None:
        """Those of another `edition` are forgotten."""
        is_full = sources and len(self._entries) > _MOST_KEPT
        if is_full or edition != self._edition:
            self._entries, self._edition = {}, edition
        for url, source in sources.items():
            self._entries[url] = _read(source) if source else _Entry()

    def of_page(self, document: HtmlElement, base_url: str) -> PageSheets:
        digests: dict[str, str] = {}

        def linked(base: str, href: str) -> Iterator[Sheet]:
            url = (urls.resolve(base, href) or "").partition("#")[0]
            is_new = url not in digests and len(digests) < _MOST_FOR_A_PAGE
            if is_new and urls.is_web(url) and not _serves_fonts(url):
                entry = self._entries.get(url, _Entry())
                digests[url] = entry.digest
                if entry.sheet:
                    yield from with_imports(entry.url, entry.sheet)

        def with_imports(base: str, sheet: Sheet) -> Iterator[Sheet]:
            for href in sheet.imports:
                yield from linked(base, href)
            yield sheet

        sheets: list[Sheet] = []
        for each in filter(_applies, document.iter("link", "style")):
            if each.tag == "link":
                sheets += linked(base_url, each.get("href", ""))
            else:
                sheets += with_imports(base_url, read_sheet(each.text or ""))
        unknown = [url for url in digests if url not in self._entries]
        if unknown and self._asks:
            raise SheetsNeeded(*unknown)
        return PageSheets(
            tuple(s for s in sheets if s.rules or s.variables), digests
        )


def _read(source: Source) -> _Entry:
    charset = source.content_type.lower().partition("charset=")[2].strip('"; ')
    digest = hashlib.sha256(source.body).hexdigest()
    return _Entry(read_sheet(source.body, charset), source.url, digest)


def _serves_fonts(url: str) -> bool:
    """Such a host's sheets only say where its fonts are."""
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
    return next(apart, None) is None and media_holds(element.get("media", ""))
