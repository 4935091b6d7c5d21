"""Plugins that use every extension point, and print what happens to them."""

from contextlib import asynccontextmanager

from crawler.plugin_api import (
    BrowserRequest,
    Listing,
    Plugin,
    PluginSettings,
    events,
)


class ShoutingBrowser:
    """It runs no script, and gives each page back with one word changed."""

    def __init__(self, config, state):
        print("browser made")

    @asynccontextmanager
    async def open_tab(self, relay):
        self._relay = relay
        yield self

    def set_timeout(self, seconds):
        """Nothing here waits."""

    async def goto(self, url):
        reply = await self._relay(BrowserRequest(url, "page"))
        self._html = reply.body.decode().replace("whisper", "SHOUT")

    async def settle(self, seconds):
        return True

    async def html(self):
        return self._html

    async def close(self):
        print("browser closed")


def keys_as_code(content):
    for element in content.root.find_class("key"):
        element.tag = "code"


def read_list(source, limit):
    return Listing(source.body.decode().split())


def announce(event):
    if isinstance(event, events.PageFinished):
        print("heard", event.outcome, event.url)


def fail(_):
    raise RuntimeError("out of order")


class First(Plugin):
    class Settings(PluginSettings):
        level: int

    def register(self, registry):
        registry.add_rewrite(keys_as_code)
        registry.add_discovery_source("list", read_list, ["pages.txt"])
        registry.add_filter("backwards", lambda text: text[::-1])
        registry.add_browser("shouting", ShoutingBrowser)
        registry.add_subscriber(announce)
        registry.add_subscriber(fail)

    def start(self):
        print(f"hook: first starts at {self.settings.level + 1}")

    def stop(self):
        print("hook: first stops")


class Second(Plugin):
    async def start(self):
        print("hook: second starts")

    async def stop(self):
        print("hook: second stops")
        fail(self)


class Careless(Plugin):
    """It never closes its file."""

    class Settings(PluginSettings):
        file: str

    def start(self):
        Careless.notes = open(self.settings.file, "w")  # noqa: SIM115
        Careless.notes.write("started")


class Broken(Plugin):
    start = fail
