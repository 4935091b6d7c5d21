"""robots.txt, read once a run for each origin, as RFC 9309 says."""

import asyncio
import re

from loguru import logger
from protego import Protego

from crawler.errors import Declined, HostDown
from crawler.net.http import HttpClient, Request
from crawler.net.retries import raise_for_fault, with_retries
from crawler.settings import RunSettings
from utils.errors import TransientError
from utils.records.tasks import Cause
from utils.urls import normalize, resolve, split

_MAX_REDIRECTS = 5  # Section 2.3.1.2
_PARSED_BYTES = 512 * 1024  # Section 2.5
_GROUP = re.compile(
    r"(?im)(?:^|(?<=\r))[ \t]*user[- ]?agent\b[ \t:]*([^#/*\r\n]*)[^\r\n]*"
)


class Robots:
    """Fetches robots.txt for each origin, and checks URLs against it."""

    def __init__(self, run: RunSettings, http: HttpClient) -> None:
        self._run, self._obey, self._http = run, run.config.obey_robots, http
        self._agent = run.config.user_agent.partition("/")[0]
        self._by_origin: dict[str, asyncio.Task[Protego]] = {}

    async def check(self, url: str) -> None:
        if not self._obey:
            return
        rules = await self._rules(split(url).origin)
        if not rules.can_fetch(url.partition("#")[0], self._agent):
            raise Declined(Cause.ROBOTS, "robots.txt forbids it")

    async def sitemaps(self, url: str) -> list[str]:
        rules = await self._rules(split(url).origin)
        found = (resolve(url, sitemap) for sitemap in rules.sitemaps)
        return [sitemap for sitemap in found if sitemap]

    async def close(self) -> None:
        for task in self._by_origin.values():
            task.cancel()
        await asyncio.gather(*self._by_origin.values(), return_exceptions=True)

    async def _rules(self, origin: str) -> Protego:
        if origin not in self._by_origin:
            self._by_origin[origin] = asyncio.create_task(self._load(origin))
        return await asyncio.shield(self._by_origin[origin])

    async def _load(self, origin: str) -> Protego:
        url = f"{origin}/robots.txt"
        try:
            body = await with_retries(self._run, url, lambda: self._fetch(url))
        except TransientError as error:
            if self._obey:
                # Section 2.3.1.4: while it is unreachable, all is forbidden.
                raise HostDown(
                    split(url).host, f"{error}, on asking for robots.txt"
                ) from None
            body = b""
        text = body[:_PARSED_BYTES].decode("utf-8-sig", errors="replace")
        rules = Protego.parse(_GROUP.sub(self._by_whole_token, text))
        if self._obey:
            throttle = self._http.throttles[split(origin).host]
            throttle.crawl_delay = rules.crawl_delay(self._agent) or 0
            if throttle.crawl_delay > 1:
                logger.warning(
                    "{} asks for {:g} s between requests, so this is slow.",
                    url,
                    throttle.crawl_delay,
                )
        return rules

    def _by_whole_token(self, line: re.Match[str]) -> str:
        """Match the user agent exactly: Protego would also match `DOC`."""
        if not (token := line[1].strip()):
            return line[0]
        whole = rf"(?i)(?<![\w-]){re.escape(token)}(?![\w-])"
        is_ours = re.search(whole, self._agent)
        return f"User-agent: {token if is_ours else '(another crawler)'}"

    async def _fetch(self, url: str) -> bytes:
        """Empty when there is no file, which allows all (section 2.3.1.3)."""
        for _ in range(_MAX_REDIRECTS + 1):
            async with self._http.request(Request(url, urgent=True)) as reply:
                raise_for_fault(reply.status)
                if reply.status == 200:
                    return await reply.read()
                await reply.drain()
            target = reply.location and resolve(url, reply.location)
            if not (next_url := target and normalize(target)):
                break
            url = next_url
        return b""
