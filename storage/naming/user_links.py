"""The links that the user wrote: where they lead, and how they follow a move.

Only lines of the user's are read, so the site's own links are not among them.
"""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from storage.mirror import Mirror
from storage.vault.file_finder import ObsidianFileFinder
from storage.vault.hrefs import explicit, relative_link, relative_path
from storage.vault.merge import user_lines
from storage.vault.merge.units import split
from storage.vault.on_disk import as_text, list_files
from storage.vault.update_notes import is_update_note
from utils.files import read_bytes

# Each named group holds a file's name without its fragment.
_LINK = re.compile(
    r"(`+).*?\1"
    r"|\[\[(?P<wiki>[^\[\]|#\n]+?)(?=\\?[|#]|\]\](?!\())"
    r"|\]\(<(?P<bracketed>[^<>#\n]+)"
    r"|\]\((?P<inline>(?:[^()\s#<]|\([^()\s]*\))+)"
    r"|^ {0,3}\[[^\]^]+\]: +(?P<defined>[^\s#<]+)"
    r'|\b(?:href|src)="(?P<html>[^"#]+)'
    r'|"file": ?"(?P<canvas>[^"\\]+)'
)
_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


class _Link(NamedTuple):
    """A link in the line with the index `line`, and the file it leads to."""

    line: int
    match: re.Match[str]
    target: str


class UserLinks:
    """Reads the vault at first need. Paths are under `output/`.

    `moves` maps each path that is about to change to the new path.
    """

    def __init__(self, mirror: Mirror, moves: Mapping[str, str] = {}) -> None:
        self._mirror, self._moves = mirror, moves

    @cached_property
    def targets(self) -> set[str]:
        """The files that the user's lines link to or show."""
        left = self._mirror.writer.conflicts.withdrawn()
        found = set()
        for path, _, text, own in self._written_by_user():
            if not is_update_note(path):
                found |= {x.target for x in self._links(path, text, own)}
            if path in left:
                # An edited page that the site dropped keeps its pictures.
                every = set(range(1, text.count("\n") + 2))
                targets = (x.target for x in self._links(path, text, every))
                found |= {t for t in targets if t.startswith("assets/")}
        return found

    def after_moves(self) -> Iterator[tuple[str, bytes, bytes]]:
        """Each file whose links must change, with its old and new bytes."""
        for path, data, text, own in self._written_by_user():
            # The file keeps its line ends and any byte order mark.
            lines = text.split("\n")
            changed = data.decode().split("\n")
            for link in reversed(list(self._links(path, text, own))):
                if name := self._new_name(path, link):
                    line = changed[link.line]
                    shift = line.startswith("\ufeff") and (
                        not lines[link.line].startswith("\ufeff")
                    )
                    start, end = link.match.span(link.match.lastgroup or 0)
                    changed[link.line] = (
                        line[: start + shift] + name + line[end + shift :]
                    )
            if (new := "\n".join(changed).encode()) != data:
                yield path, data, new

    @cached_property
    def _paths(self) -> set[str]:
        """A departed page counts too, as links may wait for its return."""
        departed = self._mirror.db.column("SELECT path FROM departed_pages")
        on_disk = (path for path, _ in list_files(self._mirror.output))
        return {*on_disk, *self._moves, *departed}

    @cached_property
    def _finder(self) -> ObsidianFileFinder:
        # The new name of a file that the user moved is there already.
        return ObsidianFileFinder(self._mirror.output, sorted(self._paths))

    @cached_property
    def _finder_afterwards(self) -> ObsidianFileFinder:
        paths = {self._moves.get(path, path) for path in self._paths}
        paths.update(self._mirror.db.column("SELECT path FROM pages"))
        return ObsidianFileFinder(self._mirror.output, sorted(paths))

    def _written_by_user(self) -> Iterator[tuple[str, bytes, str, set[int]]]:
        ledger = self._mirror.writer.ledger
        for path, file in list_files(self._mirror.output):
            if not path.endswith((".md", ".canvas")) or file.is_symlink():
                continue
            try:
                data = read_bytes(file)
            except OSError:
                continue
            text = as_text(data) or ""
            if own := user_lines(ledger.text(f"output/{path}"), text):
                yield path, data, text, own

    def _links(self, path: str, text: str, own: set[int]) -> Iterator[_Link]:
        for unit in split(text):
            if unit.is_code:
                text = text.replace(unit.text, "\n" * unit.text.count("\n"))
        for at, line in enumerate(text.split("\n")):
            for match in _LINK.finditer(line) if at + 1 in own else ():
                if target := self._target(path, match):
                    yield _Link(at, match, target)

    def _target(self, source: str, match: re.Match[str]) -> str | None:
        kind = match.lastgroup
        if not kind or (kind == "canvas") != source.endswith(".canvas"):
            return None
        name = unicodedata.normalize("NFC", match[kind].strip())
        if kind in ("wiki", "canvas"):
            return self._finder.find(source, name)
        if _NOT_RELATIVE.match(name):
            return None
        name = unquote(name)
        path = _joined(source, name)
        if path in self._paths or os.path.exists(
            os.path.normpath(self._mirror.output / path)
        ):
            return path
        return self._finder.find(source, name)

    def _new_name(self, source: str, link: _Link) -> str | None:
        """How the link must name its file after the moves, if differently."""
        new_source = self._moves.get(source, source)
        target = self._moves.get(link.target, link.target)
        if (new_source, target) == (source, link.target):
            return None
        kind = link.match.lastgroup or 0
        name = link.match[kind].strip()
        if kind == "canvas":
            return name.removesuffix(link.target) + target
        # Below the vault's top, so that a target may lie around the vault.
        top = self._mirror.output.resolve().as_posix()
        folder = posixpath.dirname(f"{top}/{new_source}")
        if kind != "wiki":
            is_right = _joined(new_source, unquote(name)) == target
            href = relative_link(folder, f"{top}/{target}")
            if self._mirror.flavor == "obsidian":
                href = explicit(href)
            return None if is_right else href
        path = relative_path(folder, f"{top}/{target}").removesuffix(".md")
        find = self._finder_afterwards.find
        for choice in (name, posixpath.basename(path)):
            if find(new_source, choice) == target:
                return choice
        return explicit(path)


def _joined(source: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
