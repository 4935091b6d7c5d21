"""Gives each page a sidebar of bounded size, so that the build is linear.

It shows the way down to the page, the neighbours of each step, and all that
is directly below the page.
"""

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

# A longer list shows this many around the current entry: the page's own
# list, and one above it.
NEIGHBOURS = 50
NEIGHBOURS_ABOVE = 24

_places: dict[int, int] = {}


@dataclass(eq=False)
class Entry:
    """A sidebar entry, with the attributes that the theme reads."""

    title: str
    url: str = ""
    children: list["Entry"] = field(default_factory=list)
    active: bool = False
    is_index: bool = False
    meta = pages = typeset = None

    def __eq__(self, other: Any) -> bool:
        """The theme finds the current page by comparing."""
        return self is other or (
            self.active and not isinstance(other, Entry) and not self.children
        )


def on_nav(nav: Any, **_: Any) -> None:
    _places.clear()
    lists = [nav.items]
    for items in lists:
        _places.update((id(item), at) for at, item in enumerate(items))
        lists += [item.children for item in items if item.children]


def on_env(env: Any, **_: Any) -> None:
    # Otherwise most of a page's bytes are the templates' indentation.
    env.trim_blocks = env.lstrip_blocks = True


def on_page_context(context: Any, page: Any, nav: Any, **_: Any) -> None:
    way = [*reversed(page.ancestors), page] if id(page) in _places else []
    items = _entries(nav.items, way, whole=page.is_homepage)
    context["nav"] = SimpleNamespace(items=items, homepage=nav.homepage)


def _entries(items: list[Any], way: list[Any], *, whole: bool) -> list[Entry]:
    start, end = 0, len(items)
    if not whole:
        at = _places[id(way[0])] if way else 0
        most = NEIGHBOURS_ABOVE if len(way) > 2 else NEIGHBOURS
        start = max(min(at - most // 2, end - most), 0)
        end = min(start + most, end)
    entries = [
        _opened(item, way[1:]) if way and item is way[0] else _closed(item)
        for item in items[start:end]
    ]
    if start > 1:
        entries.insert(0, Entry("…", _first_url(items[start - 1])))
    if start:
        entries.insert(0, _closed(items[0]))
    if end < len(items):
        entries.append(Entry("…", _first_url(items[end])))
    return entries


def _opened(item: Any, way: list[Any]) -> Entry:
    if not item.children:
        return Entry(item.title, item.url, active=True)
    first = item.children[0]
    # A page with children is the first of a section with its title.
    has_page = not first.children and first.title == item.title
    children = _entries(item.children, way, whole=way[0] is first and has_page)
    children[0].is_index = has_page
    return Entry(item.title, children=children, active=True)


def _closed(item: Any) -> Entry:
    entry = Entry(item.title, _first_url(item))
    return Entry(item.title, children=[entry]) if item.children else entry


def _first_url(item: Any) -> str:
    while item.children:
        item = item.children[0]
    return str(item.url)
