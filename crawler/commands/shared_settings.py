"""The settings that travel with a vault, and how they meet this machine's.

The shared ones are untrusted input. Only the keys named here are read, so a
clone can name no plugin, program, proxy, file or secret.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from loguru import logger

from utils.config.loading import ConfigFile
from utils.config.settings import Config
from utils.errors import ConfigError
from utils.urls import split

Settings = dict[str, Any]

_SHARED = frozenset(
    "sites rules match additive start_urls allowed_domains path_prefixes "
    "include exclude only rewrites profile content_selectors remove_selectors "
    "keep_selectors treat_as keep_text always_save learn_template render "
    "wait_for keep_generated_pages download_large_files obey_robots "
    "requests_per_second priority limits max_depth max_query_variants "
    "max_url_length not_shared".split()
)
CREDENTIALS = ("auth", "headers", "before_capture")
# These shape the pages too, but they can run code. Only their names travel.
_NOT_SHARED = ("before_capture", "plugins")
_LAYERS = ("sites", "rules")


def shareable(config: Config, urls: Sequence[str] | None) -> Settings:
    """`urls` are the mirror's, or None if it mirrors the config's sites."""
    given = _given(config)
    given["sites"] = [s for s in given.get("sites", ()) if _bears_on(s, urls)]
    layers = [given, *given["sites"], *given.get("rules", ())]
    used = [key for key in _NOT_SHARED if any(e.get(key) for e in layers)]
    return shared_part(given | {"not_shared": used})


def merge_settings(last: Any, own: Any, shared: Any) -> Any:
    """The `shared` settings, with the changes from `last` to `own`."""
    if own == last:
        return shared
    if isinstance(own or last, list) and isinstance(shared, list):
        merged = merge_settings(*map(_by_name, (last, own, shared)))
        return list(merged.values())
    if isinstance(own, dict) and isinstance(shared, dict):
        last = last or {}
        merged = {
            key: merge_settings(last.get(key), own.get(key), shared.get(key))
            for key in shared | own
        }
        return {k: v for k, v in merged.items() if v not in (None, [])}
    return own


def with_shared(
    config: Config, shared: Settings, urls: Sequence[str] | None
) -> Config:
    """The config with the shared settings in place of its own."""
    given, shared = _given(config), dict(shared)
    own = shareable(config, urls).get("not_shared", ())
    named = str(shared.pop("not_shared", ""))
    for key in _NOT_SHARED:
        if key in named and key not in own:
            logger.warning(
                "This vault was made with `{}` in its config, which is not "
                "shared. Pages may differ without it. To use it, name a "
                "config that has it with --config.",
                key,
            )
    data = _private_part(given) | shared
    data["limits"] = given.get("limits", {}) | shared.get("limits", {})
    for name in _LAYERS:
        mine = _by_name(given.get(name))
        data[name] = [
            _private_part(mine.pop(key, {})) | each
            for key, each in _by_name(shared.get(name)).items()
        ] + [
            each
            for each in mine.values()
            if (name == "rules" and not shared_part(each).keys() - {"match"})
            or (name == "sites" and not _bears_on(each, urls))
        ]
    try:
        return ConfigFile().validate(
            Config, {k: v for k, v in data.items() if v not in ([], {})}
        )
    except ConfigError as error:
        raise ConfigError(
            f"The settings in output/.docs2vault/vault.json are wrong: {error}"
        ) from None


def without_stray_credentials(
    config: Config, urls: Sequence[str], own: Config, own_urls: Sequence[str]
) -> Config:
    """No login is used while the vault leads to a host that only it names."""
    named = set(_origins(own, own_urls))
    named |= {each.replace("http:", "https:", 1) for each in named}
    foreign = set(_origins(config, urls)) - named
    given = _given(config)
    stripped = filter_settings(given, lambda key: key not in CREDENTIALS)
    if not foreign or stripped == given:
        return config
    logger.warning(
        "Your logins, headers and steps are not used, because the vault's "
        "shared records name {}, and you have not. If you trust that address, "
        "add it to the `sites` of your config.",
        ", ".join(sorted(foreign)),
    )
    return ConfigFile().validate(Config, stripped)


def _origins(config: Config, urls: Sequence[str]) -> Iterator[str]:
    yield from (split(url).origin for url in urls)
    for site in config.sites:
        named = (*site.start_urls, *site.rewrites.values())
        yield from (split(url).origin for url in named)
        yield from (f"https://{host}" for host in site.allowed_domains)


def _given(config: Config) -> Settings:
    return config.model_dump(mode="json", exclude_unset=True)


def _bears_on(site: Settings, urls: Sequence[str] | None) -> bool:
    """A site lends its settings to the URLs on its hosts."""
    named = (*site["start_urls"], *site.get("rewrites", ()))
    hosts = {*(split(u).host for u in named), *site.get("allowed_domains", ())}
    return urls is None or any(split(url).host in hosts for url in urls)


def shared_part(settings: Any) -> Settings:
    found: Settings = {}
    for key, value in settings.items() if isinstance(settings, dict) else ():
        if key in _LAYERS:
            entries = map(shared_part, value if type(value) is list else ())
            value = [each for each in entries if each.keys() - {"match"}]
        elif key == "limits":
            value = shared_part(value)
        # Braces in `wait_for` would read this machine's environment.
        is_safe = key != "wait_for" or "{" not in str(value)
        if key in _SHARED and is_safe and value not in ([], {}):
            found[key] = value
    return found


def _private_part(layer: Settings) -> Settings:
    shared = shared_part(layer).keys() | _LAYERS
    return {key: value for key, value in layer.items() if key not in shared}


def filter_settings(given: Settings, keep: Callable[[str], bool]) -> Settings:
    """Filter the keys at the top, and in each site and rule."""
    return {
        k: [filter_settings(e, keep) for e in value] if k in _LAYERS else value
        for k, value in given.items()
        if keep(k)
    }


def _by_name(entries: list[Any] | None) -> dict[tuple[str, int], Any]:
    """A site is known by its start URLs, a rule by its pattern, and an
    additive rule by all that it says."""
    found, seen = {}, Counter[str]()
    for each in entries or ():
        fields = each if isinstance(each, dict) else {}
        name = str(fields.get("start_urls") or fields.get("match") or each)
        if fields.get("additive"):
            # Several people may each add a correction for the same pattern.
            name = json.dumps(each, sort_keys=True)
        seen[name] += 1
        found[name, seen[name]] = each
    return found
