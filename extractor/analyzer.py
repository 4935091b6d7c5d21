"""Analyses one page: reads its links, extracts its content, converts it."""

import re
from collections.abc import Sequence, Set
from functools import lru_cache, partial
from itertools import chain

from lxml.etree import tostring
from lxml.html import HtmlElement
from msgspec.structs import replace

from extractor.converter import MarkdownConverter
from extractor.dom.content import Content
from extractor.dom.links import LinkResolver, find_links
from extractor.dom.style import Styles
from extractor.dom.xslt import as_html
from extractor.generators import Profile
from extractor.main_content.extractor import Extracted, HTMLExtractor
from extractor.main_content.template_lookup import TemplateLookup
from extractor.page_reader import ParsedPage
from extractor.rewrites.images import diagrams_in
from extractor.styles.drawings import complete_drawing
from extractor.styles.library import SheetLibrary
from extractor.styles.page import cascade_for, read_styles
from extractor.survey import page_kinds
from extractor.survey.edition import edition_of
from extractor.survey.guesses import read_guesses
from extractor.survey.language import language_of
from extractor.survey.menu_frames import is_frame_holder
from extractor.survey.menus import read_navigation
from extractor.survey.notices.bot_checks import is_bot_check
from extractor.survey.notices.error_pages import notice_kind
from extractor.survey.script_groups import ScriptGroup, script_group
from extractor.template.learner import learn_template
from extractor.template.sample_page import SamplePage
from utils import urls
from utils.records.analysis import (
    ONLY_SHOWN,
    Analysis,
    ExtractOptions,
    FetchFiles,
    ManualContext,
    Source,
)
from utils.records.template import ManualTemplate, template_for
from utils.text import fingerprint

_NO_CONTEXT = ManualContext()
# Enough of a page's text to tell its language, and that it is no notice.
_SAMPLE_LENGTH = 2000
_UNREAD = ("script", "style", "noscript", "template")


class PageAnalyzer:
    """Analyses pages, and learns templates from samples of them.

    A result depends only on the arguments and on the page's style sheets.
    """

    def __init__(
        self,
        profiles: Sequence[Profile],
        converter: MarkdownConverter,
        sheets: SheetLibrary | None = None,
    ) -> None:
        self._sheets = sheets or SheetLibrary()
        self._profiles = tuple(profiles)
        self._converter = converter

    def learn(
        self, pages: Sequence[tuple[Source, ExtractOptions]], fronts: Set[str]
    ) -> ManualTemplate:
        """The template of a sample. `fronts` are the keys of front pages."""
        sample = []
        for source, options in pages:
            page = ParsedPage(source, options, self._profiles)
            document, profile = page.document, page.profile
            resolver = LinkResolver(document, source.url, profile.hash_routes)
            is_front = resolver.page_key in fronts
            for body in document.findall("body")[:1]:
                sample.append(SamplePage(body, resolver, profile, is_front))
        drawn = sum(source.rendered for source, _ in pages)
        return learn_template(sample, are_drawn=2 * drawn > len(pages))

    def analyze(
        self,
        source: Source,
        options: ExtractOptions,
        context: ManualContext = _NO_CONTEXT,
    ) -> Analysis:
        digests: dict[str, str] = {}
        fetch = partial(self._sheets.files, digests=digests)
        page = ParsedPage(as_html(source, fetch), options, self._profiles)
        document, resolver = page.document, page.resolver
        analysis = _survey(page)
        refreshes = page_kinds.refreshes(document, resolver, source.refresh)
        onward = chain(*analysis.links.values(), (r.target for r in refreshes))
        is_checked = not options.always_save
        if is_checked and is_bot_check(document, source.url, onward):
            return replace(analysis, kind="wall")
        if is_frame_holder(document) or page_kinds.is_generated_index(
            document, source.url, page.profile
        ):
            analysis = replace(analysis, kind="index")
            styles = read_styles(document, None)
        else:
            styles, sheets = self._read_styles(page, fetch)
            digests = sheets | digests

        templates = context.templates if options.learn_template else {}
        manual = urls.page_key(analysis.manual or source.url)
        template = template_for(templates, manual)
        lookup = TemplateLookup(template, source.rendered)
        extractor = HTMLExtractor(document, resolver, lookup, options)
        found = extractor.extract(page.profile)
        analysis = replace(analysis, title=found.title, sheets=digests)
        analysis = _classify(page, analysis, found.root, refreshes)
        if analysis.kind == "page":
            content = _content_of(page, found, analysis.language, styles)
            doubts = (*found.doubts, *page.doubts)
            more = (doubts, found.copyright, digests)
            extraction = _fingerprint(content, source, more)
            analysis = replace(analysis, template_use=lookup.use(extraction))
            if extraction == context.known_extraction:
                return analysis
            compiled = self._converter.convert(content)
            for name, text in content.removed if options.explain else ():
                extractor.cleaner.note(f"rewrite {name}", text)
            doubts += compiled.doubts
            compiled = replace(
                compiled, doubts=doubts, copyright=found.copyright
            )
            analysis = replace(analysis, compiled=compiled)
        return replace(analysis, explanation=extractor.explanation())

    def _read_styles(
        self, page: ParsedPage, fetch: FetchFiles
    ) -> tuple[Styles, dict[str, str]]:
        """How each element looks, and the digests of the page's sheets."""
        document, base_url = page.document, page.resolver.base_url
        if page.profile.reads_sheets:
            sheets, digests = self._sheets.of_page(document, base_url)
        else:
            host = urls.split(page.source.url).host
            kept = self._sheets.of_page(document, base_url, host)
            sheets, digests = None, dict.fromkeys(kept.digests, ONLY_SHOWN)
        styles = read_styles(document, sheets)
        for drawing in diagrams_in(document):
            cascade = cascade_for(sheets or ())
            complete_drawing(drawing, base_url, cascade, fetch)
        return styles, digests


def _survey(page: ParsedPage) -> Analysis:
    """What is read from the whole page, before anything is removed."""
    document, resolver, profile = page.document, page.resolver, page.profile
    navigation = read_navigation(document, resolver, profile.navigation)
    links = find_links(document, resolver)
    links["navigation"] = tuple(dict.fromkeys(navigation.urls()))
    guesses: dict[str, tuple[str, ...]] = {}
    if not profile.wait_for:
        guesses, menus = read_guesses(
            document, resolver, in_attributes=not profile.index_files
        )
        navigation = replace(navigation, menus=navigation.menus + menus)
    skip = () if page.options.keep_generated else profile.skip
    # The user may have started inside such a folder on purpose.
    skip = tuple(e for e in skip if not _is_skipped(resolver.page_url, (e,)))
    skipped = (u for u in chain(*links.values()) if _is_skipped(u, skip))
    unwanted = tuple(dict.fromkeys(skipped)) if skip else ()
    for found in (links, guesses) if skip else ():
        for name, each in found.items():
            found[name] = tuple(u for u in each if not _is_skipped(u, skip))
    indexes = page.scripts.site_indexes(profile, resolver.base_url)
    return Analysis(
        kind="page",
        profile=profile.name,
        manual=page.scripts.manual(profile, resolver),
        edition=edition_of(document),
        links={name: found for name, found in links.items() if found},
        skipped=unwanted,
        indexes=tuple(profile.choose_index(each, links) for each in indexes),
        navigation=navigation,
        guesses=guesses,
        canonical=page_kinds.canonical_of(document, resolver),
    )


@lru_cache(maxsize=16384)
def _is_skipped(url: str, patterns: tuple[str, ...]) -> bool:
    path = urls.split(url).path
    return any(re.search(pattern, path) for pattern in patterns)


def _classify(
    page: ParsedPage,
    analysis: Analysis,
    content: HtmlElement,
    refreshes: list[page_kinds.Refresh],
) -> Analysis:
    """Adds what the content tells: the page's kind, language and scripts."""
    resolver, profile, kind = page.resolver, page.profile, analysis.kind
    sample = _sample(content)
    is_short = len(sample) < _SAMPLE_LENGTH
    if redirect := page_kinds.redirect_target(refreshes, sample):
        kind = "redirect"
    elif page.options.always_save:
        kind = "page"
    elif page_kinds.is_search_page(resolver.page_url, content, sample):
        kind = "index"
    elif kind == "page" and is_short:
        if page_kinds.is_frame_shell(content, resolver, sample):
            kind = "index"
        else:
            kind = notice_kind(content, analysis.title, sample) or "page"
    is_page = kind == "page"
    looks_empty = is_page and is_short and page_kinds.looks_empty(content)
    group = script_group(
        page.scripts,
        profile,
        resolver,
        content,
        looks_empty=looks_empty,
        has_loose_fragments=bool(page.loose_fragments),
    )
    if kind == "index" and page_kinds.awaits_query(resolver.page_url):
        # Its scripts would only load the search index.
        group = ScriptGroup()
    is_undrawn = is_page and profile.wait_for and not page.source.rendered
    return replace(
        analysis,
        kind=kind,
        redirect=redirect,
        language=language_of(page.document, sample or analysis.title),
        script_group=group.name,
        script_effect=group.effect,
        script_urls=group.unread,
        empty_shell=bool(group.name and (looks_empty or is_undrawn)),
    )


def _content_of(
    page: ParsedPage, found: Extracted, language: str, styles: Styles
) -> Content:
    return Content(
        found.root,
        page.source.url,
        page.resolver.base_url,
        found.title,
        page.profile.name,
        page.options.flavor,
        page.profile.hash_routes,
        language=language,
        styles=styles,
        keep_text=page.options.keep_text,
        routes=page.resolver.routes,
        has_chosen_title=found.has_chosen_title,
    )


def _fingerprint(content: Content, source: Source, more: object) -> int:
    """Equal for two extractions of one source that convert alike."""
    settings = (content.title, content.profile, content.flavor, more)
    return fingerprint(
        tostring(content.root, encoding="unicode"),
        repr((settings, content.keep_text, source.rendered)),
    )


def _sample(root: HtmlElement) -> str:
    """The start of the text, without reading all of a long page."""
    words: list[str] = []
    length = 0
    pending: list[HtmlElement | str] = [root]
    while pending and length <= _SAMPLE_LENGTH:
        item = pending.pop()
        if isinstance(item, str):
            if text := " ".join(item.split()):
                words.append(text)
                length += len(text)
        elif item.tag not in _UNREAD:
            for child in reversed(item):
                pending += (child.tail or "", child)
            pending.append(item.text or "")
    return " ".join(words)[:_SAMPLE_LENGTH]
