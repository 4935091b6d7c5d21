"""The report that ends an update, as Markdown with diffs and as JSON."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from storage.mirror import Mirror
from storage.status import describe_conflicts
from storage.update.records import APPLIED, Change, is_large_share
from utils.escaping import code_span, fence_for
from utils.files import write_atomically
from utils.terminal import count

_SECTIONS = {
    "added": "Added",
    "changed": "Changed",
    "moved": "Moved",
    "removed": "Removed (copies are under data/removed/)",
    "held": "Gone from the site, but kept",
    "unchecked": "Not checked (`status` says why)",
    "skipped": "Only sampled by --quick, and no change was seen",
}
_Grouped = dict[str, list[Change]]


class Report(NamedTuple):
    """What the summary of a run says about the report that was written."""

    headline: str
    problems: list[str]
    file_name: str


def write_refusal(mirror: Mirror, gone: list[Change]) -> str:
    """Report an update that was undone, and return the error to show."""
    report = write_report(mirror, gone, 1)
    return (
        f"The update was refused, and nothing was changed: "
        f"{count(len(gone), 'page')} seemed gone at once, which is more than "
        "limits.max_removed_share allows. They are listed in "
        f"data/reports/{report.file_name}. Check that the site or archive is "
        "the right one. If it really dropped them, set that limit to 1 and "
        "update again."
    )


def write_report(
    mirror: Mirror, changes: list[Change], share: float
) -> Report:
    grouped = {
        name: [each for each in changes if each.change == name]
        for name in _SECTIONS
    }
    now = datetime.now(UTC)
    stem = mirror.data / "reports" / f"update-{now:%Y%m%d-%H%M%S-%f}"
    markdown = "\n".join(_markdown(mirror, grouped, now))
    data = _json(mirror, grouped, now)
    for suffix, text in ((".md", markdown), (".json", data)):
        write_atomically(stem.with_suffix(suffix), [text.encode(), b"\n"])
    problems = []
    if grouped["held"]:
        problems.append(
            f"{count(len(grouped['held']), 'page')} seemed gone at once, "
            "which is more than limits.max_removed_share allows, so nothing "
            "was removed. If the site really dropped them, raise that limit "
            "and update again."
        )
    unchecked = len(grouped["unchecked"])
    if is_large_share(unchecked, mirror.catalog.page_count(), share):
        problems.append(
            f"{count(unchecked, 'page')} could not be checked for changes. "
            "The last copies were kept."
        )
    counts = ", ".join(f"{len(grouped[name]):,} {name}" for name in APPLIED)
    if skipped := len(grouped["skipped"]):
        counts += f"; {count(skipped, 'manual')} only sampled"
    headline = f"Update: {counts}. Report: {stem}.md"
    return Report(headline, problems, f"{stem.name}.md")


def _json(mirror: Mirror, grouped: _Grouped, now: datetime) -> str:
    conflicts = mirror.writer.conflicts
    data: dict[str, Any] = {"time": now.isoformat(timespec="seconds")}
    data |= {name: list(map(_fields, each)) for name, each in grouped.items()}
    data["conflicts"] = []
    for path, reason in conflicts.all():
        entry = {"file": path, "reason": reason}
        if reason != "withdrawn":
            entry["ours"] = f"data/conflicts/{path}"
        data["conflicts"].append(entry)
    data["call_outs"] = conflicts.with_call_outs()
    return json.dumps(data, ensure_ascii=False, indent=1)


def _fields(change: Change) -> dict[str, str]:
    return {k: v for k, v in change._asdict().items() if v and k != "change"}


def _markdown(
    mirror: Mirror, grouped: _Grouped, now: datetime
) -> Iterator[str]:
    yield f"# Update of {now:%Y-%m-%d %H:%M} UTC"
    if not any(grouped[name] for name in _SECTIONS if name != "skipped"):
        yield "\nNothing changed."
    for name, changes in grouped.items():
        if changes:
            yield f"\n## {_SECTIONS[name]}\n"
        for change in changes:
            moved = change.new_path and f" is now {code_span(change.new_path)}"
            path, url = code_span(change.path), code_span(change.url)
            yield f"- {path}{moved} ({url})"
            if change.diff:
                fence = fence_for(change.diff, 3)
                yield f"\n{fence}diff\n{change.diff}\n{fence}\n"
    if conflicts := describe_conflicts(mirror):
        yield "\n## Left as you had them\n"
        yield from (f"- {code_span(line)}" for line in conflicts)
