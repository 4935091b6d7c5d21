"""The parts that every request passes through, wired together."""

from collections.abc import Mapping

from crawler.disk.source import DiskSource
from crawler.net.auth.credentials import Credentials
from crawler.net.disk_client import DiskClient
from crawler.net.http import HttpClient
from crawler.net.outages import OutageMonitor
from crawler.net.retries import Retries
from crawler.net.robots import Robots
from crawler.scope import URLManager
from utils.config.settings import Config
from utils.records.events import EventBus


class Network:
    """The HTTP client, with its retries, robots.txt and outage checks."""

    def __init__(
        self,
        config: Config,
        urls: URLManager,
        credentials: Credentials,
        bus: EventBus,
        disk: Mapping[str, DiskSource],
    ) -> None:
        self.urls, self.credentials = urls, credentials
        self.http = (
            DiskClient(config, urls, credentials, disk)
            if disk
            else HttpClient(config, urls, credentials)
        )
        self.retries = Retries(config, bus)
        self.robots = Robots(config, self.http, self.retries)
        self.outages = OutageMonitor(config, self.http, self.retries, urls)

    async def close(self) -> None:
        await self.robots.close()
        await self.http.close()
