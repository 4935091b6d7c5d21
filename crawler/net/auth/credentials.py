"""Chooses a request's headers and cookies, and keeps secrets on their site."""

import base64
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from loguru import logger

from crawler import file_types
from crawler.net.auth.cookie_file import read_cookie_file
from crawler.net.auth.cookies import Cookies, belongs_to
from crawler.net.auth.saved_state import SavedState
from crawler.net.proxies import Proxies
from crawler.settings import RunSettings
from utils.config.loading import ConfigLocation
from utils.config.settings import BasicAuth, PageSettings, Site
from utils.urls import page_key, split

# Other cookies hold what pages need: a language, a version, a CSRF token.
_SESSION_COOKIE = re.compile(
    r"(?i)(?!.*[cx]srf).*(sess|sid(?![a-z])|auth(?!or)|token|jwt|login|remember)"
)
_RANDOM_VALUE = re.compile(r"(?!/|%2[Ff]|http)(?=.*\d)(?=.*[A-Za-z]).{16}")
_CREDENTIAL = re.compile(r"""[ =]["']?([^\s;,"'=]{8,}=*)(?![^\s;,"'])""")
_SECRET_HEADER = re.compile(r"(?i)auth|cookie|token|key|secret")


class Credentials:
    """Chooses the headers, cookies and proxy that a request may use."""

    def __init__(
        self, run: RunSettings, state: SavedState, login_hosts: Collection[str]
    ) -> None:
        config, urls = run.config, run.urls
        self._config, self._urls, self.state = config, urls, state
        self._run, self._secrets = run, run.secrets
        self.proxies = Proxies(run)
        self._own_hosts = urls.site_hosts | {*login_hosts}
        self._own_hostnames = {
            split(f"http://{host}").hostname for host in self._own_hosts
        }
        self.named_hosts = self._own_hosts | {*config.trusted_hosts}
        self._start_keys = set(map(page_key, urls.start_urls))
        starts = list(map(split, urls.start_urls))
        plain = {start.host for start in starts if start.scheme == "http"}
        self._https_only = {start.host for start in starts} - plain
        self._other_ports: dict[str, Cookies] = defaultdict(Cookies)
        state.load()
        for place, layer in urls.settings_in_use():
            self._read_settings(layer, place)
        self._signed_in = set(filter(state.holds_session, urls.site_hosts))
        self.hide_session()

    def _read_settings(self, layer: PageSettings, at: ConfigLocation) -> None:
        """Check the values that will be sent, and load a cookies.txt."""
        values = {(*at, "headers", k): v for k, v in layer.headers.items()}
        auth = layer.auth if isinstance(layer, Site) else None
        if auth and auth.basic:
            values |= {(*at, "auth", "basic", k): v for k, v in auth.basic}
        for place, value in values.items():
            if "\n" in self._run.expressions.expand(value, *place).strip():
                raise self._run.file.error(place, "the value must be one line")
        if auth and auth.cookies_file:
            place = (*at, "auth", "cookies_file")
            self._import_cookies(auth.cookies_file, place)

    def _import_cookies(self, name: str, place: ConfigLocation) -> None:
        file = self._run.file
        path = file.locate(name)
        try:
            exported = read_cookie_file(path)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise file.error(place, f"cannot read {path}: {reason}") from None
        # An export often holds all of a browser's cookies.
        ours = [
            cookie
            for cookie in exported
            if any(belongs_to(cookie, host) for host in self.named_hosts)
        ]
        if not ours:
            logger.warning(
                "{} has no cookie for this site that is still valid.", path
            )
        self.state.add_exported(ours, path)

    def hide_session(self) -> None:
        """Register the current session cookies as secrets."""
        for cookie in self.state.cookies.for_browser():
            name, value = cookie["name"], cookie["value"]
            if _SESSION_COOKIE.match(name) and _RANDOM_VALUE.match(value):
                self._secrets.add(value)

    def had_session(self, url: str) -> bool:
        """Whether the run began with a session for this URL's host."""
        return split(url).host in self._signed_in

    def keeps_session(self, url: str) -> bool:
        """Whether requests for this URL are made as a signed-in user."""
        site = self._urls.site_for(url)
        if (site and site.auth) or self.had_session(url):
            return True
        if not self._urls.is_site_host(url):
            return False
        headers = self._urls.settings_for(url).headers
        return any(n.lower() in ("cookie", "authorization") for n in headers)

    def is_logout(self, url: str) -> bool:
        parts, key = split(url), page_key(url)
        by_address = re.search(
            self._config.logout_pattern, f"{parts.path}?{parts.query}"
        ) and not file_types.looks_like_file(url)
        return (
            bool(by_address or key in self.state.sign_outs)
            and key not in self._start_keys
            and self.keeps_session(url)
        )

    def jar_for(self, url: str) -> Cookies:
        """The cookie jar for a URL. Each foreign port has its own jar."""
        parts = split(url)
        if parts.host not in self._own_hosts and (
            parts.hostname in self._own_hostnames
        ):
            return self._other_ports[parts.host]
        return self.state.cookies

    def headers_for(self, url: str, own: Mapping[str, str]) -> dict[str, str]:
        """Add our headers to a request's own, which are in lower case."""
        parts, headers, jar = split(url), dict(own), self.jar_for(url)
        downgraded = parts.scheme == "http" and parts.host in self._https_only
        is_exposed = downgraded and self.keeps_session(url)
        if is_exposed or jar is not self.state.cookies:
            headers.pop("cookie", None)
        if not is_exposed and (cookie := jar.header_for(url)):
            headers.setdefault("cookie", cookie)
        if downgraded or not self._is_start_host(url):
            return headers
        site = self._urls.site_for(url)
        if site and site.auth and site.auth.basic:
            headers["authorization"] = self._basic(site.auth.basic)
        for name, raw in self._urls.settings_for(url).headers.items():
            value = self._run.expressions.expand(raw).strip()
            headers[name.lower()] = value
            if _SECRET_HEADER.search(name):
                # It is a secret without its "Bearer" or its name too.
                for secret in (value, *_CREDENTIAL.findall(value)):
                    self._secrets.add(secret)
        return headers

    def _is_start_host(self, url: str) -> bool:
        """Whether a URL is on a start URL's host, which may get secrets."""
        site = self._urls.site_for(url)
        starts = site.start_urls if site else self._urls.start_urls
        return self._urls.is_site_host(url) and split(url).host in {
            split(self._urls.rewrite(start)).host for start in starts
        }

    def _basic(self, basic: BasicAuth) -> str:
        expand = self._run.expressions.expand
        user, password = expand(basic.username), expand(basic.password)
        token = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._secrets.add(password)
        self._secrets.add(token)
        return f"Basic {token}"
