"""Signing in when a site asks for it, and again when the session ends."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from loguru import logger

from crawler.auth.credentials import Credentials
from crawler.browser.renderer import Renderer
from crawler.errors import Declined, NoBrowser
from crawler.steps.book import StepBook, Steps
from crawler.steps.runner import StepError
from crawler.urls import URLManager
from utils.errors import Docs2VaultError, TransientError
from utils.tasks import Cause
from utils.urls import split

T = TypeVar("T")

# Each of these is how some sites turn away a visitor who is signed out.
SIGNED_OUT_CAUSES = (Cause.LOGIN, Cause.FORBIDDEN, Cause.OUTSIDE)
# More tries with a wrong password could lock the user's account.
_MOST_SIGN_INS_IN_VAIN = 2


@dataclass
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    sign_ins: int = 0
    in_vain: int = 0
    ended: Docs2VaultError | None = None


class SignIn:
    """`still_open` asks again for a page of the host that was open to us,
    which tells an ended session from a page that this user may not see."""

    def __init__(
        self,
        urls: URLManager,
        credentials: Credentials,
        steps: StepBook,
        renderer: Renderer,
        still_open: Callable[[str], Awaitable[bool]],
    ) -> None:
        self._urls, self._credentials = urls, credentials
        self._steps, self._renderer = steps, renderer
        self._still_open = still_open
        self._sessions: dict[str, _Session] = defaultdict(_Session)

    async def ready(self, url: str) -> int:
        """Sign in if the run began with no session; count the sign-ins."""
        session = self._sessions[split(url).host]
        steps = self._steps.login(self._urls.site_for(url))
        async with session.lock:
            if session.ended:
                raise session.ended
            if steps and not (
                session.sign_ins or self._credentials.had_session(url)
            ):
                await self._sign_in(url, session, steps)
                session.in_vain = 0
            return session.sign_ins

    async def guard(self, url: str, work: Callable[[], Awaitable[T]]) -> T:
        if not self._credentials.keeps_session(url):
            return await work()
        session = self._sessions[split(url).host]
        steps = self._steps.login(self._urls.site_for(url))
        was_turned_away = False
        while True:
            sign_ins = await self.ready(url)
            try:
                result = await work()
            except Declined as refusal:
                if refusal.cause not in SIGNED_OUT_CAUSES:
                    raise
                async with session.lock:
                    if session.sign_ins == sign_ins and not session.ended:
                        await self._recover(url, session, steps, refusal)
                was_turned_away = True
            else:
                if was_turned_away:
                    session.in_vain = 0
                return result

    async def _recover(
        self, url: str, session: _Session, steps: Steps, refusal: Declined
    ) -> None:
        """Sign in again, or raise the refusal, or end the run."""
        if steps and not session.in_vain:
            await self._sign_in(url, session, steps)
        elif await self._still_open(split(url).host):
            raise refusal
        elif steps and session.in_vain < _MOST_SIGN_INS_IN_VAIN:
            await self._sign_in(url, session, steps)
        else:
            advice = (
                "The login steps ran but did not help: check them and the "
                "password"
                if steps
                else f"Run `login {url}`, or renew the credentials in the "
                "config"
            )
            session.ended = Docs2VaultError(
                f"{url} is closed to us ({refusal}), so the login is wrong "
                f"or has expired. {advice}, then run again to resume."
            )

    async def _sign_in(
        self, url: str, session: _Session, steps: Steps
    ) -> None:
        logger.info("Signing in for {}", url)
        try:
            await self._renderer.sign_in(url, steps)
        except (StepError, NoBrowser, TransientError) as error:
            session.ended = Docs2VaultError(f"Cannot sign in: {error}")
            raise session.ended from None
        session.sign_ins += 1
        session.in_vain += 1
        self._credentials.state.save()
