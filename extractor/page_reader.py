"""Parses a page, and finds the profile of its generator."""

from collections.abc import Sequence

from lxml.etree import XPath

from extractor.dom.composing import read_document
from extractor.dom.links import LinkResolver
from extractor.dom.restoring import restore
from extractor.dom.routes import has_routes
from extractor.generators import BUILTIN_PROFILES, Profile
from extractor.main_content.deletions import BY_PLUGIN, doubt_deletions
from extractor.survey.scripts import PageScripts
from utils.errors import PageError
from utils.records.analysis import ExtractOptions, Source

_NO_PROFILE = Profile(name="")
_SHOWN = XPath(
    "body//text()[normalize-space()]"
    "[not(parent::script or parent::style or parent::a[@href])]",
    smart_strings=False,
)


class ParsedPage:
    """A page as its profile has prepared it, before anything is removed.

    Selectors are matched against `document`. `doubts` are about the text that
    a plugin's profile has deleted. `loose_fragments` match no element, and are
    taken for routes if the browser has seen them change the content.
    """

    def __init__(
        self,
        source: Source,
        options: ExtractOptions,
        profiles: Sequence[Profile],
    ) -> None:
        self.source, self.options, url = source, options, source.url
        self.document = document = read_document(source, options.max_nesting)
        self.scripts = PageScripts(document)
        self.profile = profile = self._choose_profile(profiles)
        if source.plain:
            plain = read_document(source.plain, options.max_nesting)
            acted_on = options.has_steps or bool(profile.before_capture)
            restore(document, plain, url, acted_on=acted_on)
        is_plugin = profile.prepare and profile not in BUILTIN_PROFILES
        before = _SHOWN(document) if is_plugin else []
        if profile.prepare:
            profile.prepare(document)
        deleted = ((f"profile {profile.name}", text) for text in before)
        self.doubts = doubt_deletions(deleted, document, BY_PLUGIN)
        self.loose_fragments = self.scripts.loose_fragments(profile, url)
        is_routed = has_routes(document, url)
        routes = self.loose_fragments if is_routed else frozenset()
        self.resolver = LinkResolver(
            document, url, profile.hash_routes, routes
        )

    def _choose_profile(self, profiles: Sequence[Profile]) -> Profile:
        if not (name := self.options.profile):
            return self.scripts.recognise(profiles) or _NO_PROFILE
        for profile in profiles:
            if profile.name == name:
                return profile
        raise PageError(f"there is no profile named {name!r}")
