"""Visits that read the stored pages instead of the site, for `rebuild`."""

from functools import partial

from msgspec.structs import replace

from crawler.context import RunContext
from crawler.net.retries import with_retries
from crawler.visit.render_policy import RenderPolicy
from crawler.visit.results import Finished, IndexRead, Result, Trail
from crawler.workers.pool import Workers
from storage.db.sources import KeptSource
from storage.mirror import Mirror
from utils.records.analysis import Analysis, Source
from utils.records.tasks import Task


class KeptSourceVisitor:
    """Analyses a kept page again, and converts it only if it would change."""

    def __init__(
        self, context: RunContext, mirror: Mirror, workers: Workers
    ) -> None:
        self._context, self._mirror, self._workers = context, mirror, workers
        self._policy = RenderPolicy(context, mirror.sources)

    async def visit(self, task: Task, trail: Trail) -> Result:
        reread = partial(self._reread, task)
        return await with_retries(self._context, task.url, reread)

    async def revise(self, task: Task, trail: Trail, result: Result) -> Result:
        return result

    async def _reread(self, task: Task) -> Result:
        kept = self._mirror.sources.load(task.key) or self._refused(task)
        readers = self._context.registry.discovery_sources
        if kept is None or (task.role and task.role not in readers):
            return Finished()
        if task.role:
            listing = await self._workers.read_index(task.role, kept.fetched)
            return IndexRead(listing)
        analyze = partial(self._analyze, task.key)
        loaded = await self._policy.reread(kept, analyze)
        if loaded.analysis.kind not in ("page", "index"):
            # A page that was content when it was kept stays as it was.
            return Finished()
        return loaded

    async def _analyze(self, key: str, source: Source) -> Analysis:
        known = self._mirror.templates.extraction_of(key)
        analysis = await self._workers.analyze(source, known_extraction=known)
        if analysis.kind == "page" and analysis.compiled is None:
            return replace(analysis, compiled=self._mirror.compiled(key))
        return analysis

    def _refused(self, task: Task) -> KeptSource | None:
        """A refused page, if it is to be judged again.

        A page that was refused only for how the site behaved needs
        `always_save`.
        """
        kept, kind = self._mirror.sources.refused(task.key) or (None, "")
        is_wanted = self._context.urls.settings_for(task.url).always_save
        return kept if is_wanted or kind not in ("page", "index") else None
