"""The HTTP client, through which every request is made.

The browser's requests come through here too, so the limits, the guards, the
proxy and the certificates apply to both.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote

import aiohttp
from loguru import logger
from multidict import CIMultiDict
from yarl import URL

from crawler.errors import Declined, HostDown, ServerFault
from crawler.net.address_guard import AddressGuard
from crawler.net.auth.credentials import Credentials
from crawler.net.decompression import ACCEPTED, decoded
from crawler.net.lenient import LenientConnector
from crawler.net.proxies import Proxy, explain_407
from crawler.net.throttle import Throttle, parse_retry_after
from crawler.net.tls import tls_context
from crawler.settings import RunSettings
from utils.config.settings import Config
from utils.records.tasks import Cause
from utils.urls import split

_MIB = 1 << 20
_NO_CONNECTION = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class Request(NamedTuple):
    """One HTTP request. An `urgent` request goes before those waiting."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes | None = None
    urgent: bool = False


class Response:
    """One HTTP response. Read its body within the `async with` block."""

    def __init__(
        self,
        url: str,
        raw: aiohttp.ClientResponse,
        config: Config,
        deadline: asyncio.Timeout,
    ) -> None:
        self.url, self.status, self.headers = url, raw.status, raw.headers
        self.content_type = self.header("Content-Type")
        self.media_type = self.content_type.partition(";")[0].strip().lower()
        self.deadline_name = "fetch_seconds"
        self._raw, self._limits, self._deadline = raw, config.limits, deadline
        self._protocol = raw.connection and raw.connection.protocol

    def header(self, name: str) -> str:
        return self.header_bytes(name).decode(errors="replace")

    def header_bytes(self, name: str) -> bytes:
        return self.headers.get(name, "").encode(errors="surrogateescape")

    def address_header(self, name: str) -> str:
        """Raw bytes in an address go back as they came, in any encoding."""
        return quote(self.header_bytes(name), safe=punctuation + " \t")

    @property
    def location(self) -> str:
        redirects = self.status in (301, 302, 303, 307, 308)
        return self.address_header("Location") if redirects else ""

    async def read(self) -> bytes:
        return b"".join([c async for c in self._chunks("max_page_mib")])

    def stream(self) -> AsyncIterator[bytes]:
        """The body of an asset, which may be larger and slower."""
        self.deadline_name = "download_seconds"
        now = asyncio.get_running_loop().time()
        self._deadline.reschedule(now + self._limits.download_seconds)
        return self._chunks("max_asset_mib")

    async def drain(self) -> None:
        """Read a short unwanted body, so the connection can be used again."""
        if 0 < (self._raw.content_length or 0) <= 1 << 16:
            await self._raw.content.read(1 << 16)

    async def _chunks(self, limit_name: str) -> AsyncIterator[bytes]:
        limit = getattr(self._limits, limit_name)
        too_large = Declined(
            Cause.FAILED, f"larger than limits.{limit_name} ({limit:g} MiB)"
        )
        if (self._raw.content_length or 0) > limit * _MIB:
            raise too_large
        size = 0
        chunks: AsyncIterator[bytes] = self._raw.content.iter_any()
        codings = ",".join(self.headers.getall("Content-Encoding", []))
        async for chunk in decoded(chunks, codings):
            size += len(chunk)
            if size > limit * _MIB:
                raise too_large
            yield chunk
        if self._was_reset():
            raise ServerFault("the body was cut off")

    def _was_reset(self) -> bool:
        """Whether the connection was reset before the body ended.

        If a response has no length, aiohttp takes a reset for the end of the
        body.
        """
        return (
            self._raw.content_length is None
            and "Transfer-Encoding" not in self.headers
            and self._protocol is not None
            and isinstance(self._protocol.exception(), OSError)
        )


class HttpClient:
    """Sends single requests, within the rate limit of each host."""

    def __init__(self, run: RunSettings, credentials: Credentials) -> None:
        self._run, self._credentials, config = run, credentials, run.config
        self._config, self._urls = config, run.urls
        self._guard = AddressGuard(credentials.named_hosts)
        self._sessions: dict[bool, aiohttp.ClientSession] = {}
        self.throttles: dict[str, Throttle] = defaultdict(
            lambda: Throttle(config.concurrency)
        )
        self.hosts_that_answered: set[str] = set()
        self._sent_away: dict[str, HostDown] = {}
        self._alone = (
            asyncio.Lock() if config.concurrency == 1 else nullcontext()
        )

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def spacing(self, url: str) -> float:
        """The seconds between requests that now hold for a URL."""
        return self.throttles[split(url).host].spacing(self._interval(url))

    def _interval(self, url: str) -> float:
        rate = self._urls.settings_for(url).requests_per_second
        return 1 / rate if rate else 0

    @asynccontextmanager
    async def request(self, request: Request) -> AsyncIterator[Response]:
        """Send one request. The caller follows any redirect."""
        url, limits = request.url, self._config.limits
        if problem := limits.url_problem(url):
            raise Declined(Cause.LIMIT, problem)
        parts = split(url)
        proxy = self._credentials.proxies.for_url(url)
        await self._guard.check(url, through_proxy=bool(proxy))
        slot = self.throttles[parts.host].slot(
            self._interval(url), urgent=request.urgent
        )
        response = None
        try:
            async with (
                slot,
                self._alone,
                asyncio.timeout(limits.fetch_seconds) as deadline,
                await self._send(request, proxy) as raw,
            ):
                _refuse_407(raw, proxy, parts.host)
                response = Response(url, raw, self._config, deadline)
                yield response
        except aiohttp.InvalidURL:
            raise Declined(Cause.REFUSED, "not a valid address") from None
        except aiohttp.ClientError as error:
            if isinstance(error, _NO_CONNECTION):
                self._credentials.proxies.note_failure(url, proxy)
            if isinstance(error, aiohttp.ClientHttpProxyError):
                _refuse_407(error, proxy, parts.host)
            raise ServerFault(_describe(error)) from None
        except TimeoutError:
            name = response.deadline_name if response else "fetch_seconds"
            raise ServerFault(
                f"not done within limits.{name} ({getattr(limits, name):g} s)"
            ) from None

    async def _send(
        self, request: Request, proxy: Proxy | None
    ) -> aiohttp.ClientResponse:
        url, began = request.url, time.monotonic()
        parts = split(url)
        if parts.host in self._sent_away:
            raise self._sent_away[parts.host]
        headers = {"user-agent": self._config.user_agent, **request.headers}
        raw = await self._session(bool(proxy)).request(
            request.method,
            URL(url.partition("#")[0], encoded=True),
            headers=self._credentials.headers_for(url, headers),
            data=request.body,
            allow_redirects=False,
            proxy=proxy and _with_login(proxy),
            ssl=tls_context() if parts.scheme == "https" else True,
        )
        # A browser's queries carry the tickets of single sign-on.
        logged = url.partition("?")[0] if request.urgent else url
        logger.debug("{} {} {}", request.method, raw.status, logged)
        self._credentials.jar_for(url).receive(
            url, raw.headers.getall("Set-Cookie", [])
        )
        # A proxy says 502 or 504 for a host that it cannot reach.
        if raw.status not in (502, 504):
            self.hosts_that_answered.add(parts.host)
        self._adapt_pace(url, raw, time.monotonic() - began)
        return raw

    def _adapt_pace(
        self, url: str, raw: aiohttp.ClientResponse, latency: float
    ) -> None:
        host = split(url).host
        if raw.status not in (429, 503):
            self.throttles[host].answered(latency)
            return
        wait = parse_retry_after(raw.headers.get("Retry-After", ""))
        if wait > self._config.limits.outage_seconds:
            raw.close()
            reason = (
                f"it asks for a wait of {wait:,.0f} s, which is more than "
                "limits.outage_seconds"
            )
            self._sent_away[host] = HostDown(host, reason, url)
            raise self._sent_away[host]
        self.throttles[host].overloaded(wait)

    def _session(self, proxied: bool) -> aiohttp.ClientSession:
        if proxied not in self._sessions:
            self._sessions[proxied] = aiohttp.ClientSession(
                # The user named the proxy, so its address needs no guard.
                connector=LenientConnector(
                    limit=0, resolver=None if proxied else self._guard
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(
                    sock_connect=self._config.limits.connect_seconds
                ),
                headers={"accept-encoding": ACCEPTED},
                auto_decompress=False,
                read_bufsize=1 << 18,
                max_field_size=1 << 18,
                max_line_size=1 << 18,
                max_headers=10_000,
            )
        return self._sessions[proxied]


def _with_login(proxy: Proxy) -> URL:
    url = URL(proxy.url)
    if proxy.username:
        # aiohttp sends them as Latin-1, where browsers send UTF-8.
        user, password = (
            each.encode(errors="surrogateescape").decode("latin-1")
            for each in (proxy.username, proxy.password)
        )
        return url.with_user(user).with_password(password)
    return url


def _refuse_407(
    reply: aiohttp.ClientResponse | aiohttp.ClientHttpProxyError,
    proxy: Proxy | None,
    host: str,
) -> None:
    """Stop at HTTP 407, because retries could lock the user's account."""
    if proxy and reply.status == 407:
        headers = CIMultiDict(reply.headers or {})
        challenges = headers.getall("Proxy-Authenticate", [])
        raise HostDown(host, explain_407(proxy, challenges))


def _describe(error: aiohttp.ClientError) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return (
                f"its certificate is not trusted ({error.certificate_error});"
                " name your company's in SSL_CERT_FILE"
            )
        case aiohttp.ClientProxyConnectionError():
            return f"cannot connect to the proxy {error.host}:{error.port}"
        case aiohttp.ClientConnectorDNSError():
            return f"the name {error.host} does not resolve"
        case aiohttp.ClientConnectorError():
            reason = type(error.os_error).__name__
            return f"cannot connect to {error.host}:{error.port} ({reason})"
        case aiohttp.ConnectionTimeoutError():
            return "no connection within limits.connect_seconds"
        case aiohttp.ClientHttpProxyError():
            return f"the proxy answered HTTP {error.status}"
        case aiohttp.ClientPayloadError():
            return "the body was cut off"
        case aiohttp.ClientResponseError():
            return "the answer is not valid HTTP"
    return f"the connection broke ({type(error).__name__})"
