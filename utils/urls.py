"""Resolves and normalises URLs as a browser does, and gives each its key."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import URL, join_url

_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+")
_PARTS = re.compile(r"(https?)://([^/]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?")
_INDEX_FILE = re.compile(r"(?<=/)index\.html$")
# Decoding these would change which resource a URL names.
_SIGNIFICANT = re.compile(r"[%/?#&=+\x00-\x1f\x7f\udc80-\udcff]")


class UrlParts(NamedTuple):
    """A normalised URL, taken apart. `host` includes any port."""

    scheme: str
    host: str
    path: str
    query: str
    route: str

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"

    @property
    def hostname(self) -> str:
        return re.sub(r":\d+$", "", self.host).strip("[]")


def resolve(base: str, href: str) -> str | None:
    """The absolute form of `href`, or None if a browser would refuse it."""
    try:
        return join_url(base, href)
    except ValueError:
        return None


@lru_cache(maxsize=8192)
def normalize(url: str) -> str | None:
    """An http(s) URL in WHATWG form without credentials; else None."""
    try:
        parsed = URL(url)
    except ValueError:
        return None
    if parsed.protocol not in ("http:", "https:"):
        return None
    parsed.username = parsed.password = ""
    return parsed.href


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def split(url: str) -> UrlParts:
    """Take apart a URL that `resolve` or `normalize` gave."""
    match = _PARTS.fullmatch(url)
    if not match:
        raise ValueError(f"not an http(s) URL: {url}")
    scheme, host, path, query, route = match.groups("")
    return UrlParts(scheme, host.rpartition("@")[2], path or "/", query, route)


def folder_of(url: str) -> str:
    parts = split(url)
    return parts.origin + parts.path[: parts.path.rindex("/") + 1]


def one_spelling(text: str) -> str:
    """Decode every percent escape that can be decoded without loss."""
    return _ESCAPES.sub(_decode_run, text)


def _decode_run(run: re.Match[str]) -> str:
    decoded = unquote(run[0], errors="surrogateescape")
    return _SIGNIFICANT.sub(
        lambda char: f"%{ord(char[0]) & 0xFF:02X}", decoded
    )


@lru_cache(maxsize=8192)
def page_key(url: str) -> str:
    """The identity of a URL: `host/path?query#route`.

    The scheme, a final `index.html` and the spelling of escapes make no
    difference. Pass the URL without its fragment: whatever follows `#` is
    taken for the route of a hash-routed site. `index.htm` is a page of its
    own, since a folder may hold both files.
    """
    parts = split(url)
    key = parts.host + _INDEX_FILE.sub("", one_spelling(parts.path))
    if parts.query:
        key += "?" + one_spelling(parts.query)
    if parts.route.strip("!/"):
        key += "#" + one_spelling(parts.route)
    return key


def folder_if_index(key: str) -> str:
    """The folder that a page is the index of, or else the empty string."""
    folder = key.removesuffix("index.htm")
    return folder if folder.endswith("/") else ""
