"""Sorts changed pages into their manuals, and sums up the pages that moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace
from rapidfuzz.distance import Postfix

from storage.db.manuals import Manual
from storage.diff.records import FolderMove, ManualChange, PageChange
from storage.mirror import Mirror
from utils.labels import label
from utils.roots import root_of
from utils.urls import page_key

# So many pages that moved in the same way were moved with their folder.
_PAGES_OF_A_FOLDER = 3


def by_manual(
    mirror: Mirror,
    pages: Iterable[PageChange],
    old_editions: Mapping[str, str],
    old_manuals: Mapping[str, Manual] = {},
) -> tuple[ManualChange, ...]:
    """`old_editions` go by the roots that `mirror`'s manuals have now.

    `old_manuals` gives the manual of a removed page by the page's key.
    """
    manuals = {each.root: each for each in mirror.manuals.all()}
    name = label("Other pages", mirror.language)
    others = Manual("", "", "", name, 0, name=name)
    of_page = {**old_manuals, **mirror.manuals.by_page()}
    grouped: dict[Manual, list[PageChange]] = defaultdict(list)
    for manual in manuals.values():
        if old_editions.get(manual.root, "") not in ("", manual.edition):
            grouped[manual] = []
    order = {page.key: at for at, page in enumerate(mirror.tree().pages())}
    for page in sorted(
        pages, key=lambda e: (order.get(page_key(e.url), len(order)), e.url)
    ):
        key = page_key(page.url)
        nearest = manuals.get(root_of(key, manuals) or "", others)
        grouped[of_page.get(key, nearest)].append(page)
    changes = []
    for manual, changed in sorted(grouped.items()):
        moves = _folder_moves(changed, manual)
        editions = (old_editions.get(manual.root, ""), manual.edition)
        folders = tuple(FolderMove(*move, n) for move, n in moves.items())
        rest = tuple(_without_moves(changed, moves))
        changes.append(
            ManualChange(manual.name, manual.url, *editions, folders, rest)
        )
    return tuple(changes)


def _prefixes(page: PageChange) -> tuple[str, str]:
    """The old and the new address, without the steps that both end in."""
    old, new = (page_key(url).split("/") for url in (page.old_url, page.url))
    same = Postfix.similarity(old[1:], new[1:])
    before, after = ("/".join(e[: len(e) - same]) for e in (old, new))
    return (f"{before}/", f"{after}/") if same else ("", "")


def _folder_moves(
    pages: list[PageChange], manual: Manual
) -> dict[tuple[str, str], int]:
    moves = Counter(_prefixes(each) for each in pages if each.old_url)
    return {
        (old, new): count
        for (old, new), count in moves.items()
        if new and (count >= _PAGES_OF_A_FOLDER or manual.root.startswith(new))
    }


def _without_moves(
    pages: list[PageChange], moves: Mapping[tuple[str, str], int]
) -> Iterator[PageChange]:
    for page in pages:
        if not (page.old_url and _prefixes(page) in moves):
            yield page
        elif page.change != "moved":
            yield replace(page, old_url="")
