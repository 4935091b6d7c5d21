"""What the review page can ask for, apart from HTTP."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from crawler.commands.arguments import Arguments
from crawler.commands.crawl import make_context
from crawler.commands.plan import make_plan
from crawler.review import extraction
from crawler.review.corrections import (
    Correction,
    CorrectionWriter,
    config_path,
    corrections_in,
    url_pattern,
)
from crawler.review.overview import Json, Overview
from crawler.review.safe_html import markdown_html, original_html
from crawler.review.selector_choice import choose_selectors, describe
from crawler.review.site_files import SiteFiles
from crawler.visit.render_policy import RenderPolicy
from crawler.workers.pool import Workers
from extractor.dom.selecting import select
from storage.db.sources import KeptSource
from storage.mirror import is_in_use, open_mirror
from storage.vault.hrefs import absolute
from utils.errors import Docs2VaultError, PageError
from utils.records.analysis import Analysis, ExtractOptions, Source
from utils.secrets import Secrets

_SAMPLE_SIZE = 20
_SMALLEST_SAMPLE = 8
_SAMPLE_SECONDS = 0.4
_COUNT_SECONDS = 1.2
_EXAMPLES = 3
_BUSY = (
    "Another run is writing to this mirror. You can look at pages, but you "
    "cannot save until that run ends."
)


class PageView(NamedTuple):
    """The page that the user is correcting.

    `is_rendered`: its rendering is shown, and not its plain source.
    `whole_site`: the correction is for all manuals on the page's host.
    """

    key: str
    is_rendered: bool
    whole_site: bool


class Workspace:
    """One mirror and its settings, open for review.

    Only `save` and `undo` write. Use one method at a time.
    """

    def __init__(self, arguments: Arguments, secrets: Secrets) -> None:
        self._arguments, self.secrets = arguments, secrets
        self._writer = CorrectionWriter(arguments, secrets)
        self._stack = ExitStack()
        self._workers: Workers | None = None
        self._load()

    def _load(self) -> None:
        """Reads the mirror and the config again. A failure changes nothing."""
        arguments = self._arguments
        with ExitStack() as stack:
            mirror = stack.enter_context(
                open_mirror(arguments.dir, writable=False)
            )
            plan = make_plan(arguments, mirror.db)
            self._context = make_context(arguments, plan, self.secrets)
            self._mirror, self._plan = mirror, plan
            self._stack.close()
            self._stack = stack.pop_all()
        self.overview = Overview(mirror)
        self.files = SiteFiles(mirror, self._context.urls)
        self._document = lru_cache(maxsize=2 * _SAMPLE_SIZE)(self._parse)
        if self._workers is None:
            self._workers = self._context.make_workers(1)
        self._workers.take_sheets_from(mirror.sheets.kept_source)
        self._workers.take_templates_from(mirror.templates.for_url)

    async def start(self) -> None:
        """Starts the converter, so that the first page need not wait."""
        assert self._workers
        await self._workers.start()

    async def close(self) -> None:
        if self._workers:
            await self._workers.close()
        self._stack.close()

    def first_screen(self) -> Json:
        self._load()
        manuals = self.overview.manuals()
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
        return {"manuals": manuals, "config": config, "notice": notice}

    def original(self, key: str, is_rendered: bool) -> str:
        document = self._document(key, is_rendered)
        url = self._kept(key).fetched.url
        return original_html(document, url, self.files.has_picture)

    async def preview(self, key: str, correction: Correction | None) -> Json:
        """A page as the settings give it, with one unsaved correction."""
        kept = self._kept(key)
        options = self._options(kept.fetched)
        if correction:
            options = correction.applied_to(options)
        source, analysis = await self._convert(kept, options)
        profiles = self._context.registry.profiles
        template = self._mirror.templates.of_page(key)
        marks = extraction.PageMarks(source, options, profiles, template).all(
            analysis.explanation.removed if analysis.explanation else ()
        )
        manual, page = self.overview.pages.manual_of[key], analysis.compiled
        return self.overview.page(key) | {
            "manual": manual.root,
            "path": self._mirror.catalog.page_path(key),
            "rendered": source.rendered,
            "marks": [mark._asdict() for mark in marks],
            "markdown": page.fill(absolute) if page else "",
            "html": markdown_html(page) if page else "",
        }

    def selectors(self, view: PageView, number: int, kind: str) -> list[str]:
        """Selectors for the element with this number, best first."""
        here, *others = islice(
            self._sample(view, _SAMPLE_SECONDS), _SAMPLE_SIZE
        )
        return choose_selectors(list(here.iter())[number], kind, others)

    def count(self, view: PageView, selector: str) -> Json:
        """On how many pages a selector matches, and what it matches there.

        In a large manual only a sample is read, and the number is estimated.
        """
        here = self._document(view.key, view.is_rendered)
        numbers = {element: at for at, element in enumerate(here.iter())}
        read = touched = 0
        texts: dict[str, None] = {}
        for document in self._sample(view, _COUNT_SECONDS):
            matches = select(document, selector)
            read, touched = read + 1, touched + bool(matches)
            texts |= dict.fromkeys(filter(None, map(describe, matches[:3])))
        total = len(self._scope(view)[1])
        return {
            "pages": round(touched * total / read),
            "total": total,
            "exact": read == total,
            "examples": list(texts)[:_EXAMPLES],
            "elements": [numbers[each] for each in select(here, selector)],
        }

    async def save(self, view: PageView, correction: Correction) -> list[str]:
        root, keys = self._scope(view)
        match = url_pattern(root, set(keys), self.overview.urls)
        return await self._write(lambda: self._writer.save(match, correction))

    async def undo(self, match: str, entries: list[Correction]) -> list[str]:
        return await self._write(lambda: self._writer.undo(match, entries))

    async def _write(self, change: Callable[[], list[str]]) -> list[str]:
        if is_in_use(self._mirror.root):
            raise Docs2VaultError(_BUSY)
        try:
            return await asyncio.to_thread(change)
        finally:
            self._load()

    async def _convert(
        self, kept: KeptSource, options: ExtractOptions
    ) -> tuple[Source, Analysis]:
        """Also says whether the plain page or its rendering gave the text."""
        assert self._workers
        analyze = partial(self._workers.analyze, explain=True, options=options)
        plain = await analyze(kept.fetched)
        if not kept.rendered:
            return kept.fetched, plain
        rendered = await analyze(kept.rendered)
        context = self._context
        policy = RenderPolicy(
            context.urls, context.registry, self._mirror.sources
        )
        loaded = policy.combine(kept, plain, rendered)
        return kept.best if loaded.is_drawn else kept.fetched, loaded.analysis

    def _scope(self, view: PageView) -> tuple[str, list[str]]:
        """The folder and the pages that a correction is meant for."""
        pages = self.overview.pages
        manual = pages.manual_of[view.key]
        if not view.whole_site:
            return manual.root, pages.keys[manual]
        root = manual.root.partition("/")[0] + "/"
        return root, [key for key in pages.manual_of if key.startswith(root)]

    def _sample(self, view: PageView, seconds: float) -> Iterator[HtmlElement]:
        """This page, then others in its scope for as long as time allows."""
        deadline = time.monotonic() + seconds
        keys = dict.fromkeys([view.key, *self._scope(view)[1]])
        for at, key in enumerate(keys):
            if at >= _SMALLEST_SAMPLE and time.monotonic() > deadline:
                return
            parse = self._document if at < _SAMPLE_SIZE else self._parse
            yield parse(key, view.is_rendered)

    def _parse(self, key: str, is_rendered: bool) -> HtmlElement:
        kept = self._kept(key)
        source = kept.best if is_rendered else kept.fetched
        profiles = self._context.registry.profiles
        return extraction.parse(source, self._options(source), profiles)

    def _options(self, source: Source) -> ExtractOptions:
        return self._context.extract_options(source.url)

    def _kept(self, key: str) -> KeptSource:
        kept = self._mirror.sources.load(key)
        if kept is None or key not in self.overview.urls:
            raise PageError("The mirror does not hold this page.")
        return kept
