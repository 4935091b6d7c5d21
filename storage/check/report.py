"""What `check` found, for people and for programs."""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from storage.db.manuals import Manual
from storage.manual_warnings import ManualWarning
from utils.escaping import one_line
from utils.records.template import Drop
from utils.terminal import count

_HOW_TO_KEEP = (
    "Such a block stays if keep_text or keep_selectors names it. `review` can "
    "set that for you."
)

Kind = Literal[
    "dead-link", "dead-fragment", "missing-asset", "lost-text", "missing-page"
]


class Finding(NamedTuple):
    """One dead link, missing file or piece of lost text.

    `file` is relative to the mirror's folder, or is a site index's URL.
    `line` is 0 if there is no line to name.
    """

    file: str
    line: int
    kind: Kind
    link: str
    cause: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        parts = (place, self.kind.replace("-", " "), self.link, self.cause)
        return one_line(": ".join(filter(None, parts)))


class ReportedDoubt(NamedTuple):
    """Text that `rule` left out of `file`, and the `setting` that keeps it."""

    file: str
    rule: str
    text: str
    setting: str

    def __str__(self) -> str:
        return one_line(
            f"{self.file}: “{self.text}” ({self.rule}). "
            f"To keep it, set {self.setting}"
        )


@dataclass
class CheckReport:
    """Everything that one run of `check` found."""

    files: int
    links: int
    faults: list[Finding]
    dead_on_site: list[Finding]
    doubts: list[ReportedDoubt]
    warnings: list[ManualWarning]
    drops: dict[Manual, list[Drop]]

    def lines(self) -> list[str]:
        """The report as text. Faults come last, where a terminal
        shows them.
        """
        lines = []
        if self.dead_on_site:
            lines.append("Dead on the site itself, so these are not faults:")
            lines += [f"  {each}" for each in self.dead_on_site] + [""]
        for manual, drops in self.drops.items():
            lines.append(one_line(f"The template of {manual.name} removes:"))
            lines += [
                "  " + one_line(f"“{d.example}” ({d.reason}): {d.selector}")
                for d in drops
            ] + [""]
        if self.drops:
            lines += [_HOW_TO_KEEP, ""]
        if self.doubts:
            lines.append("Left out, though nothing shows it to be chrome:")
            lines += [f"  {each}" for each in self.doubts] + [""]
        if self.warnings:
            lines.append("These manuals look wrong (`review` shows why):")
            lines += [f"  {each}" for each in self.warnings] + [""]
        verdict = (
            count(len(self.faults), "fault") if self.faults else "no faults"
        )
        if self.doubts:
            verdict += f", {count(len(self.doubts), 'doubt')}"
        if self.warnings:
            verdict += f", {count(len(self.warnings), 'warning')}"
        return [
            *lines,
            *map(str, self.faults),
            f"Checked {self.links:,} links in {self.files:,} files: "
            f"{verdict}.",
        ]

    def to_json(self) -> str:
        return json.dumps(
            {
                "files": self.files,
                "links": self.links,
                "faults": [each._asdict() for each in self.faults],
                "dead_on_site": [each._asdict() for each in self.dead_on_site],
                "doubts": [each._asdict() for each in self.doubts],
                "warnings": [
                    {
                        "manual": each.manual.name,
                        "url": each.manual.url,
                        "kind": each.kind,
                        "reason": each.reason,
                    }
                    for each in self.warnings
                ],
                "template_drops": [
                    {
                        "manual": manual.name,
                        "url": manual.url,
                        "selector": each.selector,
                        "reason": each.reason,
                        "text": each.example,
                    }
                    for manual, drops in self.drops.items()
                    for each in drops
                ],
            },
            indent=2,
        )
