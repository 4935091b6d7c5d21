"""A portal's manuals as seen from outside, and the user's choice of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from utils.roots import root_of
from utils.text import folded


class FoundManual(NamedTuple):
    """A manual that was found on a portal, before it is mirrored.

    `root` is the key of its folder, and `label` the text of the link to it.
    `pages` is None if no index lists the pages; `linked` is then a lower
    bound. `way` holds the keys of the pages that lead to it from a start URL.
    """

    root: str
    url: str
    title: str
    label: str = ""
    pages: int | None = None
    linked: int = 1
    way: Sequence[str] = ()

    def matches(self, text: str) -> bool:
        names = (self.title, self.label, self.url, unquote(self.url))
        # An unset variable of the shell must not choose the whole portal.
        wanted = folded(text)
        return bool(wanted) and any(wanted in folded(name) for name in names)


class ManualChoice:
    """The manuals that --only chose, and the pages that lead to them."""

    def __init__(
        self, texts: Iterable[str], manuals: Iterable[FoundManual]
    ) -> None:
        self.texts, self.manuals = tuple(texts), tuple(manuals)
        self.chosen = {
            each.root: each
            for each in self.manuals
            if any(map(each.matches, self.texts))
        }
        self._roots = {each.root for each in self.manuals}
        self._ways = {key for m in self.chosen.values() for key in m.way}

    def leaves_out(self, key: str) -> bool:
        """Whether a key is in a manual that was not chosen."""
        root = root_of(key, self._roots)
        return bool(root) and root not in self.chosen

    def admits(self, key: str) -> bool:
        return (
            len(self.chosen) == len(self._roots)
            or key in self._ways
            or root_of(key, self._roots) in self.chosen
        )


class RemovedManual(NamedTuple):
    """A manual that `remove` took out. The manuals under `inner_roots` lie
    inside its folder, and were not removed with it."""

    root: str
    url: str
    title: str
    label: str
    inner_roots: Sequence[str]

    def matches(self, text: str) -> bool:
        return FoundManual(*self[:4]).matches(text)


def is_removed(key: str, manuals: Iterable[RemovedManual]) -> bool:
    return any(
        f"{key}/".startswith(each.root)
        and root_of(key, (each.root, *each.inner_roots)) == each.root
        for each in manuals
    )
