"""What one page says about the order of the site."""

from collections.abc import Iterator, Sequence

from msgspec import Struct


class NavEntry(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A menu entry. `url` is empty for a caption.

    In a contents file, `more` is another such file whose entries are this
    one's further children. With a fragment, it is the file's entry of that
    `name`, which gives this one its title and `url`.
    """

    title: str
    url: str
    children: tuple["NavEntry", ...] = ()
    more: str = ""
    name: str = ""


class Menu(Struct, frozen=True, array_like=True):
    """A list of links.

    It is `certain` when the markup or the profile says that it is navigation,
    and `exact` when its top entries are known to be siblings even though
    their addresses may say otherwise. With `into_pages` most of its links
    point at parts of pages, as those of a word index do. The addresses of
    a `guessed` one may be none.
    """

    entries: tuple[NavEntry, ...]
    certain: bool = False
    exact: bool = False
    into_pages: bool = False
    guessed: bool = False


class Navigation(Struct, frozen=True, omit_defaults=True):
    """The menus and lists of pages that one page has.

    `contents` lists the page's own children; `menus` may be the site's.

    `listing` holds the links into the page's own folder that stand alone in a
    cell, an item or a line, each under the heading that precedes it. `outline`
    is the tree in a contents file. Its addresses are as the file gives them;
    all others are absolute, and have no fragment.
    """

    contents: tuple[NavEntry, ...] = ()
    menus: tuple[Menu, ...] = ()
    listing: tuple[NavEntry, ...] = ()
    next: str = ""
    up: str = ""
    outline: tuple[NavEntry, ...] = ()

    def urls(self) -> list[str]:
        """Every URL in the contents and the menus, in order."""
        lists = [
            self.contents,
            *(m.entries for m in self.menus if not m.guessed),
        ]
        return [each.url for one in lists for each in walk(one) if each.url]


def walk(entries: Sequence[NavEntry]) -> Iterator[NavEntry]:
    """The entries and all below them, in reading order."""
    stack = list(reversed(entries))
    while stack:
        entry = stack.pop()
        yield entry
        if entry.children:
            stack.extend(reversed(entry.children))
