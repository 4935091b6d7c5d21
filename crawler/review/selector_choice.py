"""Chooses a CSS selector for a clicked element that holds on other pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cssselect import SelectorError
from lxml.html import HtmlElement
from rapidfuzz.fuzz import ratio

from extractor.dom import tree
from extractor.dom.selecting import (
    outermost,
    quoted,
    select,
    tag_selector,
    visible_text,
)

_IDENTIFIER = re.compile(r"-?[^\W\d][\w-]*")
# An id such as `id3` names another block on each page.
_NUMBERED_ID = re.compile(r"#\S*\d")
# In a page without classes, these give a block its look or its role.
_LOOKS = ("role", "bgcolor", "background", "color", "size", "face", "style")
_GEOMETRY = ("width", "align", "valign", "colspan", "border")
_GENERIC_TAGS = frozenset(
    "a b center dd div dl dt em font i img li ol p small span strong table "
    "tbody td th tr ul".split()
)
_POSITIONS = ("", ":first-child", ":last-child", ":last-of-type")
_SIMILAR_PERCENT = 70
_LONGEST_TITLE = 200
_LONGEST_SELECTOR = 400
# Removing a page's own text is worse than leaving a menu on a page.
_COST_OF_A_WRONG_PAGE = 4
_MOST_OFFERED = 6


def choose_selectors(
    element: HtmlElement, kind: str, others: Sequence[HtmlElement]
) -> list[str]:
    """Selectors for the element, best first, judged on the `others` pages."""
    page = element.getroottree().getroot()
    # The text of the content and of the title differs on every page.
    by_text = kind not in ("content", "title")
    scores = {}
    for selector, is_named in _candidates(element, by_text).items():
        if len(selector) > _LONGEST_SELECTOR:
            continue
        try:
            here = outermost(select(page, selector))
        except SelectorError:
            continue
        if element not in here:
            continue
        found = [outermost(select(each, selector)) for each in others]
        found = [matches for matches in found if matches]
        if not by_text:
            fits = [_fits(kind, is_named, each) for each in (here, *found)]
            score, is_exact = sum(fits) - fits.count(False), len(here) == 1
        elif kind in ("remove", "keep"):
            score = _score_same_block(element, selector, is_named, found)
            is_exact = all(_is_similar(element, each) for each in here)
        else:
            # All blocks with this look are meant, whatever their text is.
            is_look = is_named and selector[0] != "#"
            is_alone = len(here) == 1 and not found
            score, is_exact = int(is_look), is_look or is_alone
        scores[selector] = (is_exact, score)
    # Among equals the earlier one wins, which is the simpler one.
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return ranked[:_MOST_OFFERED]


def _fits(kind: str, is_named: bool, matches: list[HtmlElement]) -> bool:
    """Whether the matches on one page can be its title or its content."""
    if kind == "title":
        length = len(visible_text(matches[0]))
        return len(matches) == 1 and 0 < length < _LONGEST_TITLE
    # Content that is a small part of a page would lose the rest.
    size = sum(len(tree.raw_text(each)) for each in matches)
    whole = len(tree.raw_text(matches[0].getroottree().getroot()))
    return size * 50 >= whole and (is_named or len(matches) == 1)


def _score_same_block(
    element: HtmlElement,
    selector: str,
    is_named: bool,
    found: list[list[HtmlElement]],
) -> int:
    similar = [all(_is_similar(element, e) for e in page) for page in found]
    # Its text differs from page to page, as that of a pager does.
    varies = sum(similar) * 2 < len(found)
    is_id = re.fullmatch(r"#[\w-]+", selector)

    def is_same_block(matches: list[HtmlElement]) -> bool:
        are_links = all(map(_is_mostly_links, [element, *matches]))
        if is_named and len(matches) == 1:
            return bool(is_id) or varies or are_links
        return varies and are_links

    return sum(
        1 if is_similar or is_same_block(page) else -_COST_OF_A_WRONG_PAGE
        for is_similar, page in zip(similar, found, strict=True)
    )


def _is_similar(one: HtmlElement, other: HtmlElement) -> bool:
    return ratio(describe(one, 400), describe(other, 400)) >= _SIMILAR_PERCENT


def _is_mostly_links(element: HtmlElement) -> bool:
    linked = sum(len(visible_text(link)) for link in element.iter("a"))
    return linked * 2 > len(visible_text(element))


def describe(element: HtmlElement, length: int = 80) -> str:
    """The start of an element's text, or else the names of its pictures."""
    names = (_file_name(each.get("src", "")) for each in element.iter("img"))
    return (visible_text(element) or " ".join(names))[:length]


def _candidates(element: HtmlElement, by_text: bool) -> dict[str, bool]:
    """Each selector, and whether it goes by a name or a look, and not by a
    position. The simpler ones come first."""
    tag, parent = tag_selector(element), element.getparent()
    named = _names(element)
    if parent is not None and _is_only(element):
        named += [f"{name} > {tag}" for name in _names(parent)[:1]]
    for child in islice(element, 3):
        if _is_only(child) or child.tag == "img":
            named += [f"{tag}:has(> {name})" for name in _names(child)[:1]]
    if tag not in _GENERIC_TAGS:
        named.append(tag)
    found = {each: not _NUMBERED_ID.match(each) for each in named}

    steps = [*(n for n in _names(element)[:2] if n[0] != "#"), tag]
    texts = islice(filter(None, map(str.split, element.itertext())), 3)
    word = max(chain(*texts), key=len, default="")[:30]
    placed = [tag + geometry for geometry in _attributes(element, _GEOMETRY)]
    if (previous := element.getprevious()) is not None:
        placed += [f"{name} + {tag}" for name in _names(previous)[:2]]
    for path in _paths_to_parent(element):
        for step in steps:
            placed += [path + step + position for position in _POSITIONS]
            if word and by_text:
                placed.append(f"{path}{step}:contains({quoted(word)})")
        for inner in islice(element.iterdescendants("img", "a"), 2):
            placed += [
                f"{path}{tag}:has({name})" for name in _names(inner)[:1]
            ]
        placed.append(path + _numbered(element))
    return found | dict.fromkeys(placed, False)


def _paths_to_parent(element: HtmlElement) -> Iterator[str]:
    """Paths down from the nearest named ancestor, and then from the top."""
    plain = numbered = ""
    has_anchor = False
    for ancestor in element.iterancestors():
        names = _names(ancestor)[:2]
        if ancestor.tag in ("body", "html"):
            yield from (
                f"{ancestor.tag} > {path}" for path in (plain, numbered)
            )
            return
        if not has_anchor:
            yield from (f"{n} > {p}" for n in names for p in (plain, numbered))
            has_anchor = bool(names)
        plain = f"{tag_selector(ancestor)} > {plain}"
        numbered = f"{_numbered(ancestor)} > {numbered}"


def _names(element: HtmlElement) -> list[str]:
    """The selectors that go by the element's own attributes."""
    tag = tag_selector(element)
    classes = list(filter(_IDENTIFIER.fullmatch, tree.classes(element)))
    names = [f"{tag}.{'.'.join(classes)}"] if classes else []
    if _IDENTIFIER.fullmatch(name := element.get("id", "")):
        names.insert(0, f"#{name}")
    names += [f"{tag}.{each}" for each in classes[:4] if classes[1:]]
    for attribute in ("src", "href"):
        if (value := element.get(attribute, "")) and ":" not in value[:5]:
            ending = _file_name(value) or value
            operator = "=" if ending == value and "#" in value else "$="
            names.append(f"{tag}[{attribute}{operator}{quoted(ending)}]")
    if looks := "".join(_attributes(element, _LOOKS)):
        names.append(tag + looks)
    return names


def _attributes(element: HtmlElement, names: Sequence[str]) -> list[str]:
    return [
        f"[{name}={quoted(value)}]"
        for name in names
        if (value := element.get(name))
    ]


def _is_only(element: HtmlElement) -> bool:
    """Whether the element holds all the text of its parent."""
    parent, text = element.getparent(), describe(element, 400)
    return parent is not None and describe(parent, 400) == text


def _numbered(element: HtmlElement) -> str:
    tag = tag_selector(element)
    before = len(list(element.itersiblings(tag, preceding=True)))
    if not before and next(element.itersiblings(tag), None) is None:
        return tag
    return f"{tag}:nth-{'child' if tag == '*' else 'of-type'}({before + 1})"


def _file_name(address: str) -> str:
    return address.rpartition("/")[2]
