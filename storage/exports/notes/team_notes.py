"""All the notes of a vault, with their links resolved for one export."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from storage.authorship import Authorship
from storage.exports.formats import NOTES_FOLDER
from storage.exports.notes.placing import Insertion, PagePositions
from storage.exports.notes.portable_text import portable_text, without_comments
from storage.exports.notes.reading import line_of_fragment, notes_in
from storage.mirror import Mirror
from storage.naming.moved_files import pages_on_disk
from storage.navigation import Node, PageInfo
from storage.vault.file_finder import ObsidianFileFinder
from storage.vault.front_matter import front_matter
from storage.vault.hrefs import absolute, relative_link
from storage.vault.merge.properties import Properties
from storage.vault.on_disk import as_text, list_files
from storage.vault.parser import read_text, without_front_matter
from utils.escaping import escape
from utils.files import read_bytes
from utils.labels import label
from utils.records.compiled import Reference

# A link's path stands between these until the folder of its page is known.
_PATH_SLOT = re.compile("\ufdd0(.*?)\ufdd1")


class Note(NamedTuple):
    """Words of the user's, and the line of a page that they follow."""

    line: int
    markdown: str


class _Annotated(NamedTuple):
    lines: list[str]
    own: set[int]


class TeamNotes:
    """The notes and pages that the user wrote.

    Make it before the export changes the catalog, and call `prepare`
    after. `pages` are the user's own, by their paths in the vault.
    `attachments` are the files that notes link to, by their exported paths.
    `placed` holds, by key, the site's text of each page that was given notes,
    and those notes with their lines in that text.
    """

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._language = mirror, ""
        top = mirror.output.resolve()
        # A link to a file elsewhere on this machine must not publish it.
        self._files = {
            path: file
            for path, file in list_files(mirror.output)
            if file.resolve().is_relative_to(top)
        }
        self._finder = ObsidianFileFinder(mirror.output, self._files)
        self._site_pages = pages_on_disk(mirror)
        self._vault_paths = {p.key: at for at, p in self._site_pages.items()}
        self._annotated: dict[str, _Annotated] = {}
        self._notes: dict[str, list[Note]] = defaultdict(list)
        self._anchors: dict[str, set[Insertion]] = defaultdict(set)
        self.pages: dict[str, PageInfo] = {}
        self.attachments: dict[str, Path] = {}
        self.placed: dict[str, tuple[str, list[Note]]] = {}
        self.warnings: list[str] = []
        authorship = Authorship(mirror)
        for path in self._files:
            if path.endswith(".md") and authorship.is_annotated(path):
                self._read(path, authorship)

    def _read(self, path: str, authorship: Authorship) -> None:
        if as_text(read_bytes(self._files[path])) is None:
            self.warnings.append(
                f"Your notes in {path} were left out, because the file is not "
                "in UTF-8. Save it as UTF-8, and export again."
            )
            return
        text = read_text(self._files[path])
        own = {n - 1 for n in authorship.user_lines(path, text)}
        lines = without_front_matter(text).split("\n")
        # Only the user's lines can start a comment.
        hidden = "\n".join(x if n in own else "" for n, x in enumerate(lines))
        for at, line in enumerate(without_comments(hidden).split("\n")):
            if at in own:
                lines[at] = line
        # A line of the site's that had only a comment added is no note.
        own &= {n - 1 for n in authorship.user_lines(path, "\n".join(lines))}
        if path not in self._site_pages and path != "index.md":
            if self._mirror.writer.ledger.digests(f"output/{path}"):
                self.warnings.append(
                    f"Your notes in {path} were left out, because that file "
                    "is no page of a manual. Move them to a file of your own."
                )
                return
            key = f"{NOTES_FOLDER}/{quote(path)}"
            title = Properties.take(text)[0].values.get("title")
            if not title or not isinstance(title, str):
                title = PurePosixPath(path).stem
            exported = self._mirror.catalog.paths.page_path(key)
            self.pages[path] = PageInfo(key, "", exported, title)
        self._annotated[path] = _Annotated(lines, own)

    def prepare(self, language: str) -> None:
        """Convert the notes, now that each page has its exported path."""
        self._language = language
        for path, (lines, own) in self._annotated.items():
            if not self._exported_path(path):
                continue
            resolve = partial(self._destination, path)
            whole = [(0, "\n".join(lines))] if path in self.pages else []
            for line, written in whole or notes_in(lines, own):
                text = portable_text(written, resolve)
                if text.strip(" >\n"):
                    self._notes[path].append(Note(line, text))

    def _exported_path(self, path: str) -> str | None:
        if page := self._site_pages.get(path):
            return self._mirror.catalog.page_path(page.key)
        if page := self.pages.get(path):
            return page.path
        return path if path == "index.md" else None

    def _destination(self, source: str, name: str, fragment: str) -> str:
        beside = posixpath.join(posixpath.dirname(source), name)
        path: str | None = posixpath.normpath(beside) if name else source
        if path not in self._files:
            path = self._finder.find(source, name)
        if path and path in self._files:
            if not path.endswith(".md"):
                key = f"{NOTES_FOLDER}/{quote(path)}"
                exported = self._mirror.catalog.paths.asset_path(key)
                self.attachments[exported] = self._files[path]
                return f"\ufdd0{exported}\ufdd1"
            if target := self._exported_path(path):
                return f"\ufdd0{target}\ufdd1{self._anchor(path, fragment)}"
            if page := self._site_pages.get(path):
                return absolute(Reference(page.url))
        self.warnings.append(
            f"{source} links to {name}, which is not in the export. "
            "The link's words were kept."
        )
        return ""

    def _anchor(self, path: str, fragment: str) -> str:
        """Each generator names headings in its own way, so we add anchors."""
        if not fragment:
            return ""
        line = line_of_fragment(self._lines(path).lines, fragment)
        if line is None:
            return ""
        name = f"line-{line + 1}"
        self._anchors[path].add(Insertion(line, f'<a id="{name}"></a>', True))
        return f"#{name}"

    def _lines(self, path: str) -> _Annotated:
        if path in self._annotated:
            return self._annotated[path]
        text = without_front_matter(read_text(self._files[path]))
        return _Annotated(text.split("\n"), set())

    def add_to(self, key: str, exported_path: str, text: str) -> str:
        """A page's text with its notes, and with the anchors that notes need.

        The key of the menu in `index.md` is empty.
        """
        path = self._vault_paths.get(key, "") if key else "index.md"
        if path not in self._notes and path not in self._anchors:
            return text
        lines, own = self._lines(path)
        positions = PagePositions("\n".join(lines), own, text)
        title = label("Team note", self._language)
        insertions, notes = [*self._anchors[path]], []
        for line, markdown in self._notes[path]:
            markdown = _with_relative_paths(markdown, exported_path)
            insertions.append(Insertion(line, _box(title, markdown)))
            notes.append(Note(positions.line_for(line), markdown))
        self.placed[key] = (text, notes)
        return positions.with_insertions(insertions)

    def section(self) -> Node:
        """The user's pages for the navigation, in the vault's folders."""
        folders = {"": Node(label("Team notes", self._language))}
        for path, page in self.pages.items():
            parent, folder = folders[""], ""
            for name in path.split("/")[:-1]:
                if (folder := f"{folder}/{name}") not in folders:
                    folders[folder] = Node(name)
                    parent.children.append(folders[folder])
                parent = folders[folder]
            parent.children.append(Node(page.title, page))
        return folders[""]

    def own_pages(self) -> Iterator[tuple[PageInfo, str]]:
        """Each of the user's pages, and its exported text."""
        notice = _box(
            label("Team note", self._language),
            label("This page is not part of the manual.", self._language),
        )
        for path, page in self.pages.items():
            body = "".join(note.markdown for note in self._notes[path])
            if not body.startswith("# "):
                body = f"# {escape(page.title)}\n\n{body}"
            body = _with_relative_paths(body, page.path) + "\n"
            original = "\n".join(self._annotated[path].lines)
            positions = PagePositions(original, set(), body)
            body = positions.with_insertions(self._anchors[path])
            heading = re.search("^# .*\n", body, re.MULTILINE)
            end = heading.end() if heading else 0
            head = front_matter(
                title=page.title,
                url="",
                path=page.path,
                breadcrumb=[],
                flavor="portable",
            )
            yield page, f"{head}{body[:end]}\n{notice}\n\n{body[end:]}"


def _box(title: str, markdown: str) -> str:
    lines = ["[!NOTE]", f"**{title}**", "", *markdown.split("\n")]
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def _with_relative_paths(markdown: str, path: str) -> str:
    folder = posixpath.dirname(path)
    return _PATH_SLOT.sub(lambda m: relative_link(folder, m[1]), markdown)
