"""The run's cookies, shared by HTTP requests and the browser."""

import email.message
import http.cookiejar as cookiejar
import re
import urllib.request
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from utils.urls import split

# A cookie in the form that Playwright's storage state gives it.
BrowserCookie = dict[str, Any]

# The end of the year 9999. Playwright refuses anything later.
_LATEST_EXPIRY = 253_402_300_799
_HTTP_ONLY = ("HttpOnly", "httponly")


class Cookies:
    """A cookie jar that exchanges its cookies with the browser."""

    def __init__(self) -> None:
        policy = cookiejar.DefaultCookiePolicy
        self._jar = cookiejar.CookieJar(
            policy(strict_ns_domain=policy.DomainStrictNonDomain)
        )
        # cookiejar files a host that has no dot under `host.local`.
        self._dotless: dict[str, str] = {}

    def header_for(self, url: str) -> str | None:
        if not len(self._jar):
            return None
        request = urllib.request.Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def receive(self, url: str, set_cookies: Sequence[str]) -> None:
        if set_cookies:
            self._jar_domain(re.sub(r":\d+$", "", split(url).host))
            headers = email.message.Message()
            for value in set_cookies:
                headers["Set-Cookie"] = value
            # This is all of a response that `http.cookiejar` reads.
            reply: Any = SimpleNamespace(info=lambda: headers)
            self._jar.extract_cookies(reply, urllib.request.Request(url))

    def for_browser(self) -> list[BrowserCookie]:
        self._jar.clear_expired_cookies()
        return [
            {
                "name": cookie.name,
                "value": cookie.value or "",
                "domain": self._dotless.get(cookie.domain, cookie.domain),
                "path": cookie.path,
                "expires": min(cookie.expires or -1, _LATEST_EXPIRY),
                "secure": cookie.secure,
                "httpOnly": any(map(cookie.has_nonstandard_attr, _HTTP_ONLY)),
            }
            for cookie in self._jar
        ]

    def from_browser(self, cookies: Iterable[BrowserCookie]) -> None:
        for cookie in cookies:
            domain = self._jar_domain(cookie["domain"])
            self._jar.set_cookie(_for_jar(cookie, domain))

    def _jar_domain(self, domain: str) -> str:
        if "." in domain:
            return domain
        self._dotless[f"{domain}.local"] = domain
        return f"{domain}.local"


def belongs_to(cookie: BrowserCookie, host: str) -> bool:
    hostname = split(f"http://{host}").hostname
    domain: str = cookie["domain"].strip("[]")
    if domain.startswith("."):
        return f".{hostname}".endswith(domain)
    return hostname == domain


def _for_jar(cookie: BrowserCookie, domain: str) -> cookiejar.Cookie:
    expires = cookie.get("expires", -1)
    covers_subdomains = domain.startswith(".")
    return cookiejar.Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=covers_subdomains,
        domain_initial_dot=covers_subdomains,
        path=cookie.get("path", "/"),
        path_specified=True,
        secure=cookie.get("secure", False),
        expires=int(expires) if expires > 0 else None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if cookie.get("httpOnly") else {},
    )
