"""The way in which Obsidian finds a file by its name."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from storage.db.paths import fold
from storage.vault.on_disk import list_files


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
