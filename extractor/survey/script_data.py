"""The pages that any script, JSON or XML names, in a format unknown to us.

The main process loads this reader, so it imports no parser itself.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from extractor.generators.contents import literal, plain, text_of, xml_item
from utils.records.analysis import Listing, SiteIndex, Source
from utils.records.navigation import NavEntry, walk
from utils.records.tasks import SCRIPT

# What a file of contents or of search data tends to be called.
_MENU_NAME = re.compile(
    r"(?i)(?<![a-z])toc|nav|menu|content|tree|side|outline|mokuji"
)
LIST_NAME = re.compile(
    f"{_MENU_NAME.pattern}|index|search|data|pages|topic|map"
)
# No expression, placeholder or wildcard. A space may be part of a name.
_PATH = r"[^\s\"'`<>{}$*|\\#?,;=+.][^\"'`<>{}$*|\\#?;=\n]{0,300}?"
_PAGE = re.compile(
    rf"(?:\.\.?/)*{_PATH}(?<![/ ])\.[sx]?html?(?:[?#][^\s\"'<>]*)?", re.I
)
_FILE = re.compile(rf"(?:\.\.?/)*{_PATH}(?<![/ ])\.(?:js|json|xml)(?:\?\S*)?")
_BETWEEN_QUOTES = re.compile(r"(?<=[\"'`>])[^\"'`<>\n]{5,400}(?=[\"'`<])")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\(?=[/\"'])")
_LITERAL = re.compile(r"(?:\A|[=(]|\breturn|\bdefault)\s*(?=[\[{])")
_ATTEMPTS = 3
_ADDRESS_KEY = re.compile(r"(?i)url|href|link|path|location|route")
_TITLE_KEY = re.compile(r"(?i)title|label|name|caption|text")
_ANY_ADDRESS = re.compile(r"(?!#|javascript:|mailto:)[^\s<>{}]+")


def is_page_address(text: str) -> bool:
    return "htm" in text.lower() and bool(_PAGE.fullmatch(text))


def named_in(code: str) -> tuple[list[str], list[str]]:
    """The pages and the data files that stand in quotes or between tags."""
    code = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else "", code)
    strings = dict.fromkeys(map(str.strip, _BETWEEN_QUOTES.findall(code)))
    likely = [each for each in strings if "." in each and each.isprintable()]
    return (
        [each for each in likely if is_page_address(each)],
        [each for each in likely if is_list_file(each)],
    )


def is_list_file(address: str) -> bool:
    name = address.partition("?")[0].rpartition("/")[2]
    return bool(_FILE.fullmatch(address) and LIST_NAME.search(name))


def read_script(source: Source, limit: int) -> Listing:
    """All of it is a guess, down to what its addresses are relative to."""
    text = text_of(source)
    pages, files = named_in(text)
    name = source.url.partition("?")[0].rpartition("/")[2]
    is_menu = bool(_MENU_NAME.search(name))
    entries: list[NavEntry] = []
    if is_menu or len(pages) > 2:
        with suppress(ValueError, SyntaxError, RecursionError):
            entries = max(map(_entries, _data(source, text, pages)), key=_size)
    if _size(entries) * 2 < len(pages):
        # Built by calls, and not written as a tree.
        entries = [NavEntry("", url) for url in pages]
    return Listing(
        pages,
        [SiteIndex(url, SCRIPT) for url in files],
        entries if is_menu or _is_nested(entries) else (),
    )


def _data(source: Source, text: str, pages: list[str]) -> Iterator[Any]:
    """The literals that begin last before the first page's address."""
    if text.lstrip().startswith("<"):
        yield xml_item(source.body)["items"]
        return
    end = text.find(pages[0].rpartition("/")[2]) if pages else -1
    starts = [m.end() for m in _LITERAL.finditer(text[: max(end, 0) or None])]
    for start in starts[-_ATTEMPTS:] if end > 0 else starts[:_ATTEMPTS]:
        with suppress(ValueError):
            yield literal(text[start:])


def _entries(value: Any) -> list[NavEntry]:
    """An object or a row is an entry if it has an address, or a title over
    other entries."""
    if isinstance(value, dict):
        fields = list(value.items())
    elif isinstance(value, list):
        fields = [("", each) for each in value]
    else:
        return []
    texts = {each: key for key, each in fields if isinstance(each, str)}
    urls = [each for each in texts if is_page_address(each)] or [
        each
        for each, key in texts.items()
        if _ADDRESS_KEY.search(key) and _ANY_ADDRESS.fullmatch(each)
    ]
    if isinstance(value, list) and len(urls) > 1:
        return [NavEntry("", url) for url in urls]
    below = [entry for _, each in fields for entry in _entries(each)]
    title = _title({t: key for t, key in texts.items() if t not in urls})
    if urls or (title and below):
        return [NavEntry(title, urls[0] if urls else "", tuple(below))]
    return below


def _title(texts: dict[str, str]) -> str:
    """Under a key that says so, or else the first of a row."""
    for text, key in texts.items():
        if text.strip() and (not key or _TITLE_KEY.search(key)):
            return " ".join(plain(text).split())
    return ""


def _size(entries: list[NavEntry]) -> int:
    return sum(bool(each.url) for each in walk(entries))


def _is_nested(entries: list[NavEntry]) -> bool:
    """A search index is not, though it may list each page's parts."""
    below_top = entries[0].children if len(entries) == 1 else entries
    return any(
        child.url.partition("#")[0] != entry.url.partition("#")[0]
        for entry in walk(below_top)
        for child in entry.children
    )
