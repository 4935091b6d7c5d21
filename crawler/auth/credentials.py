"""Which headers and cookies a request carries. Secrets stay at home."""

import base64
import re
from collections.abc import Collection, Mapping

from crawler.auth.saved_state import SavedState
from crawler.steps.expressions import Expressions
from crawler.urls import URLManager
from utils.config import BasicAuth, Config
from utils.config_file import ConfigFile
from utils.secrets import Secrets
from utils.urls import split


class Credentials:
    def __init__(
        self,
        config: Config,
        file: ConfigFile,
        urls: URLManager,
        state: SavedState,
        named_hosts: Collection[str],
        expressions: Expressions,
        secrets: Secrets,
    ) -> None:
        self._config, self._urls = config, urls
        self.named_hosts = named_hosts
        self._expressions, self._secrets = expressions, secrets
        self._named_hostnames = {
            split(f"http://{h}").hostname for h in named_hosts
        }
        self._https_only = _https_only_hosts(urls.start_urls)
        self.state, self.cookies = state, state.cookies
        state.load()
        for index, site in enumerate(config.sites):
            if site.auth and site.auth.cookies_file and urls.is_mirrored(site):
                path = file.locate(site.auth.cookies_file)
                try:
                    state.load_cookies_file(path)
                except OSError as error:
                    reason = error.strerror or "not in the cookies.txt format"
                    raise file.error(
                        ("sites", index, "auth", "cookies_file"),
                        f"cannot read {path}: {reason}",
                    ) from None

        self._signed_in_hosts = {
            host
            for host in urls.site_hosts
            if self.cookies.has_any_for(split(f"http://{host}").hostname)
        }

    def had_session(self, url: str) -> bool:
        """Whether the run began with cookies for this URL's host."""
        return split(url).host in self._signed_in_hosts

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
        parts = split(url)
        address = f"{parts.path}?{parts.query}"
        return bool(
            re.search(self._config.logout_pattern, address)
        ) and self.keeps_session(url)

    def headers_for(self, url: str, own: Mapping[str, str]) -> dict[str, str]:
        """A request's own headers, named in lower case, with ours."""
        parts = split(url)
        headers = dict(own)
        # Cookies ignore ports, but another port is another origin.
        if parts.host not in self.named_hosts and (
            parts.hostname in self._named_hostnames
        ):
            headers.pop("cookie", None)
        elif cookie := self.cookies.header_for(url):
            headers.setdefault("cookie", cookie)
        downgraded = parts.scheme == "http" and parts.host in self._https_only
        if downgraded or not self._urls.is_site_host(url):
            return headers
        site = self._urls.site_for(url)
        if site and site.auth and site.auth.basic:
            headers["authorization"] = self._basic(site.auth.basic)
        for name, value in self._urls.settings_for(url).headers.items():
            headers[name.lower()] = self._expressions.expand(value).strip()
        return headers

    def _basic(self, basic: BasicAuth) -> str:
        password = self._expressions.expand(basic.password)
        pair = f"{self._expressions.expand(basic.username)}:{password}"
        token = base64.b64encode(pair.encode()).decode()
        self._secrets.add(password)
        self._secrets.add(token)
        return f"Basic {token}"


def _https_only_hosts(start_urls: Collection[str]) -> set[str]:
    parts = [split(url) for url in start_urls]
    plain = {each.host for each in parts if each.scheme == "http"}
    return {each.host for each in parts} - plain
