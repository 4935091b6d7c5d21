"""Answers a mirror's requests from its sources on disk, as a server would.

It stands in the place of the HTTP client, and never beside it. So a page on
disk reaches no network, and no page from the web reaches a file.
"""

import mimetypes
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from multidict import CIMultiDict, CIMultiDictProxy

from crawler.disk.files import UNREADABLE, Opener, is_page
from crawler.disk.source import address_of
from crawler.errors import Declined
from crawler.net.http import HttpClient, Request, Response
from utils.config.settings import Limits
from utils.records.tasks import Cause
from utils.urls import split

_MIB = 1 << 20
# Python's own table, which unlike the system's is the same on every machine.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("image/webp", ".webp")


class _FileResponse(Response):
    def __init__(
        self,
        url: str,
        status: int,
        headers: Mapping[str, str],
        opener: Opener | None,
        limits: Limits,
    ) -> None:
        self.url, self.status = url, status
        self.headers = CIMultiDictProxy(CIMultiDict(headers))
        self.content_type = self.media_type = self.header("Content-Type")
        self._opener, self._limits = opener, limits

    def stream(self) -> AsyncIterator[bytes]:
        return self._chunks("max_asset_mib")

    async def drain(self) -> None:
        """There is no connection to keep."""

    async def _chunks(self, limit_name: str) -> AsyncIterator[bytes]:
        if self._opener is None:
            return
        limit, size = getattr(self._limits, limit_name), 0
        try:
            with self._opener() as file:
                while chunk := file.read(_MIB):
                    size += len(chunk)
                    if size > limit * _MIB:
                        raise Declined(
                            Cause.FAILED,
                            f"larger than limits.{limit_name} ({limit:g} MiB)",
                        )
                    yield chunk
        except UNREADABLE as error:
            reason = getattr(error, "strerror", None) or error
            raise Declined(
                Cause.FAILED, f"cannot be read from the source: {reason}"
            ) from None


class DiskClient(HttpClient):
    """An HTTP client that answers from the sources on disk."""

    def spacing(self, url: str) -> float:
        return 0

    @asynccontextmanager
    async def request(self, request: Request) -> AsyncIterator[Response]:
        parts = split(request.url)
        source = self._run.disk_sources.get(parts.host)
        if source is None:
            raise Declined(Cause.SKIPPED, "it is outside the source on disk")
        name, is_exact = source.find(parts.path)
        status, headers, opener = 404, {}, None
        if name and is_exact:
            status, opener = 200, source.open(name)
            headers = {"Content-Type": _media_type(name)}
        elif name:
            status, headers = 302, {"Location": address_of(name)}
        yield _FileResponse(
            request.url, status, headers, opener, self._config.limits
        )


def _media_type(name: str) -> str:
    if is_page(name):
        return "text/html"
    media_type, coding = _TYPES.guess_type(f"/{name}")
    return (
        media_type if media_type and not coding else "application/octet-stream"
    )
