"""The order and the titles of one node's children."""

import re
from collections import Counter
from collections.abc import Mapping

from storage.navigation.placements import ListKind, Placements

_DIGITS = re.compile(r"(\d{1,18})")
_EDITION = re.compile(r"第\s*\d+\s*版|初版|\d{4}[-/.年]\d\d?[-/.月]\d\d?")
_MAX_LABEL = 120


class ChildOrder:
    """Sorts and labels the children of a node as the site does."""

    def __init__(self, placements: Placements) -> None:
        self._placements = placements
        self._steps = _number_chains(placements.following)

    def arrange(self, parent: str, names: list[str]) -> list[tuple[str, str]]:
        """The children in order, each with the site's label for it or "".

        The parent's own listing goes before the menus only when it names
        more of the children than any one menu does.
        """
        places = self._placements.places
        listing = self._placements.listings.get(parent, {})
        placed = sorted(
            (n for n in names if n in places), key=places.__getitem__
        )
        listed = sorted(
            (n for n in names if n in listing), key=listing.__getitem__
        )
        lists = Counter(places[name].list_number for name in placed)
        listing_first = not placed or (
            places[placed[0]].rank is ListKind.FLAT_LIST
            and len(listed) >= max(lists.values())
        )
        labels: dict[str, str] = {}
        from_menus = [(name, places[name].label) for name in placed]
        from_listing = [(name, listing[name].label) for name in listed]
        for name, label in (
            from_listing + from_menus
            if listing_first
            else from_menus + from_listing
        ):
            labels[name] = labels.get(name) or label
        order = [*labels, *sorted(set(names) - set(labels), key=_natural)]
        if (
            len(listed if listing_first else placed) < len(names)
            or len(lists) > 1
        ):
            self._follow_chain(order)
        uses = Counter(labels.values())
        return [
            (name, self._usable(name, labels.get(name, ""), uses))
            for name in order
        ]

    def _usable(self, name: str, label: str, uses: Counter[str]) -> str:
        """Not "HTML" in every row, nor words that each edition changes."""
        place = self._placements.places.get(name)
        if place and place.rank <= ListKind.TOCTREE:
            return label
        if uses[label] > 1 or len(label) > _MAX_LABEL:
            return ""
        return "" if _EDITION.search(label) else label

    def _follow_chain(self, order: list[str]) -> None:
        """Put the pages of the longest `rel=next` chain in its order."""
        steps = self._steps
        chains = Counter(steps[name][0] for name in order if name in steps)
        if not chains:
            return
        chain = chains.most_common(1)[0][0]
        slots = [
            at
            for at, name in enumerate(order)
            if name in steps and steps[name][0] == chain
        ]
        in_turn = sorted((order[at] for at in slots), key=steps.__getitem__)
        for at, name in zip(slots, in_turn, strict=True):
            order[at] = name


def _number_chains(following: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    steps: dict[str, tuple[int, int]] = {}
    starts = sorted(following.keys() - set(following.values()))
    for chain, start in enumerate(starts):
        key: str | None = start
        while key and key not in steps:
            steps[key] = (chain, len(steps))
            key = following.get(key)
    return steps


def _natural(name: str) -> tuple[list[tuple[str, int]], str]:
    """A sort key that puts `page2` before `page10`."""
    pieces = [*_DIGITS.split(name.casefold()), "-1"]
    return list(zip(pieces[::2], map(int, pieces[1::2]), strict=True)), name
