"""An example plugin, for an invented generator with folded sections."""

from crawler.plugin_api import (
    Locator,
    Plugin,
    PluginSettings,
    Profile,
    Registry,
    Step,
    Tab,
)


class Unfold(Step):
    """Clicks until nothing matches, since a fold may hold further folds."""

    selector: Locator

    async def run(self, tab: Tab) -> None:
        while await tab.is_present(self.selector):
            await tab.click(self.selector, every=True)
            await tab.settle(self.timeout)


class Handbook(Plugin):
    class Settings(PluginSettings):
        folded: Locator = ".folded"

    def register(self, registry: Registry) -> None:
        registry.add_step("unfold", Unfold)
        registry.add_profile(
            Profile(
                name="handbook",
                marks=(r"generator Handbook",),
                content=("#sheet",),
                chrome=(".stamp",),
                before_capture=({"unfold": self.settings.folded},),
            )
        )
