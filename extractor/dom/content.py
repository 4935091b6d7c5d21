"""A page's extracted content, with the means to find and remove its parts."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import itemgetter

from cssselect import HTMLTranslator
from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.corrections import KEEP
from extractor.dom.css_selectors import read_list
from extractor.dom.selecting import holds_phrase, visible_text
from extractor.dom.style import Style, Styles
from utils.records.compiled import Flavor

_CLASSED = XPath("descendant::*[@class]")
# Elements, each with its place in the page.
_Entries = list[tuple[int, HtmlElement]]


@lru_cache(maxsize=64)
def _by_attribute(css: str, attribute: str) -> XPath:
    """Starting from the attribute is quicker than testing each element.

    The test is part of the step to the parent, because that step takes
    quadratic time in the number of its results.
    """
    start = f"descendant::*/@{attribute}/parent::"
    return XPath(HTMLTranslator().css_to_xpath(css, start))


@lru_cache(maxsize=64)
def _remembering(pattern: re.Pattern[str]) -> Callable[[str], object]:
    """The pages of a site have the same classes, so each is tested once."""
    return lru_cache(maxsize=4096)(pattern.fullmatch)


def _in_page_order(groups: Iterable[_Entries]) -> list[HtmlElement]:
    entries = sorted(set().union(*groups), key=itemgetter(0))
    return [each for _, each in entries if each.getparent() is not None]


@dataclass
class Content:
    """The extracted content of one page, and what rewrites need to know.

    `root` holds the content alone, and rewrites change it in place.

    `title` is the page's `<title>` without the site's name or edition, for
    content that has no heading of its own. With `hash_routes`, `#/path` names
    another page and `#/path?id=x` a place in it. On a site with no such rule,
    `routes` are the fragments that name other pages. With `has_chosen_title`,
    `title` comes from the `treat_as` setting.

    `discarded` holds the text that rewrites took out on purpose, and `deleted`
    the part of it that a reader saw and that nothing stands in for. `removed`
    pairs each discarded text with the name of its rewrite. `styles` tells how
    each element looked in the page.

    The elements are indexed by class and by style on first use, so a search
    does not see a class that a rewrite has added since.
    """

    root: HtmlElement
    url: str
    base_url: str
    title: str
    profile: str = ""
    flavor: Flavor = "portable"
    hash_routes: bool = False
    discarded: list[str] = field(default_factory=list)
    language: str = ""
    removed: list[tuple[str, str]] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    keep_text: tuple[str, ...] = ()
    routes: frozenset[str] = frozenset()
    styles: Styles = field(default_factory=Styles)
    has_chosen_title: bool = False

    @cached_property
    def _by_class(self) -> dict[str, _Entries]:
        spelled: dict[str, _Entries] = {}
        for entry in enumerate(_CLASSED(self.root)):
            spelled.setdefault(entry[1].get("class"), []).append(entry)
        index: dict[str, _Entries] = {}
        for spelling, entries in spelled.items():
            for name in spelling.split():
                index.setdefault(name, []).extend(entries)
        return index

    @cached_property
    def _by_style(self) -> list[tuple[Style, _Entries]]:
        groups: dict[int, tuple[Style, _Entries]] = {}
        elements = self.root.iterdescendants() if self.styles else ()
        for entry in enumerate(elements):
            if style := self.styles.get(entry[1]):
                groups.setdefault(id(style), (style, []))[1].append(entry)
        return list(groups.values())

    def forget_classes(self) -> None:
        """Has the classes indexed anew, after a rewrite has changed some."""
        vars(self).pop("_by_class", None)

    def find(self, css: str) -> list[HtmlElement]:
        """The elements that match a list of selectors, in the page's order.

        The candidates come from an index, so the selectors must be of one
        kind: each asks for a class, or each for a tag alone, or each for the
        same attribute, with no combinator.
        """
        selectors = read_list(css)
        keys = [selector.key for selector in selectors]
        if keys[0].startswith("["):
            return list(_by_attribute(css, keys[0][1:])(self.root))
        if keys[0].startswith("."):
            found = self.with_class(*(key[1:] for key in keys))
        else:
            found = self.with_tag(*keys)
        return [e for e in found if any(s.matches(e) for s in selectors)]

    def with_tag(self, *tags: str) -> list[HtmlElement]:
        return list(self.root.iterdescendants(*tags))

    def with_class(self, *names: str) -> list[HtmlElement]:
        """The elements with any of these classes, in the page's order."""
        found = _in_page_order(filter(None, map(self._by_class.get, names)))
        return [element for element in found if element.tag != tree.GONE]

    def with_class_like(self, pattern: re.Pattern[str]) -> list[HtmlElement]:
        return self.with_class(*filter(_remembering(pattern), self._by_class))

    def with_style(
        self, test: Callable[[Style], object]
    ) -> dict[HtmlElement, Style]:
        """The elements of such a style whose tag no rewrite has changed."""
        groups = (group for style, group in self._by_style if test(style))
        return {
            element: style
            for element in _in_page_order(groups)
            if element.tag == (style := self.styles[element]).tag
        }

    def replace(
        self, element: HtmlElement, tag: str = tree.GONE, text: str = ""
    ) -> None:
        """Empties an element, and tells the audit that its text may go.

        By default nothing takes its place, and no warning is given. That is
        for text which no reader saw, or which the page says elsewhere too.
        """
        self.discarded.append(" ".join(element.itertext()))
        tree.empty(element, tag, text or None)

    def discard(self, *elements: HtmlElement) -> None:
        """Removes elements, unless the user's settings keep them.

        A link to a removed element lands on what follows it.
        """
        for element in elements:
            if KEEP in element.attrib or self.has_kept_text(element):
                continue
            if len(element):
                self.deleted.append(visible_text(element))
            elif element.text and element.tag not in ("script", "style"):
                self.deleted.append(element.text)
            self.replace(element)

    def has_kept_text(self, element: HtmlElement) -> bool:
        """Whether an element holds a phrase of the `keep_text` setting."""
        return holds_phrase(element, self.keep_text)


Rewrite = Callable[[Content], None]
