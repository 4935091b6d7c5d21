"""Keeps each manual's template in step with the pages that are stored.

A first template is learnt from a manual's first pages, so that most pages are
converted only once. The final one is learnt from a sample that does not depend
on the crawl's order. Only the pages that it might change are read again.
"""

from collections import Counter

from loguru import logger
from msgspec.structs import replace

from crawler.committer import Committer
from crawler.context import RunContext
from crawler.crawler import DocumentationCrawler
from crawler.discovery import Discovery
from crawler.errors import PER_URL_ERRORS
from crawler.visit.kept_source import KeptSourceVisitor
from crawler.workers.pool import Workers
from storage.db.meta import Meta
from storage.db.templates import SampledPage, StoredSample
from storage.mirror import Mirror
from utils.records.analysis import Source
from utils.records.events import EventBus
from utils.records.tasks import Task, TaskKind
from utils.records.template import ENOUGH_PAGES, ManualTemplate
from utils.urls import page_key

# A template is learnt when a run has stored this many of a manual's pages.
# At the later counts, it is learnt again only if it already has rules.
_ALWAYS_LEARN_AT = (5, 20)
_LEARN_AGAIN_AT = (80, 320, 1280, 5120)
# A worker holds all of a sample in memory.
_MAX_SAMPLE_BYTES = 8 << 20


class TemplateKeeper:
    """Decides when to learn a template, and converts the affected pages."""

    def __init__(
        self,
        context: RunContext,
        mirror: Mirror,
        workers: Workers,
        committer: Committer,
        discovery: Discovery,
    ) -> None:
        self._mirror, self._store = mirror, mirror.templates
        self._workers, self._committer = workers, committer
        self._visitor = KeptSourceVisitor(context, mirror, workers)
        # Its own event bus, since each page has been announced once already.
        self._crawler = DocumentationCrawler(
            mirror,
            committer,
            discovery,
            EventBus(context.secrets),
            context.config.concurrency,
            max_pages=None,
        )
        self._pages_stored: Counter[str] = Counter()
        self._reconverted: set[str] = set()
        self._wants_fetch = self._is_update = False
        self._manuals_before_update: set[str] = set()

    async def apply(self) -> None:
        """Brings all templates, and then all pages, up to date."""
        if not self._store.needs_review:
            return
        await self.learn_all()
        if outdated := set(self._store.outdated_pages()):
            self._mirror.queue.rebuild(outdated)
            self._wants_fetch |= not outdated <= self._reconverted
            self._reconverted |= outdated
            self._committer.reports_reconversions = self._is_update
            try:
                await self._crawler.run(
                    self._visitor, [TaskKind.REBUILD], _do_nothing
                )
            finally:
                self._committer.reports_reconversions = False
                self._committer.new_pages_in.clear()
        self._store.set_needs_review(False)

    def take_fetch_request(self) -> bool:
        """Whether more may have been queued to fetch since the last call."""
        wants_fetch, self._wants_fetch = self._wants_fetch, False
        return wants_fetch

    async def learn_early(self) -> None:
        """Learns a manual's template when enough of its pages have come."""
        manuals = list(self._committer.new_pages_in)
        self._committer.new_pages_in.clear()
        for manual in manuals:
            self._pages_stored[manual] += 1
            count = self._pages_stored[manual]
            known = self._store.all().get(manual)
            is_due = count in _ALWAYS_LEARN_AT or (
                count in _LEARN_AGAIN_AT and known and known.digest()
            )
            if is_due and manual not in self._manuals_before_update:
                await self._learn(manual, is_early=True)

    def begin_fetching(self) -> None:
        """In an update, a template now changes only if its pages change."""
        if self._mirror.db.get_meta(Meta.UPDATING):
            self._is_update = True
            self._manuals_before_update = set(self._store.all())

    async def learn_all(self) -> None:
        manuals = self._store.manuals_to_learn()
        for manual in manuals:
            await self._learn(manual)
        # A manual with no layout of its own may share one with its neighbours.
        hosts = Counter(manual.partition("/")[0] for manual in manuals)
        shared_hosts = {
            host
            for manual in manuals
            if hosts[host := manual.partition("/")[0]] > 1
            and not self._store.all().get(manual, ManualTemplate()).layouts
        }
        for host in sorted(shared_hosts):
            await self._learn(host)
        for manual in self._store.all().keys() - {*manuals, *shared_hosts}:
            self._store.delete(manual)

    async def _learn(self, manual: str, *, is_early: bool = False) -> None:
        sample = self._store.sample(manual)
        short = [page for page in sample if not page.is_long]
        if is_early and len(short) >= ENOUGH_PAGES:
            # The crawl waits for this template, which will be replaced anyway.
            sample = short
        versions = [page.version for page in sample]
        before = self._store.stored_sample(manual)
        if versions == before.checked:
            return
        is_update = manual in self._manuals_before_update
        old = self._store.all().get(manual) if is_update else None
        if old and not _has_changed(sample, before.learnt_from):
            self._store.save(manual, old, before._replace(checked=versions))
            return
        try:
            new = await self._learn_from(manual, sample)
        except PER_URL_ERRORS as error:
            logger.warning(
                "The template of {} could not be learnt, so its pages may "
                "keep parts of the site's theme: {}",
                manual,
                error,
            )
            return
        if old:
            new = _with_old_rules(new, old)
            if new.digest() != old.digest():
                self._refetch_held_pages(manual)
        self._store.save(manual, new, StoredSample(versions, versions))

    def _refetch_held_pages(self, manual: str) -> None:
        """The old theme's selectors may have hidden their text."""
        for key in self._mirror.suspects.held_back(manual):
            self._mirror.queue.reopen(key)
            self._wants_fetch = True

    async def _learn_from(
        self, manual: str, sample: list[SampledPage]
    ) -> ManualTemplate:
        if len(sample) < ENOUGH_PAGES:
            return ManualTemplate()
        sources: list[Source] = []
        for page in sample:
            size = sum(len(each.body) for each in sources)
            if len(sources) >= ENOUGH_PAGES and size > _MAX_SAMPLE_BYTES:
                break
            if kept := self._mirror.sources.load(page.key):
                sources.append(kept.best if page.is_drawn else kept.fetched)
        starts = self._mirror.db.get_meta(Meta.START_URLS, [])
        front_pages = {manual, f"{manual}/", *map(page_key, starts)}
        return await self._workers.learn(sources, front_pages)


async def _do_nothing(task: Task) -> None:
    """Nothing is to be done before a page is converted again."""


def _has_changed(sample: list[SampledPage], learnt_from: list[int]) -> bool:
    """Whether most pages are new, in the sample or in one of its layouts."""
    changed = [page for page in sample if page.version not in learnt_from]
    sizes = Counter(page.layout for page in sample)
    return 2 * len(changed) > len(sample) or any(
        count >= ENOUGH_PAGES and 2 * count > sizes[layout]
        for layout, count in Counter(page.layout for page in changed).items()
    )


def _with_old_rules(
    new: ManualTemplate, old: ManualTemplate
) -> ManualTemplate:
    """A layout that an update has not replaced keeps its selectors.

    Otherwise one new page without the banner would bring it back everywhere.
    """
    layouts = list(new.layouts)
    for at, layout in enumerate(layouts):
        for before in old.layouts:
            shared = set(before.marks) & set(layout.marks)
            if before.content == layout.content and (
                2 * len(shared) >= len(before.marks)
            ):
                known = {drop.selector for drop in before.drops}
                added = (d for d in layout.drops if d.selector not in known)
                layouts[at] = replace(layout, drops=(*before.drops, *added))
                break
    return ManualTemplate(tuple(layouts), new.repeated | old.repeated)
