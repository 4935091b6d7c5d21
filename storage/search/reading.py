"""From a file of the vault to what the index keeps of it."""

import re
from contextlib import suppress
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import yaml

from storage.search.document import Document, Searchable, Section
from storage.search.words import fold, names_of, stems
from storage.vault.parser import FRONT_MATTER, read_text
from storage.vault.plain_text.lines import HeadingLine, plain_lines

# The properties in which people write. Ours name other pages.
_OWN_WORDS = re.compile(r"^tags:.*(?:\n[ -].*)*", re.MULTILINE)


def read_document(path: Path) -> Document:
    text = read_text(path)
    head = found[0] if (found := FRONT_MATTER.match(text)) else ""
    # Blank lines in the front matter's place keep the line numbers true.
    lines, headings = plain_lines("\n" * head.count("\n") + text[len(head) :])
    if tags := _OWN_WORDS.search(head):
        first = head.count("\n", 0, tags.start())
        lines[first : first + tags[0].count("\n") + 1] = tags[0].split("\n")
    properties = _properties(head)
    title = str(properties.get("title") or path.stem)
    title = " ".join(title.encode(errors="replace").decode().split())
    url = str(properties.get("source_url") or "")
    sections = _sections(title, lines, headings)
    return Document(title, url, "\n".join(lines), sections)


def _properties(head: str) -> dict[Any, Any]:
    """A mistake in the properties must not hide the file."""
    with suppress(yaml.YAMLError, ValueError):
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        if isinstance(found := next(yaml.load_all(head, loader), 0), dict):
            return found
    return {}


def _sections(
    title: str, lines: list[str], headings: list[HeadingLine]
) -> list[Section]:
    folded = fold("\n".join([*lines, title])).split("\n")

    def searchable(start: int, end: int) -> Searchable:
        text = "\n".join(lines[start:end])
        return _searchable(text, "\n".join(folded[start:end]))

    starts = [0, *(each.line for each in headings), len(lines)]
    bodies = starmap(searchable, pairwise(starts))
    heading = _searchable(title, folded[-1])
    names = names_of(title, "", level=0, is_code=False)
    if headings and lines[headings[0].line] == title:
        names = []
    sections = [Section(0, (), (*names,), heading, next(bodies))]
    above = [(0, sections[0])]
    for (line, level, is_code), body in zip(headings, bodies, strict=True):
        while above[-1][0] >= level:
            above.pop()
        text = lines[line]
        path = (*above[-1][1].heading_path, text)
        names = names_of(text, title, level=level, is_code=is_code)
        section = Section(
            line, path, (*names,), searchable(line, line + 1), body
        )
        sections.append(section)
        above.append((level, section))
    return sections


def _searchable(text: str, folded: str) -> Searchable:
    return Searchable(folded, f" {'  '.join(stems(text))} ")
