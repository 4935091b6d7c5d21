"""Gives every page one parent, and builds the navigation tree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from storage.navigation.folders import folder_of
from storage.navigation.nodes import Node, PageInfo, descend
from storage.navigation.ordering import arrange
from storage.navigation.outlines import OutlineJoiner
from storage.navigation.placements import (
    CAPTION,
    ListKind,
    Placements,
    host_of,
)
from storage.navigation.tree import SiteTree
from utils.records.navigation import Navigation
from utils.urls import folder_if_index, page_key

# Deeper pages become siblings: Markdown parsers stop at about this nesting.
MAX_DEPTH = 9
# More children than this are grouped, where the site gives a way to.
MAX_UNGROUPED = 30


def build_tree(
    pages: Sequence[PageInfo],
    navigations: Iterable[tuple[str, Navigation]],
    resolve: Callable[[str], str | None],
    start_urls: Sequence[str],
    language: str = "",
) -> SiteTree:
    """`navigations` come sorted by the key of the page they were read on."""
    by_key = {page.key: page for page in pages}
    placements = Placements(by_key, lambda url: resolve(url) or page_key(url))
    folders, outlines = placements.folders, OutlineJoiner()
    starts = [resolve(url) or page_key(url) for url in start_urls]
    # Whether a start page is its folder's home depends on the others' menus.
    undecided = {k for k in starts if k in by_key and not folders.is_home(k)}
    waiting = []
    for url, navigation in navigations:
        if navigation.outline:
            outlines.add(url, navigation.outline)
        elif undecided and page_key(url) in undecided:
            waiting.append((url, navigation))
        else:
            placements.add(url, navigation)
    for key, entries in outlines.trees():
        placements.add_outline(key, entries)
    for key in starts:
        if key in by_key and key not in placements.places:
            folders.offer(key)
    for url, navigation in waiting:
        placements.add(url, navigation)
    _place_unlisted_pages(placements)
    children = _children(placements)
    hosts = dict.fromkeys(map(host_of, [*starts, *sorted(by_key)]))
    roots = [_site(h, children, placements) for h in hosts if h in children]
    return SiteTree(roots, language)


def _place_unlisted_pages(placements: Placements) -> None:
    """Put many pages that no menu names under siblings that list them."""
    folders = placements.folders
    unlisted_by_home: dict[str, set[str]] = defaultdict(set)
    for key in sorted(placements.pages):
        if not placements.is_placed(key):
            home = folders.parent(key)
            if key not in placements.listings.get(home, ()):
                unlisted_by_home[home].add(key)
    for home, unlisted in unlisted_by_home.items():
        if len(unlisted) <= MAX_UNGROUPED:
            continue
        for key in unlisted & placements.catalogued.keys():
            size, lister, listed = placements.catalogued[key]
            if lister not in unlisted and folders.parent(lister) == home:
                placements.parents[key] = (ListKind.FLAT_LIST, -size, lister)
                placements.places.pop(key, None)
                placements.listings.setdefault(lister, {})[key] = listed


def _children(placements: Placements) -> dict[str, list[str]]:
    """The children of each node. A parent that closes a cycle is dropped."""
    claims = {name: claim[2] for name, claim in placements.parents.items()}
    parents: dict[str, str] = {}
    for name in sorted(placements.pages):
        path: dict[str, str] = {}
        while name not in parents and name != host_of(name):
            if name in path:
                name = _break_cycle(name, path, claims)
                continue
            path[name] = claims.get(name) or (
                name.rpartition(CAPTION)[0] or placements.folders.parent(name)
            )
            name = path[name]
        parents.update(path)
    children = defaultdict(list)
    for name, parent in parents.items():
        children[parent].append(name)
    return children


def _break_cycle(
    name: str, path: dict[str, str], claims: dict[str, str]
) -> str:
    """Drop the parent of a cycle's topmost page, and continue from it."""
    circle = [name]
    while path[circle[-1]] != name:
        circle.append(path[circle[-1]])
    top = min(
        (each for each in circle if each in claims and CAPTION not in each),
        key=lambda each: (each.count("/"), len(each), each),
    )
    del claims[top]
    while path.popitem()[0] != top:
        pass
    return top


def _site(
    host: str, children: dict[str, list[str]], placements: Placements
) -> Node:
    """The tree of one host. A host with one page at its top is that page."""
    root = Node(host)
    # The list grows as it is read, so each parent precedes its children.
    made = [(host, root)]
    for parent, node in made:
        if parent not in children:
            continue
        for name, label in arrange(parent, children[parent], placements):
            page = placements.pages.get(name)
            title = label or (page.title if page else "") or _last_part(name)
            node.children.append(Node(title, page))
            made.append((name, node.children[-1]))
    for name, node in reversed(made):
        if len(node.children) > MAX_UNGROUPED:
            node.children = _grouped(name, node.children, placements)
        elif len(node.children) == 1 and not node.children[0].page:
            node.children = node.children[0].children
    if len(root.children) == 1:
        root = root.children[0]
    for depth, node in descend([root]):
        if depth == MAX_DEPTH - 2:
            flat = [each for _, each in descend(node.children) if each.page]
            node.children = [Node(each.title, each.page) for each in flat]
    return root


def _grouped(
    parent: str, nodes: list[Node], placements: Placements
) -> list[Node]:
    """Group a long list by the portal's headings, or else by folder."""
    listing = placements.listings.get(parent, {})
    manuals = sum(bool(node.children) for node in nodes) > MAX_UNGROUPED
    base = folder_of(parent) or parent + "/"
    folders = (folder_of(node.page.key) for node in nodes if node.page)
    visits = Counter(folder for folder, _ in groupby(folders))

    def caption(node: Node) -> str:
        if not node.page:
            return ""
        key = node.page.key
        if key in listing:
            return listing[key].heading if manuals else ""
        place = placements.places.get(key)
        # A flat list is divided only where it keeps a folder together.
        in_menu = place and (
            place.rank < ListKind.FLAT_LIST or visits[folder_of(key)] > 1
        )
        if in_menu or not key.startswith(base):
            return ""
        return folder_of(key).removeprefix(base).rstrip("/")

    runs = [(title, list(run)) for title, run in groupby(nodes, caption)]
    if len(runs) == 1:
        return nodes
    grouped: list[Node] = []
    for title, run in runs:
        grouped += [Node(title, None, run)] if title and run[1:] else run
    return grouped


def _last_part(name: str) -> str:
    if CAPTION in name:
        return name.rpartition(CAPTION)[2] or "…"
    return (folder_if_index(name) or name).rstrip("/").rpartition("/")[2]
