"""Every list of steps in the config, checked before the crawl starts."""

from collections.abc import Mapping, Sequence
from typing import Any

from crawler.browser.steps.actions import Goto, Step
from crawler.browser.steps.runner import PlacedStep
from crawler.settings import RunSettings
from extractor.generators import BUILTIN_PROFILES, Profile
from utils.config.loading import ConfigLocation
from utils.config.settings import Site
from utils.urls import split

Steps = tuple[PlacedStep, ...]


class StepCompiler:
    """Validates the steps of the config, and finds those for a page."""

    def __init__(
        self,
        run: RunSettings,
        models: Mapping[str, type[Step]],
        profiles: Sequence[Profile],
    ) -> None:
        self._run, self._models = run, models
        self._profiles = {profile.name: profile for profile in profiles}
        self._compiled: dict[ConfigLocation, Steps] = {}
        self.login_hosts: set[str] = set()
        for place, layer in run.urls.settings_in_use():
            if layer.wait_for:
                at = (*place, "wait_for")
                step = self._step({"wait_for": layer.wait_for}, at)
                self._compiled[at] = (step,)
            self._compile(layer.before_capture, *place, "before_capture")
            if isinstance(layer, Site) and layer.auth:
                self._compile_login(layer, (*place, "auth", "login"))
        for profile in profiles:
            if profile not in BUILTIN_PROFILES:
                self._profile_steps(profile)

    def before_capture(self, url: str, profile_name: str) -> Steps:
        """The user's steps for a page, and then its profile's."""
        steps: Steps = ()
        for key in ("wait_for", "before_capture"):
            steps += self._compiled.get(self._run.urls.place_of(key, url), ())
        profile = self._profiles.get(profile_name)
        return steps + self._profile_steps(profile) if profile else steps

    def login(self, url: str) -> Steps:
        """The steps that sign in to a URL's site."""
        place = self._run.urls.place_of("auth", url)
        return self._compiled.get((*place, "login"), ())

    def _profile_steps(self, profile: Profile) -> Steps:
        first = [{"wait_for": profile.wait_for}] if profile.wait_for else []
        raw = [*first, *profile.before_capture]
        return self._compile(raw, f"profile {profile.name}")

    def _compile_login(self, site: Site, place: ConfigLocation) -> None:
        assert site.auth
        steps = self._compile(site.auth.login, *place)
        if steps and not isinstance(steps[0].step, Goto):
            start = {"goto": self._run.urls.rewrite(site.start_urls[0])}
            self._compiled[place] = steps = (self._step(start, place), *steps)
        for each in steps:
            if isinstance(each.step, Goto):
                self.login_hosts.add(split(each.step.url).host)

    def _compile(self, raw: Sequence[Any], *place: str | int) -> Steps:
        if place not in self._compiled:
            self._compiled[place] = tuple(
                self._step(each, (*place, i)) for i, each in enumerate(raw)
            )
        return self._compiled[place]

    def _step(self, raw: Any, place: ConfigLocation) -> PlacedStep:
        known, file = self._models, self._run.file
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
        fields = self._run.expressions.expand(entry, *place)
        step = file.validate(model, fields, place)
        return PlacedStep(name, file.name(place), step)
