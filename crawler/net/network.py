"""The parts that every request passes through, wired together."""

from crawler.net.auth.credentials import Credentials
from crawler.net.disk_client import DiskClient
from crawler.net.http import HttpClient
from crawler.net.outages import OutageMonitor
from crawler.net.robots import Robots
from crawler.settings import RunSettings


class Network:
    """The HTTP client, with its retries, robots.txt and outage checks."""

    def __init__(self, run: RunSettings, credentials: Credentials) -> None:
        self.run, self.urls, self.credentials = run, run.urls, credentials
        # This opens the sources, so a bad one is reported before any visit.
        client = DiskClient if run.disk_sources else HttpClient
        self.http = client(run, credentials)
        self.robots = Robots(run, self.http)
        self.outages = OutageMonitor(run, self.http)

    async def close(self) -> None:
        await self.robots.close()
        await self.http.close()
