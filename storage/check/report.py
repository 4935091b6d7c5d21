"""Runs `check`, and tells what it found to people and to programs."""

import json
from collections.abc import Iterable

from storage.check.files import VaultChecker
from storage.check.records import findings_in_records
from storage.manual_warnings import ManualPages
from storage.mirror import Mirror
from utils.escaping import one_line
from utils.terminal import count

_HOW_TO_KEEP = (
    "Such a block stays if keep_text or keep_selectors names it. `review` can "
    "set that for you."
)
_DOUBT = "{file}: “{text}” ({rule}). To keep it, set {setting}"


class CheckReport:
    """Everything that one run of `check` found."""

    def __init__(self, mirror: Mirror) -> None:
        self._vault = VaultChecker(mirror)
        faults, dead_on_site = findings_in_records(mirror)
        self.faults = sorted(faults | self._vault.faults())
        self._dead_on_site = sorted(dead_on_site)
        # Text that a rule left out of a file, and the setting that keeps it.
        self._doubts = [
            {
                "file": f"output/{path}",
                "rule": doubt.rule,
                "text": doubt.text,
                "setting": doubt.setting,
            }
            for path, doubt in mirror.catalog.doubts.all()
        ]
        manuals = ManualPages(mirror)
        self._warnings = manuals.all_warnings()
        self._drops = manuals.all_drops()

    def lines(self) -> list[str]:
        """The report as text. Faults come last, where they stay in view."""
        lines = _section(
            "Dead on the site itself, so these are not faults:",
            self._dead_on_site,
        )
        for manual, drops in self._drops.items():
            lines += _section(
                f"The template of {manual.name} removes:",
                (f"“{d.example}” ({d.reason}): {d.selector}" for d in drops),
            )
        if self._drops:
            lines += [_HOW_TO_KEEP, ""]
        lines += _section(
            "Left out, though nothing shows it to be chrome:",
            map(_DOUBT.format_map, self._doubts),
        )
        lines += _section(
            "These manuals look wrong (`review` shows why):", self._warnings
        )
        faults = len(self.faults)
        found = count(faults, "fault") if faults else "no faults"
        if self._doubts:
            found += f", {count(len(self._doubts), 'doubt')}"
        if self._warnings:
            found += f", {count(len(self._warnings), 'warning')}"
        links, files = self._vault.links_read, self._vault.files_read
        total = f"Checked {links:,} links in {files:,} files: {found}."
        return [*lines, *map(str, self.faults), total]

    def to_json(self) -> str:
        report = {
            "files": self._vault.files_read,
            "links": self._vault.links_read,
            "faults": [each._asdict() for each in self.faults],
            "dead_on_site": [each._asdict() for each in self._dead_on_site],
            "doubts": self._doubts,
            "warnings": [
                {
                    "manual": each.manual.name,
                    "url": each.manual.url,
                    "kind": each.kind,
                    "reason": each.reason,
                }
                for each in self._warnings
            ],
            "template_drops": [
                {
                    "manual": manual.name,
                    "url": manual.url,
                    "selector": each.selector,
                    "reason": each.reason,
                    "text": each.example,
                }
                for manual, drops in self._drops.items()
                for each in drops
            ],
        }
        return json.dumps(report, indent=2)


def _section(heading: str, entries: Iterable[object]) -> list[str]:
    lines = [f"  {one_line(str(each))}" for each in entries]
    return [one_line(heading), *lines, ""] if lines else []
