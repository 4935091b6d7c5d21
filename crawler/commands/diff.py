"""`diff [OLD]`: what the site changed, in the last update or since OLD."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec
from msgspec.structs import replace

from crawler.commands.arguments import Arguments
from storage.diff import view
from storage.diff.history import last_changes
from storage.diff.mirrors import compare_mirrors
from storage.diff.records import SiteChanges
from storage.mirror import Mirror, open_mirror
from utils.records.manuals import FoundManual
from utils.terminal import as_json, show

_NO_UPDATE = (
    "No update has changed this mirror yet. To compare it with another "
    "mirror, give that mirror's folder: diff OLD"
)


def diff(arguments: Arguments) -> int:
    folders, words = list(arguments.operands), list(arguments.about)
    if not folders and len(words) > 1 and Path(words[-1], "output").is_dir():
        # In `diff --about WORD OLD`, the flag has taken the folder too.
        folders.append(words.pop())
    with ExitStack() as stack:
        paths = [arguments.dir, *(Path(each).expanduser() for each in folders)]
        mirrors = [
            stack.enter_context(open_mirror(p, writable=False)) for p in paths
        ]
        if folders:
            found: SiteChanges | None = compare_mirrors(*reversed(mirrors))
        else:
            found = last_changes(mirrors[0])
        changes = found or SiteChanges("", ())
        if arguments.only:
            changes = _only(changes, arguments.only, mirrors[0])
        if words := " ".join(words).split():
            changes = view.about(changes, words, mirrors)
    if arguments.json:
        show(as_json(msgspec.to_builtins(changes)))
    elif found is None:
        show(_NO_UPDATE)
    else:
        if changes.time:
            show(f"The update of {changes.time[:16].replace('T', ' ')} UTC\n")
        show("\n".join(view.describe(changes)))
    return 0


def _only(
    changes: SiteChanges, texts: Sequence[str], mirror: Mirror
) -> SiteChanges:
    # A manual that the site dropped is in the changes, but not in the mirror.
    urls = {each.url for each in mirror.manuals.all()}
    dropped = [
        FoundManual("", each.url, each.name)
        for each in changes.manuals
        if each.url not in urls
    ]
    urls = {each.url for each in dropped if any(map(each.matches, texts))}
    texts = [t for t in texts if not any(e.matches(t) for e in dropped)]
    urls |= {each.url for each in mirror.manuals.matching(texts)}
    manuals = tuple(each for each in changes.manuals if each.url in urls)
    return replace(changes, manuals=manuals)
