"""Retries a failed request, with growing waits."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import tenacity

from crawler.errors import ServerFault
from crawler.settings import RunSettings
from utils.errors import TransientError
from utils.records.events import RetryScheduled

T = TypeVar("T")


def raise_for_fault(status: int) -> None:
    if status >= 500 or status in (408, 429):
        raise ServerFault(f"HTTP {status}")


async def with_retries(
    run: RunSettings, url: str, attempt: Callable[[], Awaitable[T]]
) -> T:
    """Repeat a failed attempt, and announce each retry as an event."""

    def announce(state: tenacity.RetryCallState) -> None:
        assert state.outcome
        wait, reason = state.upcoming_sleep, str(state.outcome.exception())
        run.bus.publish(
            RetryScheduled(url, state.attempt_number, wait, reason)
        )

    async for trial in tenacity.AsyncRetrying(
        stop=tenacity.stop_after_attempt(run.config.max_attempts),
        wait=tenacity.wait_exponential(run.config.retry_wait_seconds, max=30),
        retry=tenacity.retry_if_exception_type(TransientError),
        before_sleep=announce,
        reraise=True,
    ):
        with trial:
            result = await attempt()
    return result
