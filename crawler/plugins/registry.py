"""A plugin, and the registry that every part is added to."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from extractor.generators import BUILTIN_PROFILES, BUILTIN_READERS, Profile
from extractor.survey.script_data import read_script
from extractor.survey.sitemap import read_sitemap
from utils.records.analysis import Reader
from utils.records.tasks import SCRIPT

if TYPE_CHECKING:
    from pydantic import BaseModel

    from crawler.browser.adapter import BrowserFactory
    from crawler.browser.steps.actions import Step
    from extractor.dom.content import Rewrite
    from utils.records.events import Subscriber

ENTRY_POINT_GROUP = "docs2vault.plugins"


class DiscoverySource(NamedTuple):
    """A reader for a site index, and the paths at which to look for one."""

    read: Reader
    paths: tuple[str, ...]


@dataclass
class Registry:
    """The profiles, rewrites, steps and other parts that a run can use.

    Plugins add their parts before the built-in ones, and the first part with a
    name wins.
    """

    profiles: list[Profile] = field(default_factory=list)
    rewrites: dict[str, "Rewrite"] = field(default_factory=dict)
    discovery_sources: dict[str, DiscoverySource] = field(default_factory=dict)
    steps: dict[str, type["Step"]] = field(default_factory=dict)
    filters: dict[str, Callable[..., Any]] = field(default_factory=dict)
    browsers: dict[str, "BrowserFactory"] = field(default_factory=dict)
    subscribers: list["Subscriber"] = field(default_factory=list)

    def add_profile(self, profile: Profile) -> None:
        if not self.profile(profile.name):
            self.profiles.append(profile)

    def add_rewrite(self, rewrite: "Rewrite", name: str = "") -> None:
        """Add a rewrite. It replaces the built-in rewrite of the same name."""
        name = name or f"plugin rewrite {len(self.rewrites) + 1}"
        self.rewrites.setdefault(name, rewrite)

    def add_discovery_source(
        self, name: str, read: Reader, paths: Sequence[str] = ()
    ) -> None:
        """`paths`, relative to each start URL, are tried on every site."""
        source = DiscoverySource(read, tuple(paths))
        self.discovery_sources.setdefault(name, source)

    def add_step(self, name: str, step: type["Step"]) -> None:
        self.steps.setdefault(name, step)

    def add_filter(self, name: str, function: Callable[..., Any]) -> None:
        self.filters.setdefault(name, function)

    def add_browser(self, name: str, factory: "BrowserFactory") -> None:
        self.browsers.setdefault(name, factory)

    def add_subscriber(self, subscriber: "Subscriber") -> None:
        self.subscribers.append(subscriber)

    def profile(self, name: str) -> Profile | None:
        return next((p for p in self.profiles if p.name == name), None)


class Plugin:
    """The base class of every plugin.

    `register` runs in every process of a run. `start` and `stop` run only in
    the main process.
    """

    Settings: ClassVar[type["BaseModel"] | None] = None

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def register(self, registry: Registry) -> None:
        """Add this plugin's parts."""

    def start(self) -> Awaitable[None] | None:
        """Called before the crawl. May be `async`."""
        return None

    def stop(self) -> Awaitable[None] | None:
        """Called after the crawl, last plugin first. May be `async`."""
        return None


def find_plugin(name: str) -> type[Plugin] | None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        plugin: type[Plugin] = entry.load()
        return plugin
    return None


def make_registry(plugins: Sequence[Plugin]) -> Registry:
    """A registry with the parts that the main process and workers need."""
    registry = Registry()
    for plugin in plugins:
        plugin.register(registry)
    for profile in BUILTIN_PROFILES:
        registry.add_profile(profile)
    registry.add_discovery_source(
        "sitemap", read_sitemap, ["/sitemap.xml", "sitemap.xml"]
    )
    registry.add_discovery_source(SCRIPT, read_script)
    for name, read in BUILTIN_READERS.items():
        registry.add_discovery_source(name, read)
    return registry
