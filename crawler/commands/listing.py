"""`list`: the manuals of a portal, and what they would take to mirror."""

from dataclasses import replace

from crawler.commands.arguments import Arguments
from crawler.commands.find_manuals import PortalContents, explore
from crawler.commands.manual_choice import no_match
from crawler.commands.plan import Plan, make_plan
from crawler.commands.scratch import scratch_mirror
from storage.db.database import MetadataDB
from storage.db.progress import CrawlProgress, ManualCounts
from storage.manual_lines import describe
from utils.errors import ConfigError
from utils.logs import log_to_terminal
from utils.records.manuals import FoundManual, ManualChoice
from utils.terminal import as_json, count, show
from utils.text import folded


def list_manuals(arguments: Arguments) -> int:
    log_to_terminal(arguments.secrets)
    with scratch_mirror(arguments.dir) as mirror:
        context = _plan(arguments, mirror.db).context
        context.state.read_only = True
        portal = explore(context)
        roots = {each.root for each in portal.manuals}
        counts = CrawlProgress(mirror.db).by_manual(roots)
    manuals = portal.manuals
    for text in arguments.only:
        if not any(each.matches(text) for each in manuals):
            raise ConfigError(no_match(text, manuals))
    if arguments.only:
        manuals = list(ManualChoice(arguments.only, manuals).chosen.values())
    if arguments.json:
        fields = ("title", "url", "pages")
        text = as_json([{f: getattr(m, f) for f in fields} for m in manuals])
    else:
        entries = [_entry(m, portal, counts.get(m.root)) for m in manuals]
        text = "\n".join([*entries, _total(manuals, portal)])
    show(arguments.secrets.redact(text))
    return int(not portal.is_complete)


def _plan(arguments: Arguments, db: MetadataDB) -> Plan:
    """A URL on the command line is listed instead of the mirror's sites."""
    plan = make_plan(arguments._replace(operands=()), db)
    if arguments.operands:
        with scratch_mirror() as empty:
            own = make_plan(arguments, empty.db)
        if not own.disk and not plan.disk:
            own = replace(own, config=plan.config, file=plan.file)
        plan = own
    plan.require_sites()
    return plan


def _entry(
    manual: FoundManual, portal: PortalContents, counts: ManualCounts | None
) -> str:
    is_counted = manual.pages is not None
    size = _size([manual], portal) if is_counted else "pages not known"
    title = manual.title
    if folded(manual.label) not in folded(title):
        title += f" [{manual.label}]"
    title = " ".join(title.split())
    state = "not mirrored"
    if counts and counts.pages:
        state = f"mirrored: {describe(counts)}"
    return f"{title}  ({size}; {state})\n    {manual.url}"


def _total(manuals: list[FoundManual], portal: PortalContents) -> str:
    sized = [each for each in manuals if each.pages]
    text = f"\n{count(len(manuals), 'manual')}"
    if sized:
        text += f", {_size(sized, portal)} without the images"
        if unknown := sum(each.pages is None for each in manuals):
            text += f" and the {unknown:,} of unknown size"
    return (
        f"{text}. --only TEXT mirrors the manuals with TEXT in their title "
        "or address."
    )


def _size(manuals: list[FoundManual], portal: PortalContents) -> str:
    pages = {each.root: each.pages or 0 for each in manuals}
    seconds = sum(n * portal.seconds_per_page[r] for r, n in pages.items())
    return f"{count(sum(pages.values()), 'page')}, {_duration(seconds)}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"about {seconds / 60:.0f} min"
    return f"about {seconds / 3600:.1f} h"
