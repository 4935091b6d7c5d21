"""A proxy on loopback, which gives the `login` window the crawl's routes.

Chromium takes one proxy for all hosts, or reads the settings in its own way.
So it is pointed here, and each connection is passed on as the crawl would
send it. A proxy's request for a password passes through to the browser.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial

from yarl import URL

from crawler.errors import HostDown
from crawler.net.proxies import Proxies
from crawler.net.tls import tls_context
from utils.urls import normalize

_CONNECTION = re.compile(r"(?im)^(proxy-)?connection:.*\n")
_Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@asynccontextmanager
async def proxy_switch(proxies: Proxies) -> AsyncIterator[str]:
    """Gives the URL to use as the browser's proxy."""
    serve = partial(_serve, proxies)
    with closing(await asyncio.start_server(serve, "127.0.0.1")) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def _serve(
    proxies: Proxies,
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
) -> None:
    # The browser shows a closed connection as the error that it is.
    faults = (OSError, EOFError, ValueError, HostDown, asyncio.CancelledError)
    with closing(writer), suppress(asyncio.LimitOverrunError, *faults):
        head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
        far_reader, far_writer = await _connect(proxies, head, writer)
        await asyncio.gather(
            _copy(reader, far_writer), _copy(far_reader, writer)
        )


async def _connect(
    proxies: Proxies, head: str, browser: asyncio.StreamWriter
) -> _Stream:
    method, target, rest = head.split(" ", 2)
    is_tunnel = method == "CONNECT"
    url = normalize(f"https://{target}/" if is_tunnel else target) or ""
    proxy = proxies.for_url(url)
    far = URL(proxy.url if proxy else url)
    tls = tls_context() if proxy and far.scheme == "https" else None
    try:
        reader, writer = await asyncio.open_connection(
            far.raw_host, far.port, ssl=tls
        )
    except OSError:
        proxies.note_failure(url, proxy)
        raise
    if is_tunnel and not proxy:
        browser.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return reader, writer
    if not is_tunnel:
        # The next request may be for a host with another route.
        rest = _CONNECTION.sub("", rest)[:-2] + "Connection: close\r\n\r\n"
        if not proxy:
            target = URL(target, encoded=True).raw_path_qs
            rest = re.sub(r"(?im)^proxy-.*\n", "", rest)
    writer.write(f"{method} {target} {rest}".encode("latin-1"))
    return reader, writer


async def _copy(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with closing(writer):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
