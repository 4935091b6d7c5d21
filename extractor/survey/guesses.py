"""What a page may lead to by other means than a link."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.links import LinkResolver
from extractor.dom.script_links import ACTS
from extractor.survey.link_lists import label_of
from extractor.survey.script_data import (
    is_list_file,
    is_page_address,
    named_in,
)
from utils import urls
from utils.records.navigation import Menu, NavEntry, walk

_HANDLERS = XPath(
    "//@onclick | //@ondblclick | //a/@href[starts-with(., 'javascript:')]",
    smart_strings=False,
)
_VALUES = XPath(
    "//@*[starts-with(name(), 'data-')][contains(., '.')]"
    " | //meta/@content | //link[@rel != 'canonical']/@href",
    smart_strings=False,
)
_SHELL_LINKS = XPath(
    "//a/@href[contains(substring-after(., '?'), '.htm')"
    " or contains(substring-after(., '#'), '.htm')]",
    smart_strings=False,
)
_GOES_TO = re.compile(
    r"(?:location(?:\.href)?\s*=|(?:location\.\w+|\bopen)\s*\()"
    r"\s*(['\"])([^'\"]+)\1(?!\s*\+)"
)
_AROUND_VALUE = re.compile(
    r"(?:['\"]([^'\"]*)['\"]\s*\+\s*)?[\w.\[\]]*\.value\b"
    r"(?:\s*\+\s*['\"]([^'\"]*)['\"])?"
)
_JUMPS = re.compile(r"location|\bopen\s*\(")
_ROOTED = re.compile(r"\.{0,2}/|https?://|\S+(/|\.(php|aspx?|jsp)(\?\S*)?)$")


def read_guesses(
    document: HtmlElement, resolver: LinkResolver, *, in_attributes: bool
) -> tuple[dict[str, tuple[str, ...]], tuple[Menu, ...]]:
    """URLs by their source, and the drop-down lists that are menus.

    Those under `file` are scripts and data files, and the others pages.
    Looking `in_attributes` is slow on a page with a large menu.
    """
    menus = tuple(
        Menu(entries, guessed=True)
        for select in document.iter("select")
        if (entries := _options(select, select.get("onchange", ""), resolver))
    )
    inline = [each.text or "" for each in document.iter("script")]
    pages, files = named_in("\n".join(inline))
    values = list(map(str.strip, _VALUES(document) if in_attributes else ()))
    found = {
        "control": [
            *(each.url for menu in menus for each in walk(menu.entries)),
            *_clicked(document),
            *_in_shells(document, resolver),
        ],
        "script": [*pages, *filter(is_page_address, values)],
        "file": [
            *document.xpath("//script/@src", smart_strings=False),
            *files,
            *filter(is_list_file, values),
        ],
    }
    return {
        source: resolved
        for source, hrefs in found.items()
        if (resolved := resolver.resolve_all(filter(None, hrefs)))
    }, menus


def _options(
    parent: HtmlElement, handler: str, resolver: LinkResolver
) -> tuple[NavEntry, ...]:
    around = _AROUND_VALUE.search(handler) if _JUMPS.search(handler) else None
    before, after = around.groups("") if around else ("", "")
    entries = []
    for option in parent.iterchildren("option", "optgroup"):
        value = option.get("value", "").strip()
        if below := _options(option, handler, resolver):
            entries.append(NavEntry(option.get("label", ""), "", below))
        elif (
            value.strip("#")
            and (around or is_page_address(value) or _ROOTED.match(value))
            and (url := resolver.resolve(before + value + after))
        ):
            entries.append(NavEntry(label_of(option), url))
    return tuple(entries)


def _clicked(document: HtmlElement) -> Iterator[str]:
    for code in dict.fromkeys(_HANDLERS(document)):
        # A page's name may have any word in it, and fetching it is harmless.
        yield from named_in(code)[0]
        if not ACTS.search(code):
            yield from (match[2] for match in _GOES_TO.finditer(code))


def _in_shells(document: HtmlElement, resolver: LinkResolver) -> Iterator[str]:
    """The topic in `index.html?a.html`, or in `index.html#t=a.html`."""
    for href in (resolver.page_url, *_SHELL_LINKS(document)):
        shell, *parts = re.split(r"[?#&=!]", href)
        base = urls.resolve(resolver.base_url, shell) or ""
        for part in map(unquote, parts):
            if is_page_address(part):
                yield urls.resolve(base, part) or ""
