"""Loading the plugins that the config lists, and running their hooks."""

import atexit
import gc
import inspect
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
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
from crawler.settings import RunSettings
from utils.config.loading import ConfigLocation
from utils.config.settings import Config, PluginEntry
from utils.config.values import Model
from utils.errors import Docs2VaultError


def _playwright(config: Config, state: SavedState) -> Browser:
    from crawler.browser.chromium.client import PlaywrightClient

    return PlaywrightClient(config, state)


class PluginHost:
    """Loads the configured plugins, and starts and stops them."""

    def __init__(self, run: RunSettings) -> None:
        self._file, self._expressions = run.file, run.expressions
        # Each plugin's name and settings, for the workers to load it too.
        self.listed: list[tuple[str, dict[str, Any]]] = []
        self._plugins = {
            entry.name: self._load(entry, ("plugins", index))
            for index, entry in enumerate(run.config.plugins)
        }
        with self._blaming(("plugins",), "a plugin failed to register"):
            self.registry = make_registry(list(self._plugins.values()))
        self.registry.steps = BUILTIN_STEPS | self.registry.steps
        self.registry.add_browser("playwright", _playwright)

    def _load(self, entry: PluginEntry, place: ConfigLocation) -> Plugin:
        name = entry.name
        if name in dict(self.listed):
            raise self._file.error(place, f"{name} is listed twice")
        # A file that a plugin leaves open is written out only when Python
        # collects garbage at exit, which `main.py` would otherwise skip.
        atexit.unregister(gc.freeze)
        with self._blaming(place, f"the plugin {name} does not load"):
            plugin = find_plugin(name)
        if not (isinstance(plugin, type) and issubclass(plugin, Plugin)):
            raise self._file.error(
                place,
                f"no installed package offers a Plugin named {name} "
                f"in the entry point group {ENTRY_POINT_GROUP}",
            )
        place = (*place, "settings")
        raw = self._expressions.expand(entry.settings, *place)
        settings = self._file.validate(plugin.Settings or Model, raw, place)
        self.listed.append((name, raw))
        with self._blaming(place, f"the plugin {name} refuses its settings"):
            return plugin(settings if plugin.Settings else None)

    @contextmanager
    def _blaming(self, place: ConfigLocation, problem: str) -> Iterator[None]:
        """Report whatever a plugin raises as a mistake in the config."""
        try:
            yield
        except Exception as error:
            raise self._file.error(place, f"{problem}: {error!r}") from None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as started:
            for name, plugin in self._plugins.items():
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
