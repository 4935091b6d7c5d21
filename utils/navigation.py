"""What one page says about the order of the site."""

from msgspec import Struct


class NavEntry(Struct, frozen=True, array_like=True):
    """A menu entry. `url` has no fragment, and is empty for a caption."""

    title: str
    url: str
    children: tuple["NavEntry", ...] = ()


class Navigation(Struct, frozen=True, omit_defaults=True):
    """`contents` lists the page's own children; `menu` is the site's."""

    contents: tuple[NavEntry, ...] = ()
    menu: tuple[NavEntry, ...] = ()

    def urls(self) -> list[str]:
        """Every URL named, in order."""
        found: list[str] = []
        stack = [*reversed(self.menu), *reversed(self.contents)]
        while stack:
            entry = stack.pop()
            if entry.url:
                found.append(entry.url)
            stack.extend(reversed(entry.children))
        return found
