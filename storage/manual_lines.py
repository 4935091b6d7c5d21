"""The line that `status` has for each manual."""

from storage.db.meta import Meta
from storage.db.progress import CrawlProgress, ManualCounts
from storage.mirror import Mirror
from utils.terminal import count, joined

# Most sites have some dead links. More than this share means a lost part.
_FEW_DEAD_LINKS = 0.1


def manual_lines(mirror: Mirror) -> list[str]:
    manuals = {each.root: each for each in mirror.manuals.all()}
    titles = mirror.db.get_meta(Meta.MANUAL_TITLES, {})
    if choice := mirror.manuals.choice():
        titles |= {root: each.title for root, each in choice.chosen.items()}
    titles |= {root: each.name for root, each in manuals.items()}
    counts = CrawlProgress(mirror.db).by_manual(set(titles))
    editions, times = mirror.manuals.editions(), mirror.editions.fetch_times()
    lines = []
    for root, each in sorted(counts.items()):
        if root in manuals or each.pages or each.queued:
            time = times.get(root, "")[:16].replace("T", " ")
            fetched = time and f"fetched {time} UTC"
            edition = joined(editions.get(root), fetched)
            state = "; ".join(filter(None, (describe(each), edition)))
            title = " ".join(titles.get(root, "").split()) or root
            lines.append(f"  {title}: {state} ({root})")
    if lines:
        lines.insert(0, f"{count(len(lines), 'manual')}:")
    return lines + [
        f"Removed (--only brings it back): {each.title} ({each.root})"
        for each in mirror.manuals.removed()
    ]


def describe(counts: ManualCounts) -> str:
    if not counts.pages:
        return "not started"
    lacking = [
        f"{counts.queued:,} queued" if counts.queued else "",
        f"{counts.failed:,} could not be fetched" if counts.failed else "",
        "" if counts.is_chosen else "left out by --only",
    ]
    if not any(lacking) and counts.missing <= counts.pages * _FEW_DEAD_LINKS:
        lacking.append("whole")
    if counts.missing:
        missing = count(counts.missing, "linked page")
        lacking.append(f"{missing} missing on the site")
    return joined(count(counts.pages, "page"), *lacking)
