"""The line that `status` has for each manual."""

from storage.db.editions import Edition
from storage.db.meta import Meta
from storage.db.progress import CrawlProgress, ManualCounts
from storage.mirror import Mirror
from utils.terminal import count


def manual_lines(mirror: Mirror) -> list[str]:
    manuals = {each.root: each for each in mirror.manuals.all()}
    titles = mirror.db.get_meta(Meta.MANUAL_TITLES, {})
    if choice := mirror.manuals.choice():
        titles |= {root: each.title for root, each in choice.chosen.items()}
    titles |= {root: each.title for root, each in manuals.items()}
    held = CrawlProgress(mirror.db).by_manual(set(titles))
    editions = mirror.editions.of_manuals()
    lines = []
    for root, each in sorted(held.items()):
        if root in manuals or each.pages or each.queued:
            edition = editions.get(root, Edition()).describe()
            state = "; ".join(filter(None, (describe(each), edition)))
            title = " ".join(titles.get(root, "").split()) or root
            lines.append(f"  {title}: {state} ({root})")
    return [f"{count(len(lines), 'manual')}:", *lines] if lines else []


def describe(held: ManualCounts) -> str:
    if not held.pages:
        return "not begun"
    lacking = [
        f"{held.queued:,} queued" if held.queued else "",
        f"{held.failed:,} not to be had" if held.failed else "",
        "" if held.is_chosen else "left out by --only",
    ]
    state = ", ".join(filter(None, lacking)) or "whole"
    return f"{count(held.pages, 'page')}, {state}"
