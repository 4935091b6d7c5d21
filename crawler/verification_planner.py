"""Decides which stored pages are compared with their rendering in a browser.

Such a comparison is a *verification*: a task of the kind `VERIFY`.
"""

from crawler.context import RunContext
from crawler.file_types import looks_like_file
from crawler.visit.render_policy import BY_SCRIPT, RenderPolicy
from crawler.visit.results import LoadedPage
from storage.mirror import Mirror
from utils.records.tasks import Task, TaskKind
from utils.urls import page_key

# Verifying waits this many levels, so that starting Chromium holds up nothing.
_VERIFY_LATER = 2


class VerificationPlanner:
    """Queues verifications, and stores which script groups need a browser."""

    def __init__(self, context: RunContext, mirror: Mirror) -> None:
        self._queue, self._sources = mirror.queue, mirror.sources
        self._policy = RenderPolicy(context, mirror.sources)
        self._new_tasks: list[Task] = []

    def plan_for_page(
        self, page: Task, loaded: LoadedPage, kind: TaskKind
    ) -> None:
        """`kind` is the kind of the task that has just loaded the page."""
        group = loaded.plain.script_group
        if loaded.kept.rendered:
            if group and not self._sources.group_needs_browser(group):
                self._learn_from_rendering(page, loaded, kind)
        elif not (kind is TaskKind.VERIFY or loaded.shortfall) and (
            self._policy.should_verify(
                page.url, group, sampling=kind is not TaskKind.REBUILD
            )
            or loaded.awaits_browser
            or (
                kind is TaskKind.REBUILD
                and self._policy.reason_to_render(page.url, loaded.plain)
            )
        ):
            self._verify_later(page)

    def plan_for_unchanged_page(self, page: Task) -> None:
        _, group = self._sources.rendering_of(page.key)
        if self._policy.should_verify(page.url, group, sampling=True):
            self._verify_later(page)

    def take_new_tasks(self) -> list[Task]:
        """The samples that were queued since the last call."""
        tasks, self._new_tasks = self._new_tasks, []
        return tasks

    def _learn_from_rendering(
        self, page: Task, loaded: LoadedPage, kind: TaskKind
    ) -> None:
        """Decide whether the other pages with these scripts need rendering."""
        group = loaded.plain.script_group
        is_dynamic = loaded.proves_group_dynamic
        others: list[tuple[str, str]] = []
        added = loaded.analysis.links.get(BY_SCRIPT, ())
        if added and kind is TaskKind.VERIFY and not loaded.plain.indexes:
            if self._sources.renderings_in_group(group, 2) < 2:
                others = self._sources.unrendered_in_group(group)[-1:]
            else:
                is_dynamic = not all(
                    self._queue.state_of(page_key(url), TaskKind.PAGE)
                    for url in added
                    if not looks_like_file(url)
                )
        if is_dynamic:
            self._sources.set_group(group, needs_browser=True)
            others = self._sources.unrendered_in_group(group)
        for key, url in others:
            self._queue.add(
                page._replace(kind=TaskKind.VERIFY, key=key, url=url)
            )

    def _verify_later(self, page: Task) -> None:
        depth = page.depth + _VERIFY_LATER
        task = page._replace(kind=TaskKind.VERIFY, depth=depth)
        if self._queue.add(task):
            self._new_tasks.append(task)
