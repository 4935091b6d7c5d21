"""Faults that show in the files themselves."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from storage.check.lost_text import why_lost
from storage.check.report import Finding, Kind
from storage.check.targets import FragmentTargets, LinkScanner, VaultLink
from storage.check.wikilinks import (
    links_in_properties,
    links_in_text,
)
from storage.db.packing import digest_of
from storage.mirror import Mirror
from storage.naming.moved_files import moved_files
from storage.navigation import PageInfo
from storage.vault.file_finder import ObsidianFileFinder
from storage.vault.on_disk import list_files
from storage.vault.parser import VaultFile, read_text
from storage.vault.update_notes import is_update_note
from storage.vault.your_version import without_call_outs

_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_NAVIGATION_FILES = ("index.md", "SUMMARY.md")
_RESTORE = "the file is missing; `rebuild` brings it back"


class VaultChecker:
    """Reads the vault's files, and finds their dead links and lost text."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._flavor = mirror.flavor
        self._files = dict(list_files(mirror.output))
        self._finder = ObsidianFileFinder(mirror.output, self._files)
        self._targets: dict[str, FragmentTargets] = {}
        # For each file not yet read, the links into it and where they stand.
        self._waiting: dict[str, list[tuple[str, VaultLink]]] = defaultdict(
            list
        )
        self.files_read = self.links_read = 0
        # Nobody maintains the site's links in a page that the site dropped.
        self._withdrawn = {
            path.removeprefix("output/")
            for path, reason in mirror.writer.conflicts.all()
            if reason == "withdrawn"
        }

    def faults(self) -> Iterator[Finding]:
        moved = {each.key: each.path for each in moved_files(self._mirror)}
        pages = {moved.get(p.key, p.path): p for p in self._mirror.pages()}
        for path in [*pages, *(_NAVIGATION_FILES if pages else ())]:
            if path not in self._files:
                url = pages[path].url if path in pages else ""
                yield _finding(path, 0, "missing-page", url, _RESTORE)
        for path in self._files:
            if path.endswith(".md"):
                yield from self._read(path, pages.get(path))

    def dead_links_of_user(self) -> Iterator[Finding]:
        """The dead links in the user's own lines and files."""
        for path in self._files:
            # A file that is held open must not stop an update.
            with suppress(OSError):
                if self._has_users_links(path):
                    yield from self._read(path, follows="own")
        for path in list(self._waiting):
            with suppress(OSError):
                yield from self._read(path, follows="none")

    def _has_users_links(self, path: str) -> bool:
        if not path.endswith(".md"):
            return False
        text = self._text(path)
        if not self._is_edited(path, text):
            return False
        base = self._mirror.writer.ledger.text(f"output/{path}") or ""
        own = set(text.split("\n")).difference(base.split("\n"))
        return any("[[" in line or "](" in line for line in own)

    def _text(self, path: str) -> str:
        # What a call-out holds of an old release may point anywhere.
        return without_call_outs(read_text(self._files[path]))

    def _read(
        self,
        path: str,
        page: PageInfo | None = None,
        *,
        follows: Literal["all", "own", "none"] = "all",
    ) -> Iterator[Finding]:
        text = self._text(path)
        file = VaultFile(text, self._flavor)
        scan = LinkScanner(file)
        self._targets[path] = FragmentTargets(file, self._flavor, scan.ids)
        self.files_read += 1
        for source, link in self._waiting.pop(path, ()):
            yield from self._check_fragment(source, link, path)
        # A colleague's update note is kept up on the machine that wrote it.
        if follows == "none" or (
            is_update_note(path)
            and not self._mirror.writer.ledger.digests(f"output/{path}")
        ):
            return
        links = [x for x in scan.links if not _ABSOLUTE.match(x.destination)]
        links += links_in_properties(text)
        if follows == "own" or path in self._withdrawn:
            base = self._mirror.writer.ledger.text(f"output/{path}") or ""
            links = [x for x in links if x.destination not in base]
        if is_edited := self._is_edited(path, text):
            links += links_in_text(file.tokens)
        self.links_read += len(links)
        # Obsidian writes even a Markdown link as the file's name alone.
        by_name = is_edited and self._flavor == "obsidian"
        for link in links:
            yield from self._check_link(path, link, by_name or link.is_wiki)
        if (
            page
            and is_edited
            and (why := why_lost(self._mirror, page, text, file))
        ):
            yield _finding(path, 0, "lost-text", page.url, why)

    def _check_link(
        self, path: str, link: VaultLink, by_name: bool
    ) -> Iterator[Finding]:
        name, fragment = link.parts()
        target = path
        if name:
            joined = posixpath.join(posixpath.dirname(path), name)
            target = posixpath.normpath(joined).lstrip("/")
        is_bare = bool(name) and not name.startswith(("./", "../"))
        if by_name and (is_bare or target not in self._files):
            target = self._finder.find(path, name) or target
        elif is_bare and self._flavor == "obsidian":
            # Only an earlier release wrote such a link.
            opened = self._finder.find(path, name)
            if opened not in (None, target):
                cause = (
                    f"Obsidian opens output/{opened}; `rebuild` fixes the link"
                )
                yield _finding(path, link.line, "dead-link", str(link), cause)
        if target in self._files:
            if fragment and target.endswith(".md"):
                yield from self._check_fragment(path, link, target)
        elif link.is_wiki and not self._finder.find(path, name):
            cause = "no file of the vault has this name"
            yield _finding(path, link.line, "dead-link", str(link), cause)
        elif not self._is_users_file_outside(target):
            is_asset = link.is_image or target.startswith("assets/")
            kind: Kind = "missing-asset" if is_asset else "dead-link"
            cause = f"there is no file output/{target}"
            yield _finding(path, link.line, kind, link.destination, cause)

    def _check_fragment(
        self, path: str, link: VaultLink, target: str
    ) -> Iterator[Finding]:
        if target not in self._targets:
            self._waiting[target].append((path, link))
        elif cause := self._targets[target].why_unreachable(link):
            yield _finding(path, link.line, "dead-fragment", str(link), cause)

    def _is_edited(self, path: str, text: str) -> bool:
        """Whether the user edited a file, or made it."""
        ours = self._mirror.writer.ledger.digests(f"output/{path}")
        return ours[:1] != (digest_of(text.encode()),)

    def _is_users_file_outside(self, target: str) -> bool:
        """The user's notes may link to their own files around the mirror."""
        return target.startswith("../") and os.path.exists(
            os.path.normpath(self._mirror.output / target)
        )


def _finding(path: str, line: int, kind: Kind, link: str, why: str) -> Finding:
    return Finding(f"output/{path}", line, kind, link, why)
