"""What a reference becomes in a file: a relative link or an absolute one."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

from storage.db.catalog import Catalog, target_key
from utils.escaping import with_safe_ampersands
from utils.records.compiled import Flavor, Reference

# The start of a destination that is no path in the vault.
ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")

# Each would end a destination early in Markdown, a table cell or an attribute.
_BREAKING = r'\s\x00-\x1f\x7f()<>"`|\\{}\ufdd0\ufdd1'
_IN_URL = re.compile(f"[{_BREAKING}]")
_IN_FRAGMENT = re.compile(f"[{_BREAKING}%\\[\\]]")
_IN_PATH = re.compile(f"[{_BREAKING}%'#?]")
_ENTITY = re.compile(r"&(?=#?\w+;)")


def absolute(reference: Reference) -> str:
    """A destination on the web."""
    url = reference.url
    if reference.fragment:
        url += ("?id=" if "#" in url else "#") + reference.fragment
    return _ENTITY.sub("&amp;", _IN_URL.sub(_encode, url))


def _encode(character: re.Match[str]) -> str:
    return quote(character[0], safe="")


def relative_path(folder: str, path: str) -> str:
    """The path as seen from a folder. `relpath` is several times slower."""
    start, end = _steps(folder), _steps(path)
    shared = len(posixpath.commonprefix([start, end]))
    return "/".join([".."] * (len(start) - shared) + end[shared:]) or "."


def _steps(path: str) -> list[str]:
    return list(filter(None, posixpath.normpath(f"/{path}").split("/")))


def explicit(relative: str) -> str:
    """Without `./`, Obsidian looks for a path at the vault's root first."""
    return relative if relative.startswith("../") else f"./{relative}"


@lru_cache(maxsize=4096)
def relative_link(folder: str, path: str) -> str:
    encoded = _IN_PATH.sub(_encode, relative_path(folder, path))
    return with_safe_ampersands(encoded, "%26")


def encode_fragment(fragment: str) -> str:
    # To Obsidian, `&` in a heading is a space.
    return with_safe_ampersands(_IN_FRAGMENT.sub(_encode, fragment), "%20")


class Hrefs:
    """Looks references up in a catalog that no longer changes."""

    def __init__(self, catalog: Catalog, flavor: Flavor = "portable") -> None:
        self._catalog, self._flavor = catalog, flavor
        self.locate = lru_cache(maxsize=8192)(catalog.locate)
        self._anchors = lru_cache(maxsize=512)(self._read_anchors)

    def of(self, key: str, path: str, reference: Reference) -> str:
        """The destination as the page with this key and path writes it."""
        target = self.locate(target_key(key, reference))
        if target is None:
            return absolute(reference)
        fragment = ""
        if target.is_page:
            name = reference.fragment or target.fragment
            if anchor := self.anchor(target.key, name):
                fragment = "#" + encode_fragment(anchor[1])
        if fragment and target.path == path:
            return fragment
        link = relative_link(posixpath.dirname(path), target.path) + fragment
        return explicit(link) if self._flavor == "obsidian" else link

    def anchor(self, key: str, name: str) -> tuple[int, str] | None:
        """The index and new fragment of the anchor that a name meant."""
        if not name:
            return None
        anchors = self._anchors(key)
        # Browsers try a fragment as it is written, and then decoded.
        found = anchors.get(name) or anchors.get(unquote(name))
        return found if found and found[1] else None

    def wanted_anchors(self, key: str, names: Iterable[str]) -> set[int]:
        found = (self.anchor(key, name) for name in names)
        return {anchor[0] for anchor in found if anchor}

    def lacks_fragment(self, key: str, reference: Reference) -> bool:
        """Whether a reference names a place that its target page lacks."""
        # HTML gives `#top` a meaning without any element.
        if (name := reference.fragment).lower() in ("", "top"):
            return False
        target = self.locate(target_key(key, reference))
        if target is None or not target.is_page:
            return False
        anchors = self._anchors(target.key)
        return name not in anchors and unquote(name) not in anchors

    def _read_anchors(self, key: str) -> dict[str, tuple[int, str]]:
        by_name: dict[str, tuple[int, str]] = {}
        for index, anchor in enumerate(self._catalog.anchors(key)):
            for name in anchor.names:
                by_name.setdefault(name, (index, anchor.fragment))
        return by_name
