"""A proxy auto-configuration (PAC) script, run as a browser runs it."""

import http.client
import re
import socket
import sys
import urllib.request
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from loguru import logger
from w3lib.encoding import html_to_unicode

from crawler.net.tls import tls_context
from utils.errors import Docs2VaultError
from utils.urls import split

_SECONDS_TO_LOAD = 10
_UNREADABLE = (OSError, ValueError, http.client.HTTPException)
_SCHEMES = {"PROXY": "http", "HTTP": "http", "HTTPS": "https"}
_CHOICE = re.compile(r"(\w+)(?:\s+(?:\w+://)?([^\s/]+)/?)?")
DIRECT = ""


class PacScript:
    """A loaded PAC script. `address` is a URL or the path of a file."""

    def __init__(self, address: str) -> None:
        # The JavaScript engine is slow to import, and seldom needed.
        from crawler.net.pac_engine import PacEngine, ScriptError

        self.address, self._error = address, ScriptError
        self._has_warned = False
        try:
            self._engine = PacEngine(_load(address), cache(_resolve))
        except (*_UNREADABLE, ScriptError) as error:
            raise Docs2VaultError(
                f"The proxy script {address} cannot be loaded "
                f"({_first_line(error)})."
            ) from None

    def routes_for(self, url: str) -> list[str]:
        """The HTTP proxies for a URL, and `DIRECT`, in the script's order.
        The list is empty if the script offers nothing but SOCKS."""
        parts = split(url)
        # Browsers show a script the path of an http address only.
        shown = url if parts.scheme == "http" else f"{parts.origin}/"
        try:
            answer = self._engine.find_proxy(shown, parts.hostname)
        except self._error as error:
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "The proxy script {} fails for {} ({}). As in a browser, "
                    "such requests go without a proxy.",
                    self.address,
                    parts.host,
                    _first_line(error),
                )
            return [DIRECT]
        routes, offers_socks = [], False
        for choice in answer.split(";"):
            match = _CHOICE.fullmatch(choice.strip())
            kind = match[1].upper() if match else ""
            offers_socks |= kind.startswith("SOCKS")
            if kind == "DIRECT":
                routes.append(DIRECT)
            elif match and match[2] and kind in _SCHEMES:
                routes.append(f"{_SCHEMES[kind]}://{match[2]}")
        return routes if routes or offers_socks else [DIRECT]


def system_script() -> PacScript | None:
    """The one that Windows' Internet Options or macOS's settings name."""
    if sys.platform not in ("win32", "darwin"):
        return None
    from pypac import os_settings

    if os_settings.ON_WINDOWS:
        address = os_settings.autoconfig_url_from_registry()
    else:
        address = os_settings.autoconfig_url_from_preferences()
    return PacScript(address) if address else None


def path_of_file_url(url: str) -> str:
    """Windows also takes `file://C:\\a.pac`, and `file://server/share/`."""
    path = unquote(url.partition(":")[2]).replace("\\", "/")
    return re.sub(r"(?i)^/+(?=[a-z]:)|^//(localhost)?(?=/)", "", path)


def _load(address: str) -> str:
    """pypac's own download refuses the types that many servers send."""
    if address.lower().startswith("file:"):
        address = path_of_file_url(address)
    if not address.lower().startswith(("http://", "https://")):
        return html_to_unicode(None, Path(address).read_bytes())[1]
    direct = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=tls_context()),
    )
    with direct.open(address, timeout=_SECONDS_TO_LOAD) as reply:
        return html_to_unicode(reply.headers["Content-Type"], reply.read())[1]


def _resolve(host: str) -> str | None:
    try:
        return socket.gethostbyname(host)
    except (OSError, ValueError):
        return None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
