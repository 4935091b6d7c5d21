"""Every list of steps in the config, checked before the crawl starts."""

from collections.abc import Mapping, Sequence
from typing import Any

from crawler.browser.steps.actions import Goto, Step
from crawler.browser.steps.runner import PlacedStep
from crawler.scope import URLManager, settings_in_use
from extractor.generators import BUILTIN_PROFILES, Profile
from utils.config.expressions import ExpressionError, Expressions
from utils.config.loading import ConfigFile, ConfigLocation
from utils.config.settings import Config, PageSettings, Site
from utils.urls import split

Steps = tuple[PlacedStep, ...]


class StepCompiler:
    """Validates the steps of the config, and finds those for a page."""

    def __init__(
        self,
        config: Config,
        file: ConfigFile,
        urls: URLManager,
        models: Mapping[str, type[Step]],
        profiles: Sequence[Profile],
        expressions: Expressions,
    ) -> None:
        self._file, self._urls = file, urls
        self._models, self._expressions = models, expressions
        self._profiles = {profile.name: profile for profile in profiles}
        self._config = config
        self._compiled: dict[ConfigLocation, Steps] = {}
        self.login_hosts: set[str] = set()
        for place, layer in settings_in_use(config, urls):
            self._compile_settings(layer, place, file)
            if isinstance(layer, Site) and layer.auth:
                self._compile_login(layer, (*place, "auth", "login"))
        self._of_profile: dict[str, Steps] = {}
        for profile in profiles:
            if profile not in BUILTIN_PROFILES:
                self._profile_steps(profile.name)

    def before_capture(self, url: str, profile_name: str) -> Steps:
        """The user's steps for a page, and then its profile's."""
        return (
            *self._compiled.get(self._urls.place_of("wait_for", url), ()),
            *self._compiled.get(
                self._urls.place_of("before_capture", url), ()
            ),
            *self._profile_steps(profile_name),
        )

    def login(self, site: Site | None) -> Steps:
        if site and site.auth:
            index = self._config.sites.index(site)
            return self._compiled.get(("sites", index, "auth", "login"), ())
        return ()

    def _profile_steps(self, name: str) -> Steps:
        if name not in self._of_profile:
            profile = self._profiles.get(name)
            raw = list(profile.before_capture) if profile else []
            if profile and profile.wait_for:
                raw.insert(0, {"wait_for": profile.wait_for})
            self._of_profile[name] = tuple(
                self._step(each, (f"profile {name}", index), ConfigFile())
                for index, each in enumerate(raw)
            )
        return self._of_profile[name]

    def _compile_settings(
        self, layer: PageSettings, place: ConfigLocation, file: ConfigFile
    ) -> None:
        if layer.wait_for:
            raw = {"wait_for": layer.wait_for}
            step = self._step(raw, (*place, "wait_for"), file)
            self._compiled[*place, "wait_for"] = (step,)
        self._compile(layer.before_capture, (*place, "before_capture"), file)

    def _compile_login(self, site: Site, place: ConfigLocation) -> None:
        assert site.auth
        steps = self._compile(site.auth.login, place, self._file)
        if steps and not isinstance(steps[0].step, Goto):
            start = {"goto": self._urls.rewrite(site.start_urls[0])}
            steps = (self._step(start, place, self._file), *steps)
            self._compiled[place] = steps
        self.login_hosts |= {
            split(each.step.url).host
            for each in steps
            if isinstance(each.step, Goto)
        }

    def _compile(
        self, raw: Sequence[Any], place: ConfigLocation, file: ConfigFile
    ) -> Steps:
        self._compiled[place] = steps = tuple(
            self._step(each, (*place, index), file)
            for index, each in enumerate(raw)
        )
        return steps

    def _step(
        self, raw: Any, place: ConfigLocation, file: ConfigFile
    ) -> PlacedStep:
        known = self._models
        entry = dict(raw) if isinstance(raw, dict) else {str(raw): None}
        names = [key for key in entry if key not in Step.model_fields]
        actions = [name for name in names if name in known]
        if len(actions) != 1:
            raise file.error(
                place,
                f"a step needs exactly one of {', '.join(known)}; "
                f"this has {', '.join(names) or 'none'}",
            )
        name = actions[0]
        model, value = known[name], entry.pop(name)
        if isinstance(value, dict):
            if not all(key.isidentifier() for key in value):
                # YAML reads a bare `{{ env.NAME }}` as a mapping.
                raise file.error(place, "put the value in quotes")
            entry |= value
        elif value is not None:
            entry[model.shorthand] = value
        try:
            fields = self._expressions.expand_all(entry)
        except ExpressionError as error:
            raise file.error(place, str(error)) from None
        step = file.validate(model, fields, place)
        return PlacedStep(name, file.name(place), step)
