"""From a file of the vault to what the index keeps of it."""

import json
import re
from collections.abc import Set
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from storage.search.document import Document, IndexedSection, Searchable
from storage.search.words import fold, names_of, stems
from storage.vault.parser import FRONT_MATTER, read_text, without_front_matter
from storage.vault.plain_text.lines import HeadingLine, plain_lines
from utils.text import storable

# The properties that we write repeat the title, or name other pages.
_OUR_PROPERTY = re.compile(
    r"^(?:title|source_url|breadcrumb|slug|manual|parent|previous|next):"
    r".*(?:\n[ -].*)*",
    re.MULTILINE,
)


def read_document(path: Path, only_lines: Set[int] | None) -> Document:
    """With `only_lines`, counted from 1, the other lines are left out."""
    text = read_text(path)
    head = found[0] if (found := FRONT_MATTER.match(text)) else ""
    properties = _properties(head)
    lines, headings = plain_lines(without_front_matter(text))
    own = _user_properties(head, properties).split("\n")[:-1]
    lines[: len(own)] = own
    if only_lines is not None:
        lines = [s if n in only_lines else "" for n, s in enumerate(lines, 1)]
        headings = [each for each in headings if each.line + 1 in only_lines]
    title = " ".join(storable(properties.get("title") or path.stem).split())
    url = storable(properties.get("source_url") or "")
    # The name of a file that we wrote is none of the user's words.
    sections = _sections(title if only_lines is None else "", lines, headings)
    return Document(title, url, "\n".join(lines), sections)


def _user_properties(head: str, properties: dict[Any, Any]) -> str:
    """The front matter, with blank lines in the place of what we wrote."""
    head = re.sub(r"(?m)^---\s*?$", "", head)
    title = properties.get("title")
    if not title or "source_url" not in properties:
        return head
    head = _OUR_PROPERTY.sub(lambda ours: "\n" * ours[0].count("\n"), head)
    # Our aliases are the title, alone and with a word in brackets.
    spellings = (json.dumps(title, ensure_ascii=False)[1:-1], str(title))
    our_alias = rf"(?:{'|'.join(map(re.escape, spellings))})(?: \(.*?\))?"
    return re.sub(
        r"(?m)^aliases:(.*(?:\n[ -].*)*)",
        lambda aliases: re.sub(
            rf'"{our_alias}"|(?m:- {our_alias}$)|[][",]', "", aliases[1]
        ),
        head,
    )


def _properties(head: str) -> dict[Any, Any]:
    """A mistake in the properties must not hide the file."""
    with suppress(yaml.YAMLError, ValueError):
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        if isinstance(found := next(yaml.load_all(head, loader), 0), dict):
            return found
    return {}


def _sections(
    title: str, lines: list[str], headings: list[HeadingLine]
) -> list[IndexedSection]:
    # The title is folded with the text, as one more line after its end.
    end, lines = len(lines), [*lines, title]
    folded = fold("\n".join(lines)).split("\n")

    def searchable(start: int, end: int) -> Searchable:
        spaced = "  ".join(stems("\n".join(lines[start:end])))
        return Searchable("\n".join(folded[start:end]), f" {spaced} ")

    starts = [0, *(each.line for each in headings), end]
    first, *bodies = (searchable(*span) for span in pairwise(starts))
    names = names_of(title, "", level=0, is_code=False)
    if headings and lines[headings[0].line] == title:
        names = []
    sections = [IndexedSection(0, 0, names, searchable(end, end + 1), first)]
    for (line, level, is_code), body in zip(headings, bodies, strict=True):
        names = names_of(lines[line], title, level=level, is_code=is_code)
        heading = searchable(line, line + 1)
        sections.append(IndexedSection(line, level, names, heading, body))
    return sections
