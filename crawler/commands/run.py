"""A crawl, an update or a rebuild, from the queue to the linked vault."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import AsyncExitStack, ExitStack

from loguru import logger

from crawler.commands.arguments import Arguments
from crawler.commands.changed_settings import queue_affected_pages
from crawler.commands.disk_sources import pages_on_disk
from crawler.commands.interrupts import InterruptHandler
from crawler.commands.periodic_linker import PeriodicLinker
from crawler.commands.plan import Plan
from crawler.commands.progress_display import show_progress
from crawler.commands.progress_estimator import ProgressEstimator
from crawler.commands.unused_patterns import (
    assume_patterns_are_used,
    describe_unused_patterns,
    remember_used_patterns,
)
from crawler.committer import Committer
from crawler.context import RunContext
from crawler.crawler import DocumentationCrawler, TaskVisitor
from crawler.discovery import Discovery
from crawler.templates import TemplateKeeper
from crawler.visit.kept_source import KeptSourceVisitor
from crawler.workers.pool import Workers
from storage.copies.folding import CopyFolder
from storage.db.meta import Meta
from storage.linker import Linker
from storage.mirror import Mirror
from storage.naming.namer import Namer
from storage.removal import ManualRemoval
from storage.status import Status
from storage.update.changes import Changes
from storage.update.dropped_assets import forget_dropped_assets
from storage.update.note.keeper import NoteKeeper
from storage.update.old_formats import (
    keep_old_bases,
    remember_withdrawn_pages,
)
from storage.update.report import write_refusal, write_report
from storage.update.snapshot import snapshot
from utils.cores import usable_cores
from utils.errors import EXIT_INTERRUPTED, Docs2VaultError
from utils.records.events import RunFinished, RunStarted
from utils.records.tasks import Cause, Task, TaskKind
from utils.terminal import show
from utils.urls import page_key

_FETCHING: tuple[TaskKind, ...] = (
    TaskKind.PAGE,
    TaskKind.ASSET,
    TaskKind.INDEX,
    TaskKind.VERIFY,
)
_ABOUT_REVIEW = (
    "The `review` command shows each page beside its original, and corrects "
    "mistakes."
)
_SET_BY_CONFIG = (Cause.SKIPPED, Cause.OUTSIDE, Cause.ROBOTS, Cause.REFUSED)


class MirrorRun:
    """One run: prepares the queue, crawls, writes the vault and reports."""

    def __init__(
        self,
        arguments: Arguments,
        plan: Plan,
        context: RunContext,
        mirror: Mirror,
    ) -> None:
        self._arguments, self._plan = arguments, plan
        self._context, self._mirror = context, mirror
        self._changes = Changes(mirror)
        config = context.config
        self._discovery = Discovery(
            context.urls,
            config.limits,
            context.registry,
            mirror,
        )
        self._committer = Committer(context, mirror, self._discovery)
        self._crawler = DocumentationCrawler(
            mirror,
            self._committer,
            self._discovery,
            context.bus,
            config.concurrency,
            max_pages=arguments.max_pages or config.max_pages_per_run,
        )
        is_offline = arguments.command == "rebuild"
        self._rebuilds_all, self._prints_summary = is_offline, True
        self._connection = None if is_offline else context.connect()
        self._interrupts = InterruptHandler()
        self._periodic_linker = PeriodicLinker(self._link_so_far)
        # What ended the run early, or went wrong beyond single URLs.
        self._problems: list[str] = []
        self._notes: list[str] = []
        self._undo: Callable[[], None] | None = None

    def run(self) -> int:
        with self._interrupts.handled():
            return asyncio.run(self._run())

    def convert_changed_pages(self) -> list[str]:
        """A quiet `rebuild` of only the pages whose settings have changed.

        It may run in any thread. Returns what the user should know of it.
        """
        self._rebuilds_all = self._prints_summary = False
        asyncio.run(self._run())
        return [*self._problems, *self._notes]

    async def _run(self) -> int:
        bus = self._context.bus
        for subscriber in self._context.registry.subscribers:
            bus.subscribe(subscriber)
        async with self._context.plugins.running():
            bus.publish(
                RunStarted(
                    self._arguments.command, self._context.urls.start_urls
                )
            )
            with ExitStack() as stack:
                # A resumed update has already written some of its pages.
                if self._arguments.command == "update" and (
                    not self._changes.updating
                ):
                    self._undo = stack.enter_context(snapshot(self._mirror))
                with self._mirror.db.transaction():
                    self._prepare_queue()
                try:
                    await self._work_through_queue()
                except Docs2VaultError as error:
                    self._problems.append(str(error))
                self._finish_vault()
            return self._report()

    def _prepare_queue(self) -> None:
        db, queue, arguments = (
            self._mirror.db,
            self._mirror.queue,
            self._arguments,
        )
        fingerprint = self._plan.fingerprint
        keep_old_bases(self._mirror)
        remember_withdrawn_pages(self._mirror)
        self._plan.remember(db, arguments)
        self._choose_names_and_merging()
        db.set_meta(Meta.START_URLS, self._context.urls.start_urls)
        queue.recover()
        settings_changed = (
            db.get_meta(Meta.FINGERPRINT, fingerprint) != fingerprint
        )
        db.set_meta(Meta.FINGERPRINT, fingerprint)
        if not settings_changed:
            assume_patterns_are_used(db, self._context.urls)
        if settings_changed:
            queue.forget([Cause.LIMIT])
            queue.retry(_SET_BY_CONFIG)
            self._drop_excluded()
            db.set_meta(Meta.MANUAL_SIZES, None)
        elif db.get_meta(Meta.IS_BEHIND):
            # The pulled pages were chosen by someone else's settings.
            self._drop_excluded()
        # Pages of two releases are not mixed, but a finished mirror stays.
        is_stale = db.get_meta(Meta.PAGES_ARE_STALE) and (
            arguments.command == "update" or queue.head(1, [TaskKind.PAGE])
        )
        is_stale = is_stale or (
            settings_changed and db.get_meta(Meta.PAGES_ARE_STALE)
        )
        if is_stale or self._rebuilds_all:
            self._mirror.templates.forget_results()
            queue.rebuild_all()
            db.set_meta(Meta.PAGES_ARE_STALE, False)
        elif settings_changed:
            queue_affected_pages(self._plan, self._context, self._mirror)
        db.set_meta(Meta.READ_WITH, self._plan.read_with)
        if arguments.force or self._rebuilds_all:
            self._mirror.catalog.touch_all()
        if arguments.retry_failed:
            queue.retry(set(Cause) - {Cause.LIMIT})
        if self._has_session():
            queue.retry([Cause.LOGIN])
        if arguments.command == "update":
            # Reading all of a source on disk costs no request. And an earlier
            # release did not fetch every index that is probed.
            quick = arguments.quick and not (
                self._context.is_on_disk or is_stale
            )
            self._changes.begin_update(quick=quick)
            NoteKeeper(self._mirror).begin()
        if self._plan.choice:
            queue.narrow_to(self._plan.choice)
        removal = ManualRemoval(self._mirror)
        removal.bring_back(self._plan.returning)
        removal.close_tasks()
        self._discovery.seed()
        self._discovery.seed_pages(each.url for each in self._plan.returning)
        if self._connection:
            self._discovery.seed_files(pages_on_disk(self._context))

    def _choose_names_and_merging(self) -> None:
        mirror, arguments = self._mirror, self._arguments
        afresh = arguments.command == "rebuild"
        Namer(mirror).choose(arguments.names, afresh=afresh)
        remembered = mirror.db.get_meta(Meta.MERGE)
        merges = remembered is not False
        merges = merges if arguments.merge is None else arguments.merge
        mirror.db.set_meta(Meta.MERGE, merges)
        if merges and not remembered and mirror.writer.conflicts.all():
            mirror.catalog.touch_all()

    def _drop_excluded(self) -> None:
        """Remove the pages that an exclude pattern now matches.

        A page that is merely outside the new start URLs stays, because the
        user may just have moved on to the next manual.
        """
        mirror, urls = self._mirror, self._context.urls
        mirror.queue.drop_failed_starts(set(map(page_key, urls.start_urls)))
        for page in mirror.pages():
            in_scope, reason = urls.judge(page.url)
            if not in_scope and urls.excluded_by(page.url):
                mirror.catalog.remove_page(page.key)
                mirror.sources.drop(page.key)
                task = Task(TaskKind.PAGE, page.key, page.url)
                mirror.queue.finish(task, Cause.SKIPPED, reason)

    def _has_session(self) -> bool:
        return self._connection is not None and any(
            map(
                self._connection[1].keeps_session,
                self._context.urls.start_urls,
            )
        )

    async def _work_through_queue(self) -> None:
        queue = self._mirror.queue
        rereads = bool(queue.head(1, [TaskKind.REBUILD]))
        fetches = self._connection and self._has_work()
        if not (rereads or fetches or self._mirror.templates.needs_review):
            return
        async with AsyncExitStack() as stack:
            stack.enter_context(show_progress(self._context.bus))
            stack.callback(self._mirror.assets.clear_incoming)
            workers = self._context.make_workers(usable_cores())
            stack.push_async_callback(workers.close)
            workers.take_sheets_from(self._mirror.sheets.kept_source)
            workers.take_templates_from(self._mirror.templates.for_url)
            self._templates = TemplateKeeper(
                self._context,
                self._mirror,
                workers,
                self._committer,
                self._discovery,
            )
            if rereads or fetches:
                await workers.start()
            if rereads:
                visitor = KeptSourceVisitor(
                    self._context, self._mirror, workers
                )
                await self._interrupts.cancellable(self._templates.learn_all())
                await self._crawl(visitor, workers, [TaskKind.REBUILD])
                await self._apply_templates()
            self._templates.begin_fetching()
            if not fetches:
                await self._apply_templates()
            await self._fetch(workers)

    async def _apply_templates(self) -> None:
        if not self._interrupts.requested:
            await self._interrupts.cancellable(self._templates.apply())

    async def _fetch(self, workers: Workers) -> None:
        if self._connection is None or self._interrupts.requested:
            return
        if not self._has_work():
            return
        # Imported while the workers start, and never for a finished mirror.
        from crawler.commands.session import open_session

        try:
            async with open_session(
                self._context, self._mirror, workers, *self._connection
            ) as visitor:
                await self._crawl(visitor, workers, _FETCHING)
                if self._has_reopened_manuals():
                    await self._crawl(visitor, workers, _FETCHING)
                await self._apply_templates()
                # Text that a template has kept may show more pictures.
                while (
                    self._templates.take_news()
                    and not self._interrupts.requested
                ):
                    await self._crawl(visitor, workers, _FETCHING)
                    await self._apply_templates()
        finally:
            if (
                self._has_session()
                and self._context.state.cookies.for_browser()
            ):
                self._context.state.save()

    def _has_work(self) -> bool:
        queue = self._mirror.queue
        return bool(queue.head(1, _FETCHING)) or self._has_reopened_manuals()

    def _has_reopened_manuals(self) -> bool:
        """Once the queue is empty, queue the manuals whose probes changed."""
        return (
            not self._mirror.queue.head(1, [TaskKind.PAGE, TaskKind.INDEX])
            and self._changes.quick.reopen_rebuilt()
        )

    async def _crawl(
        self,
        visitor: TaskVisitor,
        workers: Workers,
        kinds: Collection[TaskKind],
    ) -> None:
        estimator = ProgressEstimator(
            self._context, self._mirror, self._crawler, visitor, workers
        )
        # An update is judged as a whole, before any file is replaced.
        links = TaskKind.REBUILD not in kinds and not self._changes.updating

        async def before(task: Task) -> None:
            await self._templates.learn_early()
            if links:
                await self._periodic_linker.before(task)
            await estimator.before(task, self._periodic_linker.seconds_taken)

        await self._interrupts.cancellable(
            self._crawler.run(visitor, kinds, before)
        )

    async def _link_so_far(self) -> None:
        await self._templates.apply()
        self._fold_copies()
        self._link()

    def _fold_copies(self) -> None:
        urls = self._context.urls
        CopyFolder(
            self._mirror,
            lambda url: urls.judge(url).in_scope,
            lambda url: urls.settings_for(url).always_save,
        ).fold_copies()

    def _link(self) -> None:
        if self._changes.has_undecided_pages():
            self._notes.append(
                "The vault was not changed yet, because pages may have moved. "
                "Run `update` again to finish the update."
            )
            return
        self._mirror.writer.force = self._arguments.force
        Linker(self._mirror).link()

    def _finish_vault(self) -> None:
        mirror = self._mirror
        mirror.sheets.drop_unused()
        hosts_down = self._committer.hosts_down
        is_complete = not (
            self._problems
            or self._interrupts.requested
            or mirror.queue.head(1, [TaskKind.PAGE, TaskKind.INDEX])
            # One host that is gone must not hold up the others for ever.
            or hosts_down.keys() >= self._context.urls.site_hosts
        )
        urls = self._context.urls
        remember_used_patterns(mirror.db, urls)
        # With --only, a pattern may be meant for the other manuals.
        if is_complete and not self._plan.choice:
            self._notes += describe_unused_patterns(mirror.db, urls)
        for host, reason in hosts_down.items():
            self._problems.append(
                f"Cannot reach {host}: {reason}. Its queue is intact; run "
                "again to resume."
            )
        share = self._context.config.limits.max_removed_share
        self._fold_copies()
        if is_complete and self._changes.awaits_report:
            self._changes.conclude(share)
            if self._undo and (gone := self._changes.too_many_gone(share)):
                self._undo()
                self._problems.append(write_refusal(mirror, gone))
                return
        if self._changes.lacks_pulled_pages():
            self._leave_pulled_pages()
            return
        mirror.db.set_meta(Meta.IS_BEHIND, False)
        NoteKeeper(mirror).before_linking()
        self._link()
        self._notes += mirror.writer.notes()
        self._report_changes(share)
        self._problems += mirror.writer.problems()

    def _leave_pulled_pages(self) -> None:
        message = (
            "The vault was not changed, because many of the pages that came "
            "through git have not been fetched yet. Run `update` again."
        )
        if self._changes.updating:
            self._notes.append(message)
            return
        self._problems += [*Status(self._mirror).summary()[1:-1], message]
        if self._undo:
            self._undo()

    def _report_changes(self, share: float) -> None:
        mirror, keeper = self._mirror, NoteKeeper(self._mirror)
        if (concluded := self._changes.concluded()) is None:
            return
        forget_dropped_assets(mirror)
        report = write_report(mirror, concluded, share)
        self._notes.append(report.headline)
        self._notes += keeper.finish(concluded, report.file_name)
        self._problems += report.problems
        with mirror.db.transaction():
            self._changes.forget_concluded()
            keeper.forget()

    def _report(self) -> int:
        status = Status(self._mirror)
        if not status.pages and not self._problems:
            self._problems.append(status.why_empty())
        exit_code = int(bool(self._problems or status.counts.failed))
        if self._interrupts.requested:
            exit_code, self._problems = EXIT_INTERRUPTED, []
            self._notes.append("Interrupted. Run again to resume.")
        elif self._crawler.stopped_at_max_pages:
            self._notes.append(
                "Stopped at --max-pages. Run again to continue."
            )
        self._context.bus.publish(
            RunFinished(
                exit_code, status.pages, status.assets, *status.counts[1:]
            )
        )
        if status.pages and self._prints_summary:
            front = (self._mirror.output / "index.md").resolve()
            lines = [*status.summary(), f"Open {front}", _ABOUT_REVIEW]
            show("\n".join([*lines, *self._notes]))
        for problem in self._problems:
            logger.error("{}", problem)
        return exit_code
