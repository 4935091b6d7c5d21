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
        """Case does not count. Only a name that starts with `./` or `../` is
        relative to the source. Any other is tried from the vault's root. Then
        a file whose path ends in the name is taken: one under the source's
        folder if there is any, and the one with the shortest path."""
        folder = f"{self._output.as_posix()}/{posixpath.dirname(source)}"
        is_relative = name.startswith(("./", "../"))
        start = folder if is_relative else (self._root or self._output)
        inside = fold(posixpath.normpath(folder)) + "/"
        for wanted in (f"{name}.md", name):
            files = self._by_name.get(fold(posixpath.basename(wanted)), {})
            path = f"{Path(start).as_posix()}/{wanted}"
            if (exact := fold(posixpath.normpath(path))) in files:
                return files[exact]
            ending = "/" + fold(wanted).lstrip("/")
            if found := [each for each in files if each.endswith(ending)]:
                near = [each for each in found if each.startswith(inside)]
                return files[min(near or found, key=len)]
        return None

    @cached_property
    def _root(self) -> Path | None:
        """The root of the larger vault, if there is one."""
        if (self._output / ".obsidian").is_dir():
            return None
        folders = self._output.parents
        return next((f for f in folders if (f / ".obsidian").is_dir()), None)

    @cached_property
    def _by_name(self) -> dict[str, dict[str, str]]:
        by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for path in (*self._paths, *self._around()):
            whole = posixpath.normpath(f"{self._output.as_posix()}/{path}")
            by_name[fold(posixpath.basename(path))][fold(whole)] = path
        return by_name

    def _around(self) -> Iterator[str]:
        """The other files of that vault, without the mirror's old copies."""
        if self._root is None:
            return
        root = self._output.parent
        own = (self._output, root / "data", root / "exports")
        steps = len(self._output.relative_to(self._root).parts)
        for path, file in list_files(self._root):
            if not any(map(file.is_relative_to, own)):
                yield "../" * steps + path
