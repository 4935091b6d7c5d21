"""Finds a portal's manuals without crawling it, for `list` and `--only`."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import aclosing
from statistics import median_low
from typing import NamedTuple

from loguru import logger

from crawler.commands.disk_sources import pages_on_disk
from crawler.commands.progress_display import show_progress
from crawler.commands.scratch import scratch_mirror
from crawler.context import RunContext
from crawler.crawler import visit_once
from crawler.errors import Declined
from crawler.portal.explorer import PortalExplorer
from crawler.portal.previews import PagePreviewer
from crawler.visit.results import Visit
from crawler.visit.visitor import Visitor
from storage.mirror import Mirror
from utils.cores import usable_cores
from utils.errors import Docs2VaultError
from utils.records.analysis import Source
from utils.records.events import EventBus, Progress
from utils.records.manuals import FoundManual
from utils.records.tasks import Cause, Task, TaskKind

_EXPECTED_CAUSES = (
    Cause.MISSING,
    Cause.SOFT_404,
    Cause.OUTSIDE,
    Cause.SKIPPED,
    Cause.ROBOTS,
)


class PortalContents(NamedTuple):
    """The manuals that were found on a portal.

    `seconds_per_page` is the estimate for each manual, by its root.
    `is_complete` is false if a page of the portal could not be read.
    """

    manuals: list[FoundManual]
    seconds_per_page: dict[str, float]
    is_complete: bool


def explore(
    context: RunContext, known: Iterable[FoundManual] | None = None
) -> PortalContents:
    """Given the `known` manuals, this finds new ones and counts no pages."""
    with scratch_mirror() as mirror:
        return asyncio.run(_explore(context, mirror, known))


async def _explore(
    context: RunContext, mirror: Mirror, known: Iterable[FoundManual] | None
) -> PortalContents:
    bus = EventBus(context.secrets)
    pages_took: list[float] = []
    guesses: set[str] = set()

    async def peek(task: Task) -> Visit:
        bus.publish(Progress(0, 0, 0, manuals_found=explorer.found))
        began = time.monotonic()
        visit = await visit_once(visitor, task)
        if task.kind is TaskKind.PAGE:
            pages_took.append(time.monotonic() - began)
        if task.is_guess:
            guesses.add(task.url)
        return visit

    async with (
        context.plugins.running(),
        context.open_workers(mirror, 1) as workers,
        aclosing(Visitor(context, mirror, workers)) as visitor,
    ):
        # A preview is not worth a request for its sheets.
        workers.take_sheets_from(mirror.sheets.kept_source)
        # Start the worker first, so that its start is not timed as a page.
        await workers.analyze(Source(context.urls.start_urls[0], b""))
        previewer = PagePreviewer(context.urls, mirror, workers, peek)
        explorer = PortalExplorer(context.urls, previewer, known)
        with show_progress(bus):
            manuals = await explorer.run(pages_on_disk(context))
        at_once = min(context.config.concurrency, usable_cores())
        unthrottled = median_low(pages_took or [0]) / at_once
        seconds_per_page = {
            m.root: visitor.spacing(m.url) or unthrottled for m in manuals
        }
    problems = [
        context.secrets.redact(f"Cannot read {url}: {error}.")
        for url, error in previewer.errors.items()
        if url in context.urls.start_urls
        or not (url in guesses or _is_expected(error))
    ]
    if not manuals:
        raise Docs2VaultError(
            "\n".join(problems) or "No page was found. Check the start URL."
        )
    for problem in problems:
        logger.warning("{}", problem)
    return PortalContents(manuals, seconds_per_page, not problems)


def _is_expected(error: Exception) -> bool:
    return isinstance(error, Declined) and error.cause in _EXPECTED_CAUSES
