"""Loading the plugins that the config lists, and running their hooks."""

import inspect
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from loguru import logger

from crawler.browser.adapter import Browser
from crawler.browser.steps.actions import BUILTIN_STEPS
from crawler.net.auth.saved_state import SavedState
from crawler.plugins.registry import (
    ENTRY_POINT_GROUP,
    Plugin,
    find_plugin,
    make_registry,
)
from utils.config.expressions import ExpressionError, Expressions
from utils.config.loading import ConfigFile, ConfigLocation
from utils.config.settings import Config, PluginEntry
from utils.config.values import Model
from utils.errors import Docs2VaultError
from utils.secrets import Secrets


def _playwright(config: Config, state: SavedState) -> Browser:
    from crawler.browser.chromium.client import PlaywrightClient

    return PlaywrightClient(config, state)


class PluginHost:
    """Loads the configured plugins, and starts and stops them."""

    def __init__(
        self, config: Config, file: ConfigFile, secrets: Secrets
    ) -> None:
        self._file, self._expressions = file, Expressions({}, secrets)
        # Each plugin's name and settings, for the workers to load it too.
        self.listed: list[tuple[str, dict[str, Any]]] = []
        self._plugins = [
            self._load(entry, ("plugins", index))
            for index, entry in enumerate(config.plugins)
        ]
        try:
            self.registry = make_registry(self._plugins)
        except Exception as error:
            raise file.error(
                ("plugins",), f"a plugin failed to register: {error!r}"
            ) from None
        for name, step in BUILTIN_STEPS.items():
            self.registry.add_step(name, step)
        self.registry.add_browser("playwright", _playwright)

    def _load(self, entry: PluginEntry, place: ConfigLocation) -> Plugin:
        if entry.name in dict(self.listed):
            raise self._file.error(place, f"{entry.name} is listed twice")
        try:
            plugin = find_plugin(entry.name)
        except Exception as error:
            problem = f"the plugin {entry.name} does not load: {error!r}"
            raise self._file.error(place, problem) from None
        if not (isinstance(plugin, type) and issubclass(plugin, Plugin)):
            raise self._file.error(
                place,
                f"no installed package offers a Plugin named {entry.name} "
                f"in the entry point group {ENTRY_POINT_GROUP}",
            )
        place = (*place, "settings")
        try:
            raw = self._expressions.expand_all(entry.settings)
        except ExpressionError as error:
            raise self._file.error(place, str(error)) from None
        settings = self._file.validate(plugin.Settings or Model, raw, place)
        self.listed.append((entry.name, raw))
        try:
            return plugin(settings if plugin.Settings else None)
        except Exception as error:
            problem = (
                f"the plugin {entry.name} refuses its settings: {error!r}"
            )
            raise self._file.error(place, problem) from None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as started:
            for (name, _), plugin in zip(
                self.listed, self._plugins, strict=True
            ):
                try:
                    await _finish(plugin.start())
                except Exception as error:
                    raise Docs2VaultError(
                        f"The plugin {name} failed to start: {error!r}."
                    ) from None
                started.push_async_callback(_stop, name, plugin)
            yield


async def _finish(result: object) -> None:
    if inspect.isawaitable(result):
        await result


async def _stop(name: str, plugin: Plugin) -> None:
    try:
        await _finish(plugin.stop())
    except Exception as error:
        logger.warning("The plugin {} failed to stop: {!r}.", name, error)
