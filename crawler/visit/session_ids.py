"""Session ids under names that may also choose a page, such as `sid`."""

import re
from collections.abc import Awaitable, Callable

from utils.url_noise import without_noise
from utils.urls import is_web, resolve, split

_PARAMETER = re.compile(
    r"[?&;]((?:\w+_)?sid|[\w.-]*sess[\w.-]*)=([\w.!-]{16,})",
    re.IGNORECASE | re.ASCII,
)
_ADDRESS = re.compile(r"(?i)(\b(?:href|src)\s*=\s*[\"']?)([^\s\"'<>]+)")


class SessionIdRemover:
    """Takes session ids out of the links of a page.

    One page cannot tell a session id from the id of a section. So the first
    page with such a parameter is fetched twice. The parameter is a session id
    if its value has changed by then, or if a cookie holds the value too.
    """

    def __init__(self) -> None:
        self._is_session: dict[tuple[str, str], bool] = {}

    async def clean(
        self,
        url: str,
        body: bytes,
        cookies: Callable[[], str],
        fetch_again: Callable[[], Awaitable[bytes]],
    ) -> bytes:
        # Latin-1 gives every byte back, and addresses are ASCII.
        html, host = body.decode("latin-1"), split(url).host
        for name, values in _parameters_in(html, url).items():
            if len(values) == 1 and (host, name) not in self._is_session:
                [value] = values
                self._is_session[host, name] = value in cookies() or (
                    value.encode() not in await fetch_again()
                )
            if self._is_session.get((host, name)):
                for value in values:
                    html = _without(f"{name}={value}", html)
        return html.encode("latin-1")


def _parameters_in(html: str, url: str) -> dict[str, set[str]]:
    """The values that the links to the page's own host give to each name."""
    found: dict[str, set[str]] = {}
    lower = html.lower()
    if ("sid=" in lower or "sess" in lower) and _PARAMETER.search(html):
        for _, address in _ADDRESS.findall(html):
            target = resolve(url, without_noise(_unescaped(address))) or ""
            if is_web(target) and split(target).host == split(url).host:
                for name, value in _PARAMETER.findall(target):
                    found.setdefault(name, set()).add(value)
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
