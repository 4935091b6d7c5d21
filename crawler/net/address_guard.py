"""Keeps a mirrored site from steering requests to private addresses."""

import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

from crawler.errors import Declined
from utils.records.tasks import Cause
from utils.urls import split

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_private(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64:
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast


class AddressGuard(ThreadedResolver):
    """A DNS resolver that refuses private addresses.

    It checks the same addresses that the client connects to, so a name cannot
    resolve differently between the check and the request.
    """

    def __init__(self, named_hosts: Collection[str]) -> None:
        super().__init__()
        self._named = named_hosts

    async def resolve(
        self,
        host: str,
        port: int = 0,
        family: socket.AddressFamily = socket.AF_INET,
    ) -> list[ResolveResult]:
        results = await super().resolve(host, port, family)
        name = host if port in (80, 443) else f"{host}:{port}"
        if f"{host}:{port}" not in self._named:
            for result in results:
                self._vet(name, result["host"])
        return results

    async def check(self, url: str, *, through_proxy: bool) -> None:
        """Check the hosts that bypass the resolver: IPs and proxied names."""
        parts = split(url)
        try:
            parts.hostname.encode("idna")
        except UnicodeError:
            raise Declined(Cause.REFUSED, "not a valid host name") from None
        if parts.host in self._named:
            return
        try:
            self._vet(parts.host, parts.hostname)
        except ValueError:
            if not through_proxy:
                return
            # Behind a proxy, outside names often do not resolve here.
            with suppress(OSError):
                family = socket.AF_UNSPEC
                for result in await super().resolve(parts.hostname, 0, family):
                    self._vet(parts.host, result["host"])

    def _vet(self, name: str, address: str) -> None:
        if name not in self._named and is_private(address):
            raise Declined(
                Cause.REFUSED,
                f"{name} is a private address; add it to trusted_hosts if "
                "the site needs it",
            )
