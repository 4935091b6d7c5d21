"""One source on disk, and which of its files an address means."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from crawler.disk import files
from extractor.generators import Profile
from utils.config.settings import Limits
from utils.errors import ConfigError
from utils.files import long_path
from utils.legacy_names import readings
from utils.roots import root_of

_TEMPLATE_SAMPLE, _LINKS_SAMPLE = 1 << 12, 1 << 18
_MOST_COMPARED = 200
_LINK_TO_PAGE = re.compile(rb"""=\s*["']?([^"'<>:]{1,200}?\.[sx]?htm)""")
_HOME_NAMES = ("index.html", "index.htm", "default.html", "default.htm")
# Such a file beside an archive's one folder is about the archive.
_COVER_NOTE = re.compile(
    r"(?is)[^./]*|[^/]*\.(txt|md|ini|db|url)|(\.|META-INF/).*"
)


class DiskSource:
    """A folder, an archive or one page, read as if it were a site.

    Raises `ConfigError` for a path that gives no page. `leave_out` are the
    folders of the mirror, which may lie inside the source.
    """

    def __init__(
        self, path: Path, limits: Limits, leave_out: Collection[Path]
    ) -> None:
        path, leave_out = long_path(path), list(map(long_path, leave_out))
        if path.is_dir():
            found = files.folder_files(path, leave_out)
        elif not path.is_file():
            raise ConfigError(
                f"{path} is gone. If it has moved, or has a new release, "
                "name that with `update PATH`."
            )
        elif files.is_page(path.name):
            found = files.PageFiles(path)
        else:
            found = files.archive_files(path, limits)
        self._files, self._wrappers = _unwrapped(found)
        self._pages = sorted(
            filter(_is_shown_page, self._files),
            key=lambda name: (name.count("/"), not _is_home(name), name),
        )
        if not self._pages:
            raise ConfigError(f"{path} holds no HTML page.")
        self._by_folded = {n.casefold(): n for n in sorted(self._files)}

    def open(self, name: str) -> files.Opener | None:
        try:
            return self._files[name]
        except KeyError:
            return None

    def find(self, url_path: str) -> tuple[str, bool]:
        """The file that an address names, and whether it is spelt exactly."""
        raw = unquote_to_bytes(url_path.removeprefix("/"))
        names = [files.composed(each) for [each] in readings([raw])]
        known = (each for each in names if each.casefold() in self._by_folded)
        name = next(known, names[0])
        is_folder = not name or name.endswith("/")
        home = f"{name}index.html" if is_folder else name
        if self.open(home):
            return home, raw == name.encode()
        # Links that were only ever tried on Windows have any case.
        folder = name if is_folder else f"{name}/"
        for each in (name, *(folder + home for home in _HOME_NAMES)):
            if found := self._by_folded.get(each.casefold()):
                return found, False
        if name in ("", "index.html"):
            return self._front_page, False
        # A link may name the folder that is no part of the address.
        for wrapper in self._wrappers:
            if name.startswith(wrapper):
                inner = address_of(name.removeprefix(wrapper))
                return self.find(inner)[0], False
        return "", False

    def pages(self, profiles: Sequence[Profile]) -> Iterator[tuple[str, bool]]:
        """Each page's address, and whether it is a generator's helper page.

        The generator is recognised here by its index files.
        """
        skipping = [(p, self._roots(p)) for p in profiles if p.skip]
        for name in self._pages:
            is_skipped = any(
                root_of(f"/{name}", roots)
                and any(re.search(s, f"/{name}") for s in profile.skip)
                for profile, roots in skipping
            )
            yield address_of(name), is_skipped or self._is_template(name)

    @cached_property
    def _front_page(self) -> str:
        """The home page, or else the topmost page with the most links."""
        first = self._pages[0]
        if _is_home(first):
            return first
        topmost = [n for n in self._pages if n.count("/") == first.count("/")]

        def links_in(name: str) -> int:
            start = self._start(name, _LINKS_SAMPLE)
            return len(set(_LINK_TO_PAGE.findall(start)))

        return max(topmost[:_MOST_COMPARED], key=links_in)

    def _is_template(self, name: str) -> bool:
        """Whether a file is a theme's template, as left in `_static/`."""
        if "/_" not in f"/{posixpath.dirname(name)}":
            return False
        start = self._start(name, _TEMPLATE_SAMPLE)
        return b"{%" in start and not re.search(rb"<(html|title|body)", start)

    def _start(self, name: str, size: int) -> bytes:
        try:
            with self._files[name]() as file:
                return file.read(size).lower()
        except files.UNREADABLE:
            # The crawl meets the same fault, and reports it.
            return b""

    def _roots(self, profile: Profile) -> set[str]:
        ends = tuple(f"/{each.path}" for each in profile.index_files)
        return {
            path.removesuffix(end) + "/"
            for path in (f"/{name}" for name in self._files)
            if path.endswith(ends)
            for end in ends
            if path.endswith(end)
        }


def address_of(name: str) -> str:
    return "/" + quote(name, safe="/!$&'()*+,;=:@")


def _is_shown_page(name: str) -> bool:
    return files.is_page(name) and "/." not in f"/{name}"


def _is_home(name: str) -> bool:
    return posixpath.basename(name).lower() in _HOME_NAMES


def _unwrapped(found: files.Files) -> tuple[files.Files, list[str]]:
    """Without the folders around all pages, which bear a release's number.

    A file beside such a folder keeps its name: `../` leads no higher than a
    site's root, so the links to it still find it.
    """
    wrappers: list[str] = []
    while True:
        pages = filter(_is_shown_page, found)
        tops = {"".join(name.partition("/")[:2]) for name in pages}
        if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
            return found, wrappers
        inside, beside = files.Files(), files.Files()
        for name, opener in found.items():
            side = inside if name.startswith(top) else beside
            side[name.removeprefix(top)] = opener
        if not all(map(_COVER_NOTE.fullmatch, inside.keys() & beside.keys())):
            return found, wrappers
        found = beside | inside
        wrappers.append(top)
