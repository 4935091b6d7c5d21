"""The hosts that go without a proxy: NO_PROXY, and the system's list."""

import ipaddress
import re
import sys
import urllib.request
from contextlib import suppress
from fnmatch import fnmatchcase

from utils.urls import split

_INTERNET_SETTINGS = (
    r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
)


def is_listed(host: str, entries: str, *, with_subdomains: bool) -> bool:
    """Whether a list of domains, wildcards and address ranges has a host."""
    return any(
        _matches(host, entry.rpartition("://")[2], with_subdomains)
        for entry in re.split(r"[,;\s]+", entries.lower())
    )


def is_system_exception(host: str) -> bool:
    if sys.platform == "darwin":
        return bool(urllib.request.proxy_bypass_macosx_sysconf(host))
    if sys.platform == "win32":
        # urllib's reading lets an empty entry, as after a last `;`, match
        # every host, and any entry match the start of a longer name.
        import winreg

        user = winreg.HKEY_CURRENT_USER
        with suppress(OSError):
            key = winreg.OpenKey(user, _INTERNET_SETTINGS)
            entries = str(winreg.QueryValueEx(key, "ProxyOverride")[0])
            return is_listed(host, entries, with_subdomains=False)
    return False


def is_loopback(hostname: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(hostname).is_loopback
    return f".{hostname}".endswith(".localhost")


def _matches(host: str, entry: str, with_subdomains: bool) -> bool:
    hostname = split(f"http://{host}").hostname
    with suppress(ValueError):
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
        return ipaddress.ip_address(hostname) in network
    if entry == "<local>":
        return "." not in hostname
    domain = entry.removeprefix("*.").removeprefix(".")
    # `10.*` is how an address starts, and not a part of 172.16.10.1.
    is_suffix = (with_subdomains or domain != entry) and not re.match(
        r"[\d.]+\*", entry
    )
    pattern = f"*.{domain}" if is_suffix else f".{domain}"
    return bool(domain) and any(
        fnmatchcase(f".{name}", pattern) for name in (hostname, host)
    )
