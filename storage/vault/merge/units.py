"""The pieces in which Markdown is merged: lines, and whole code blocks."""

import re
from typing import NamedTuple

_OPENING = re.compile(r"([ \t>]*)(`{3,}(?=[^`]*$)|~{3,})")


class Unit(NamedTuple):
    """A line or a code block. `gap` counts the empty lines ahead of it."""

    text: str
    gap: int = 0

    @property
    def is_code(self) -> bool:
        return "\n" in self.text


def split(text: str) -> list[Unit]:
    lines = text.split("\n")
    units = []
    at, gap = 0, 1 if lines[0].strip() else 0
    while at < len(lines):
        end = _end_of_unit(lines, at)
        if lines[at].strip(" \t"):
            units.append(Unit("\n".join(lines[at:end]), gap))
            gap = 0
        else:
            gap += 1
        at = end
    return units


def join(units: list[Unit]) -> str:
    text = "".join(f"{chr(10) * unit.gap}{unit.text}\n" for unit in units)
    return text.lstrip("\n")


def _end_of_unit(lines: list[str], start: int) -> int:
    """A fence that is never closed is a line like any other."""
    if opening := _OPENING.match(lines[start]):
        prefix, fence = opening.groups()
        for at in range(start + 1, len(lines)):
            if (
                fence in lines[at]
                and not lines[at].lstrip(" \t>").rstrip().strip(fence[0])
                and lines[at].count(">") == prefix.count(">")
                and lines[at].index(fence) < len(prefix) + 4
            ):
                return at + 1
    return start + 1
