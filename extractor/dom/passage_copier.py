"""Copies passages of a plain page to their places in its rendering."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import takewhile

from lxml.html import HtmlElement

from extractor.dom.passages import Passage
from extractor.dom.tree import classes, outward, parent

# Passages, by the passage of the rendering that they follow.
Stretches = dict[Passage | None, list[Passage]]

_NEVER_MOVED = ("main", "article", "body", "html")


class PassageCopier:
    """Copies missing passages into a rendering.

    It moves whole subtrees, so that a list item or a table row keeps its
    shape.
    """

    def __init__(
        self, twins: dict[Passage, Passage], body: HtmlElement
    ) -> None:
        self._body = body
        # Where each plain element that is in the rendering stands there.
        self._places = {a.element: b.element for a, b in twins.items()}

    def put(self, old: HtmlElement, echo: HtmlElement | None) -> None:
        """Copies a plain element, in the place of its `echo` if it has one."""
        copy = deepcopy(old)
        if echo is None:
            self._insert(copy, old)
        else:
            if (name := echo.get("id")) and echo.tag == copy.tag:
                copy.set("id", copy.get("id", name))
            echo.addnext(copy)
            echo.drop_tree()
        self._places[old] = copy

    def _insert(self, copy: HtmlElement, old: HtmlElement) -> None:
        for level in outward(old):
            if level.tag == "body":
                break
            for behind in (True, False):
                for other in level.itersiblings(preceding=behind):
                    place = self._place_of(other, last=behind)
                    if place is not None:
                        (place.addnext if behind else place.addprevious)(copy)
                        return
        self._body.append(copy)

    def _place_of(self, old: HtmlElement, *, last: bool) -> HtmlElement | None:
        """What stands for a plain element, with any wrappers that it got."""
        inner = [each for each in old.iter() if each in self._places]
        if not inner:
            return None
        climber = inner[-1 if last and old not in self._places else 0]
        place = self._places[climber]
        while climber is not old and parent(place) is not self._body:
            climber, place = parent(climber), parent(place)
        holder = parent(old)
        for wrapper in takewhile(
            lambda e: e is not self._body, outward(place)
        ):
            outer = parent(wrapper)
            has_classes = set(classes(outer)) >= set(classes(holder))
            if outer.tag == holder.tag and has_classes:
                return wrapper
        return place


def subtrees(
    row: Sequence[Passage], chosen: Stretches
) -> dict[Passage | None, list[HtmlElement]]:
    """For each stretch, the largest elements that hold only passages of it.

    `row` has all the passages of the page.
    """
    stretch_of = {p: id(each) for each in chosen.values() for p in each}
    # The one stretch that an element holds, or None if it holds more.
    held: dict[HtmlElement, int | None] = {}
    for passage in row:
        stretch = stretch_of.get(passage)
        for holder in passage.element.iterancestors():
            if holder in held and held[holder] in (None, stretch):
                break
            held[holder] = None if holder in held else stretch

    def top_of(passage: Passage) -> HtmlElement:
        top = passage.element
        while held[parent(top)] and parent(top).tag not in _NEVER_MOVED:
            top = parent(top)
        return top

    return {
        at: list(dict.fromkeys(map(top_of, e))) for at, e in chosen.items()
    }
