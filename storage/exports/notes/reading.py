"""Finds the user's notes in one file of the vault."""

import re
from collections.abc import Iterator
from itertools import groupby

from storage.vault.merge.units import split
from storage.vault.plain_text.lines import plain_line, plain_lines
from utils.text import letters

_HEADING = re.compile(r"^#{1,6} +(.*)")
_TABLE_TAG = re.compile(r"\s*</?t(?:able|body|head|[dhr])\b")
_DELIMITER_ROW = re.compile(r"\s*\|[ :|-]*-[ :|-]*$")


def notes_in(lines: list[str], own: set[int]) -> Iterator[tuple[int, str]]:
    """Each run of the user's lines, with its first line, counted from 0.

    A note is made to stand alone: a code block that the user changed comes
    whole, and a row comes with its table's header.
    """
    units = []
    at = 0
    for unit in split("\n".join(lines)):
        while not lines[at].strip(" \t"):
            at += 1
        end = at + unit.text.count("\n") + 1
        units.append((at, end, not own.isdisjoint(range(at, end)), unit))
        at = end
    for is_own, group in groupby(units, lambda each: each[2]):
        if not is_own:
            continue
        run = list(group)
        first = run[0][0]
        indent = len(lines[first]) - len(lines[first].lstrip())
        pieces = _table_header(lines, first)
        for start, end, _, unit in run:
            pieces += [""] * bool(unit.gap)
            pieces += [
                _standing_alone(line, indent, is_code=unit.is_code)
                for line in lines[start:end]
            ]
        yield first, "\n".join(pieces).strip("\n")


def _standing_alone(line: str, indent: int, *, is_code: bool) -> str:
    line = line[:indent].lstrip() + line[indent:]
    if is_code:
        return line
    if _TABLE_TAG.match(line):
        return plain_line(line).replace("<", "&lt;")
    # The page's outline is the site's alone.
    return _HEADING.sub(r"**\1**\n", line)


def _table_header(lines: list[str], row: int) -> list[str]:
    at = row
    while at > 0 and lines[at].lstrip().startswith("|"):
        if at < row and _DELIMITER_ROW.match(lines[at]):
            return [lines[at - 1].strip(), lines[at].strip()]
        at -= 1
    return []


def line_of_fragment(lines: list[str], fragment: str) -> int | None:
    """The line with the block id, the anchor or the heading that is named."""
    name = re.escape(fragment)
    mark = re.compile(
        f"(?:^|\\s){name}$" if fragment[0] == "^" else f'id="{name}"'
    )
    for at, line in enumerate(lines):
        if mark.search(line):
            # An anchor on a line of its own stands for the text below it.
            below = (n for n in range(at, len(lines)) if plain_line(lines[n]))
            return at if fragment[0] == "^" else next(below, at)
    words, headings = plain_lines("\n".join(lines))
    wanted = letters(fragment.rpartition("#")[2])
    found = (h.line for h in headings if letters(words[h.line]) == wanted)
    return next(found, None)
