"""Detects that a host or the network is down, and waits for it to return."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from loguru import logger

from crawler.errors import HostDown, ServerFault
from crawler.net.http import HttpClient, Request
from crawler.net.retries import raise_for_fault, with_retries
from crawler.settings import RunSettings
from utils.urls import split

T = TypeVar("T")

# robots.txt may be a static file in front of an application that is down.
_FAULTS_BEFORE_DISTRUSTING_ROBOTS = 5
_OUTAGES_SURVIVED_BY_ONE_URL = 3


@dataclass
class _Host:
    # Held while the host is being probed, which pauses all its work.
    gate: asyncio.Lock = field(default_factory=asyncio.Lock)
    down: str = ""
    recoveries: int = 0
    faults_in_a_row: int = 0
    last_good_url: str = ""


class OutageMonitor:
    """Pauses the work for a host that is down, until it answers again."""

    def __init__(self, run: RunSettings, http: HttpClient) -> None:
        self._run, self._urls, self._http = run, run.urls, http
        self._hosts: dict[str, _Host] = defaultdict(_Host)

    async def attempt(self, url: str, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work` with retries. Attempts during an outage do not count."""
        host = self._hosts[split(url).host]

        async def when_up() -> T:
            async with host.gate:
                if host.down:
                    raise HostDown(split(url).host, host.down)
            return await work()

        survived = 0
        while True:
            recoveries = host.recoveries
            try:
                result = await with_retries(self._run, url, when_up)
            except ServerFault as fault:
                host.faults_in_a_row += 1
                await self._wait_out(url, host, fault)
                survived += 1
                was_outage = host.recoveries != recoveries
                if not was_outage or survived > _OUTAGES_SURVIVED_BY_ONE_URL:
                    raise
            else:
                # Reading robots.txt succeeds even where it is an error.
                if url != _robots_of(url):
                    host.faults_in_a_row, host.last_good_url = 0, url
                return result

    async def _wait_out(
        self, url: str, host: _Host, fault: ServerFault
    ) -> None:
        """Return once the host answers, which it may do at once."""
        name = split(url).host
        async with host.gate:
            if not host.down and not await self._answers(url, host):
                has_answered = name in self._http.hosts_that_answered
                worth_waiting = has_answered and self._urls.is_site_host(url)
                if worth_waiting and await self._comes_back(url, host):
                    host.recoveries += 1
                else:
                    host.down = str(fault)
        if host.down:
            raise HostDown(name, host.down)

    async def _comes_back(self, url: str, host: _Host) -> bool:
        patience = self._run.limits.outage_seconds
        logger.warning(
            "{} has stopped answering; waiting up to {:g} s for it.",
            split(url).host,
            patience,
        )
        give_up = time.monotonic() + patience
        wait = max(self._run.config.retry_wait_seconds, 0.1)
        while (left := give_up - time.monotonic()) > 0:
            await asyncio.sleep(min(wait, left))
            if await self._answers(url, host):
                return True
            wait = min(wait * 2, 15)
        return False

    async def _answers(self, url: str, host: _Host) -> bool:
        start = self._urls.start_url_on(split(url).origin)
        probes = [_robots_of(url), host.last_good_url or start]
        faults = host.faults_in_a_row
        if host.last_good_url and faults >= _FAULTS_BEFORE_DISTRUSTING_ROBOTS:
            del probes[0]
        for probe in filter(None, probes):
            with suppress(ServerFault):
                request = Request(probe, urgent=True)
                async with self._http.request(request) as response:
                    raise_for_fault(response.status)
                return True
        return False


def _robots_of(url: str) -> str:
    return f"{split(url).origin}/robots.txt"
