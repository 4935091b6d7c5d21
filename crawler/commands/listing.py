"""`list`: the manuals of a portal, and what they would take to mirror."""

import json
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace

from crawler.commands.arguments import Arguments
from crawler.commands.crawl import make_context, require_sites
from crawler.commands.find_manuals import PortalContents, explore
from crawler.commands.manual_choice import no_match
from crawler.commands.plan import Plan, make_plan
from storage.db.database import MetadataDB, database_path
from storage.db.progress import CrawlProgress
from storage.manual_lines import describe
from utils.errors import ConfigError
from utils.logs import log_to_terminal
from utils.records.manuals import FoundManual, ManualChoice
from utils.secrets import Secrets
from utils.terminal import count, show
from utils.text import folded


def list_manuals(arguments: Arguments, secrets: Secrets) -> int:
    log_to_terminal(secrets)
    path = database_path(arguments.dir)
    db = (
        MetadataDB(path, writable=False) if path.exists() else MetadataDB(None)
    )
    with closing(db):
        context = make_context(arguments, _plan(arguments, db), secrets)
        context.state.read_only = True
        portal = explore(context)
        counts = CrawlProgress(db).by_manual(
            {each.root for each in portal.manuals}
        )
    manuals = portal.manuals
    for text in arguments.only:
        if not any(each.matches(text) for each in manuals):
            raise ConfigError(no_match(text, manuals))
    if arguments.only:
        manuals = list(ManualChoice(arguments.only, manuals).chosen.values())
    if arguments.json:
        text = _as_json(manuals)
    else:
        notes = {
            root: f"mirrored: {describe(each)}"
            for root, each in counts.items()
            if each.pages
        }
        text = "\n".join(
            [
                *(_entry(m, portal, notes.get(m.root)) for m in manuals),
                _total(manuals, portal),
            ]
        )
    show(secrets.redact(text))
    return int(not portal.is_complete)


def _plan(arguments: Arguments, db: MetadataDB) -> Plan:
    """A URL on the command line is listed instead of the mirror's sites."""
    plan = make_plan(arguments._replace(operands=()), db)
    if arguments.operands:
        with closing(MetadataDB(None)) as empty_db:
            own = make_plan(arguments, empty_db)
        if not own.disk and not plan.disk:
            own = replace(own, config=plan.config, file=plan.file)
        plan = own
    require_sites(plan)
    return plan


def _as_json(manuals: list[FoundManual]) -> str:
    records = [
        {"title": each.title, "url": each.url, "pages": each.pages}
        for each in manuals
    ]
    # Any other encoding lacks some characters, and JSON must have all.
    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    return json.dumps(records, ensure_ascii=not is_utf8, indent=1)


def _entry(
    manual: FoundManual, portal: PortalContents, mirrored: str | None
) -> str:
    size = "pages not known"
    if manual.pages is not None:
        seconds = manual.pages * portal.seconds_per_page[manual.root]
        size = f"{count(manual.pages, 'page')}, {_duration(seconds)}"
    title = manual.title
    if folded(manual.label) not in folded(title):
        title += f" [{manual.label}]"
    title = " ".join(title.split())
    return f"{title}  ({size}; {mirrored or 'not mirrored'})\n    {manual.url}"


def _total(manuals: list[FoundManual], portal: PortalContents) -> str:
    pages = Counter({each.root: each.pages or 0 for each in manuals})
    text = f"\n{count(len(manuals), 'manual')}"
    if pages.total():
        seconds = sum(
            n * portal.seconds_per_page[root] for root, n in pages.items()
        )
        text += f", {count(pages.total(), 'page')}, {_duration(seconds)}"
        text += " without the images"
        if unknown := sum(each.pages is None for each in manuals):
            text += f" and the {unknown:,} of unknown size"
    return (
        f"{text}. --only TEXT mirrors the manuals with TEXT in their title "
        "or address."
    )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"about {seconds / 60:.0f} min"
    return f"about {seconds / 3600:.1f} h"
