"""Turns the last response of a request into a page's body or a download."""

import hashlib
import itertools
from pathlib import Path

from loguru import logger

from crawler import file_types
from crawler.errors import Declined, LoginNeeded
from crawler.file_types import has_large_name, is_large_file
from crawler.net.http import Response
from crawler.net.retries import raise_for_fault
from crawler.settings import RunSettings
from crawler.visit.file_names import read_disposition
from crawler.visit.results import Body, Download, Unchanged
from storage.db.packing import digest_of
from utils.files import discard
from utils.records.analysis import Source
from utils.records.tasks import IMAGE, Cause, Task, TaskKind, Validators
from utils.xml_pages import xslt_address


class ResponseReader:
    """Reads a response that is not a redirect, and removes secrets from it."""

    def __init__(self, run: RunSettings, incoming: Path) -> None:
        self._urls, self._limits = run.urls, run.limits
        self._secrets, self._incoming = run.secrets, incoming
        self._numbers = itertools.count()

    def refuse_large_file(
        self, task: Task, url: str, media_type: str = "", name: str = ""
    ) -> None:
        """Raise `Declined` for a large file, unless the config allows it."""
        if task.kind is TaskKind.INDEX or task.role == IMAGE:
            return
        is_large = is_large_file(url, media_type) or has_large_name(name)
        if is_large and not self._urls.settings_for(url).download_large_files:
            raise Declined(Cause.SKIPPED, "download_large_files is off")

    async def read(
        self, task: Task, response: Response, known: Validators | None
    ) -> Body | Download | Unchanged:
        """`known` describes the version that the mirror has, if any."""
        if response.status == 304 and known:
            return Unchanged()
        if response.status not in (200, 203):
            await response.drain()
            raise_for_fault(response.status)
            raise _refusal(response.status, task)
        secrets = self._secrets
        etag, modified = (
            # Anything else could not be sent back in a header.
            value if value.isprintable() and not secrets.is_in(value) else ""
            for value in map(response.header, ("ETag", "Last-Modified"))
        )
        url, media_type = response.url, response.media_type
        fetched: Body | Download
        refresh = secrets.without(response.address_header("Refresh"))
        name, is_file = _name_given(response)
        name = secrets.redact_stored(name)
        is_page = file_types.is_html(url, media_type) or (
            media_type == "text/plain"
            and "=" in refresh
            and not file_types.looks_like_file(url)
        )
        if task.kind is TaskKind.INDEX or (is_page and not is_file):
            body = self._without_secrets(url, await response.read())
            content_type = secrets.redact_stored(response.content_type)
            fetched = Body(
                Source(url, body, content_type, refresh=refresh),
                Validators(etag, modified, digest_of(body + refresh.encode())),
            )
        else:
            self.refuse_large_file(task, url, media_type, name)
            file, digest = await self._download(response)
            validators = Validators(etag, modified, digest)
            fetched = Download(file, media_type, validators, name)
            if task.kind is TaskKind.PAGE and not is_file:
                fetched = self._xml_page(url, fetched) or fetched
        if known and known.digest == fetched.validators.digest:
            if isinstance(fetched, Download):
                discard(fetched.file)
            return Unchanged(fetched.validators)
        return fetched

    async def _download(self, response: Response) -> tuple[Path, str]:
        """Stream a body into a temporary file. Also return its digest."""
        self._incoming.mkdir(parents=True, exist_ok=True)
        path = self._incoming / str(next(self._numbers))
        digest = hashlib.sha256()
        try:
            with path.open("wb") as file:
                async for chunk in response.stream():
                    digest.update(chunk)
                    file.write(chunk)
        except BaseException:
            discard(path)
            raise
        return path, digest.hexdigest()

    def _xml_page(self, url: str, download: Download) -> Body | None:
        """An XML file that names an XSLT style sheet is a page."""
        file = download.file
        if (
            not download.media_type.endswith("/xml")
            or file.stat().st_size > self._limits.max_page_bytes
            or not self._urls.judge(url).in_scope
            or not xslt_address(body := file.read_bytes())
        ):
            return None
        discard(file)
        source = Source(url, self._without_secrets(url, body), "text/xml")
        return Body(source, download.validators)

    def _without_secrets(self, url: str, body: bytes) -> bytes:
        cleaned = self._secrets.redact_page(body)
        if cleaned != body:
            logger.info("A secret of this run was taken out of {}", url)
        return cleaned


def _name_given(response: Response) -> tuple[str, bool]:
    """A download's own name, and whether a browser would save it and not
    show it. Some storage services send every page as an attachment."""
    url = response.url
    header = response.header_bytes("Content-Disposition")
    name, is_attachment = read_disposition(header, url)
    if file_types.is_surely_file(url) and not is_attachment:
        name = ""
    is_named_page = file_types.is_html(url, "text/plain")
    return name, is_attachment and bool(name) and not is_named_page


def _refusal(status: int, task: Task) -> Declined:
    message = f"HTTP {status}"
    if status in (404, 410):
        return Declined(Cause.MISSING, message)
    if status == 401:
        return LoginNeeded(message)
    if status in (403, 451):
        return Declined(Cause.FORBIDDEN, message)
    return Declined(Cause.MISSING if task.is_guess else Cause.FAILED, message)
