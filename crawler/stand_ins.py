"""Pages that a site sends with status 200 in place of the one asked for."""

import secrets

from crawler.auth.sign_in_page import refusal_of_form
from crawler.errors import Declined, ServerFault
from crawler.fetcher import Fetcher
from crawler.results import Body, Document, Trail
from crawler.workers import Analyze
from storage.catalog import Catalog
from utils.analysis import Analysis
from utils.compiled import CompiledPage
from utils.tasks import Cause, Task
from utils.urls import folder_of, page_key


def refuse_notice(analysis: Analysis, trail: Trail) -> None:
    """Raise for a page whose own words show it to be no content."""
    match analysis.kind:
        case "not_found":
            raise Declined(Cause.SOFT_404, "a not-found page with status 200")
        case "maintenance":
            raise ServerFault("a maintenance notice with status 200")
        case "login":
            raise refusal_of_form(trail)


class LastGoodCopy:
    """Guards a mirrored page against notices in words that we do not know."""

    def __init__(
        self, catalog: Catalog, fetcher: Fetcher, analyze: Analyze
    ) -> None:
        self._catalog, self._fetcher = catalog, fetcher
        self._analyze = analyze

    async def protect(self, document: Document) -> None:
        url = document.kept.fetched.url
        if not self._catalog.page_path(page_key(url)):
            return
        if document.shortfall:
            raise Declined(Cause.FAILED, document.shortfall)
        old = self._catalog.compiled(page_key(url))
        new = document.analysis.compiled
        if _has_text(old) and not (new and _has_text(new)):
            raise Declined(
                Cause.UNREADABLE, "it is empty now; the last copy was kept"
            )
        if new and new.title != old.title:
            other = await self.catch_all(url)
            if other and other.title == new.title:
                raise ServerFault("the site gives this page for every address")

    async def catch_all(self, url: str) -> CompiledPage | None:
        """The page for an address beside `url` that cannot exist."""
        probe = f"{folder_of(url)}docs2vault-{secrets.token_hex(6)}.html"
        task = Task("asset", page_key(probe), probe)
        try:
            fetched = await self._fetcher.fetch(task, Trail([probe]))
        except Declined:
            return None
        if not isinstance(fetched, Body):
            return None
        return (await self._analyze(fetched.source)).compiled


def _has_text(page: CompiledPage) -> bool:
    """Whether there is more than the title."""
    return bool(page.markdown.partition("# ")[2].partition("\n")[2].strip())
