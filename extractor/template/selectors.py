"""CSS selectors that might name an element on every page of its layout."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml.html import HtmlElement

from extractor.dom.selecting import name_selectors, quoted, tag_selector
from extractor.template.counting import COMMON
from extractor.template.sample_page import Item, file_name

_UNIQUE_TAGS = ("body", "main")
_TELLING_TAGS = ("article", "nav", "aside", "header", "footer", "address")
# Words with single spaces between them, as the source of any page has them.
_PHRASE = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,3}")
_MOST_NAMES = 3


class SelectorMaker:
    """Proposes selectors, plainest first. `name_counts` has the number of
    pages on which each class and id stands."""

    def __init__(self, name_counts: Counter[str]) -> None:
        self._counts = name_counts

    def by_name(self, element: HtmlElement) -> list[str]:
        """Those that need only the element's own tag, id and classes."""
        tag = tag_selector(element)
        if tag in _UNIQUE_TAGS:
            return [tag]
        counts = {e: self._counts[e[1:]] for e in name_selectors(element)}
        shared = (name for name in counts if counts[name] > 1)
        steps = sorted(shared, key=lambda name: -counts[name])[:_MOST_NAMES]
        steps += ["".join(steps)] * (len(steps) > 1)
        return [tag + step for step in steps] + [tag] * (tag in _TELLING_TAGS)

    def by_path(self, element: HtmlElement) -> list[str]:
        """Those that go through its parents, from the nearest with a name."""
        parent = element.getparent()
        if parent is None or element.tag in _UNIQUE_TAGS:
            return []
        outer = self.by_name(parent)[:2] or self.by_path(parent)[:1]
        step = next(iter(self.by_name(element)), tag_selector(element))
        return [f"{each} > {step}" for each in outer]

    def by_position(self, element: HtmlElement) -> Iterator[str]:
        """Those that count siblings, for elements that have no name."""
        for from_end in (False, True):
            for path in self.by_path(element)[:1]:
                yield path + _position(element, from_end)
        for from_end in (False, True):
            steps: list[str] = []
            for each in (element, *element.iterancestors()):
                names = self.by_name(each)
                if names and each is not element:
                    yield " > ".join((names[0], *reversed(steps)))
                    break
                steps.append(tag_selector(each) + _position(each, from_end))

    def by_content(
        self, element: HtmlElement, usual: list[Item]
    ) -> Iterator[str]:
        """Those that name a link, a picture or some words among the `usual`
        items, which other pages have too."""
        tests = [
            test if inner is element else f":has({inner.tag!s}{test})"
            for item in usual[:_MOST_NAMES]
            if item.kind in ("link", "picture")
            for inner in item.element.iter("a", "img")
            if (test := _address_test(inner))
        ]
        texts = (item.text for item in usual if item.share >= COMMON)
        phrases = _PHRASE.findall("\n".join(texts))
        words = " ".join(phrases).split()
        longest = [max(each, key=len) for each in (phrases, words) if each]
        words = [f":contains({quoted(each[:24])})" for each in longest]
        is_inline = element.tag in ("a", "img")
        # A link to another page may stand in the text as well.
        is_apart = element.get("href", "#")[:1] == "#" or element.xpath("img")
        starts = [str(element.tag)] * bool(is_inline and is_apart)
        starts += self.by_name(element)[:1] + self.by_path(element)[:1]
        both = [test + each for test in tests[:1] for each in words]
        for start in starts:
            for test in tests + both if is_inline else words + tests:
                yield start + test


def _position(element: HtmlElement, from_end: bool) -> str:
    if (tag := tag_selector(element)) == "*":
        return ""
    others = element.itersiblings(tag, preceding=not from_end)
    number = 1 + sum(1 for _ in others)
    if number == 1:
        return ":last-of-type" if from_end else ":first-of-type"
    return f":nth{'-last' * from_end}-of-type({number})"


def _address_test(element: HtmlElement) -> str:
    if element.tag == "img":
        name = file_name(element)
        is_plain = 0 < len(name) < 100 and name.isprintable()
        return f"[src*={quoted(name)}]" if is_plain else ""
    href = element.get("href", "")
    if href == "#":
        return '[href="#"]'
    end = href[href.rfind("#") :] if "#" in href else href.lstrip("./")
    return f"[href$={quoted(end)}]" if end and end.isprintable() else ""
