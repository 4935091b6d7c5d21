"""Obsidian's `[[links]]` in a file's text and properties."""

import re
from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from storage.check.targets import VaultLink
from storage.vault.parser import FRONT_MATTER

_WIKILINK = r"(!?)\[\[([^\[\]|\n]+?)\\?(?:\|[^\[\]\n]*)?\]\]"
_IN_TEXT = re.compile(rf"(?<!\\){_WIKILINK}(?!\()")
_IN_PROPERTY = re.compile(rf"""(?<=["']){_WIKILINK}(?=["'])""")
_LITERAL = re.compile(r"(?<!\\)(`+|\$+|%%).*?\1", re.DOTALL)


def links_in_properties(text: str) -> Iterator[VaultLink]:
    head = FRONT_MATTER.match(text)
    return _links(_IN_PROPERTY, head[0] if head else "", 1)


def links_in_text(tokens: Iterable[Token]) -> Iterator[VaultLink]:
    line = 0
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type == "inline" and "[[" in token.content:
            text = _LITERAL.sub(
                lambda found: "\n" * found[0].count("\n"), token.content
            )
            yield from _links(_IN_TEXT, text, line)


def _links(
    pattern: re.Pattern[str], text: str, line: int
) -> Iterator[VaultLink]:
    for found in pattern.finditer(text):
        at = line + text.count("\n", 0, found.start())
        yield VaultLink(at, found[2].strip(), bool(found[1]), is_wiki=True)
