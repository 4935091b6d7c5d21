"""Works out each page's parent and position from the menus of all pages.

A node is named by a page's key or by a host. A caption is named by its
parent's name, `CAPTION` and its title.
"""

from collections.abc import Callable, Container, Sequence
from enum import IntEnum
from typing import NamedTuple

from storage.navigation.folders import FolderHomes, common_folder, folder_of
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
        self,
        pages: Container[str],
        folders: FolderHomes,
        resolve: Callable[[str], str | None],
    ) -> None:
        self.parents: dict[str, tuple[ListKind, int, str]] = {}
        self.places: dict[str, MenuPosition] = {}
        self.listings: dict[str, dict[str, ListingPosition]] = {}
        # For each page, the longest listing that names it outside a home.
        self.catalogued: dict[str, tuple[int, str, ListingPosition]] = {}
        self.following: dict[str, str] = {}
        self._pages = pages
        self._folders = folders
        self._resolve = resolve
        self._keys: dict[str, str] = {}
        self._menus_read: set[int] = set()
        self._lists = 0
        self._position = 0

    def add(self, url: str, navigation: Navigation) -> None:
        key = page_key(url)
        saved = key in self._pages
        if not saved and folder_if_index(key):
            # A frameset or a bare index stands for its folder as a caption.
            self._folders.offer(key)
        home = self._folders.is_home(key)
        if navigation.contents:
            owner = key if saved else self._folders.owner(folder_of(key))
            self._read(navigation.contents, owner, ListKind.CONTENTS, True)
        for menu in navigation.menus:
            if menu.certain or not menu.into_pages or (home and saved):
                self._read_if_menu(menu, key, home or not saved)
        speaks_for_folder = home or not saved or self._folders.leads(key)
        if navigation.listing and speaks_for_folder:
            self._list(navigation.listing, key, saved)
        elif navigation.listing:
            self._catalogue(navigation.listing, key)
        if saved and navigation.next:
            self.following[key] = self._key(navigation.next)
        if saved and navigation.up:
            up = self._key(navigation.up)
            if up in self._pages:
                self._claim(key, up, ListKind.UP_LINK, 0)

    def add_outline(self, key: str, entries: Sequence[NavEntry]) -> None:
        """The tree of a manual's contents files, of which `key` is one."""
        keys = (self._key(each.url) for each in walk(entries))
        host = host_of(key) + "/"
        inside = [k for k in keys if k in self._pages and k.startswith(host)]
        while len(entries) == 1 and not entries[0].url:
            entries = entries[0].children
        if inside:
            folder = common_folder([key, *inside])
            self._folders.offer(folder)
            owner = self._folders.owner(folder)
            self._read(entries, owner, ListKind.CONTENTS, True)

    def is_placed(self, key: str) -> bool:
        """Whether a menu places a page. A short flat list may be a
        breadcrumb.
        """
        if key in self.parents:
            return True
        place = self.places.get(key)
        return place is not None and -place.minus_size >= _MIN_CATALOGUE

    def _key(self, url: str) -> str:
        key = self._keys.get(url)
        if key is None:
            key = (self._resolve(url) or page_key(url)) if is_web(url) else ""
            self._keys[url] = key
        return key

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
        inside = [k for k in keys if k in self._pages and k.startswith(within)]
        if not inside:
            return
        # Pages that are missing or still to come do not count against it.
        folder = self._folder_of_menu(inside, source)
        near = sum(key.startswith(folder) for key in keys)
        if not menu.certain and near * 2 < len(keys):
            return
        owner = self._folders.owner(folder)
        nested = any(each.children for each in menu.entries)
        if menu.exact:
            self._read(menu.entries, owner, ListKind.TOCTREE, False)
        elif nested and len(set(inside)) > 1:
            self._read(menu.entries, owner, ListKind.MENU, False)
        elif len(set(inside)) > (1 if menu.certain else 2):
            self._read(menu.entries, owner, ListKind.FLAT_LIST, False)

    def _folder_of_menu(self, keys: list[str], source: str) -> str:
        """A link up to the portal does not make it the portal's menu."""
        own = [key for key in keys if not self._is_above(key, source)]
        return common_folder(keys if own == keys else [source, *own])

    def _is_above(self, key: str, other: str) -> bool:
        return other.startswith(folder_of(key)) and self._folders.is_home(key)

    def _read(
        self,
        entries: Sequence[NavEntry],
        owner: str,
        rank: ListKind,
        own: bool,
    ) -> None:
        """With `own`, the top entries are surely the owner's children."""
        self._lists += 1
        size = sum(self._key(e.url) in self._pages for e in walk(entries))
        branches = sum(
            any(self._key(e.url) in self._pages for e in walk([top]))
            for top in entries
        )
        host = host_of(owner)
        top = rank if own else max(rank, ListKind.TOP_OF_MENU)
        stack = [(entry, owner, top) for entry in reversed(entries)]
        while stack:
            entry, parent, strength = stack.pop()
            entry = self._with_home(entry)
            name = self._key(entry.url)
            if name not in self._pages or not name.startswith(host + "/"):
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
        folder = folder_of(key)
        if (
            key in self._pages
            and self._folders.is_home(key)
            and "/" in self._folders.parent(key)
            and all(
                self._key(each.url).startswith(folder)
                for each in walk(rest)
                if each.url
            )
        ):
            return NavEntry(entry.title, first.url, (*first.children, *rest))
        return entry

    def _claim(
        self, name: str, parent: str, rank: ListKind, size: int
    ) -> None:
        if self._folders.is_home(name) and parent.startswith(folder_of(name)):
            return  # A link back up, such as "Home" in a submenu.
        if host_of(name) != host_of(parent):
            return
        known = self.parents.get(name)
        if known is None or (rank, -size) < known[:2]:
            self.parents[name] = (rank, -size, parent)

    def _list(
        self, listing: Sequence[NavEntry], key: str, saved: bool
    ) -> None:
        """Use a menu frame or a class list as the listing of its folder."""
        owner = key if saved else self._folders.owner(folder_of(key))
        found = self._listed(listing)
        known = self.listings.get(owner)
        longer = owner not in self._pages and len(found) > len(known or ())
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
                if name in self._pages or folder_if_index(name):
                    found.setdefault(
                        name,
                        ListingPosition(
                            len(found), entry.title, section.title
                        ),
                    )
        return found
