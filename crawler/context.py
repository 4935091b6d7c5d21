"""The settings, scope and plugins of a run, fixed before its first request."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import cache, cached_property

from crawler.browser.steps.compiler import StepCompiler
from crawler.net.auth.credentials import Credentials
from crawler.net.auth.saved_state import SavedState
from crawler.plugins.loader import PluginHost
from crawler.settings import RunSettings
from crawler.workers.pool import Workers
from storage.mirror import Mirror
from utils.config.values import find_name
from utils.records.analysis import ExtractOptions
from utils.text import fingerprint


class RunContext(RunSettings):
    """The checked settings of a run, and the objects built from them.

    The constructor raises `ConfigError` for any mistake that can be found
    without a request.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self.plugins = PluginHost(self)
        self.registry = self.plugins.registry
        self.expressions.add_filters(self.registry.filters)
        self.state = SavedState(self.root / "data")
        self._profile_names = [each.name for each in self.registry.profiles]
        browsers = self.registry.browsers
        browser = self._one_of(browsers, self.config.browser, "browser")
        self.make_browser = browsers[browser]
        for place, layer in self.urls.settings_in_use():
            if name := layer.profile:
                self._one_of(self._profile_names, name, *place, "profile")
        # Most pages have the same options, and their `repr` is slow.
        self._fingerprint = cache(lambda values: fingerprint(repr(values)))

    def _one_of(
        self, names: Collection[str], typed: str, *place: str | int
    ) -> str:
        if name := find_name(typed, names):
            return name
        raise self.file.error(place, f"choose one of {', '.join(names)}")

    def connect(self) -> None:
        """Prepare the logins, steps and sources, which `rebuild` skips."""
        _ = self.disk_sources, self.credentials

    @cached_property
    def steps(self) -> StepCompiler:
        return StepCompiler(self, self.registry.steps, self.registry.profiles)

    @cached_property
    def credentials(self) -> Credentials:
        return Credentials(self, self.state, self.steps.login_hosts)

    def make_workers(self, count: int) -> Workers:
        plugins = self.plugins.listed
        return Workers(self.limits, plugins, count, self.extract_options)

    @asynccontextmanager
    async def open_workers(
        self, mirror: Mirror, count: int
    ) -> AsyncIterator[Workers]:
        """Workers that use the mirror's style sheets and templates."""
        workers = self.make_workers(count)
        workers.take_sheets_from(mirror.sheets.kept_source)
        workers.take_templates_from(mirror.templates.for_url)
        try:
            yield workers
        finally:
            await workers.close()

    def settings_fingerprint(self, url: str) -> int:
        """A hash of every setting that can change this page's Markdown."""
        settings = self.urls.settings_for(url)
        browser = (settings.render, settings.wait_for)
        return self._fingerprint((self.extract_options(url), browser))

    def extract_options(self, url: str) -> ExtractOptions:
        settings = self.urls.settings_for(url)
        name = settings.profile
        return ExtractOptions(
            profile=name and find_name(name, self._profile_names),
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
