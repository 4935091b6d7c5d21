"""Computes the fingerprint of a page as it is stored."""

import hashlib
import heapq
import re
import zlib
from itertools import chain

from storage.copies.items import target_of
from storage.db.fingerprints import PageFingerprint
from utils.records.analysis import Analysis
from utils.text import (
    line_fingerprint,
    without_request_details,
    without_times_and_ids,
)
from utils.urls import page_key

# A page that is made for each request is no longer than this.
NOTICE_LENGTH = 2000

_LONGEST_LINES = 3
_MARKUP = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>"
)


def fingerprint_page(
    key: str, url: str, analysis: Analysis
) -> PageFingerprint | None:
    page = analysis.compiled
    if page is None:
        return None
    targets = (
        f"{target_of(key, each)}#{each.fragment}" for each in page.references
    )
    lines = heapq.nlargest(_LONGEST_LINES, page.markdown.split("\n"), key=len)
    return PageFingerprint(
        _digest("\n".join((page.markdown, *targets))),
        len(page.markdown),
        tuple(filter(None, map(line_fingerprint, lines))),
        _surroundings(url, analysis),
        analysis.canonical and page_key(analysis.canonical),
    )


def normalised_digest(url: str, analysis: Analysis) -> bytes:
    """The same for one page wherever it is served, and whenever."""
    if analysis.compiled:
        text = analysis.compiled.markdown
        is_short = len(text) <= NOTICE_LENGTH
        return _digest(
            without_request_details(url, text) if is_short else text
        )
    # An index is its links, which lead elsewhere from each folder.
    links = chain(*analysis.links.values())
    names = (each.rstrip("/").rpartition("/")[2] for each in links)
    return _digest("\n".join((analysis.kind, *names)))


def whole_text_digest(html: bytes) -> bytes:
    """A digest of all its words, those of its trail and its menus too."""
    words = b" ".join(_MARKUP.sub(b" ", html).split()).decode("latin-1")
    return _digest(without_times_and_ids(words))


def _surroundings(url: str, analysis: Analysis) -> tuple[int, ...]:
    links = set(chain(*analysis.links.values()))
    whole = sum(map(zlib.crc32, map(str.encode, links)))
    whole += zlib.crc32(analysis.manual.encode())
    own = links & {url, url + "index.html", url.removesuffix("index.html")}
    return whole, whole - sum(zlib.crc32(each.encode()) for each in own)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
