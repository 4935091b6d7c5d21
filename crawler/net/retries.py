"""Retries a failed request, with growing waits."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import tenacity

from crawler.errors import ServerFault
from utils.config.settings import Config
from utils.errors import TransientError
from utils.records.events import EventBus, RetryScheduled

T = TypeVar("T")


def raise_for_fault(status: int) -> None:
    if status >= 500 or status in (408, 429):
        raise ServerFault(f"HTTP {status}")


class Retries:
    """Repeats a failed attempt, and announces each retry as an event."""

    def __init__(self, config: Config, bus: EventBus) -> None:
        self._config, self._bus = config, bus

    async def run(self, url: str, attempt: Callable[[], Awaitable[T]]) -> T:
        def announce(state: tenacity.RetryCallState) -> None:
            assert state.outcome
            self._bus.publish(
                RetryScheduled(
                    url,
                    state.attempt_number,
                    state.upcoming_sleep,
                    str(state.outcome.exception()),
                )
            )

        async for trial in tenacity.AsyncRetrying(
            stop=tenacity.stop_after_attempt(self._config.max_attempts),
            wait=tenacity.wait_exponential(
                self._config.retry_wait_seconds, max=30
            ),
            retry=tenacity.retry_if_exception_type(TransientError),
            before_sleep=announce,
            reraise=True,
        ):
            with trial:
                result = await attempt()
        return result
