"""Which proxy, if any, a request goes through.

The `proxy` setting goes first, then the environment's variables, then the
system's PAC script, and last the system's fixed proxy.
"""

import re
import sys
import time
import urllib.request
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from loguru import logger

from crawler.errors import HostDown
from crawler.net.pac import DIRECT, PacScript, system_script
from crawler.net.proxy_exceptions import (
    is_listed,
    is_loopback,
    is_system_exception,
)
from crawler.settings import RunSettings
from utils.errors import ConfigError, Docs2VaultError
from utils.urls import normalize, split

_SCRIPT = re.compile(
    r"(?i)\.(pac|dat|js)(\?.*)?$|^file:|^https?://[^/@]+/[^@]+$"
)
_SYSTEM_SETTINGS = {"win32": "registry", "darwin": "macosx_sysconf"}
# A password may hold any character unescaped, so the last @ ends it.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[A-Za-z]\w*)://)?"
    r"(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?(?P<host>[^@/]*)/?"
)


class Proxy(NamedTuple):
    """An HTTP proxy, and the login for it."""

    url: str
    username: str = ""
    password: str = ""


class Proxies:
    """Chooses the proxy for each request.

    Raises `ConfigError` at once for an address that cannot be read.
    """

    def __init__(self, run: RunSettings) -> None:
        config, file, expand = run.config, run.file, run.expressions.expand
        self._secrets, self._login = run.secrets, ("", "")
        if auth := config.proxy_auth:
            self._login = (
                expand(auth.username, "proxy_auth", "username"),
                expand(auth.password, "proxy_auth", "password"),
            )
        variables = urllib.request.getproxies_environment()
        self._no_proxy = variables.pop("no", "")
        self._script_address = ""
        # None stands for the system's settings.
        self._named: dict[str, Proxy] | None = None
        setting = expand(config.proxy, "proxy").strip()
        if setting.lower() == "direct":
            self._named = {}
        elif _SCRIPT.search(setting):
            is_url = re.match(r"(?i)https?://|file:", setting)
            self._script_address = (
                setting if is_url else str(file.locate(setting))
            )
        elif setting.lower() != "auto":
            self._named = {"all": self._read(setting, file.name(("proxy",)))}
        else:
            if {"http", "https"} <= variables.keys():
                variables.pop("all", None)
            self._named = {
                name: self._read(variables[name], f"{name.upper()}_PROXY")
                for name in ("http", "https", "all")
                if name in variables
            } or None
        self._failed_at: dict[tuple[str, str], float] = {}

    @property
    def is_left_to_the_system(self) -> bool:
        """Whether a browser would choose the same routes by itself."""
        return self._named is None and not (
            self._script_address or self._no_proxy or self._login[0]
        )

    def login(self, url: str) -> tuple[str, str]:
        """The user name and password for whichever proxy asks for them."""
        named = self._named or {}
        proxies = [named.get(split(url).scheme), *named.values()]
        logins = [each[1:] for each in proxies if each and each.username]
        return logins[0] if logins else self._login

    def for_url(self, url: str) -> Proxy | None:
        """Raises `HostDown` if no route to the host can be used."""
        parts = split(url)
        if is_listed(parts.host, self._no_proxy, with_subdomains=True):
            return None
        is_local = is_loopback(parts.hostname)
        if self._named is not None:
            proxy = self._named.get(parts.scheme) or self._named.get("all")
        elif is_local and not self._script_address:
            return None
        elif self._script:
            proxy = self._of_the_script(self._script, url)
        else:
            proxy = self._of_the_system(parts.scheme, parts.host)
        # Only a proxy on this machine can reach this machine's loopback.
        if proxy and is_local and not is_loopback(split(proxy.url).hostname):
            return None
        return proxy

    def note_failure(self, url: str, proxy: Proxy | None) -> None:
        """No connection was made, so a script's next choice gets a turn."""
        route = proxy.url if proxy else DIRECT
        self._failed_at[split(url).host, route] = time.monotonic()

    def _of_the_script(self, script: PacScript, url: str) -> Proxy | None:
        host = split(url).host
        routes: dict[str, Proxy | None] = {}
        for route in script.routes_for(url.partition("#")[0]):
            with suppress(ConfigError):
                proxy = self._read(route, "The script") if route else None
                routes[proxy.url if proxy else DIRECT] = proxy
        if not routes:
            raise HostDown(
                host,
                f"the proxy script {script.address} offers no HTTP proxy for "
                "it, and SOCKS is not supported. Set `proxy` to an HTTP proxy",
            )
        return routes[
            min(routes, key=lambda each: self._failed_at.get((host, each), 0))
        ]

    @cached_property
    def _script(self) -> PacScript | None:
        if self._script_address:
            return PacScript(self._script_address)
        try:
            return system_script()
        except Docs2VaultError as error:
            # As browsers do, on a laptop that is away from its office.
            logger.warning("{} Continuing without the script.", error)
            return None

    def _of_the_system(self, scheme: str, host: str) -> Proxy | None:
        """urllib's own choice would let a lone NO_PROXY hide these."""
        if not (source := _SYSTEM_SETTINGS.get(sys.platform)):
            return None
        address = getattr(urllib.request, f"getproxies_{source}")().get(scheme)
        if not address or is_system_exception(host):
            return None
        return self._read(address, "The system's proxy setting")

    def _read(self, address: str, origin: str) -> Proxy:
        found = _ADDRESS.fullmatch(address.strip().strip("\"'"))
        scheme = ((found and found["scheme"]) or "http").lower()
        if scheme not in ("http", "https"):
            raise ConfigError(
                f"{origin} names a {scheme} proxy, which cannot be used. "
                "Name an HTTP proxy."
            )
        url = found and normalize(f"{scheme}://{found['host']}")
        if not found or not url or split(url).origin + "/" != url:
            # It may hold a password, so it is not shown.
            raise ConfigError(
                f"{origin} is not a valid proxy address. Write it as "
                "http://host:port, or http://user:password@host:port."
            )
        login = self._login
        if found["user"]:
            login = (unquote(found["user"]), unquote(found["password"] or ""))
        self._secrets.add(login[1])
        return Proxy(split(url).origin, *login)


def explain_407(proxy: Proxy, challenges: list[str]) -> str:
    """What to do about a proxy that asks us to sign in."""
    bare = re.sub(r'"[^"]*"', "", ",".join(challenges))
    schemes = re.findall(r"(?:^|,)\s*([A-Za-z][\w-]*)(?=\s|,|$)", bare)
    wanted = " or ".join(dict.fromkeys(schemes)) or "an unnamed kind of"
    if "basic" not in map(str.lower, schemes):
        advice = (
            "docs2vault supports only Basic: run a local relay that signs in "
            "for you, such as Px or Cntlm, and set `proxy` to its address"
        )
    elif proxy.username:
        advice = "It refused the user name and password: correct them"
    else:
        advice = "Give a username and a password under `proxy_auth`"
    return (
        f"the proxy {proxy.url} wants {wanted} authentication (HTTP 407). "
        + advice
    )
