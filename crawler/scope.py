"""Which URLs belong to the mirror, and which settings hold for each."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from utils.config.loading import ConfigLocation
from utils.config.settings import (
    ADDITIVE_KEYS,
    Config,
    PageSettings,
    RenderMode,
    Rule,
    Site,
)
from utils.records.manuals import ManualChoice, RemovedManual, is_removed
from utils.url_noise import without_noise
from utils.urls import folder_of, normalize, one_spelling, page_key, split


class ScopeDecision(NamedTuple):
    """Whether a URL belongs to the mirror, and the reason in words."""

    in_scope: bool
    reason: str


class _Scope:
    """The hosts and folders of one site, which begins at `starts`."""

    def __init__(self, site: Site, starts: Sequence[str]) -> None:
        self.site, self.starts = site, starts
        start_hosts = {split(url).host for url in starts}
        self.hosts = start_hosts | set(site.allowed_domains)
        paths = [one_spelling(path) for path in site.path_prefixes]
        self.prefixes = [
            h + path for h in sorted(self.hosts) for path in paths
        ]
        if not paths:
            self.prefixes = [page_key(folder_of(url)) for url in starts]
            self.prefixes += [
                f"{h}/" for h in sorted(self.hosts - start_hosts)
            ]

    def prefix_of(self, key: str) -> str | None:
        # `/guide` is let in by `/guide/`, to which servers redirect it.
        key += "/"
        return next(filter(key.startswith, self.prefixes), None)


class URLManager:
    """Decides which URLs are mirrored, and which settings apply to each.

    `sites` are mirrored. The sites in the config also lend their settings to
    URLs that the command line named.
    """

    def __init__(
        self,
        config: Config,
        sites: Sequence[Site],
        render_flag: RenderMode | None = None,
        choice: ManualChoice | None = None,
        removed: Sequence[RemovedManual] = (),
    ) -> None:
        self.choice, self._removed = choice, removed
        self.used_patterns: set[str] = set()
        self._config, self.render_flag = config, render_flag
        self._configured = [_Scope(s, s.start_urls) for s in config.sites]
        self._rewrites = [
            (old.partition("://")[2], new)
            for site in (*sites, *config.sites)
            for old, new in site.rewrites.items()
        ]
        self._mirrored = [
            _Scope(site, [self.rewrite(url) for url in site.start_urls])
            for site in sites
        ]
        self.start_urls = tuple(
            dict.fromkeys(u for scope in self._mirrored for u in scope.starts)
        )
        self._start_keys = set(map(page_key, self.start_urls))
        self.site_hosts = {h for scope in self._mirrored for h in scope.hosts}
        self._merged: dict[tuple[int, ...], PageSettings] = {}
        self.settings_for = lru_cache(maxsize=512)(self._settings_for)

    def start_is_folder(self, url: str) -> None:
        """A start URL `/docs` has turned out to be the folder `/docs/`."""
        for at, scope in enumerate(self._mirrored):
            starts = [f"{u}/" if u == url else u for u in scope.starts]
            self._mirrored[at] = _Scope(scope.site, starts)

    def rewrite(self, url: str) -> str:
        return without_noise(self.moved(url))

    def moved(self, url: str) -> str:
        """The current address of a URL on a host that has moved."""
        rest = url.partition("://")[2]
        for old, new in self._rewrites:
            if rest.startswith(old):
                return new + rest.removeprefix(old)
        return url

    def normalise(self, url: str) -> str | None:
        """A found URL as it would be requested, or None if it never is."""
        normal = normalize(url)
        return normal and self.rewrite(normal)

    def judge(self, url: str) -> ScopeDecision:
        """Whether a page is in scope, and by which rule."""
        return ScopeDecision(*self._decide(url))

    def _decide(self, url: str) -> tuple[bool, str]:
        key = page_key(url)
        if is_removed(key, self._removed):
            return False, "`remove` took its manual out"
        if self.choice and not self.choice.admits(key):
            return False, "it is not in a manual that --only chose"
        if key in self._start_keys:
            return True, "it is a start URL"
        reason = "it is outside the sites' folders"
        for scope in self._mirrored:
            if not (prefix := scope.prefix_of(key)):
                continue
            if pattern := self.excluded_by(url):
                return False, f"it matches the exclude pattern {pattern}"
            includes = (*self._config.include, *scope.site.include)
            if not includes:
                return True, f"it is under {prefix}"
            if pattern := self.first_match(includes, url):
                return True, f"it matches the include pattern {pattern}"
            reason = "it matches no include pattern"
        return False, reason

    def excluded_by(self, url: str) -> str | None:
        site = self.site_for(url)
        patterns = (*self._config.exclude, *(site.exclude if site else ()))
        return self.first_match(patterns, url)

    def first_match(self, patterns: Sequence[str], url: str) -> str | None:
        """Every pattern that matches is added to `used_patterns`.

        A pattern may spell Japanese out, or as the URL encodes it.
        """
        found = [
            each
            for each in patterns
            if re.search(each, url) or re.search(each, one_spelling(url))
        ]
        self.used_patterns.update(found)
        return next(iter(found), None)

    def patterns(self) -> dict[str, str]:
        """Each pattern in the config, with its kind."""
        found = dict.fromkeys((r.match for r in self._config.rules), "rule")
        for layer in (self._config, *(scope.site for scope in self._mirrored)):
            for kind in ("include", "exclude"):
                found |= dict.fromkeys(getattr(layer, kind), kind)
        return found

    def is_site_host(self, url: str) -> bool:
        return split(url).host in self.site_hosts

    def is_outside_start_folder(self, url: str) -> bool:
        """Whether a URL is out of scope only because of the start folder."""
        key = page_key(url)
        scopes = [s for s in self._mirrored if split(url).host in s.hosts]
        is_covered = any(
            s.site.path_prefixes or s.prefix_of(key) for s in scopes
        )
        return bool(scopes) and not (is_covered or self.excluded_by(url))

    def settings_in_use(self) -> Iterator[tuple[ConfigLocation, PageSettings]]:
        """Each layer of settings that can apply here, and its place."""
        yield (), self._config
        for index, site in enumerate(self._config.sites):
            if any(map(self.is_site_host, site.start_urls)):
                yield ("sites", index), site
        for index, rule in enumerate(self._config.rules):
            yield ("rules", index), rule

    def site_for(self, url: str) -> Site | None:
        """The configured site that holds a URL, or else shares its host."""
        key, host = page_key(url), split(url).host
        on_host = [each for each in self._configured if host in each.hosts]
        holding = [each for each in on_host if each.prefix_of(key)]
        return next((each.site for each in holding or on_host), None)

    def rule_for(self, url: str) -> Rule | None:
        """The first rule that matches, apart from the additive ones."""
        return next((r for r in self.rules_for(url) if not r.additive), None)

    def rules_for(self, url: str) -> list[Rule]:
        return [
            r for r in self._config.rules if self.first_match([r.match], url)
        ]

    def render_mode(self, url: str) -> RenderMode:
        return self.render_flag or self.settings_for(url).render

    def start_url_on(self, place: str) -> str:
        """The first start URL on a host or an origin, or the empty string."""
        for url in self.start_urls:
            if place in (split(url).host, split(url).origin):
                return url
        return ""

    def place_of(self, setting: str, url: str) -> ConfigLocation:
        """Where the config gives the value that holds for a URL."""
        rule, site = self.rule_for(url), self.site_for(url)
        if rule and setting in rule.model_fields_set:
            return ("rules", self._config.rules.index(rule), setting)
        if site and setting in site.model_fields_set:
            return ("sites", self._config.sites.index(site), setting)
        return (setting,)

    def _settings_for(self, url: str) -> PageSettings:
        site, rule = self.site_for(url), self.rule_for(url)
        additive = [each for each in self.rules_for(url) if each.additive]
        cache_key = tuple(map(id, (site, rule, *additive)))
        if cache_key not in self._merged:
            layers = [each for each in (self._config, site, rule) if each]
            self._merged[cache_key] = reduce(
                add_rule, additive, _merge(layers)
            )
        return self._merged[cache_key]


def _merge(layers: Sequence[PageSettings]) -> PageSettings:
    """The settings of several layers, of which the later ones win."""
    values: dict[str, Any] = {"headers": {}, "treat_as": {}}
    for layer in layers:
        for name in layer.model_fields_set & PageSettings.model_fields.keys():
            own = getattr(layer, name)
            if name == "headers":
                # A header in a rule must not remove the site's Authorization.
                own = values[name] | {k.lower(): v for k, v in own.items()}
            elif name == "treat_as" and own:
                # Its own selectors come first. `{}` clears the others.
                own = own | values[name] | own
            values[name] = own
    return PageSettings.model_construct(**values)


def add_rule(settings: PageSettings, rule: Rule) -> PageSettings:
    """What an additive rule sets comes first, and so wins."""
    added = {}
    for key in ADDITIVE_KEYS:
        old, new = getattr(settings, key), getattr(rule, key)
        added[key] = new | old | new if key == "treat_as" else (*new, *old)
    return settings.model_copy(update=added)
