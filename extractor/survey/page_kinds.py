"""Pages that only lead elsewhere: redirects, framesets and indexes."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.links import LinkResolver
from extractor.dom.passages import WAITING
from extractor.dom.selecting import select
from extractor.dom.tree import is_inside
from extractor.generators import Profile
from extractor.main_content.vocabulary import SENTENCE
from utils import urls
from utils.text import size_of

_REFRESH = re.compile(
    r"\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(?:'([^']*)|\"([^\"]*)|(.+))",
    re.IGNORECASE | re.DOTALL,
)
_AT_ONCE_SECONDS = 1
# Anything slower is a session that times out, not a page that has moved.
_FORWARDING_SECONDS = 30
_FORWARDING_SIZE = 400
_SEARCH_PATH = re.compile(r"(?i)/search(\.\w+|/|/index\.html?)?$")
_SEARCH_TERMS = re.compile(r"(?i)(^|&)(q|query|search|keywords?|searchquery)=")
_SEARCH_PARTS = (
    "input[type=search], input[name=q], input[name=query],"
    " [id*=result]:empty, [id*=Result]:empty, [class*=search-result]:empty"
)
_SEARCH_SIZE = 300
_SHELL_SIZE = 30
_PAGE = re.compile(r"(?i)(/|\.([sx]?html?|php|jsp|aspx?))$")
_WAITING_SIZE = 100


class Refresh(NamedTuple):
    """A redirect by a Refresh header or a meta element.

    `for_all` is false when it is meant for browsers without scripts.
    """

    target: str
    seconds: float
    for_all: bool


def refreshes(
    document: HtmlElement, resolver: LinkResolver, header: str = ""
) -> list[Refresh]:
    """The Refresh header and each meta refresh, if it leads elsewhere."""
    page = resolver.page_url
    # The header comes before any `base` element.
    found = [_refresh(header, page, partial(urls.resolve, page), True)]
    for meta in document.iter("meta"):
        if meta.get("http-equiv", "").lower() != "refresh":
            continue
        for_all = not is_inside(meta, "noscript")
        # With scripts on, only a script could send the reader there.
        if for_all or document.xpath("//script[contains(., 'location')]"):
            value = meta.get("content", "")
            found.append(_refresh(value, page, resolver.resolve, for_all))
    return list(filter(None, found))


def _refresh(
    value: str, page: str, resolve: Callable[[str], str | None], for_all: bool
) -> Refresh | None:
    if not (match := _REFRESH.match(value)):
        return None
    target = resolve(match[2] or match[3] or match[4] or "") or ""
    if not urls.is_web(target) or urls.page_key(target) == urls.page_key(page):
        return None
    return Refresh(target, float(match[1].partition(".")[0] or 0), for_all)


def canonical_of(document: HtmlElement, resolver: LinkResolver) -> str:
    for link in document.iterfind("head/link[@rel][@href]"):
        if "canonical" in link.attrib["rel"].lower().split():
            return resolver.resolve(link.attrib["href"]) or ""
    return ""


def redirect_target(found: list[Refresh], sample: str) -> str:
    """Where the page forwards to, unless it is worth reading itself."""
    for target, seconds, for_all in found:
        is_short = size_of(sample) < _FORWARDING_SIZE
        is_at_once = for_all and seconds <= _AT_ONCE_SECONDS
        if is_at_once or (is_short and seconds <= _FORWARDING_SECONDS):
            return target
    return ""


def is_generated_index(
    document: HtmlElement, url: str, profile: Profile
) -> bool:
    path = urls.split(url).path
    return any(
        re.search(page.path, path)
        and (not page.selector or select(document, page.selector))
        for page in profile.index_pages
    )


def awaits_query(url: str) -> bool:
    """Whether an address is that of a search page with nothing to search."""
    parts = urls.split(url)
    return bool(_SEARCH_PATH.search(parts.path)) and not parts.query


def is_search_page(url: str, content: HtmlElement, sample: str) -> bool:
    """A search box with no more than a few words around it, or its results."""
    parts = urls.split(url)
    if not _SEARCH_PATH.search(parts.path):
        return False
    return bool(_SEARCH_TERMS.search(parts.query)) or (
        size_of(sample) < _SEARCH_SIZE
        and bool(select(content, _SEARCH_PARTS))
        and not select(content, "pre, code, table, img")
    )


def is_frame_shell(
    content: HtmlElement, resolver: LinkResolver, sample: str
) -> bool:
    """An inline frame for the site's pages, with a few labels around it."""
    host = urls.split(resolver.page_url).host
    sources = content.xpath(".//iframe/@src[. != '']")
    shown = map(urls.split, resolver.resolve_all(sources))
    return (
        any(e.host == host and _PAGE.search(e.path) for e in shown)
        and size_of(sample) < _WAITING_SIZE
        and not SENTENCE.search(sample)
        and not select(content, "h1, h2, h3, pre, table, img")
    )


def looks_empty(content: HtmlElement) -> bool:
    """Whether there is next to nothing to read beside the title."""
    path = (
        ".//text()[not(ancestor::h1 or ancestor::noscript or parent::script"
        " or parent::style or ancestor::template)]"
    )
    text = " ".join(content.xpath(path))
    if WAITING.search(text):
        return size_of(text) < _WAITING_SIZE
    return not (
        size_of(text) >= _SHELL_SIZE
        or SENTENCE.search(text)
        or select(content, "img, iframe, pre, a[href]")
    )
