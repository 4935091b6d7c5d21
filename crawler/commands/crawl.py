"""Starts a crawl, an update or a rebuild."""

from contextlib import closing

from crawler.commands.arguments import Arguments
from crawler.commands.manual_choice import with_chosen_manuals
from crawler.commands.plan import Plan, make_plan
from crawler.commands.run import MirrorRun
from storage.db.database import MetadataDB, database_path
from storage.db.meta import Meta
from storage.mirror import open_mirror
from utils.logs import log_to_files, log_to_terminal


def crawl(arguments: Arguments) -> int:
    log_to_terminal(arguments.secrets)
    root, creates = arguments.dir, arguments.command == "crawl"
    plan = None
    if creates and not database_path(root).exists():
        # Bad arguments must leave no empty mirror behind.
        with closing(MetadataDB(None)) as nothing_remembered:
            plan = prepare(arguments, nothing_remembered)
        plan.context.connect()
    with open_mirror(root, writable=True, create=creates) as mirror:
        plan = plan or prepare(arguments, mirror.db)
        if mirror.db.get_meta(Meta.IS_BEHIND):
            # The site may have changed since the pulled pages were fetched.
            plan.arguments = arguments._replace(command="update", quick=False)
        with log_to_files(root / "logs", plan.context.bus):
            return MirrorRun(plan, mirror).run()


def prepare(arguments: Arguments, db: MetadataDB) -> Plan:
    plan = make_plan(arguments, db)
    plan.require_sites()
    return with_chosen_manuals(plan, db)
