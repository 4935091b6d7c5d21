"""Session ids under names that may also choose a page, such as `sid`."""

import re
from collections.abc import Awaitable, Callable

from crawler.file_types import looks_like_file
from storage.copies.fingerprints import whole_text_digest
from utils.records.analysis import Source
from utils.url_noise import without_noise
from utils.urls import is_web, resolve, split

_PARAMETER = re.compile(
    r"[?&;]((?:\w+_)?sid|[\w.-]*sess[\w.-]*)=([\w.!-]{16,})",
    re.IGNORECASE | re.ASCII,
)
_ADDRESS = re.compile(r"(?i)(\b(?:href|src)\s*=\s*[\"']?)([^\s\"'<>]+)")
_LONG_VALUE = re.compile(r"=[\w.!-]{16}", re.ASCII)
_LONGEST_NAME = 100

# Gives the HTML at a URL, or None if there is none.
Fetch = Callable[[str], Awaitable[bytes | None]]


class SessionIdRemover:
    """Takes session ids out of the links of a page.

    One page cannot tell a session id from the id of a section, so the site
    is asked. A parameter is removed if its value changes from one fetch to
    the next, or if the links give the same pages without it.
    """

    def __init__(self) -> None:
        # By host and name, and by host and `name=value`.
        self._changes: dict[tuple[str, str], bool] = {}
        self._is_needless: dict[tuple[str, str], bool] = {}

    async def clean(self, page: Source, first_url: str, fetch: Fetch) -> bytes:
        """`first_url` is the page's address before any redirect."""
        # Latin-1 gives every byte back, and addresses are ASCII.
        html, host = page.body.decode("latin-1"), split(page.url).host
        for name, links in _parameters_in(html, page.url).items():
            is_alone = len(links) == 1
            for value, urls in links.items():
                parameter = f"{name}={value}"
                if is_alone and (host, name) not in self._changes:
                    again = await fetch(first_url) or page.body
                    self._changes[host, name] = value.encode() not in again
                if self._changes.get((host, name)) or (
                    is_alone and await self._do_without(parameter, urls, fetch)
                ):
                    html = _without(parameter, html)
        return html.encode("latin-1")

    async def _do_without(
        self, parameter: str, urls: list[str], fetch: Fetch
    ) -> bool:
        """Whether two of the links give the same pages without it."""

        async def is_same(url: str) -> bool:
            bare = await fetch(without_noise(url, parameter))
            if not bare or not (full := await fetch(url)):
                return False
            return whole_text_digest(bare) == whole_text_digest(full)

        pages = sorted({url for url in urls if not looks_like_file(url)})
        known = (split(urls[0]).host, parameter)
        if len(pages) >= 2 and known not in self._is_needless:
            is_needless = await is_same(pages[0]) and await is_same(pages[-1])
            self._is_needless[known] = is_needless
        return self._is_needless.get(known, False)


def _parameters_in(html: str, url: str) -> dict[str, dict[str, list[str]]]:
    """The links to the page's own host, by the name and value they carry."""
    found: dict[str, dict[str, list[str]]] = {}
    # The full pattern is slow, so it is tried only around long values.
    values_at = (each.span() for each in _LONG_VALUE.finditer(html))
    if any(
        _PARAMETER.search(html, a - _LONGEST_NAME, b) for a, b in values_at
    ):
        for _, address in _ADDRESS.findall(html):
            link = resolve(url, without_noise(_unescaped(address))) or ""
            link = link.partition("#")[0]
            if is_web(link) and split(link).host == split(url).host:
                for name, value in _PARAMETER.findall(link):
                    values = found.setdefault(name, {})
                    values.setdefault(value, []).append(link)
    return found


def _without(parameter: str, html: str) -> str:
    def cleaned(match: re.Match[str]) -> str:
        if parameter not in match[2]:
            return match[0]
        address = without_noise(_unescaped(match[2]), parameter)
        return match[1] + (re.sub("&(?!#)", "&amp;", address) or "?")

    return _ADDRESS.sub(cleaned, html)


def _unescaped(address: str) -> str:
    return address.replace("&amp;", "&")
