"""File names from titles, in folders that follow the navigation."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from storage.db.paths import INSTRUCTION_NAMES, fold, valid_name
from storage.naming.same_titles import qualifiers
from storage.navigation import SiteTree
from storage.navigation.nodes import descend
from utils.escaping import one_line

# In characters. Together they leave room under the 260 of Windows.
_TITLE, _QUALIFIER, _FOLDER, _ALL_FOLDERS = 60, 30, 40, 110
# These mean something else to a site generator, or to an assistant.
_RESERVED = ("index", "readme", "summary", *INSTRUCTION_NAMES)


def title_paths(
    tree: SiteTree,
    fixed: Mapping[str, str] = {},
    occupied: Mapping[str, str] = {},
) -> dict[str, str]:
    """The path of each page, by key. No two have the same file name.

    Pages keep their `fixed` paths. The name of an `occupied` path is given
    to none but its own page.
    """
    names = _Names({**occupied, **fixed})
    telling = qualifiers(tree)
    paths = {}
    folders = ["markdown"]
    for depth, node in descend(tree.roots):
        del folders[depth + 1 :]
        folder, title = folders[-1], node.title
        if page := node.page:
            path = fixed.get(page.key) or names.file(
                folder, page.key, page.title or title, telling.get(page.key)
            )
            paths[page.key] = path
            folder, title = posixpath.split(path.removesuffix(".md"))
        if node.children:
            folders.append(names.folder(folder, title))
    return paths


class _Names:
    def __init__(self, paths: Mapping[str, str]) -> None:
        self._owners = dict.fromkeys(_RESERVED, "")
        self._tries: Counter[str] = Counter()
        # A disk that ignores case has one spelling for each folder.
        self._folders: dict[str, str] = {}
        for key, path in paths.items():
            folder, stem = posixpath.split(path.removesuffix(".md"))
            self._owners[fold(stem)] = key
            self._folders[fold(folder)] = folder

    def file(
        self, folder: str, key: str, title: str, qualifier: str | None
    ) -> str:
        wanted = _cut(title, _TITLE)
        if qualifier:
            wanted += f" ({_cut(qualifier, _QUALIFIER)})"
        stem = first = _safe(wanted)
        while self._owners.setdefault(fold(stem), key) != key:
            self._tries[fold(first)] += 1
            stem = f"{first} {self._tries[fold(first)] + 1}"
        return f"{folder}/{stem}.md"

    def folder(self, parent: str, title: str) -> str:
        path = f"{parent}/{_safe(_cut(title, _FOLDER))}"
        if len(path) > _ALL_FOLDERS:
            return parent
        return self._folders.setdefault(fold(path), path)


def _cut(text: str, length: int) -> str:
    """Shorten a title between words, unless that loses half of it."""
    text = one_line(text)
    if len(text) > length:
        space = text.rfind(" ", length // 2, length + 1)
        text = text[: length if space < 0 else space]
    return text.rstrip(" .")


def _safe(text: str) -> str:
    """`x.md` would clash with the file of x, and `&x;` is read as markup."""
    name = valid_name(text.replace(";", "_"), "")
    return name[:-3] + "_md" if name.lower().endswith(".md") else name
