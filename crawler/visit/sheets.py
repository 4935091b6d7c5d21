"""Style sheets, each fetched once, when the first page needs it."""

import asyncio

from loguru import logger

from crawler import file_types
from crawler.errors import PER_URL_ERRORS, Declined, HostDown
from crawler.net.network import Network
from crawler.visit.fetcher import Fetched, Fetcher
from crawler.visit.results import Body, Trail
from storage.db.meta import Meta
from storage.db.sheets import KeptSheet
from storage.mirror import Mirror
from utils.records.analysis import ONLY_SHOWN, Source
from utils.records.tasks import Cause, Task, TaskKind
from utils.urls import page_key

# Pages wait for their sheets, and an office's firewall may swallow requests.
_SECONDS_FOR_OTHER_HOSTS = 15


class SheetLoader:
    """Fetches each style sheet once, for all the pages of a run.

    A sheet that the mirror already has is requested again only by an update.
    """

    def __init__(
        self, network: Network, mirror: Mirror, fetcher: Fetcher
    ) -> None:
        self._network, self._fetcher = network, fetcher
        self._store, self._sources = mirror.sheets, mirror.sources
        self._is_update = bool(mirror.db.get_meta(Meta.UPDATING))
        self._digests: dict[str, asyncio.Task[str]] = {}

    async def source(self, url: str) -> Source | None:
        await self._digest(url)
        return await self._store.kept_source(url)

    async def page_to_restyle(self, url: str) -> Source | None:
        """The kept source of an unchanged page, if its sheets have changed."""
        sheets = self._store.of_page(page_key(url))
        before = {u: each for u, each in sheets.items() if each != ONLY_SHOWN}
        now = await asyncio.gather(*map(self._digest, before))
        if now == list(before.values()):
            return None
        kept = self._sources.load(page_key(url))
        return kept.fetched if kept else None

    async def close(self) -> None:
        for task in self._digests.values():
            task.cancel()
        await asyncio.gather(*self._digests.values(), return_exceptions=True)

    async def _digest(self, url: str) -> str:
        if url not in self._digests:
            self._digests[url] = asyncio.create_task(self._load_once(url))
        return await asyncio.shield(self._digests[url])

    async def _load_once(self, url: str) -> str:
        sheet = self._store.load(url)
        if sheet is None or self._is_update:
            sheet = await self._current(url, sheet or KeptSheet(None))
            self._store.stage(url, sheet)
        return sheet.digest

    async def _current(self, found: str, kept: KeptSheet) -> KeptSheet:
        urls = self._network.urls
        url = urls.normalise(found)
        if url is None or urls.excluded_by(url):
            logger.info("The style sheet {} is excluded", found)
            return KeptSheet(None)
        try:
            fetched = await self._fetch(url, afresh=kept.source is None)
        except (*PER_URL_ERRORS, TimeoutError) as error:
            # Then the pages wait for a later run, and not just their sheets.
            if isinstance(error, HostDown) and error.host in urls.site_hosts:
                raise
            logger.info("The style sheet {} cannot be had: {!r}", url, error)
            is_gone = isinstance(error, Declined) and (
                error.cause is Cause.MISSING
            )
            return KeptSheet(None) if is_gone else kept
        if not isinstance(fetched, Body):
            return KeptSheet(kept.source, getattr(fetched, "validators", None))
        media_type = fetched.source.content_type.partition(";")[0].lower()
        if media_type and file_types.is_html(url, media_type):
            return kept
        return KeptSheet(fetched.source, fetched.validators)

    async def _fetch(self, url: str, afresh: bool) -> Fetched:
        task = Task(TaskKind.INDEX, page_key(url), url)

        async def attempt() -> Fetched:
            return await self._fetcher.fetch(task, Trail([url]), afresh=afresh)

        if self._network.urls.is_site_host(url):
            return await self._network.outages.attempt(url, attempt)
        async with asyncio.timeout(_SECONDS_FOR_OTHER_HOSTS):
            return await attempt()
