"""Portable pages for `export`, converted from the kept source."""

import asyncio
import sys
from contextlib import AsyncExitStack

from crawler.commands.arguments import Arguments
from crawler.commands.crawl import make_context
from crawler.commands.plan import make_plan
from crawler.context import RunContext
from crawler.errors import PER_URL_ERRORS
from crawler.visit.kept_source import KeptSourceVisitor
from crawler.visit.results import LoadedPage, Trail
from storage.exports.portable import PortablePages
from storage.mirror import Mirror
from storage.navigation import PageInfo
from utils.cores import usable_cores
from utils.logs import log_to_terminal
from utils.records.tasks import Task, TaskKind
from utils.secrets import Secrets
from utils.terminal import count, show

_PAGES_AT_ONCE = 32


def make_portable(
    arguments: Arguments,
    secrets: Secrets,
    mirror: Mirror,
    pages: PortablePages,
) -> list[str]:
    log_to_terminal(secrets)
    plan = make_plan(arguments._replace(flavor="portable"), mirror.db)
    problems = []
    if missing := pages.restore(plan.fingerprint):
        show(f"Converting {count(len(missing), 'page')}...", sys.stderr)
        context = make_context(arguments, plan, secrets)
        problems = asyncio.run(_convert(context, mirror, pages, missing))
    return problems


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
            reason = "its stored HTML has no content"
            try:
                read = await visitor.visit(task, Trail([page.url]))
            except PER_URL_ERRORS as error:
                read, reason = None, str(error)
            if isinstance(read, LoadedPage) and read.analysis.compiled:
                pages.add(page, read.analysis)
            else:
                problems.append(
                    f"{page.url} is exported in the vault's own Markdown, "
                    f"whose links may not work: {reason}."
                )

    async with AsyncExitStack() as stack:
        await stack.enter_async_context(context.plugins.running())
        workers = context.make_workers(usable_cores())
        stack.push_async_callback(workers.close)
        workers.take_sheets_from(mirror.sheets.kept_source)
        workers.take_templates_from(mirror.templates.for_url)
        visitor = KeptSourceVisitor(context, mirror, workers)
        await asyncio.gather(*(work(visitor) for _ in range(_PAGES_AT_ONCE)))
    return sorted(problems)
