"""Accepts the malformed response headers that browsers accept."""

import asyncio
import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"\s*HTTP/\S+ 1")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)")
_LONGEST_HEAD = 1 << 18


class LenientConnector(aiohttp.TCPConnector):
    """A connector that accepts the malformed heads that browsers accept."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # aiohttp has no public way to choose its protocol.
        handler: type[ResponseHandler] = _LenientResponseHandler
        self._factory = partial(handler, loop=asyncio.get_running_loop())


class _LenientResponseHandler(ResponseHandler):
    # What has come of a head that is still awaited.
    _head: bytes | None = None

    def set_response_params(self, **parameters: Any) -> None:
        self._head = b""
        super().set_response_params(**parameters)

    def data_received(self, data: bytes) -> None:
        ready = b""
        while self._head is not None and data:
            data, self._head = (self._head + data).lstrip(b"\r\n"), None
            if end := _END_OF_HEAD.search(data):
                ready += _tidied(data[: end.start()])
                self._head = b"" if _INTERIM.match(data) else None
                data = data[end.end() :]
            elif len(data) < _LONGEST_HEAD:
                data, self._head = b"", data
        super().data_received(ready + data)


def _tidied(head: bytes) -> bytes:
    """The headers without invalid lines, and with at most one length."""
    status, *lines = re.sub(rb"\r?\n[ \t]+", b" ", head).splitlines()
    kept, is_chunked = [status], False
    lengths: set[bytes] = set()
    for field in filter(None, map(_FIELD.fullmatch, lines)):
        name, value = field[1].lower(), field[2]
        if name == b"content-length":
            lengths.update(map(bytes.strip, value.split(b",")))
        else:
            kept.append(field[1] + b":" + value)
            is_chunked |= name == b"transfer-encoding"
    if not is_chunked:
        # Two that differ are still refused, as they are by browsers.
        kept += [b"Content-Length:" + n for n in lengths if n.isdigit()]
    return b"\r\n".join([*kept, b"\r\n"])
