"""Limits the number and the rate of the requests to each host."""

import asyncio
import heapq
import itertools
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_FIRST_PENALTY = 0.25
_LONGEST_PENALTY = 10.0
_RECOVERY = 0.7
# Below this, a slower answer is noise and not a struggling server.
_SLOW_SECONDS = 0.5
_SLOW_FACTOR = 4


class Throttle:
    """Limits the number and the rate of the requests to one host."""

    def __init__(self, concurrency: int) -> None:
        self.crawl_delay = 0.0
        self.penalty = 0.0
        self._free = concurrency
        self._last_start = self._paused_until = float("-inf")
        self._usual_latency: float | None = None
        self._recent_latency = 0.0
        self._waiting: list[tuple[bool, int, float, asyncio.Future[None]]] = []
        self._tickets = itertools.count()
        self._timer: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def slot(
        self, interval: float, *, urgent: bool = False
    ) -> AsyncIterator[None]:
        """Wait until a request may start. The browser's urgent ones
        go first.
        """
        turn = asyncio.get_running_loop().create_future()
        ticket = (not urgent, next(self._tickets), interval, turn)
        heapq.heappush(self._waiting, ticket)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._free += 1
            self._admit()

    def spacing(self, interval: float) -> float:
        return max(interval, self.crawl_delay, self.penalty)

    def _admit(self) -> None:
        if self._timer:
            self._timer.cancel()
        while self._waiting and self._free:
            *_, interval, turn = self._waiting[0]
            if not turn.cancelled():
                now = time.monotonic()
                due = self._last_start + self.spacing(interval)
                if (wait := max(due, self._paused_until) - now) > 0:
                    self._timer = turn.get_loop().call_later(wait, self._admit)
                    return
                self._last_start = now
                self._free -= 1
                turn.set_result(None)
            heapq.heappop(self._waiting)

    def overloaded(self, retry_after: float) -> None:
        """Slow down, because the host answered 429 or 503."""
        doubled = max(self.penalty * 2, _FIRST_PENALTY)
        self.penalty = min(doubled, _LONGEST_PENALTY)
        until = time.monotonic() + retry_after
        self._paused_until = max(self._paused_until, until)

    def answered(self, latency: float) -> None:
        usual = latency if self._usual_latency is None else self._usual_latency
        # Quick to fall and slow to rise: a host that stays slow is just slow.
        usual += (latency - usual) * (0.5 if latency < usual else 0.01)
        self._usual_latency = usual
        self._recent_latency += (latency - self._recent_latency) * 0.3
        threshold = max(_SLOW_SECONDS, usual * _SLOW_FACTOR)
        if min(latency, self._recent_latency) > threshold:
            # About one request at a time, until the host has caught up.
            self.penalty = min(self._recent_latency, _LONGEST_PENALTY)
        else:
            self.penalty *= _RECOVERY if self.penalty > 0.02 else 0


def parse_retry_after(value: str) -> float:
    """Seconds, or an HTTP date (RFC 9110 section 10.2.3); else 0."""
    if value.strip().isdecimal():
        return float(value)
    try:
        when = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    when = when.replace(tzinfo=when.tzinfo or UTC)
    return max((when - datetime.now(UTC)).total_seconds(), 0)
