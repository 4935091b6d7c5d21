"""Answering the browser's requests through the crawler's HTTP client."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from loguru import logger
from w3lib.encoding import html_to_unicode

from crawler.browser.adapter import BrowserReply, BrowserRequest
from crawler.errors import Declined, HostDown
from crawler.net.http import Request
from crawler.net.network import Network
from crawler.net.retries import raise_for_fault
from utils.errors import TransientError
from utils.records.analysis import Source
from utils.records.tasks import Cause
from utils.text import storable
from utils.urls import normalize, page_key

_CACHE_BYTES = 48 << 20
_CACHED_KINDS = ("script", "stylesheet")
_PLAIN_FILE = re.compile(r"[^?]*\.(m?js|json|xml|ya?ml|html?|txt|svg|wasm)")
# The client sets these itself, and hands over bodies already decoded.
_NOT_FORWARDED = ("accept-encoding", "content-length", "host", "user-agent")
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding")
_KEEP_IN_MEMORY = ("Cache-Control", "max-age=86400")
_EMPTY_STYLE = BrowserReply(
    200, [("Content-Type", "text/css"), _KEEP_IN_MEMORY]
)


class SubresourceCache:
    """Fetches for all tabs, and asks for each script only once."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._cache: dict[str, asyncio.Task[BrowserReply]] = {}
        self._cached_bytes = 0

    async def get(
        self, request: BrowserRequest, *, share_data: bool
    ) -> BrowserReply:
        url = normalize(request.url)
        if url is None:
            raise Declined(Cause.REFUSED, "not an http(s) address")
        if request.kind not in _CACHED_KINDS and not (
            share_data and _is_data_file(request)
        ):
            return await self._fetch(url, request)
        if url not in self._cache:
            if self._cached_bytes > _CACHE_BYTES:
                self._cache = {
                    u: t for u, t in self._cache.items() if not t.done()
                }
                self._cached_bytes = 0
            self._cache[url] = asyncio.create_task(
                self._fetch_to_keep(url, request)
            )
        return await asyncio.shield(self._cache[url])

    async def close(self) -> None:
        tasks = list(self._cache.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _fetch_to_keep(
        self, url: str, request: BrowserRequest
    ) -> BrowserReply:
        reply = await self._fetch(url, request)
        if reply.status not in (200, 404, 410):
            # A redirect or a refusal may be different after signing in.
            del self._cache[url]
            return reply
        self._cached_bytes += len(reply.body) + 1000
        headers = [
            header
            for header in reply.headers
            if header[0].lower() not in ("set-cookie", "cache-control")
        ]
        return reply._replace(headers=[*headers, _KEEP_IN_MEMORY])

    async def _fetch(self, url: str, request: BrowserRequest) -> BrowserReply:
        network = self._network
        headers = {
            name: value
            for name, value in request.headers.items()
            if name not in _NOT_FORWARDED
        }
        outgoing = Request(url, request.method, headers, request.body, True)

        async def attempt() -> BrowserReply:
            async with network.http.request(outgoing) as response:
                raise_for_fault(response.status)
                returned = [
                    (name, storable(value))
                    for name, value in response.headers.items()
                    if name.lower() not in _NOT_RETURNED
                ]
                body = await response.read()
                return BrowserReply(response.status, returned, body)

        if network.credentials.is_logout(url):
            raise Declined(Cause.SKIPPED, "it would sign out")
        if request.method != "GET":
            return await attempt()
        return await network.outages.attempt(url, attempt)


def _is_data_file(request: BrowserRequest) -> bool:
    """Whether a request is for shared data, such as a theme's menu."""
    return (
        (request.kind, request.method) == ("data", "GET")
        and bool(_PLAIN_FILE.fullmatch(request.url))
        and not {"range", "authorization"} & request.headers.keys()
    )


@dataclass
class Rendering:
    """What came of running the scripts of a page.

    `source` is None when a script sent the browser to `left_for` instead.
    The faults are those of the site's own hosts, and of other hosts.
    """

    source: Source | None = None
    left_for: str = ""
    own_faults: list[str] = field(default_factory=list)
    other_faults: list[str] = field(default_factory=list)
    # Often harmless: many pages name a script that was never there.
    missing: list[str] = field(default_factory=list)
    unauthorized: bool = False
    loaded: set[str] = field(default_factory=set)


class PageRelay:
    """The network as one rendered page sees it.

    With `interactive`, steps will act on the page, so it gets its styles and
    frames and may navigate. With no `document`, the steps are signing in.
    """

    def __init__(
        self,
        network: Network,
        subresources: SubresourceCache,
        document: Source | None,
        *,
        interactive: bool,
    ) -> None:
        self._network, self._subresources = network, subresources
        self._document, self._interactive = document, interactive
        self._document_served = self._is_read_only = False
        self.rendering = Rendering()
        self.outage: HostDown | None = None

    async def __call__(self, request: BrowserRequest) -> BrowserReply | None:
        if self._document and request.kind == "page":
            if not self._document_served:
                self._document_served = True
                return _reply_with(self._document)
            if not self._interactive:
                own_url = self._document.url.partition("#")[0]
                if page_key(request.url) != page_key(own_url):
                    self.rendering.left_for = request.url
                return None
        if request.kind == "decoration" or (
            self._is_read_only and request.method != "GET"
        ):
            return None
        if not self._interactive and request.kind in ("stylesheet", "frame"):
            return _EMPTY_STYLE if request.kind == "stylesheet" else None
        return await self._forward(request)

    @contextmanager
    def read_only(self) -> Iterator[None]:
        """A read-only relay, for clicks that the user did not ask for.

        These clicks can change nothing on the site, and their failures are not
        reported for the page.
        """
        self._is_read_only, rendering = True, self.rendering
        self.rendering = Rendering(loaded=rendering.loaded)
        try:
            yield
        finally:
            self.rendering = rendering

    async def _forward(self, request: BrowserRequest) -> BrowserReply | None:
        url, network = normalize(request.url) or "", self._network
        is_own = bool(url) and network.urls.is_site_host(url)
        # Steps and logins change the data that pages could share.
        is_private = not url or network.credentials.keeps_session(url)
        share = not (is_private or self._interactive)
        try:
            # robots.txt does not apply, because the user asked to sign in.
            if is_own and self._document:
                await network.robots.check(url)
            reply = await self._subresources.get(request, share_data=share)
        except (Declined, TransientError, HostDown) as error:
            logger.debug("The browser is denied {}: {}", request.url, error)
            if is_own and isinstance(error, HostDown):
                self.outage = error
            self._note_fault(f"{request.url} ({error})", is_own)
            return None
        self.rendering.unauthorized |= is_own and reply.status == 401
        if reply.status in (401, 403):
            self._note_fault(f"{request.url} (HTTP {reply.status})", is_own)
        elif is_own and reply.status >= 400:
            self.rendering.missing.append(request.url)
        elif is_own and _may_list_pages(request, reply):
            self.rendering.loaded.add(url)
        return reply

    def _note_fault(self, fault: str, is_own: bool) -> None:
        if is_own:
            self.rendering.own_faults.append(fault)
        else:
            self.rendering.other_faults.append(fault)


def _may_list_pages(request: BrowserRequest, reply: BrowserReply) -> bool:
    return (
        request.kind in ("script", "data")
        and (request.method, reply.status) == ("GET", 200)
        and not any(
            name.lower() == "content-type" and "html" in value
            for name, value in reply.headers
        )
    )


def _reply_with(document: Source) -> BrowserReply:
    media_type, _, parameters = document.content_type.partition(";")
    if not media_type.strip().endswith("xml"):
        media_type = "text/html"
    content_type = f"{media_type};{parameters}"
    # Chromium guesses legacy encodings, but never an undeclared UTF-8.
    if html_to_unicode(document.content_type, document.body)[0] == "utf-8":
        content_type = f"{media_type}; charset=utf-8"
    return BrowserReply(200, [("Content-Type", content_type)], document.body)
