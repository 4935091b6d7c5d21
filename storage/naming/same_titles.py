"""Gives distinct names to pages that have the same title."""

from collections import Counter, defaultdict
from itertools import zip_longest

from storage.db.paths import fold
from storage.navigation import SiteTree
from storage.navigation.nodes import descend

# The titles above a page, with the nearest first.
_Trail = tuple[str, ...]


def qualifiers(tree: SiteTree) -> dict[str, str]:
    """For each page that shares its title, what to put after that title.

    That is the nearest title above it that none of its namesakes has there, or
    else two, or its address. Releases of one manual differ by their edition.
    """
    groups: dict[str, dict[str, dict[str, _Trail]]] = defaultdict(dict)
    above: list[_Trail] = [()]
    for depth, node in descend(tree.roots):
        del above[depth + 1 :]
        if page := node.page:
            trails = groups[fold(page.title)].setdefault(page.release, {})
            trails[page.key] = above[-1]
        above.append((page.title if page else node.title, *above[-1]))
    found: dict[str, str] = {}
    for releases in groups.values():
        for release, trails in releases.items():
            inner = _tell_apart(trails) if len(trails) > 1 else {}
            edition = release if len(releases) > 1 else ""
            for key in trails:
                # The edition comes first, as a long qualifier is cut.
                if text := ", ".join(filter(None, (edition, inner.get(key)))):
                    found[key] = text
    return found


def _tell_apart(trails: dict[str, _Trail]) -> dict[str, str]:
    levels = list(zip_longest(*trails.values(), fillvalue=""))
    attempts = [
        *levels,
        *(
            [
                ", ".join(filter(None, pair))
                for pair in zip(levels[0], level, strict=True)
            ]
            for level in levels[1:]
        ),
        *(
            ["/".join(_steps(key)[-length:]) for key in trails]
            for length in (1, 2, 3)
        ),
        list(trails),
    ]
    found: dict[str, str] = {}
    used: set[str] = set()
    for attempt in attempts:
        times = Counter(attempt)
        for key, text in zip(trails, attempt, strict=True):
            is_own = times[text] == 1 and text not in used
            if is_own and key not in found:
                found[key] = text
                used.add(text)
    return found


def _steps(key: str) -> list[str]:
    return key.removesuffix(".html").strip("/").split("/")
