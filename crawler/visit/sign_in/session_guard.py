"""Signing in when a site asks for it, and again when the session ends."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from loguru import logger

from crawler.browser.renderer import Renderer
from crawler.browser.steps.compiler import Steps
from crawler.browser.steps.runner import StepError
from crawler.context import RunContext
from crawler.errors import Declined, LoginNeeded, NoBrowser
from crawler.visit.results import LoadedPage
from crawler.visit.sign_in_addresses import SignInPage, is_form_address
from utils.errors import Docs2VaultError, TransientError
from utils.records.tasks import Cause
from utils.urls import split

T = TypeVar("T")

# Each of these is how some sites turn away a visitor who is signed out.
SIGNED_OUT_CAUSES = (Cause.LOGIN, Cause.FORBIDDEN, Cause.OUTSIDE, Cause.WALL)


@dataclass
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    visits: set[asyncio.Event] = field(default_factory=set)
    sign_ins: int = 0
    # A sign-in that opened nothing is not repeated: more tries with a wrong
    # password could lock the user's account.
    opened_a_page: bool = True
    # The kinds of refusal that signing in again did not cure.
    tried_for: set[Cause] = field(default_factory=set)
    ended: Docs2VaultError | None = None

    @contextmanager
    def visit(self) -> Iterator[None]:
        over = asyncio.Event()
        self.visits.add(over)
        try:
            yield
        finally:
            self.visits.remove(over)
            over.set()


class SessionGuard:
    """Signs in when a site asks for it, and again when the session ends.

    `still_open` requests a page that could be read before. That tells an ended
    session from a page that this user may not see.
    """

    def __init__(
        self,
        context: RunContext,
        renderer: Renderer,
        still_open: Callable[[str], Awaitable[bool]],
    ) -> None:
        self._urls, self._credentials = context.urls, context.credentials
        self._steps, self._renderer = context.steps, renderer
        self._still_open = still_open
        self._sessions: dict[str, _Session] = defaultdict(_Session)

    async def ready(self, url: str) -> int:
        """Sign in if the run began with no session; count the sign-ins."""
        session = self._sessions[split(url).host]
        steps = self._steps.login(url)
        async with session.lock:
            has_begun = session.ended or session.sign_ins
            if steps and not (has_begun or self._credentials.had_session(url)):
                session.ended = await self._sign_in(url, session, steps)
            if session.ended:
                raise session.ended
            return session.sign_ins

    async def guard(
        self, url: str, work: Callable[[], Awaitable[T]], *, is_index: bool
    ) -> T:
        """An index file says little about the session: many are public, and
        many are closed to everyone."""
        if not self._credentials.keeps_session(url):
            return await work()
        session = self._sessions[split(url).host]
        cured: set[Cause] = set()
        while True:
            sign_ins = await self.ready(url)
            try:
                with session.visit():
                    result = await work()
            except Declined as refusal:
                is_form = isinstance(refusal, SignInPage)
                if not (is_form or refusal.cause in SIGNED_OUT_CAUSES):
                    raise
                is_weak = is_form or is_index or is_form_address(url)
                if not await self._recover(url, sign_ins, refusal, is_weak):
                    raise
                cured.add(refusal.cause)
                continue
            # A script's page is sent to anyone, and only its data is refused.
            if isinstance(result, LoadedPage) and result.unauthorized:
                doubt = LoginNeeded(result.shortfall)
                if not await self._recover(url, sign_ins, doubt, False):
                    return result
                cured.add(doubt.cause)
                continue
            session.opened_a_page |= not is_index
            session.tried_for -= cured
            return result

    async def _recover(
        self, url: str, sign_ins: int, refusal: Declined, is_weak: bool
    ) -> bool:
        """Sign in again or end the run; False if the refusal stands.

        A weak refusal is one that a user who is signed in gets too."""
        host = split(url).host
        session = self._sessions[host]
        steps = self._steps.login(url)
        async with session.lock:
            if session.sign_ins != sign_ins or session.ended:
                return True
            if steps:
                # A late answer would put its cookie over the new session's.
                for visit in tuple(session.visits):
                    await visit.wait()
            may_sign_in = bool(steps) and session.opened_a_page
            # The page that is probed may be a public one, so a first refusal
            # of each kind is worth a sign-in whatever the probe would say.
            is_first = refusal.cause not in session.tried_for
            if may_sign_in and is_first and not is_weak:
                session.tried_for.add(refusal.cause)
                failure = await self._sign_in(url, session, steps)
                # A user who is still signed in is often shown no form.
                if failure and await self._still_open(host):
                    return False
                session.ended = failure
            elif await self._still_open(host):
                session.opened_a_page = True
                return False
            elif may_sign_in:
                session.ended = await self._sign_in(url, session, steps)
            else:
                start = "" if steps else self._urls.start_url_on(host) or url
                session.ended = _closed(url, refusal, start)
        return True

    async def _sign_in(
        self, url: str, session: _Session, steps: Steps
    ) -> Docs2VaultError | None:
        """Why the steps failed, if they did."""
        logger.info("Signing in for {}", url)
        try:
            await self._renderer.sign_in(url, steps)
        except (StepError, NoBrowser, TransientError) as error:
            logger.info("Cannot sign in: {}", error)
            return Docs2VaultError(f"Cannot sign in: {error}")
        session.sign_ins += 1
        session.opened_a_page = False
        self._credentials.hide_session()
        self._credentials.state.save()
        return None


def _closed(url: str, refusal: Declined, login_url: str) -> Docs2VaultError:
    advice = (
        f"Run `login {login_url}`, or renew the credentials in the config"
        if login_url
        else "The login steps did not help: check them and the password"
    )
    return Docs2VaultError(
        f"{url} cannot be read ({refusal}), so the login is wrong or has "
        f"expired. {advice}, then run again to resume."
    )
