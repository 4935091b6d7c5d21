"""Works out each page's parent and position from the menus of all pages.

A node is named by a page's key or by a host. A caption is named by its
parent's name, `CAPTION` and its title.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

from storage.navigation.folders import FolderHomes, common_folder, folder_of
from storage.navigation.nodes import PageInfo
from utils.records.navigation import Menu, NavEntry, Navigation, walk
from utils.urls import folder_if_index, is_web, page_key

CAPTION = "\0"
# A page that lists fewer may be saying "see also".
_MIN_CATALOGUE = 8


def host_of(name: str) -> str:
    return name.partition(CAPTION)[0].partition("/")[0]


class ListKind(IntEnum):
    """The kind of list that places a page. The lowest rank wins."""

    CONTENTS = 0
    TOCTREE = 1
    UP_LINK = 2
    MENU = 3
    TOP_OF_MENU = 4
    FLAT_LIST = 5


class MenuPosition(NamedTuple):
    """A node's place in one list. The better place sorts first."""

    rank: ListKind
    minus_size: int
    list_number: int
    position: int
    label: str


class ListingPosition(NamedTuple):
    """A node's place in the listing of a folder's home."""

    position: int
    label: str
    heading: str


class Placements:
    """Collects the parent and the position that menus give each page."""

    def __init__(
        self, pages: Mapping[str, PageInfo], key_of: Callable[[str], str]
    ) -> None:
        self.pages, self.folders = pages, FolderHomes(pages)
        self.parents: dict[str, tuple[ListKind, int, str]] = {}
        self.places: dict[str, MenuPosition] = {}
        self.listings: dict[str, dict[str, ListingPosition]] = {}
        # For each page, the longest listing that names it outside a home.
        self.catalogued: dict[str, tuple[int, str, ListingPosition]] = {}
        self._following: dict[str, str] = {}
        self._key = cache(lambda url: key_of(url) if is_web(url) else "")
        self._menus_read: set[int] = set()
        self._lists = self._position = 0

    def add(self, url: str, navigation: Navigation) -> None:
        key = page_key(url)
        saved = key in self.pages
        if not saved and folder_if_index(key):
            # A frameset or a bare index stands for its folder as a caption.
            self.folders.offer(key)
        home = self.folders.is_home(key)
        owner = key if saved else self.folders.owner(folder_of(key))
        if navigation.contents:
            self._read(navigation.contents, owner, ListKind.CONTENTS)
        for menu in navigation.menus:
            if menu.certain or not menu.into_pages or (home and saved):
                self._read_if_menu(menu, key, home or not saved)
        speaks_for_folder = home or not saved or self.folders.leads(key)
        if navigation.listing and speaks_for_folder:
            self._list(navigation.listing, owner, saved)
        elif navigation.listing:
            self._catalogue(navigation.listing, key)
        if saved and navigation.next:
            self._following[key] = self._key(navigation.next)
        if saved and (up := self._key(navigation.up)) in self.pages:
            self._claim(key, up, ListKind.UP_LINK, 0)

    def add_outline(self, key: str, entries: Sequence[NavEntry]) -> None:
        """The tree of a manual's contents files, of which `key` is one."""
        inside = self._pages_in(entries, host_of(key) + "/")
        while len(entries) == 1 and not entries[0].url:
            entries = entries[0].children
        if inside:
            folder = common_folder([key, *inside])
            self.folders.offer(folder)
            self._read(entries, self.folders.owner(folder), ListKind.CONTENTS)

    def is_placed(self, key: str) -> bool:
        """Whether a menu places a page.

        A short flat list does not, as it may be a breadcrumb.
        """
        if key in self.parents:
            return True
        place = self.places.get(key)
        return place is not None and -place.minus_size >= _MIN_CATALOGUE

    @cached_property
    def steps(self) -> dict[str, tuple[int, int]]:
        """For each page, the number of its `rel=next` chain and its place."""
        steps: dict[str, tuple[int, int]] = {}
        starts = self._following.keys() - set(self._following.values())
        for chain, key in enumerate(sorted(starts)):
            while key and key not in steps:
                steps[key] = (chain, len(steps))
                key = self._following.get(key, "")
        return steps

    def _pages_in(self, entries: Sequence[NavEntry], folder: str) -> list[str]:
        """The mirrored pages under a folder that the entries name."""
        keys = (self._key(each.url) for each in walk(entries))
        return [k for k in keys if k in self.pages and k.startswith(folder)]

    def _read_if_menu(self, menu: Menu, source: str, is_hub: bool) -> None:
        """Take a list for a menu if it names the page that it stands on.

        Any other list counts only on a page that is there to list others,
        and only for what lies below that page.
        """
        fingerprint = hash(menu)
        if fingerprint in self._menus_read:
            return
        keys = [self._key(each.url) for each in walk(menu.entries) if each.url]
        if menu.certain or source in keys:
            self._menus_read.add(fingerprint)
            within = host_of(source) + "/"
        elif is_hub:
            within = folder_of(source)
        else:
            return
        inside = [k for k in keys if k in self.pages and k.startswith(within)]
        if not inside:
            return
        # A link up to the portal does not make it the portal's menu.
        own = [key for key in inside if not self._is_above(key, source)]
        folder = common_folder(inside if own == inside else [source, *own])
        # Pages that are missing or still to come do not count against it.
        near = sum(key.startswith(folder) for key in keys)
        if not menu.certain and near * 2 < len(keys):
            return
        owner = self.folders.owner(folder)
        nested = any(each.children for each in menu.entries)
        if menu.exact:
            self._read(menu.entries, owner, ListKind.TOCTREE)
        elif nested and len(set(inside)) > 1:
            self._read(menu.entries, owner, ListKind.MENU)
        elif len(set(inside)) > (1 if menu.certain else 2):
            self._read(menu.entries, owner, ListKind.FLAT_LIST)

    def _is_above(self, key: str, other: str) -> bool:
        return other.startswith(folder_of(key)) and self.folders.is_home(key)

    def _read(
        self, entries: Sequence[NavEntry], owner: str, rank: ListKind
    ) -> None:
        self._lists += 1
        sizes = [len(self._pages_in([entry], "")) for entry in entries]
        size, branches = sum(sizes), sum(map(bool, sizes))
        host = host_of(owner)
        # Only in contents are the top entries surely the owner's children.
        is_sure = rank is ListKind.CONTENTS
        top = rank if is_sure else max(rank, ListKind.TOP_OF_MENU)
        stack = [(entry, owner, top) for entry in reversed(entries)]
        while stack:
            entry, parent, strength = stack.pop()
            entry = self._with_home(entry)
            name = self._key(entry.url)
            if name not in self.pages or not name.startswith(host + "/"):
                if not entry.children:
                    continue
                name = parent + CAPTION + entry.title
            elif name == owner or self._is_above(name, owner):
                # The page stands above its menu, but its group stays.
                is_group = entry.children and branches > 1
                name = parent + CAPTION + entry.title if is_group else parent
            if name != parent:
                if strength is not ListKind.FLAT_LIST:
                    self._claim(name, parent, strength, size)
                self._position += 1
                place = MenuPosition(
                    rank, -size, self._lists, self._position, entry.title
                )
                self.places[name] = min(place, self.places.get(name, place))
            stack.extend((e, name, rank) for e in reversed(entry.children))

    def _with_home(self, entry: NavEntry) -> NavEntry:
        """A caption and the home of its folder, listed first, are one."""
        if entry.url or not entry.children:
            return entry
        first, *rest = entry.children
        key = self._key(first.url)
        others = (self._key(each.url) for each in walk(rest) if each.url)
        if (
            key in self.pages
            and self.folders.is_home(key)
            and "/" in self.folders.parent(key)
            and all(other.startswith(folder_of(key)) for other in others)
        ):
            return NavEntry(entry.title, first.url, (*first.children, *rest))
        return entry

    def _claim(
        self, name: str, parent: str, rank: ListKind, size: int
    ) -> None:
        if self.folders.is_home(name) and parent.startswith(folder_of(name)):
            return  # A link back up, such as "Home" in a submenu.
        if host_of(name) != host_of(parent):
            return
        known = self.parents.get(name)
        if known is None or (rank, -size) < known[:2]:
            self.parents[name] = (rank, -size, parent)

    def _list(
        self, listing: Sequence[NavEntry], owner: str, saved: bool
    ) -> None:
        """Use a menu frame or a class list as the listing of its folder."""
        found = self._listed(listing)
        known = self.listings.get(owner)
        longer = owner not in self.pages and len(found) > len(known or ())
        if known is None or saved or longer:
            self.listings[owner] = found

    def _catalogue(self, listing: Sequence[NavEntry], key: str) -> None:
        if sum(len(section.children) for section in listing) < _MIN_CATALOGUE:
            return
        found = self._listed(listing)
        for name, listed in found.items():
            known = self.catalogued.get(name)
            if known is None or len(found) > known[0]:
                self.catalogued[name] = (len(found), key, listed)

    def _listed(
        self, listing: Sequence[NavEntry]
    ) -> dict[str, ListingPosition]:
        found: dict[str, ListingPosition] = {}
        for section in listing:
            for entry in section.children:
                name = self._key(entry.url)
                if name in self.pages or folder_if_index(name):
                    place = (len(found), entry.title, section.title)
                    found.setdefault(name, ListingPosition(*place))
        return found
