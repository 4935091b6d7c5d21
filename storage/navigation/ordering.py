"""The order and the titles of one node's children."""

import re
from collections import Counter

from storage.navigation.placements import ListKind, Placements

_DIGITS = re.compile(r"(\d{1,18})")
_EDITION = re.compile(r"第\s*\d+\s*版|初版|\d{4}[-/.年]\d\d?[-/.月]\d\d?")
_MAX_LABEL = 120


def arrange(
    parent: str, names: list[str], placements: Placements
) -> list[tuple[str, str]]:
    """The children in order, each with the site's label for it or "".

    The parent's own listing goes before the menus only when it names more of
    the children than any one menu does.
    """
    places, listing = placements.places, placements.listings.get(parent, {})
    placed = sorted((places[n], n) for n in names if n in places)
    listed = sorted((listing[n], n) for n in names if n in listing)
    lists = Counter(place.list_number for place, _ in placed)
    listing_first = not placed or (
        placed[0][0].rank is ListKind.FLAT_LIST
        and len(listed) >= max(lists.values())
    )
    labels: dict[str, str] = {}
    for place, name in listed + placed if listing_first else placed + listed:
        labels[name] = labels.get(name) or place.label
    order = [*labels, *sorted(set(names) - set(labels), key=_natural)]
    if len(listed if listing_first else placed) < len(names) or len(lists) > 1:
        order = _along_chain(order, placements.steps)
    uses = Counter(labels.values())
    for name, label in labels.items():
        is_trusted = name in places and places[name].rank <= ListKind.TOCTREE
        # Not "HTML" in every row, nor words that each edition changes.
        is_no_title = uses[label] > 1 or len(label) > _MAX_LABEL
        if not is_trusted and (is_no_title or _EDITION.search(label)):
            labels[name] = ""
    return [(name, labels.get(name, "")) for name in order]


def _along_chain(
    order: list[str], steps: dict[str, tuple[int, int]]
) -> list[str]:
    """Puts the pages of the longest `rel=next` chain in that chain's order."""
    chains = {name: steps[name][0] for name in order if name in steps}
    if not chains:
        return order
    longest = Counter(chains.values()).most_common(1)[0][0]
    members = {name for name in chains if chains[name] == longest}
    in_turn = iter(sorted(members, key=steps.__getitem__))
    return [next(in_turn) if name in members else name for name in order]


def _natural(name: str) -> tuple[list[tuple[str, int]], str]:
    """A sort key that puts `page2` before `page10`."""
    pieces = [*_DIGITS.split(name.casefold()), "-1"]
    return list(zip(pieces[::2], map(int, pieces[1::2]), strict=True)), name
