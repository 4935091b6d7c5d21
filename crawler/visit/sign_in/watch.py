"""What the pages that a site sends say about our session."""

from crawler.browser.steps.runner import StepError
from crawler.errors import Declined
from crawler.net.network import Network
from crawler.visit.fetcher import Fetcher
from crawler.visit.page_loader import PageLoader
from crawler.visit.results import Body, LoadedPage, Trail
from crawler.visit.sign_in.forms import SignInForms
from crawler.visit.sign_in.session_guard import SIGNED_OUT_CAUSES
from crawler.visit.sign_in_addresses import refusal_of_form
from storage.db.catalog import Catalog
from utils.records.analysis import Source
from utils.records.tasks import Task, TaskKind
from utils.urls import page_key, split


class SessionWatch:
    """Notices during a visit that the login session has ended."""

    def __init__(
        self,
        network: Network,
        catalog: Catalog,
        fetcher: Fetcher,
        loader: PageLoader,
        forms: SignInForms,
        max_nesting: int,
    ) -> None:
        self._urls, self._credentials = network.urls, network.credentials
        self._catalog, self._fetcher, self._loader = catalog, fetcher, loader
        self._forms, self._max_nesting = forms, max_nesting
        self._last_open_page: dict[str, str] = {}

    async def load_unless_form(
        self, source: Source, trail: Trail
    ) -> LoadedPage:
        try:
            loaded = await self._loader.load(source)
        except StepError:
            await self.refuse_form(source, trail)
            raise
        await self.refuse_form(loaded.kept.best, trail)
        return loaded

    async def refuse_form(self, source: Source, trail: Trail) -> None:
        if await self._forms.is_form(source):
            raise refusal_of_form(trail) from None

    def note_open_page(self, loaded: LoadedPage) -> None:
        """It can show later that we are still in, and names the ways out."""
        source = loaded.kept.best
        self._last_open_page[split(source.url).host] = source.url
        if self._credentials.keeps_session(source.url):
            # The parser is otherwise never loaded in this process.
            from crawler.visit.sign_in.sign_out import sign_out_links

            self._credentials.state.note_sign_outs(
                sign_out_links(source, loaded.analysis, self._max_nesting)
            )

    async def still_open(self, host: str) -> bool:
        url = (
            self._last_open_page.get(host)
            or self._catalog.last_found_page(host)
            or self._urls.start_url_on(host)
        )
        if not url:
            return False
        task = Task(TaskKind.PAGE, page_key(url), url)
        try:
            fetched = await self._fetcher.fetch(
                task, Trail([url]), afresh=True
            )
        except Declined as refusal:
            return refusal.cause not in SIGNED_OUT_CAUSES
        return not (
            isinstance(fetched, Body)
            and await self._forms.is_form(fetched.source)
        )
