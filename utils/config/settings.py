"""Every setting, with its default. `docs/configuration.md` explains them."""

from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from utils.config.values import (
    AsciiText,
    HeaderName,
    Host,
    Many,
    Model,
    PathPrefix,
    Pattern,
    Phrase,
    Selector,
    Treatment,
    Url,
)
from utils.records.compiled import Flavor
from utils.version import VERSION

RenderMode = Literal["auto", "always", "never"]
# Steps are checked later, against the registry that plugins add to.
RawSteps = Many[Any]
ADDITIVE_KEYS = (
    "content_selectors",
    "remove_selectors",
    "keep_selectors",
    "keep_text",
    "treat_as",
)


class PageSettings(Model):
    """Settings that may differ from page to page.

    A rule overrides a site, and a site overrides the top level.
    """

    profile: str | None = None
    content_selectors: Many[Selector] = ()
    remove_selectors: Many[Selector] = ()
    keep_selectors: Many[Selector] = ()
    keep_text: Many[Phrase] = ()
    treat_as: dict[Selector, Treatment] = Field(default_factory=dict)
    learn_template: bool = True
    always_save: bool = False
    keep_generated_pages: bool = False
    download_large_files: bool = False
    render: RenderMode = "auto"
    wait_for: str | None = None
    before_capture: RawSteps = ()
    headers: dict[HeaderName, str] = Field(default_factory=dict)
    requests_per_second: PositiveFloat | None = None
    priority: int = Field(default=0, ge=-(10**9), le=10**9)


class Rule(PageSettings):
    """Page settings for the URLs that match a pattern.

    An `additive` rule adds to the settings that would hold without it.
    """

    match: Pattern
    additive: bool = False

    @model_validator(mode="after")
    def _adds_only_selectors(self) -> Self:
        others = self.model_fields_set - {"match", "additive", *ADDITIVE_KEYS}
        if self.additive and others:
            raise ValueError(
                f"an additive rule cannot set {min(others)}; put that key "
                "in a rule of its own"
            )
        return self


class BasicAuth(Model):
    """A user name and password for HTTP authentication."""

    username: str
    password: str


class Auth(Model):
    """The ways to sign in to a site."""

    basic: BasicAuth | None = None
    cookies_file: str | None = None
    login: RawSteps = ()


class Site(PageSettings):
    """A site to mirror: its start URLs, its scope and its page settings."""

    start_urls: Many[Url] = Field(min_length=1)
    allowed_domains: Many[Host] = ()
    path_prefixes: Many[PathPrefix] = ()
    include: Many[Pattern] = ()
    exclude: Many[Pattern] = ()
    rewrites: dict[Url, Url] = Field(default_factory=dict)
    auth: Auth | None = None


class Limits(Model):
    """Bounds on the size, time and depth that a site can make a run use."""

    max_page_mib: PositiveFloat = 50
    max_asset_mib: PositiveFloat = 500
    max_archive_mib: PositiveFloat = 10_000
    max_archive_files: PositiveInt = 200_000
    max_archive_ratio: PositiveFloat = 100
    max_redirects: PositiveInt = 10
    max_url_length: PositiveInt = 4096
    max_nesting: PositiveInt = 1000
    max_depth: int = Field(default=200, ge=0)
    max_query_variants: PositiveInt = 1000
    connect_seconds: PositiveFloat = 5
    fetch_seconds: PositiveFloat = 60
    download_seconds: PositiveFloat = 900
    render_seconds: PositiveFloat = 60
    settle_seconds: PositiveFloat = 5
    convert_seconds: PositiveFloat = 120
    outage_seconds: NonNegativeFloat = 120
    max_removed_share: float = Field(default=0.2, ge=0, le=1)

    @property
    def max_page_bytes(self) -> int:
        return int(self.max_page_mib * (1 << 20))

    def url_problem(self, url: str) -> str:
        """Why a URL is too long to be requested, or the empty string."""
        if len(url) <= self.max_url_length:
            return ""
        return f"longer than limits.max_url_length ({self.max_url_length})"


class PluginEntry(Model):
    """A plugin to load, with its own settings."""

    name: str
    settings: dict[str, Any] = Field(default_factory=dict)


class Config(PageSettings):
    """The whole config file."""

    sites: Many[Site] = ()
    rules: Many[Rule] = ()
    include: Many[Pattern] = ()
    exclude: Many[Pattern] = ()
    only: Many[str] = ()
    trusted_hosts: Many[Host] = ()
    logout_pattern: Pattern = (
        r"((?<![A-Za-z])(?i:log|sign)|(?<=[a-z])(Log|Sign))"
        r"[-_]?(?i:out|off)(?![a-z])"
    )
    flavor: Flavor = "portable"
    obey_robots: bool = True
    user_agent: AsciiText = f"docs2vault/{VERSION}"
    concurrency: PositiveInt = 4
    max_attempts: PositiveInt = 3
    retry_wait_seconds: NonNegativeFloat = 0.5
    max_pages_per_run: PositiveInt | None = None
    proxy: str = "auto"
    proxy_auth: BasicAuth | None = None
    browser: str = "playwright"
    browser_path: str | None = None
    browser_recycle_every: PositiveInt = 500
    limits: Limits = Field(default_factory=Limits)
    plugins: Many[PluginEntry] = ()

    @field_validator("plugins", mode="before")
    @classmethod
    def _accept_bare_names(cls, value: Any) -> Any:
        entries = value if isinstance(value, list | tuple) else [value]
        return [{"name": e} if isinstance(e, str) else e for e in entries]
