"""Faults that show in the files themselves."""

import os
import posixpath
from collections import defaultdict
from contextlib import suppress

from storage.check import Finding, Kind
from storage.check.lost_text import why_lost
from storage.check.targets import FragmentTargets, LinkScanner, VaultLink
from storage.db.packing import digest_of
from storage.mirror import Mirror
from storage.naming.moved_files import pages_on_disk
from storage.navigation import PageInfo
from storage.vault.file_finder import ObsidianFileFinder
from storage.vault.on_disk import list_files
from storage.vault.parser import VaultFile, read_text
from storage.vault.update_notes import is_update_note
from storage.vault.your_version import without_call_outs

_NAVIGATION_FILES = ("index.md", "SUMMARY.md")
_RESTORE = "the file is missing; `rebuild` brings it back"


class VaultChecker:
    """Reads the vault's files, and finds their dead links and lost text."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._flavor = mirror, mirror.flavor
        self._ledger = mirror.writer.ledger
        self._files = dict(list_files(mirror.output))
        self._markdown = [path for path in self._files if path.endswith(".md")]
        self._finder = ObsidianFileFinder(mirror.output, self._files)
        self._targets: dict[str, FragmentTargets] = {}
        # For each file not yet read, the links into it and where they stand.
        self._waiting = defaultdict[str, list[tuple[str, VaultLink]]](list)
        self._found: set[Finding] = set()
        self.files_read = self.links_read = 0

    def faults(self) -> set[Finding]:
        pages = pages_on_disk(self._mirror)
        for path in [*pages, *(_NAVIGATION_FILES if pages else ())]:
            if path not in self._files:
                url = pages[path].url if path in pages else ""
                self._note(path, 0, "missing-page", url, _RESTORE)
        # Nobody maintains the site's links in a page that the site dropped.
        withdrawn = self._mirror.writer.conflicts.withdrawn()
        for path in self._markdown:
            self._check(path, pages.get(path), only_own=path in withdrawn)
        return self._found

    def dead_links_of_user(self) -> set[Finding]:
        """The dead links in the user's own lines and files."""
        for path in self._markdown:
            # A file that is held open must not stop an update.
            with suppress(OSError):
                if self._has_users_links(path):
                    self._check(path, None, only_own=True)
        for path in list(self._waiting):
            with suppress(OSError):
                self._scan(path, self._read(path)[0])
        return self._found

    def _has_users_links(self, path: str) -> bool:
        text, is_edited = self._read(path)
        if not is_edited:
            return False
        base = self._ledger.text(f"output/{path}")
        own = set(text.split("\n")).difference(base.split("\n"))
        return any("[[" in line or "](" in line for line in own)

    def _read(self, path: str) -> tuple[str, bool]:
        """A file's text, and whether the user edited the file or made it."""
        # What a call-out holds of an old release may point anywhere.
        text = without_call_outs(read_text(self._files[path]))
        ours = self._ledger.digests(f"output/{path}")
        return text, ours[:1] != (digest_of(text.encode()),)

    def _scan(self, path: str, text: str) -> tuple[VaultFile, LinkScanner]:
        """Parses a file, and checks the links that were waiting for it."""
        file = VaultFile(text, self._flavor)
        scan = LinkScanner(text, file)
        self._targets[path] = FragmentTargets(file, self._flavor, scan.ids)
        self.files_read += 1
        for source, link in self._waiting.pop(path, ()):
            self._check_fragment(source, link, path)
        return file, scan

    def _check(self, path: str, page: PageInfo | None, only_own: bool) -> None:
        text, is_edited = self._read(path)
        file, scan = self._scan(path, text)
        # A colleague's update note is kept up on the machine that wrote it.
        if is_update_note(path) and not self._ledger.digests(f"output/{path}"):
            return
        links = scan.links
        if only_own:
            base = self._ledger.text(f"output/{path}")
            links = [x for x in links if x.destination not in base]
        if is_edited:
            links += scan.wikilinks_in_text
            if page and (why := why_lost(self._mirror, page, text, file)):
                self._note(path, 0, "lost-text", page.url, why)
        self.links_read += len(links)
        # Obsidian writes even a Markdown link as the file's name alone.
        by_name = is_edited and self._flavor == "obsidian"
        for link in links:
            self._check_link(path, link, by_name or link.is_wiki)

    def _check_link(self, path: str, link: VaultLink, by_name: bool) -> None:
        name, fragment = link.parts()
        joined = posixpath.join(posixpath.dirname(path), name)
        target = posixpath.normpath(joined).lstrip("/") if name else path
        is_bare = bool(name) and not name.startswith(("./", "../"))
        if by_name and (is_bare or target not in self._files):
            target = self._finder.find(path, name) or target
        elif is_bare and self._flavor == "obsidian":
            # Only an earlier release wrote such a link.
            seen = self._finder.find(path, name)
            if seen not in (None, target):
                why = f"Obsidian opens output/{seen}; `rebuild` fixes the link"
                self._note(path, link.line, "dead-link", str(link), why)
        if target in self._files:
            if fragment and target.endswith(".md"):
                self._check_fragment(path, link, target)
        elif link.is_wiki and not self._finder.find(path, name):
            why = "no file of the vault has this name"
            self._note(path, link.line, "dead-link", str(link), why)
        elif not self._is_users_file_outside(target):
            is_asset = link.is_image or target.startswith("assets/")
            kind: Kind = "missing-asset" if is_asset else "dead-link"
            why = f"there is no file output/{target}"
            self._note(path, link.line, kind, link.destination, why)

    def _check_fragment(self, path: str, link: VaultLink, target: str) -> None:
        if target not in self._targets:
            self._waiting[target].append((path, link))
        elif why := self._targets[target].why_unreachable(link):
            self._note(path, link.line, "dead-fragment", str(link), why)

    def _is_users_file_outside(self, target: str) -> bool:
        """The user's notes may link to their own files around the mirror."""
        return target.startswith("../") and os.path.exists(
            os.path.normpath(self._mirror.output / target)
        )

    def _note(
        self, path: str, line: int, kind: Kind, link: str, why: str
    ) -> None:
        self._found.add(Finding(f"output/{path}", line, kind, link, why))
