"""Turns an XML file into the page that its XSLT style sheet makes of it."""

import re
from html import escape

from lxml import etree
from msgspec.structs import replace

from extractor.dom.parsing import decode
from utils.records.analysis import FetchFiles, Source
from utils.urls import resolve, split
from utils.xml_pages import xslt_address

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
# `_FetchedFiles` answers every request, so "network" means the fetched files.
_ACCESS = etree.XSLTAccessControl(
    read_file=False, write_file=False, create_dir=False, write_network=False
)


class _FetchedFiles(etree.Resolver):
    """Gives the XML parser the files of the page's own host, and no others."""

    def __init__(self, page_url: str, fetch: FetchFiles) -> None:
        self._host, self._fetch = split(page_url).host, fetch
        self.wanted: list[str] = []
        self.found: dict[str, Source] = {}

    def fetch_wanted(self) -> bool:
        """False if the last attempt asked for nothing new."""
        new = [u for u in self.wanted if split(u).host == self._host]
        known, self.found = len(self.found), dict(self._fetch(new))
        return len(self.found) > known

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        if url.startswith("http"):
            self.wanted.append(url)
        text = _text(self.found[url]) if url in self.found else "<none/>"
        return self.resolve_string(text, context, base_url=url)


def as_html(source: Source, fetch: FetchFiles) -> Source:
    """Any other source is returned as it is."""
    if source.plain:
        return replace(source, plain=as_html(source.plain, fetch))
    address = xslt_address(source.body)
    if not address or source.content_type.startswith("text/html"):
        return source
    html = _transform(source, resolve(source.url, address) or "", fetch)
    if not html:
        # Without its style sheet, the file's own text is all that there is.
        name = split(source.url).path.rpartition("/")[2]
        html = (
            f"<title>{escape(name)}</title>"
            f'<pre class="language-xml">{escape(_text(source))}</pre>'
        )
    return replace(
        source, body=html.encode(), content_type="text/html; charset=utf-8"
    )


def _transform(source: Source, url: str, fetch: FetchFiles) -> str:
    files = _FetchedFiles(source.url, fetch)
    files.wanted += [url] * url.startswith("http")
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    parser.resolvers.add(files)
    html = ""
    # Each attempt shows which files the style sheet imports or reads.
    while files.fetch_wanted():
        try:
            sheet = etree.XML(_text(files.found[url]), parser, base_url=url)
            page = etree.XML(_text(source), parser, base_url=source.url)
            html = str(etree.XSLT(sheet, access_control=_ACCESS)(page))
        except etree.LxmlError:
            html = ""
    return html


def _text(source: Source) -> str:
    return _DECLARATION.sub("", decode(source.body, source.content_type, ""))
