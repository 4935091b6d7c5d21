"""Obsidian's `[[links]]`, and the way it finds a file by its name."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from markdown_it.token import Token

from storage.check.targets import VaultLink
from storage.db.paths import fold
from storage.vault.on_disk import list_files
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


class ObsidianFileFinder:
    """Finds the file that Obsidian opens for a link.

    Paths are relative to `output`, which may lie inside a larger vault.
    """

    def __init__(self, output: Path, paths: Iterable[str]) -> None:
        self._output, self._paths = output.resolve(), paths

    def find(self, source: str, name: str) -> str | None:
        """Case does not count. A file beside the source comes first, and
        then the one with the shortest path that ends in the name."""
        folder = f"{self._output.as_posix()}/{posixpath.dirname(source)}"
        for wanted in (f"{name}.md", name):
            files = self._by_name.get(fold(posixpath.basename(wanted)), {})
            near = fold(posixpath.normpath(f"{folder}/{wanted}"))
            if near in files:
                return files[near]
            ending = "/" + fold(wanted).lstrip("/")
            if found := [each for each in files if each.endswith(ending)]:
                return files[min(found, key=len)]
        return None

    @cached_property
    def _by_name(self) -> dict[str, dict[str, str]]:
        by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for path in (*self._paths, *self._around()):
            whole = posixpath.normpath(f"{self._output.as_posix()}/{path}")
            by_name[fold(posixpath.basename(path))][fold(whole)] = path
        return by_name

    def _around(self) -> Iterator[str]:
        """The other files of that vault, without the mirror's old copies."""
        own = (self._output, self._output.parent / "data")
        for steps, folder in enumerate(self._output.parents, 1):
            if (folder / ".obsidian").is_dir():
                for path, file in list_files(folder):
                    if not any(map(file.is_relative_to, own)):
                        yield "../" * steps + path
                return
