"""Gives distinct names to pages that have the same title."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from storage.db.paths import fold
from storage.navigation import SiteTree
from storage.navigation.nodes import with_ancestors
from utils.terminal import joined

# The titles above a page, with the nearest first.
_Trail = list[str]


def qualifiers(tree: SiteTree) -> dict[str, str]:
    """For each page that shares its title, what to put after that title.

    That is the nearest title above it that none of its namesakes has there, or
    else two, or its address. Releases of one manual differ by their edition.
    """
    groups: dict[str, dict[str, dict[str, _Trail]]] = defaultdict(dict)
    for node, above in with_ancestors(tree.roots):
        if page := node.page:
            trails = groups[fold(page.title)].setdefault(page.release, {})
            trails[page.key] = [(each.page or each).title for each in above]
    found: dict[str, str] = {}
    for releases in groups.values():
        for release, trails in releases.items():
            inner = _tell_apart(trails) if len(trails) > 1 else {}
            edition = release if len(releases) > 1 else ""
            for key in trails:
                # The edition comes first, as a long qualifier is cut.
                if text := joined(edition, inner.get(key)):
                    found[key] = text
    return found


def _tell_apart(trails: dict[str, _Trail]) -> dict[str, str]:
    found: dict[str, str] = {}
    used: set[str] = set()
    for attempt in _attempts(trails):
        times = Counter(attempt)
        for key, text in zip(trails, attempt, strict=True):
            is_own = times[text] == 1 and text not in used
            if is_own and key not in found:
                found[key] = text
                used.add(text)
    return found


def _attempts(trails: dict[str, _Trail]) -> Iterator[Sequence[str]]:
    """Ways to qualify the pages, the best first, with a text for each page."""
    levels = list(zip_longest(*trails.values(), fillvalue=""))
    yield from levels
    for level in levels[1:]:
        yield list(map(joined, levels[0], level))
    steps = [key.removesuffix(".html").strip("/").split("/") for key in trails]
    for length in (1, 2, 3):
        yield ["/".join(each[-length:]) for each in steps]
    yield list(trails)
