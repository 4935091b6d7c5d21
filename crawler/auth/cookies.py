"""The run's cookies, shared by HTTP requests and the browser."""

import email.message
import http.cookiejar as cookiejar
import time
import urllib.request
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, cast

# A cookie in the form that Playwright's storage state gives it.
BrowserCookie = dict[str, Any]


class _Reply:
    """The little of a response that `http.cookiejar` reads."""

    def __init__(self, set_cookies: Sequence[str]) -> None:
        self._headers = email.message.Message()
        for value in set_cookies:
            self._headers["Set-Cookie"] = value

    def info(self) -> email.message.Message:
        return self._headers


class Cookies:
    def __init__(self) -> None:
        policy = cookiejar.DefaultCookiePolicy
        self._jar = cookiejar.CookieJar(
            policy(strict_ns_domain=policy.DomainStrictNonDomain)
        )

    def header_for(self, url: str) -> str | None:
        if not len(self._jar):
            return None
        request = urllib.request.Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def receive(self, url: str, set_cookies: Sequence[str]) -> None:
        if set_cookies:
            reply = cast(Any, _Reply(set_cookies))
            self._jar.extract_cookies(reply, urllib.request.Request(url))

    def has_any_for(self, hostname: str) -> bool:
        return any(
            f".{hostname}".endswith("." + cookie["domain"].lstrip("."))
            for cookie in self.for_browser()
        )

    def load_file(self, path: Path) -> None:
        """Read a cookies.txt; raises OSError if it is not one."""
        file = cookiejar.MozillaCookieJar()
        # Browsers export a session cookie as one that expired at time 0.
        file.load(str(path), ignore_discard=True, ignore_expires=True)
        self.from_browser(
            _for_browser(cookie)
            for cookie in file
            if not cookie.expires or cookie.expires > time.time()
        )

    def for_browser(self) -> list[BrowserCookie]:
        return [_for_browser(cookie) for cookie in self._jar]

    def from_browser(self, cookies: Iterable[BrowserCookie]) -> None:
        for cookie in cookies:
            self._jar.set_cookie(_for_jar(cookie))


def _for_browser(cookie: cookiejar.Cookie) -> BrowserCookie:
    domain = cookie.domain
    # cookiejar files a host without a dot under `host.local`.
    if domain.count(".") == 1 and not cookie.domain_initial_dot:
        domain = domain.removesuffix(".local")
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": domain,
        "path": cookie.path,
        "expires": cookie.expires or -1,
        "secure": cookie.secure,
        "httpOnly": cookie.has_nonstandard_attr("HttpOnly")
        or cookie.has_nonstandard_attr("HTTPOnly"),
    }


def _for_jar(cookie: BrowserCookie) -> cookiejar.Cookie:
    domain, expires = cookie["domain"], cookie.get("expires", -1)
    covers_subdomains = domain.startswith(".")
    return cookiejar.Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain else f"{domain}.local",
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
