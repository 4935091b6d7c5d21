"""The settings, scope and plugins of a run, fixed before its first request."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from crawler.browser.steps.compiler import StepCompiler
from crawler.disk.source import DiskSource
from crawler.net.auth.credentials import Credentials
from crawler.net.auth.saved_state import SavedState
from crawler.plugins.loader import PluginHost
from crawler.scope import URLManager, settings_in_use
from crawler.workers.pool import Workers
from utils.config.expressions import ExpressionError, Expressions
from utils.config.loading import ConfigFile, ConfigLocation
from utils.config.settings import Config, PageSettings, RenderMode, Site
from utils.config.values import find_name
from utils.records.analysis import ExtractOptions
from utils.records.events import EventBus
from utils.records.manuals import ManualChoice, RemovedManual
from utils.secrets import Secrets
from utils.text import fingerprint


class RunContext:
    """The checked settings of a run, and the objects built from them.

    The constructor raises `ConfigError` for any mistake that can be found
    without a request.
    """

    def __init__(
        self,
        config: Config,
        file: ConfigFile,
        sites: Sequence[Site],
        data: Path,
        secrets: Secrets,
        render: RenderMode | None = None,
        disk: Mapping[str, Path] | None = None,
        choice: ManualChoice | None = None,
        removed: Sequence[RemovedManual] = (),
    ) -> None:
        self.config, self.secrets = config, secrets
        self._file, self._data, self._disk = file, data, disk or {}
        self.is_on_disk = bool(disk)
        self.bus = EventBus(secrets)
        self.urls = URLManager(config, sites, render, choice, removed)
        self.plugins = PluginHost(config, file, secrets)
        self.registry = self.plugins.registry
        self._expressions = Expressions(self.registry.filters, secrets)
        self.state = SavedState(data)
        browser = find_name(config.browser, self.registry.browsers)
        if browser is None:
            known = ", ".join(self.registry.browsers)
            raise file.error(("browser",), f"choose one of {known}")
        self.make_browser = self.registry.browsers[browser]
        for place, layer in settings_in_use(config, self.urls):
            self._check_profile(layer, place)

    def connect(self) -> tuple[StepCompiler, Credentials]:
        """Prepare the logins, steps and sources, which `rebuild` skips."""
        _ = self.disk_sources
        return self._connection

    @cached_property
    def disk_sources(self) -> dict[str, DiskSource]:
        """The folders and archives, by the host name that each is given."""
        root = self._data.parent.resolve()
        ours = [root / name for name in ("data", "logs", "output")]
        return {
            host: DiskSource(path, self.config.limits, ours)
            for host, path in self._disk.items()
        }

    @cached_property
    def _connection(self) -> tuple[StepCompiler, Credentials]:
        config, file = self.config, self._file
        for place, layer in settings_in_use(config, self.urls):
            self._check_secrets(layer, place)
        steps = StepCompiler(
            config,
            file,
            self.urls,
            self.registry.steps,
            self.registry.profiles,
            self._expressions,
        )
        credentials = Credentials(
            config,
            file,
            self.urls,
            self.state,
            steps.login_hosts,
            self._expressions,
            self.secrets,
        )
        return steps, credentials

    def _profile_name(self, settings: PageSettings) -> str | None:
        names = (each.name for each in self.registry.profiles)
        return settings.profile and find_name(settings.profile, names)

    def _check_profile(
        self, layer: PageSettings, place: ConfigLocation
    ) -> None:
        if layer.profile and not self._profile_name(layer):
            known = ", ".join(each.name for each in self.registry.profiles)
            raise self._file.error(
                (*place, "profile"), f"choose one of {known}"
            )

    def _check_secrets(
        self, layer: PageSettings, place: ConfigLocation
    ) -> None:
        values: dict[ConfigLocation, str] = {
            ("headers", name): value for name, value in layer.headers.items()
        }
        if isinstance(layer, Site) and layer.auth and layer.auth.basic:
            values |= {
                ("auth", "basic", name): value
                for name, value in layer.auth.basic
            }
        for where, value in values.items():
            try:
                if (
                    len(self._expressions.expand(value).strip().split("\n"))
                    > 1
                ):
                    raise ExpressionError("the value must be one line")
            except ExpressionError as error:
                raise self._file.error((*place, *where), str(error)) from None

    def make_workers(self, count: int) -> Workers:
        return Workers(
            self.config.limits,
            self.plugins.listed,
            count,
            self.extract_options,
        )

    def settings_fingerprint(self, url: str) -> int:
        """A hash of every setting that can change this page's Markdown."""
        settings = self.urls.settings_for(url)
        browser = (settings.render, settings.wait_for)
        return fingerprint(repr((self.extract_options(url), browser)))

    def extract_options(self, url: str) -> ExtractOptions:
        settings = self.urls.settings_for(url)
        return ExtractOptions(
            profile=self._profile_name(settings),
            content_selectors=settings.content_selectors,
            remove_selectors=settings.remove_selectors,
            flavor=self.config.flavor,
            keep_generated=settings.keep_generated_pages,
            max_nesting=self.config.limits.max_nesting,
            has_steps=bool(settings.before_capture),
            keep_text=settings.keep_text,
            keep_selectors=settings.keep_selectors,
            treat_as=tuple(settings.treat_as.items()),
            learn_template=settings.learn_template,
            always_save=settings.always_save,
        )
