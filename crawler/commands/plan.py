"""Which settings and which sites a command works with.

A mirror remembers its start URLs, its config file and its flavour.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from crawler.commands.arguments import Arguments, names_a_path
from crawler.commands.config_search import find_config
from crawler.commands.disk_sources import disk_sources
from crawler.commands.parser import make_parser
from crawler.commands.shared_settings import (
    CREDENTIALS,
    Settings,
    filter_settings,
    merge_settings,
    shareable,
    shared_part,
    with_shared,
    without_stray_credentials,
)
from crawler.context import RunContext
from crawler.scope import URLManager
from storage.db.database import MetadataDB
from storage.db.manuals import ManualStore
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.db.queue import CrawlQueue
from utils.config.loading import ConfigFile
from utils.config.settings import Config, Site
from utils.config.values import check_url
from utils.errors import ConfigError
from utils.records.manuals import ManualChoice, RemovedManual
from utils.urls import page_key, split

_MAY_HOLD_SECRETS = (*CREDENTIALS, "plugins", "proxy", "proxy_auth")
# The settings that affect the vault's files.
_VAULT_SETTINGS = frozenset(
    "sites rules match start_urls allowed_domains path_prefixes include "
    "exclude rewrites profile content_selectors remove_selectors flavor "
    "keep_generated_pages download_large_files render wait_for obey_robots "
    "trusted_hosts logout_pattern keep_text always_save "
    "keep_selectors treat_as additive learn_template".split()
)

# The settings that can bring more addresses into the mirror.
_SCOPE_SETTINGS = frozenset(
    "sites start_urls allowed_domains path_prefixes include rewrites "
    "download_large_files obey_robots trusted_hosts logout_pattern".split()
)


@dataclass
class Plan:
    """The settings and sites that a command works with.

    `urls` came from the command line, now or in an earlier run.
    """

    arguments: Arguments
    config: Config
    file: ConfigFile
    urls: tuple[str, ...]
    uses_config_sites: bool
    disk: dict[str, Path]
    only: tuple[str, ...]
    start_folders: list[str]
    # What `remember` stores, so that the next run can make the same plan.
    to_store: dict[Meta, Any]
    choice: ManualChoice | None = None
    # The manuals that stay removed, and those that this run brings back.
    removed: tuple[RemovedManual, ...] = ()
    returning: tuple[RemovedManual, ...] = ()

    @property
    def sites(self) -> list[Site]:
        configured = self.config.sites if self.uses_config_sites else ()
        return [*configured, *(Site(start_urls=(url,)) for url in self.urls)]

    @cached_property
    def scope(self) -> URLManager:
        render, choice = self.arguments.render, self.choice
        urls = URLManager(
            self.config, self.sites, render, choice, self.removed
        )
        for url in self.start_folders:
            urls.start_is_folder(url)
        return urls

    @cached_property
    def context(self) -> RunContext:
        secrets, root = self.arguments.secrets, self.arguments.dir
        return RunContext(
            self.config, self.file, self.scope, secrets, root, self.disk
        )

    def require_sites(self) -> None:
        if self.file.path and not self.sites:
            problem = "no site is configured; add a site, or give a URL"
            raise self.file.error(("sites",), problem)
        if not self.sites:
            raise ConfigError(make_parser().format_help())

    @property
    def fingerprint(self) -> str:
        """When this changes, some of the kept source is read again."""
        given = self._explicit_settings()
        settings = [
            filter_settings(given, lambda key: key in _VAULT_SETTINGS),
            [plugin.model_dump() for plugin in self.config.plugins],
            [self.urls, self.uses_config_sites, self.config.flavor],
            *self._limits_and_choice(),
        ]
        return _digest(settings)

    @property
    def read_with(self) -> dict[str, Any]:
        """The settings that affect every page, and not only single pages."""
        config, given = self.config, self._explicit_settings()
        scope = [
            filter_settings(given, lambda key: key in _SCOPE_SETTINGS),
            [self.urls, self.uses_config_sites, *self._limits_and_choice()],
        ]
        if any("download_large_files" in r for r in given.get("rules", ())):
            by_rule = [(r.match, r.download_large_files) for r in config.rules]
            scope.append(by_rule)
        layers = [config.exclude, *(site.exclude for site in config.sites)]
        return {
            "plugins": _digest([each.model_dump() for each in config.plugins]),
            "scope": _digest(scope),
            "excludes": [
                f"{at} {p}" for at, e in enumerate(layers) for p in e
            ],
        }

    def _limits_and_choice(self) -> list[object]:
        limits = self.config.limits
        chosen = [sorted(self.choice.chosen)] if self.choice else []
        depths = [limits.max_depth, limits.max_query_variants]
        return [depths, limits.max_url_length, *chosen]

    def _explicit_settings(self) -> dict[str, Any]:
        return self.config.model_dump(
            mode="json", exclude_unset=True, exclude={"flavor"}
        )

    def remember(self, db: MetadataDB) -> None:
        root, values = self.arguments.dir.resolve(), dict(self.to_store)

        def stored(path: Path) -> str:
            """A path in the mirror is relative, so that both can be moved."""
            is_inside = path.is_relative_to(root)
            return str(path.relative_to(root) if is_inside else path)

        values[Meta.ONLY] = self.only
        values[Meta.DISK_SOURCES] = {
            h: stored(p) for h, p in self.disk.items()
        }
        if self.file.path:
            values[Meta.CONFIG_PATH] = stored(self.file.path.resolve())
            values[Meta.CONFIG] = filter_settings(
                self._explicit_settings(), lambda k: k not in _MAY_HOLD_SECRETS
            )
            if self.arguments.config or self.uses_config_sites:
                values[Meta.CONFIG_WAS_CHOSEN] = True
        for key, value in values.items():
            db.set_meta(key, value)
        ManualStore(db).remember(self.choice)


def _digest(settings: object) -> str:
    return digest_of(json.dumps(settings, sort_keys=True).encode())


def make_plan(arguments: Arguments, db: MetadataDB) -> Plan:
    config, file = find_config(arguments, db)
    disk = disk_sources(arguments, db)
    new_urls = _new_urls(arguments, disk)
    old_urls = db.get_meta(Meta.URLS, [])
    if new_urls:
        # Forget the start URLs that never gave a page. They were probably
        # mistyped.
        failed = CrawlQueue(db).gave_no_content
        old_urls = [url for url in old_urls if not failed(page_key(url))]
    urls = tuple(dict.fromkeys([*old_urls, *map(as_url, new_urls)]))
    is_set = "flavor" in config.model_fields_set
    config_flavor = config.flavor if is_set else ""
    # The flag is remembered, until the config is changed to say otherwise.
    flavor = db.get_meta(Meta.FLAVOR, config.flavor)
    # A config that the user has not named does not reshape a new clone.
    follows_team = not arguments.config and (
        db.get_meta(Meta.IS_CLONE) and db.get_meta(Meta.OWN_SETTINGS) is None
    )
    is_changed = is_set and config_flavor != db.get_meta(Meta.CONFIG_FLAVOR)
    if is_changed and not follows_team:
        flavor = config.flavor
    overrides: dict[str, Any] = {"flavor": arguments.flavor or flavor}
    if arguments.concurrency:
        overrides["concurrency"] = arguments.concurrency
    uses_config_sites = db.get_meta(Meta.USES_CONFIG_SITES, not urls)
    if new_urls and not db.has_pages():
        uses_config_sites = False
    scope = None if uses_config_sites else urls
    shared = own = shareable(config, scope)
    own_urls = db.get_meta(Meta.OWN_URLS)
    if own_urls is not None:
        own_urls = tuple(dict.fromkeys([*own_urls, *map(as_url, new_urls)]))
        last = own if follows_team else _last_settings(arguments, file, db)
        pulled = shared_part(db.get_meta(Meta.SHARED_SETTINGS))
        shared = merge_settings(last, own, pulled)
        merged = config
        if shared != own:
            merged = with_shared(config, shared, scope)
        config = without_stray_credentials(merged, urls, config, own_urls)
    if disk:
        if uses_config_sites or {split(u).host for u in urls} - disk.keys():
            raise ConfigError(
                "A mirror holds either web sites or sources on disk, so that "
                "no web page can reach a file. Name another folder with --dir."
            )
        overrides["obey_robots"] = False
        if "download_large_files" not in config.model_fields_set:
            # A link that is left absolute would lead nowhere.
            overrides["download_large_files"] = True
    return Plan(
        arguments,
        config.model_copy(update=overrides),
        file,
        urls,
        uses_config_sites,
        disk,
        tuple(dict.fromkeys([*db.get_meta(Meta.ONLY, []), *arguments.only])),
        db.get_meta(Meta.START_FOLDERS, []),
        {
            Meta.URLS: urls,
            Meta.OWN_URLS: own_urls,
            Meta.SHARED_SETTINGS: shared,
            Meta.OWN_SETTINGS: own,
            Meta.USES_CONFIG_SITES: uses_config_sites,
            Meta.FLAVOR: overrides["flavor"],
            Meta.CONFIG_FLAVOR: config_flavor,
        },
    )


def _last_settings(
    arguments: Arguments, file: ConfigFile, db: MetadataDB
) -> Settings:
    """On a clone, another config file takes nothing away from the team."""
    remembered = arguments.dir / db.get_meta(Meta.CONFIG_PATH, "")
    is_other = file.path and file.path.resolve() != remembered.resolve()
    if is_other and db.get_meta(Meta.IS_CLONE):
        return {}
    return db.get_meta(Meta.OWN_SETTINGS) or {}


def _new_urls(arguments: Arguments, disk: dict[str, Path]) -> list[str]:
    if arguments.command not in ("crawl", "list") or not arguments.operands:
        return []
    urls = [word for word in arguments.operands if not names_a_path(word)]
    return [*urls, *(f"http://{host}/" for host in disk)]


def as_url(text: str) -> str:
    """Check a start URL. Drop its fragment, unless that is a hash route."""
    try:
        url, _, fragment = check_url(text).partition("#")
    except ValueError as error:
        raise ConfigError(f"{error}.") from None
    route = fragment.partition("?")[0]
    return f"{url}#{route}" if route.startswith(("/", "!/")) else url
