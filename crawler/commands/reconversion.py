"""Portable pages for `export`, converted from the kept source."""

import asyncio
import sys

from crawler.commands.arguments import Arguments
from crawler.commands.plan import make_plan
from crawler.context import RunContext
from crawler.crawler import visit_once
from crawler.visit.kept_source import KeptSourceVisitor
from crawler.visit.results import LoadedPage
from storage.exports.portable import PortablePages
from storage.mirror import Mirror
from storage.navigation import PageInfo
from utils.cores import usable_cores
from utils.logs import log_to_terminal
from utils.records.tasks import Task, TaskKind
from utils.terminal import count, show

_PAGES_AT_ONCE = 32


def make_portable(
    arguments: Arguments, mirror: Mirror, pages: PortablePages
) -> list[str]:
    """Convert the pages that `pages` lacks, and return the problems."""
    log_to_terminal(arguments.secrets)
    plan = make_plan(arguments._replace(flavor="portable"), mirror.db)
    if not (missing := pages.restore(plan.fingerprint)):
        return []
    show(f"Converting {count(len(missing), 'page')}...", sys.stderr)
    return asyncio.run(_convert(plan.context, mirror, pages, missing))


async def _convert(
    context: RunContext,
    mirror: Mirror,
    pages: PortablePages,
    missing: list[PageInfo],
) -> list[str]:
    waiting, problems = iter(missing), []

    async def work(visitor: KeptSourceVisitor) -> None:
        for page in waiting:
            task = Task(TaskKind.REBUILD, page.key, page.url)
            read = (await visit_once(visitor, task)).result
            reason = "its stored HTML has no content"
            if isinstance(read, Exception):
                reason = str(read)
            if isinstance(read, LoadedPage) and read.analysis.compiled:
                pages.add(page, read.analysis)
            else:
                problems.append(
                    f"{page.url} is exported in the vault's own Markdown, "
                    f"whose links may not work: {reason}."
                )

    async with (
        context.plugins.running(),
        context.open_workers(mirror, usable_cores()) as workers,
    ):
        visitor = KeptSourceVisitor(context, mirror, workers)
        await asyncio.gather(*(work(visitor) for _ in range(_PAGES_AT_ONCE)))
    return sorted(problems)
