"""What the review page can ask for, apart from HTTP."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

from lxml.html import HtmlElement
from msgspec import Struct

from crawler.commands.arguments import Arguments
from crawler.commands.plan import make_plan
from crawler.review.corrections import (
    Correction,
    change_rules,
    config_path,
    corrections_in,
    url_pattern,
)
from crawler.review.extraction import PageMarks
from crawler.review.overview import Json, Overview
from crawler.review.safe_html import markdown_html, original_html
from crawler.review.selector_choice import choose_selectors, describe
from crawler.review.site_files import SiteFiles
from crawler.visit.render_policy import RenderPolicy
from crawler.workers.pool import Workers
from extractor.dom.selecting import select
from extractor.page_reader import ParsedPage
from storage.db.sources import KeptSource
from storage.mirror import is_in_use, open_mirror
from storage.vault.hrefs import absolute
from utils.config.settings import Rule
from utils.config.values import TREATMENTS, check_selector
from utils.errors import Docs2VaultError, PageError
from utils.records.analysis import Analysis, ExtractOptions, Source

_SAMPLE_SIZE = 20
_SMALLEST_SAMPLE = 8
_SAMPLE_SECONDS = 0.4
_COUNT_SECONDS = 1.2
_EXAMPLES = 3
_KINDS = ("content", "remove", "keep", *TREATMENTS)
_BUSY = (
    "Another run is writing to this mirror. You can look at pages, but you "
    "cannot save until that run ends."
)


class PageQuery(Struct):
    """What the review page sends with an action. Each uses some fields.

    `key` is the page that the user is correcting. With `rendered`, its
    rendering is shown, and not its plain source. With `whole_site`, the
    correction is for all manuals on the page's host.
    """

    key: str = ""
    rendered: bool = False
    whole_site: bool = False
    element: int = 0
    kind: str = ""
    selector: str = ""
    words: str = ""
    manual: str = ""
    match: str = ""
    entries: list[Correction] = []

    def correction(self) -> Correction:
        if self.kind not in _KINDS:
            raise ValueError(f"Choose one of {', '.join(_KINDS)}.")
        return Correction(self.kind, check_selector(self.selector.strip()))


class Workspace:
    """One mirror and its settings, open for review.

    Only `save` and `undo` write. Use one method at a time.
    """

    def __init__(self, arguments: Arguments) -> None:
        self._arguments, self.secrets = arguments, arguments.secrets
        self._stack = ExitStack()
        self._load()

    def _load(self) -> None:
        """Reads the mirror and the config again. A failure changes nothing."""
        arguments = self._arguments
        with ExitStack() as stack:
            mirror = stack.enter_context(
                open_mirror(arguments.dir, writable=False)
            )
            plan = make_plan(arguments, mirror.db)
            self._context = plan.context
            self._mirror, self._plan = mirror, plan
            self._stack.close()
            self._stack = stack.pop_all()
        self._overview = Overview(mirror)
        self.files = SiteFiles(mirror, self._context.urls)
        self._document = lru_cache(maxsize=2 * _SAMPLE_SIZE)(self._parse)
        self._workers.take_sheets_from(mirror.sheets.kept_source)
        self._workers.take_templates_from(mirror.templates.for_url)

    @cached_property
    def _workers(self) -> Workers:
        return self._context.make_workers(1)

    async def close(self) -> None:
        await self._workers.close()
        self._stack.close()

    async def overview(self, query: PageQuery) -> Json:
        self._load()
        manuals = self._overview.manuals()
        for manual in manuals:
            manual["corrections"] = [
                {"match": rule.match, "entries": corrections_in(rule)}
                for rule in self._context.urls.rules_for(manual["url"])
                if rule.additive
            ]
        config, notice = "", _BUSY if is_in_use(self._mirror.root) else ""
        try:
            path = config_path(self._arguments, self._plan, self._mirror)
            config = str(path.resolve())
        except Docs2VaultError as error:
            notice = str(error)
        # The converter starts while the user reads the screen.
        await self._workers.start()
        return {"manuals": manuals, "config": config, "notice": notice}

    async def search(self, query: PageQuery) -> Json:
        return self._overview.search(query.words, query.manual)

    def original(self, key: str, is_rendered: bool) -> str:
        document = self._document(key, is_rendered)
        url = self._kept(key).fetched.url
        return original_html(document, url, self.files.has_picture)

    async def preview(self, query: PageQuery) -> Json:
        """A page as the settings give it, with one unsaved correction."""
        key, kept = query.key, self._kept(query.key)
        options = self._context.extract_options(kept.fetched.url)
        if query.kind:
            options = query.correction().applied_to(options)
        source, analysis = await self._convert(kept, options)
        profiles = self._context.registry.profiles
        template = self._mirror.templates.of_page(key)
        removed = analysis.explanation.removed if analysis.explanation else ()
        marks = PageMarks(source, options, profiles, template, removed).all()
        manual, page = self._overview.pages.manual_of[key], analysis.compiled
        return self._overview.page(key) | {
            "manual": manual.root,
            "path": self._mirror.catalog.page_path(key),
            "rendered": source.rendered,
            "marks": [mark._asdict() for mark in marks],
            "markdown": page.fill(absolute) if page else "",
            "html": markdown_html(page) if page else "",
        }

    async def selectors(self, query: PageQuery) -> list[str]:
        """Selectors for the element with the query's number, best first."""
        sample = self._sample(query, _SAMPLE_SECONDS)
        here, *others = islice(sample, _SAMPLE_SIZE)
        element = list(here.iter())[query.element]
        return choose_selectors(element, query.kind, others)

    async def count(self, query: PageQuery) -> Json:
        """On how many pages a selector matches, and what it matches there.

        In a large manual only a sample is read, and the number is estimated.
        """
        selector = query.correction().selector
        here = self._document(query.key, query.rendered)
        numbers = {element: at for at, element in enumerate(here.iter())}
        read = touched = 0
        texts: dict[str, None] = {}
        for document in self._sample(query, _COUNT_SECONDS):
            matches = select(document, selector)
            read, touched = read + 1, touched + bool(matches)
            texts |= dict.fromkeys(filter(None, map(describe, matches[:3])))
        total = len(self._scope(query)[1])
        return {
            "pages": round(touched * total / read),
            "total": total,
            "exact": read == total,
            "examples": list(texts)[:_EXAMPLES],
            "elements": [numbers[each] for each in select(here, selector)],
        }

    async def save(self, query: PageQuery) -> list[str]:
        correction, (root, keys) = query.correction(), self._scope(query)
        match = url_pattern(root, set(keys), self._overview.urls)

        def is_replaced(rule: Rule) -> bool:
            replaced = map(correction.replaces, corrections_in(rule))
            return rule.match == match and all(replaced)

        return await self._write(is_replaced, correction.as_rule(match))

    async def undo(self, query: PageQuery) -> list[str]:
        def is_undone(rule: Rule) -> bool:
            entries = corrections_in(rule)
            return rule.match == query.match and entries == query.entries

        return await self._write(is_undone)

    async def _write(
        self, removes: Callable[[Rule], bool], *added: dict[str, Any]
    ) -> list[str]:
        if is_in_use(self._mirror.root):
            raise Docs2VaultError(_BUSY)
        try:
            return await asyncio.to_thread(
                change_rules, self._arguments, removes, added
            )
        finally:
            self._load()

    async def _convert(
        self, kept: KeptSource, options: ExtractOptions
    ) -> tuple[Source, Analysis]:
        """Also says whether the plain page or its rendering gave the text."""
        analyze = partial(self._workers.analyze, explain=True, options=options)
        policy = RenderPolicy(self._context, self._mirror.sources)
        loaded = await policy.reread(kept, analyze)
        return kept.best if loaded.is_drawn else kept.fetched, loaded.analysis

    def _scope(self, query: PageQuery) -> tuple[str, list[str]]:
        """The folder and the pages that a correction is meant for."""
        pages = self._overview.pages
        manual = pages.manual_of[query.key]
        if not query.whole_site:
            return manual.root, pages.keys[manual]
        root = manual.root.partition("/")[0] + "/"
        return root, [key for key in pages.manual_of if key.startswith(root)]

    def _sample(
        self, query: PageQuery, seconds: float
    ) -> Iterator[HtmlElement]:
        """This page, then others in its scope for as long as time allows."""
        deadline = time.monotonic() + seconds
        keys = dict.fromkeys([query.key, *self._scope(query)[1]])
        for at, key in enumerate(keys):
            if at >= _SMALLEST_SAMPLE and time.monotonic() > deadline:
                return
            parse = self._document if at < _SAMPLE_SIZE else self._parse
            yield parse(key, query.rendered)

    def _parse(self, key: str, is_rendered: bool) -> HtmlElement:
        kept = self._kept(key)
        source = kept.best if is_rendered else kept.fetched
        profiles = self._context.registry.profiles
        options = self._context.extract_options(source.url)
        return ParsedPage(source, options, profiles).document

    def _kept(self, key: str) -> KeptSource:
        kept = self._mirror.sources.load(key)
        if kept is None or key not in self._overview.urls:
            raise PageError("The mirror does not hold this page.")
        return kept


# What the page can ask for, by the last part of the request's path.
ACTIONS: dict[str, Callable[[Workspace, PageQuery], Awaitable[object]]] = {
    "overview": Workspace.overview,
    "search": Workspace.search,
    "preview": Workspace.preview,
    "selectors": Workspace.selectors,
    "count": Workspace.count,
    "save": Workspace.save,
    "undo": Workspace.undo,
}
