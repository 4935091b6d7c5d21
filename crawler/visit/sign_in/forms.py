"""Recognises a sign-in form by the site's behaviour, in any language."""

import re
from collections.abc import Awaitable, Callable

from crawler.net.auth.credentials import Credentials
from crawler.visit.sign_in_addresses import is_form_address
from crawler.workers.pool import Analyze
from utils.records.analysis import Source
from utils.records.compiled import CompiledPage

_PASSWORD_FIELD = re.compile(
    rb"""<input\b[^<>]*\btype\s*=\s*["']?password""", re.IGNORECASE
)
_LONGEST_FORM_PAGE = 3000


class SignInForms:
    """Recognises sign-in forms.

    `catch_all` returns the page that the site gives for an address that cannot
    exist.
    """

    def __init__(
        self,
        credentials: Credentials,
        analyze: Analyze,
        catch_all: Callable[[str], Awaitable[CompiledPage | None]],
    ) -> None:
        self._credentials = credentials
        self._analyze, self._catch_all = analyze, catch_all

    async def is_form(self, source: Source) -> bool:
        """Whether a page is the sign-in form of a site that we sign in to."""
        if not (
            self._credentials.keeps_session(source.url)
            and _PASSWORD_FIELD.search(source.body)
        ):
            return False
        analysis = await self._analyze(source)
        page = analysis.compiled
        if page is None or len(page.markdown) > _LONGEST_FORM_PAGE:
            return analysis.kind == "login"
        if is_form_address(source.url):
            return True
        # A site that has signed us out gives the form for every address.
        other = await self._catch_all(source.url)
        return other is not None and other.markdown == page.markdown
