"""Takes a site's chrome out of a page, and remembers what and why."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, names_within
from extractor.dom.selecting import holds_phrase, outermost, visible_text
from extractor.main_content.vocabulary import OUTSIDE

# Stands in the document where the content stood.
PLACE_OF_CONTENT = "vault-content"

# What the finder or a template removes may be put back. What the user or a
# profile removes may not.
Author = Literal["finder", "profile", "user"]

_EXCERPT = 70


class Removal(NamedTuple):
    """A removed element. `place` is an empty element where it stood."""

    element: HtmlElement
    rule: str
    author: Author = "finder"
    is_leading: bool = False
    place: HtmlElement | None = None


class HTMLCleaner:
    """Removes elements from one page, and records each removal.

    With `explain`, `removed` pairs each rule with the text that it took out.
    """

    def __init__(
        self, explain: bool = False, keep_text: Iterable[str] = ()
    ) -> None:
        self._explain = explain
        self.keep_text = tuple(keep_text)
        self.removals: list[Removal] = []
        self.removed: list[tuple[str, str]] = []

    def remove_matches(
        self, found: dict[str, list[HtmlElement]], origin: str, author: Author
    ) -> None:
        """`found` has the matches of each selector."""
        selectors = {e: s for s in reversed(found) for e in found[s]}
        matches = dict.fromkeys(e for s in found for e in found[s])
        unwanted = [e for e in matches if not holds_phrase(e, self.keep_text)]
        for element in outermost(unwanted):
            self.remove(element, f"{origin}: {selectors[element]}", author)

    def remove(
        self,
        element: HtmlElement,
        rule: str,
        author: Author = "finder",
        is_leading: bool = False,
        place: HtmlElement | None = None,
    ) -> None:
        if self._explain:
            self.note(rule, visible_text(element) or f"<{element.tag!s}>")
        if element.getparent() is None or element.tag == "body":
            emptied, element = element, tree.new("div", element.text, *element)
            emptied.clear()
        removal = Removal(
            tree.detach(element), rule, author, is_leading, place
        )
        self.removals.append(removal)

    def remove_in_place(self, element: HtmlElement, rule: str) -> None:
        """Links to a place in the element land on what follows it."""
        anchors = (tree.new(tree.GONE, id=e) for e in names_within(element))
        place = tree.new("div" if element.tag in BLOCKS else "span", *anchors)
        if element.tag in ("td", "th"):
            place.tag = element.tag
        element.addprevious(place)
        self.remove(element, rule, place=place)

    def note(self, rule: str, text: str) -> None:
        if self._explain:
            self.removed.append((rule, " ".join(text.split())[:_EXCERPT]))

    def leave_behind(self, document: HtmlElement, author: Author) -> None:
        """The content has been moved out of the document."""
        for body in document.iterfind("body"):
            self.removals.append(Removal(body, OUTSIDE, author, True))
            for part in body if self._explain else ():
                if text := visible_text(part):
                    self.note(OUTSIDE, text)
