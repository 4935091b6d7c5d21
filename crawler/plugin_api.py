"""All that a plugin may import. `docs/plugins.md` says what is promised."""

from crawler.auth.saved_state import SavedState
from crawler.browser.adapter import (
    Browser,
    BrowserError,
    BrowserReply,
    BrowserRequest,
    Relay,
    Tab,
)
from crawler.errors import NoBrowser
from crawler.plugins import Listing, Plugin, Registry
from crawler.steps.models import Locator, Step
from extractor.content import Content
from extractor.profiles import IndexFile, IndexPage, Profile
from utils import events
from utils.analysis import SiteIndex, Source
from utils.config_types import Model as PluginSettings

__all__ = [
    "Browser",
    "BrowserError",
    "BrowserReply",
    "BrowserRequest",
    "Content",
    "IndexFile",
    "IndexPage",
    "Listing",
    "Locator",
    "NoBrowser",
    "Plugin",
    "PluginSettings",
    "Profile",
    "Registry",
    "Relay",
    "SavedState",
    "SiteIndex",
    "Source",
    "Step",
    "Tab",
    "events",
]
