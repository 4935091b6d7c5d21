"""Score a Markdown mirror against the HTML site that it was made from.

The Markdown is rendered with GitHub's own parser and compared with the source
page item by item. A page is flawless when it misses nothing.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.quality.content_checks import (
    check_code,
    check_numbers,
    check_structure,
    check_text,
)
from benchmarks.quality.site_checks import (
    check_chrome_pictures,
    check_copies,
    check_images,
    check_links,
    check_menu,
    check_title,
)
from benchmarks.quality.source import OriginalSite
from benchmarks.quality.vault import Vault


@dataclass
class Score:
    """The passes and the misses of one site, for each measure."""

    passed: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)
    misses: dict[str, list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, page: str, measure: str, passed: bool, what: str) -> None:
        self.total[measure] += 1
        self.passed[measure] += passed
        if not passed:
            self.misses[measure].append(f"{page}: {what[:110]!r}")

    def percent(self, measure: str) -> float:
        """A measure with nothing to check holds."""
        total = self.total[measure]
        return 100 * self.passed[measure] / total if total else 100.0


def score(
    root: Path,
    spec: dict[str, Any],
    output: Path,
    every: int = 1,
    reported: set[Path] | None = None,
) -> Score:
    """Score every n-th page of the site at root against the mirror in output.

    `reported` holds the files about which the tool's own check speaks.
    """
    source, vault, result = OriginalSite(root, spec), Vault(output), Score()
    vault.by_key = {
        source.known(key): note for key, note in vault.by_key.items()
    }
    for key in sorted(source.keys)[::every]:
        checks = [("pages", key in vault.by_key, "not mirrored")]
        if note := vault.by_key.get(key):
            (body, around), mirror = source.split(key), note.render()
            checks += check_text(body, around, mirror)
            checks += check_chrome_pictures(key, source, mirror)
            checks += check_title(key, source, note)
            checks += check_code(body, mirror)
            checks += check_structure(body, mirror)
            checks += check_numbers(body, mirror)
            checks += check_links(key, body, mirror, source, vault)
            checks += check_images(key, body, mirror, root, note)
        failed = sorted(
            {measure for measure, passed, _ in checks if not passed}
        )
        if note and reported is not None:
            if "text kept" in failed:
                checks.append(
                    ("loss reported", note.path in reported, "silent")
                )
            # An image that could not be fetched is a true alarm.
            elif not failed and not mirror.xpath(
                ".//img[contains(@src, '//')]"
            ):
                checks.append(
                    ("no false alarm", note.path not in reported, "alarm")
                )
        for check in [("flawless", not failed, ", ".join(failed)), *checks]:
            result.add(key, *check)
    for check in (*check_copies(source, vault), *check_menu(source, output)):
        result.add("site", *check)
    return result
