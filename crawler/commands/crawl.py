"""Starts a crawl, an update or a rebuild."""

from contextlib import closing
from dataclasses import replace
from typing import cast

from crawler.commands.arguments import Arguments, make_parser
from crawler.commands.manual_choice import choose, with_returning_manuals
from crawler.commands.plan import Plan, make_plan
from crawler.commands.run import MirrorRun
from crawler.context import RunContext
from storage.db.database import MetadataDB, database_path
from storage.db.manuals import ManualStore
from storage.db.meta import Meta
from storage.mirror import open_mirror
from utils.config.settings import RenderMode
from utils.errors import ConfigError
from utils.logs import log_to_files, log_to_terminal
from utils.secrets import Secrets


def make_context(
    arguments: Arguments, plan: Plan, secrets: Secrets
) -> RunContext:
    return RunContext(
        plan.config,
        plan.file,
        plan.sites,
        arguments.dir / "data",
        secrets,
        cast(RenderMode | None, arguments.render),
        plan.disk,
        plan.choice,
        plan.removed,
    )


def crawl(arguments: Arguments, secrets: Secrets) -> int:
    log_to_terminal(secrets)
    root, creates = arguments.dir, arguments.command == "crawl"
    prepared = None
    if creates and not database_path(root).exists():
        # Bad arguments must leave no empty mirror behind.
        with closing(MetadataDB(None)) as nothing_remembered:
            prepared = prepare(arguments, nothing_remembered, secrets)
        prepared[1].connect()
    with open_mirror(root, writable=True, create=creates) as mirror:
        plan, context = prepared or prepare(arguments, mirror.db, secrets)
        if mirror.db.get_meta(Meta.IS_BEHIND):
            # The site may have changed since the pulled pages were fetched.
            arguments = arguments._replace(command="update", quick=False)
        with log_to_files(root / "logs", context.bus):
            return MirrorRun(arguments, plan, context, mirror).run()


def prepare(
    arguments: Arguments, db: MetadataDB, secrets: Secrets
) -> tuple[Plan, RunContext]:
    plan = make_plan(arguments, db)
    require_sites(plan)
    plan = with_returning_manuals(arguments, plan, db)
    choice = choose(
        arguments, plan, db, lambda: make_context(arguments, plan, secrets)
    )
    plan = replace(
        plan,
        choice=choice,
        removed=tuple(
            e for e in ManualStore(db).removed() if e not in plan.returning
        ),
    )
    return plan, make_context(arguments, plan, secrets)


def require_sites(plan: Plan) -> None:
    if not plan.sites:
        if plan.file.path:
            raise plan.file.error(
                ("sites",), "no site is configured; add a site, or give a URL"
            )
        raise ConfigError(make_parser().format_help())
