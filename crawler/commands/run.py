"""A crawl, an update or a rebuild, from the queue to the linked vault."""

import asyncio
from collections.abc import Collection
from contextlib import AsyncExitStack, ExitStack, aclosing

from loguru import logger

from crawler.commands.interrupts import InterruptHandler
from crawler.commands.periodic_linker import PeriodicLinker
from crawler.commands.plan import Plan
from crawler.commands.progress_display import show_progress
from crawler.commands.progress_estimator import ProgressEstimator
from crawler.commands.queue_setup import QueueSetup
from crawler.commands.vault_finisher import VaultFinisher
from crawler.committer import Committer
from crawler.crawler import DocumentationCrawler, TaskVisitor
from crawler.discovery import Discovery
from crawler.templates import TemplateKeeper
from crawler.visit.kept_source import KeptSourceVisitor
from crawler.workers.pool import Workers
from storage.mirror import Mirror
from storage.status import Status
from storage.update.changes import Changes
from storage.update.snapshot import snapshot
from utils.cores import usable_cores
from utils.errors import EXIT_INTERRUPTED, Docs2VaultError
from utils.records.events import RunFinished, RunStarted
from utils.records.tasks import Task, TaskKind
from utils.terminal import show

_NETWORK_TASKS: tuple[TaskKind, ...] = (
    TaskKind.PAGE,
    TaskKind.ASSET,
    TaskKind.INDEX,
    TaskKind.VERIFY,
)
_ABOUT_REVIEW = (
    "The `review` command shows each page beside its original, and corrects "
    "mistakes."
)


class MirrorRun:
    """One run: prepares the queue, crawls, writes the vault and reports."""

    def __init__(self, plan: Plan, mirror: Mirror) -> None:
        arguments, context, config = plan.arguments, plan.context, plan.config
        self._arguments = arguments
        self._context, self._mirror = context, mirror
        self._changes = Changes(mirror)
        self._discovery = Discovery(context, mirror)
        self._committer = Committer(context, mirror, self._discovery)
        self._crawler = DocumentationCrawler(
            mirror,
            self._committer,
            self._discovery,
            context.bus,
            config.concurrency,
            max_pages=arguments.max_pages or config.max_pages_per_run,
        )
        self._is_online = arguments.command != "rebuild"
        self._rebuilds_all, self._prints_summary = not self._is_online, True
        if self._is_online:
            context.connect()
        self._interrupts = InterruptHandler()
        self._periodic_linker = PeriodicLinker(self._link_so_far)
        self._queue_setup = QueueSetup(
            plan, mirror, self._changes, self._discovery
        )
        self._finisher = VaultFinisher(plan, mirror, self._changes)

    def run(self) -> int:
        with self._interrupts.handled():
            return asyncio.run(self._run())

    def convert_changed_pages(self) -> list[str]:
        """A quiet `rebuild` of only the pages whose settings have changed.

        It may run in any thread. Returns the messages for the user.
        """
        self._rebuilds_all = self._prints_summary = False
        asyncio.run(self._run())
        return [*self._finisher.problems, *self._finisher.notes]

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
                undo = None
                # A resumed update has already written some of its pages.
                if self._arguments.command == "update" and (
                    not self._changes.updating
                ):
                    undo = stack.enter_context(snapshot(self._mirror))
                with self._mirror.db.transaction():
                    self._queue_setup.prepare(
                        rebuild_all=self._rebuilds_all,
                        has_session=self._has_session(),
                    )
                try:
                    await self._work_through_queue()
                except Docs2VaultError as error:
                    self._finisher.problems.append(str(error))
                self._finisher.finish(
                    self._committer.hosts_down,
                    undo,
                    interrupted=self._interrupts.requested,
                )
            return self._report()

    def _has_session(self) -> bool:
        context = self._context
        return self._is_online and any(
            map(context.credentials.keeps_session, context.urls.start_urls)
        )

    async def _work_through_queue(self) -> None:
        queue = self._mirror.queue
        converts = bool(queue.head(1, [TaskKind.REBUILD]))
        fetches = self._is_online and self._has_work()
        if not (converts or fetches or self._mirror.templates.needs_review):
            return
        async with AsyncExitStack() as stack:
            stack.enter_context(show_progress(self._context.bus))
            stack.callback(self._mirror.assets.clear_incoming)
            workers = await stack.enter_async_context(
                self._context.open_workers(self._mirror, usable_cores())
            )
            self._templates = TemplateKeeper(
                self._context,
                self._mirror,
                workers,
                self._committer,
                self._discovery,
            )
            if converts or fetches:
                await workers.start()
            if converts:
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
        if not self._is_online or self._interrupts.requested:
            return
        if not self._has_work():
            return
        # Imported while the workers start, and never for a finished mirror.
        from crawler.visit.visitor import Visitor

        visitor = Visitor(self._context, self._mirror, workers)
        try:
            async with aclosing(visitor):
                await self._crawl(visitor, workers, _NETWORK_TASKS)
                if self._has_reopened_manuals():
                    await self._crawl(visitor, workers, _NETWORK_TASKS)
                await self._apply_templates()
                # Text that a template has kept may show more pictures.
                while (
                    self._templates.take_fetch_request()
                    and not self._interrupts.requested
                ):
                    await self._crawl(visitor, workers, _NETWORK_TASKS)
                    await self._apply_templates()
        finally:
            if (
                self._has_session()
                and self._context.state.cookies.for_browser()
            ):
                self._context.state.save()

    def _has_work(self) -> bool:
        queue = self._mirror.queue
        return (
            bool(queue.head(1, _NETWORK_TASKS)) or self._has_reopened_manuals()
        )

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
        links_early = (
            TaskKind.REBUILD not in kinds and not self._changes.updating
        )

        async def before_task(task: Task) -> None:
            await self._templates.learn_early()
            if links_early:
                await self._periodic_linker.before(task)
            await estimator.before(task, self._periodic_linker.seconds_taken)

        await self._interrupts.cancellable(
            self._crawler.run(visitor, kinds, before_task)
        )

    async def _link_so_far(self) -> None:
        await self._templates.apply()
        self._finisher.write_pages_so_far()

    def _report(self) -> int:
        problems, notes = self._finisher.problems, self._finisher.notes
        status = Status(self._mirror)
        if not status.pages and not problems:
            problems.append(status.why_empty())
        exit_code = int(bool(problems or status.counts.failed))
        if self._interrupts.requested:
            exit_code = EXIT_INTERRUPTED
            problems.clear()
            notes.append("Interrupted. Run again to resume.")
        elif self._crawler.stopped_at_max_pages:
            notes.append("Stopped at --max-pages. Run again to continue.")
        self._context.bus.publish(
            RunFinished(
                exit_code, status.pages, status.assets, *status.counts[1:]
            )
        )
        if status.pages and self._prints_summary:
            front = (self._mirror.output / "index.md").resolve()
            lines = [*status.summary(), f"Open {front}", _ABOUT_REVIEW]
            show("\n".join([*lines, *notes]))
        for problem in problems:
            logger.error("{}", problem)
        return exit_code
