"""Copies passages of a plain page to their places in its rendering."""

from collections import deque
from collections.abc import Iterable, Sequence
from copy import deepcopy

from lxml.html import HtmlElement

from extractor.dom.passages import Passage

# Passages, by the passage of the rendering that they follow.
Stretches = dict[Passage | None, list[Passage]]


class PassageCopier:
    """Copies missing passages into a rendering.

    It moves whole subtrees, so that a list item or a table row keeps its
    shape.
    """

    def __init__(
        self,
        before: Sequence[Passage],
        after: Sequence[Passage],
        twins: dict[Passage, Passage],
        body: HtmlElement,
    ) -> None:
        self._before, self._after, self._body = before, after, body
        self._twins = twins
        # Where each plain element that is in the rendering stands there.
        self._places = {a.element: b.element for a, b in twins.items()}

    def apply(self, back: Stretches, gone: Stretches) -> None:
        old_holders = _holders_of_others(self._before, back)
        new_holders = _holders_of_others(self._after, gone)
        for landmark, returning in back.items():
            leaving = deque(_tops(gone[landmark], new_holders))
            for old in _tops(returning, old_holders):
                self._put(old, leaving.popleft() if leaving else None)
            for each in leaving:
                each.drop_tree()
        # A highlighter guesses languages, and joins or parts lines.
        for old_one, new_one in self._twins.items():
            if old_one.element.tag == "pre":
                self._put(old_one.element, new_one.element)

    def _put(self, old: HtmlElement, echo: HtmlElement | None) -> None:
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
        for level in (old, *old.iterancestors()):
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
        if old in self._places:
            inner = [old]
        if not inner:
            return None
        climber = inner[-1 if last else 0]
        place = self._places[climber]
        while climber is not old and _parent(place) is not self._body:
            climber, place = _parent(climber), _parent(place)
        holder = _parent(old)
        for wrapper in (place, *place.iterancestors()):
            if wrapper is self._body:
                break
            if _is_like(_parent(wrapper), holder):
                return wrapper
        return place


def _parent(element: HtmlElement) -> HtmlElement:
    parent = element.getparent()
    assert parent is not None
    return parent


def _is_like(new: HtmlElement, old: HtmlElement) -> bool:
    classes = set(new.get("class", "").split())
    return new.tag == old.tag and classes >= set(old.get("class", "").split())


def _holders_of_others(
    row: Sequence[Passage], chosen: Stretches
) -> set[HtmlElement]:
    """The elements that hold more than chosen passages of one stretch."""
    stretch_of = {p: id(each) for each in chosen.values() for p in each}
    seen: dict[HtmlElement, int | None] = {}
    for passage in row:
        stretch = stretch_of.get(passage)
        for holder in passage.element.iterancestors():
            if holder not in seen:
                seen[holder] = stretch
            elif seen[holder] in (None, stretch):
                break
            else:
                seen[holder] = None
    return {
        holder
        for holder, stretch in seen.items()
        if stretch is None or holder.tag in ("main", "article", "body", "html")
    }


def _tops(
    row: Iterable[Passage], holders: set[HtmlElement]
) -> list[HtmlElement]:
    tops: dict[HtmlElement, None] = {}
    for passage in row:
        top = passage.element
        while _parent(top) not in holders:
            top = _parent(top)
        tops[top] = None
    return list(tops)
