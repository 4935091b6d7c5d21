"""What the pages that a site sends say about our session."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from crawler.context import RunContext
from crawler.errors import Declined
from crawler.visit.fetcher import Fetcher
from crawler.visit.results import LoadedPage, Trail
from crawler.visit.sign_in.session_guard import SIGNED_OUT_CAUSES
from crawler.visit.sign_in_addresses import is_form_address, refusal_of_form
from crawler.workers.pool import Analyze
from storage.db.catalog import Catalog
from utils.records.analysis import Source
from utils.records.compiled import CompiledPage
from utils.records.tasks import TaskKind
from utils.urls import split

_PASSWORD_FIELD = re.compile(
    rb"""(?i)<input\b[^<>]*\btype\s*=\s*["']?password"""
)
_LONGEST_FORM_PAGE = 3000


@dataclass
class SessionWatch:
    """Notices during a visit that the login session has ended.

    `catch_all` returns the page that the site gives for an address that cannot
    exist.
    """

    context: RunContext
    catalog: Catalog
    fetcher: Fetcher
    analyze: Analyze
    catch_all: Callable[[str], Awaitable[CompiledPage | None]]
    _last_open_page: dict[str, str] = field(default_factory=dict)

    async def refuse_form(self, source: Source, trail: Trail) -> None:
        if await self._is_form(source):
            raise refusal_of_form(trail) from None

    async def _is_form(self, source: Source) -> bool:
        """Whether a page is the sign-in form of a site that we sign in to.

        The site's behaviour tells, so this works in any language.
        """
        has_session = self.context.credentials.keeps_session(source.url)
        if not (has_session and _PASSWORD_FIELD.search(source.body)):
            return False
        analysis = await self.analyze(source)
        page = analysis.compiled
        if page is None or len(page.markdown) > _LONGEST_FORM_PAGE:
            return analysis.kind == "login"
        if is_form_address(source.url):
            return True
        # A site that has signed us out gives the form for every address.
        other = await self.catch_all(source.url)
        return other is not None and other.markdown == page.markdown

    def note_open_page(self, loaded: LoadedPage) -> None:
        """It can show later that we are still in, and names the ways out."""
        source = loaded.kept.best
        self._last_open_page[split(source.url).host] = source.url
        if self.context.credentials.keeps_session(source.url):
            # The parser is otherwise never loaded in this process.
            from crawler.visit.sign_in.sign_out import sign_out_links

            nesting = self.context.limits.max_nesting
            links = sign_out_links(source, loaded.analysis, nesting)
            self.context.state.note_sign_outs(links)

    async def still_open(self, host: str) -> bool:
        url = (
            self._last_open_page.get(host)
            or self.catalog.last_found_page(host)
            or self.context.urls.start_url_on(host)
        )
        if not url:
            return False
        try:
            source = await self.fetcher.probe(url, TaskKind.PAGE)
        except Declined as refusal:
            return refusal.cause not in SIGNED_OUT_CAUSES
        return not (source and await self._is_form(source))
