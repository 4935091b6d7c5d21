"""Parses a page, and finds the profile of its generator."""

from collections.abc import Sequence

from lxml.html import HtmlElement

from extractor.dom.composing import read_document
from extractor.dom.restoring import restore
from extractor.generators import Profile
from extractor.survey.scripts import PageScripts
from utils.errors import PageError
from utils.records.analysis import ExtractOptions, Source

_NO_PROFILE = Profile(name="")


def read_page(
    source: Source, options: ExtractOptions, profiles: Sequence[Profile]
) -> tuple[HtmlElement, PageScripts, Profile]:
    document = read_document(source, options.max_nesting)
    scripts = PageScripts(document)
    profile = _profile_for(scripts, options.profile, profiles)
    if source.plain:
        restore(
            document,
            read_document(source.plain, options.max_nesting),
            source.url,
            acted_on=options.has_steps or bool(profile.before_capture),
        )
    return document, scripts, profile


def _profile_for(
    scripts: PageScripts, name: str | None, profiles: Sequence[Profile]
) -> Profile:
    if not name:
        return scripts.recognise(profiles) or _NO_PROFILE
    for profile in profiles:
        if profile.name == name:
            return profile
    raise PageError(f"there is no profile named {name!r}")
