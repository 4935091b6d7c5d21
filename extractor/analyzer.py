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
from extractor.dom.corrections import Corrections
from extractor.dom.links import LinkResolver, find_links
from extractor.dom.routes import has_routes
from extractor.dom.xslt import as_html
from extractor.generators import Profile
from extractor.main_content.cleaner import HTMLCleaner
from extractor.main_content.deletions import prepare
from extractor.main_content.extractor import Extracted, HTMLExtractor
from extractor.main_content.suggestions import candidate_selectors
from extractor.main_content.template_lookup import TemplateLookup
from extractor.page_reader import read_page
from extractor.rewrites.images import diagrams_in
from extractor.styles.drawings import complete_drawing
from extractor.styles.library import PageSheets, SheetLibrary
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
from extractor.survey.scripts import PageScripts
from extractor.template.learner import learn_template
from extractor.template.sample_page import SamplePage
from utils import urls
from utils.records.analysis import (
    ONLY_SHOWN,
    Analysis,
    Explanation,
    ExtractOptions,
    ManualContext,
    PageKind,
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
            document, _, profile = read_page(source, options, self._profiles)
            prepare(document, profile)
            resolver = LinkResolver(document, source.url, profile.hash_routes)
            is_front = urls.page_key(source.url) in fronts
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
        source = as_html(source, fetch)
        document, scripts, profile = read_page(source, options, self._profiles)
        prepared_away = prepare(document, profile)
        loose = scripts.loose_fragments(profile, source.url)
        routes = loose if has_routes(document, source.url) else frozenset()
        resolver = LinkResolver(
            document, source.url, profile.hash_routes, routes
        )
        analysis = _survey(document, resolver, scripts, profile, options)
        is_index = is_frame_holder(document) or page_kinds.is_generated_index(
            document, source.url, profile
        )
        refreshes = page_kinds.refreshes(document, resolver, source.refresh)
        onward = chain(*analysis.links.values(), (r.target for r in refreshes))
        if not options.always_save and is_bot_check(
            document, source.url, onward
        ):
            return replace(analysis, kind="wall")
        sheets = PageSheets(None, {})
        if profile.reads_sheets and not is_index:
            sheets = self._sheets.of_page(document, resolver.base_url)
        elif not is_index:
            host = urls.split(source.url).host
            kept = self._sheets.of_page(document, resolver.base_url, host)
            sheets = PageSheets(None, dict.fromkeys(kept.digests, ONLY_SHOWN))
        styles = read_styles(document, sheets.sheets)
        for drawing in () if is_index else diagrams_in(document):
            cascade = cascade_for(sheets.sheets or ())
            complete_drawing(drawing, resolver.base_url, cascade, fetch)
        corrections = Corrections(document, options)

        cleaner = HTMLCleaner(options.explain, options.keep_text)
        candidates = candidate_selectors(document) if options.explain else ()
        templates = context.templates if options.learn_template else {}
        manual = urls.page_key(analysis.manual or source.url)
        template = TemplateLookup(
            template_for(templates, manual), source.rendered
        )
        extractor = HTMLExtractor(document, resolver, cleaner, template)
        found = extractor.extract(options, profile, bool(corrections.title))
        corrections.restore_kept(found.root)
        sample = _sample(found.root)
        redirect = page_kinds.redirect_target(refreshes, sample)
        kind: PageKind = "redirect" if redirect else "index"
        if not redirect and options.always_save:
            kind = "page"
        elif not redirect and not is_index:
            kind = _kind_of_content(found, resolver, sample)
        looks_empty = len(sample) < _SAMPLE_LENGTH and (
            page_kinds.looks_empty(found.root)
        )
        group = script_group(
            scripts,
            profile,
            resolver,
            found.root,
            looks_empty=looks_empty and kind == "page",
            has_loose_fragments=bool(loose),
        )
        if kind == "index" and page_kinds.awaits_query(source.url):
            # Its scripts would only load the search index.
            group = ScriptGroup()
        analysis = replace(
            analysis,
            script_group=group.name,
            script_effect=group.effect,
            script_urls=group.unread,
            kind=kind,
            title=corrections.title or found.title,
            redirect=redirect,
            sheets=sheets.digests | digests,
            language=language_of(document, sample or found.title),
        )

        def explained(analysis: Analysis) -> Analysis:
            if not options.explain:
                return analysis
            explanation = Explanation(
                found.rule,
                candidates,
                tuple(cleaner.removed),
                extractor.layout,
            )
            return replace(analysis, explanation=explanation)

        if kind != "page":
            return explained(analysis)

        empty_shell = bool(analysis.script_group) and (
            looks_empty or (bool(profile.wait_for) and not source.rendered)
        )
        content = Content(
            found.root,
            source.url,
            resolver.base_url,
            analysis.title,
            profile.name,
            options.flavor,
            profile.hash_routes,
            language=analysis.language,
            styles=styles,
            keep_text=options.keep_text,
            routes=routes,
            has_chosen_title=bool(corrections.title),
        )
        doubts = (*found.doubts, *prepared_away)
        extraction = _fingerprint_of(content, source, doubts, found.copyright)
        analysis = replace(
            analysis,
            empty_shell=empty_shell,
            template_use=template.use(extraction),
        )
        if extraction == context.known_extraction:
            return analysis
        compiled = self._converter.convert(content)
        for name, text in content.removed:
            cleaner.note(f"rewrite {name}", text)
        compiled = replace(
            compiled,
            doubts=doubts + compiled.doubts,
            copyright=found.copyright,
        )
        return explained(replace(analysis, compiled=compiled))


def _fingerprint_of(content: Content, source: Source, *more: object) -> int:
    """Equal for two extractions of one source that convert alike."""
    settings = (content.title, content.profile, content.flavor, more)
    return fingerprint(
        tostring(content.root, encoding="unicode"),
        repr((settings, content.keep_text, source.rendered)),
    )


def _survey(
    document: HtmlElement,
    resolver: LinkResolver,
    scripts: PageScripts,
    profile: Profile,
    options: ExtractOptions,
) -> Analysis:
    """What is read from the whole page, before anything is removed."""
    navigation = read_navigation(
        document,
        resolver.page_url,
        profile.navigation,
        resolver.resolve,
    )
    links = find_links(document, resolver)
    links["navigation"] = tuple(dict.fromkeys(navigation.urls()))
    guesses: dict[str, tuple[str, ...]] = {}
    if not profile.wait_for:
        guesses, menus = read_guesses(
            document, resolver, in_attributes=not profile.index_files
        )
        navigation = replace(navigation, menus=navigation.menus + menus)
    skipped: dict[str, None] = {}
    if profile.skip and not options.keep_generated:
        # The user may have started inside such a folder on purpose.
        skip = tuple(
            each
            for each in profile.skip
            if not _is_skipped(resolver.page_url, (each,))
        )
        for name, found in links.items():
            if unwanted := [url for url in found if _is_skipped(url, skip)]:
                skipped.update(dict.fromkeys(unwanted))
                links[name] = tuple(u for u in found if u not in skipped)
        for name, found in guesses.items():
            guesses[name] = tuple(u for u in found if not _is_skipped(u, skip))
    return Analysis(
        kind="page",
        profile=profile.name,
        manual=scripts.manual(profile, resolver),
        edition=edition_of(document),
        links={name: found for name, found in links.items() if found},
        skipped=tuple(skipped),
        indexes=tuple(
            profile.choose_index(each, links)
            for each in scripts.site_indexes(profile, resolver.base_url)
        ),
        navigation=navigation,
        guesses=guesses,
        canonical=page_kinds.canonical_of(document, resolver),
    )


@lru_cache(maxsize=16384)
def _is_skipped(url: str, patterns: tuple[str, ...]) -> bool:
    path = urls.split(url).path
    return any(re.search(pattern, path) for pattern in patterns)


def _kind_of_content(
    found: Extracted, resolver: LinkResolver, sample: str
) -> PageKind:
    if page_kinds.is_search_page(resolver.page_url, found.root, sample):
        return "index"
    if len(sample) >= _SAMPLE_LENGTH:
        return "page"
    if page_kinds.is_frame_shell(found.root, resolver, sample):
        return "index"
    return notice_kind(found.root, found.title, sample) or "page"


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
