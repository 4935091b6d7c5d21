"""Finds the element that holds the page's own title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.chrome import BoilerplateClassifier
from extractor.main_content.text_stats import (
    INLINE,
    PARAGRAPH_SIZE,
    Measures,
)
from extractor.main_content.title_tag import (
    LATER_PART,
    LONGEST,
    NEAR,
    SAME_START,
    DocumentTitle,
)
from extractor.main_content.vocabulary import EDITION, is_chrome_name
from utils.text import letters

_LINE_TAGS = ("font", "big", "b", "strong", "span", "div", "p", "td")
# One names the site and one the page, and the site comes first.
_SITE_THEN_PAGE = (
    (SAME_START, LATER_PART),
    (NEAR, LATER_PART),
    (LATER_PART, SAME_START),
)
_LINKS_AWAY = "a[@href][not(starts-with(@href, '#'))]"
# A value beside its label in a table of data, however large its type.
_IN_RULED_ROW = (
    "ancestor-or-self::td[1][ancestor::table[1]/@border > 0]"
    "/preceding-sibling::td[normalize-space()][not(.//a)]"
)
_TITLE_STYLE = re.compile(r"(?<!\S)title(?!\S)|(?<!Sub)Title(?!\S)")
_LEAST_SCORE = 3


class _TitleCandidate(NamedTuple):
    element: HtmlElement
    likeness: int
    score: float
    prose_before: int


def find_title(
    root: HtmlElement, title: DocumentTitle, chrome: BoilerplateClassifier
) -> HtmlElement | None:
    """The heading, or the line styled as one, that opens the content."""
    best: _TitleCandidate | None = None
    is_first = True
    for element, prose_before in _early_lines(root, chrome.measures):
        likeness = title.likeness(visible_text(element))
        score = _score(element, likeness, title, chrome) - prose_before / 200
        # Only the first heading may be the title by its place alone.
        if not (likeness or is_first or element.tag == "h1"):
            continue
        is_first = is_first and not (element.tag in HEADINGS and score >= 0)
        found = _TitleCandidate(element, likeness, score, prose_before)
        if score > _LEAST_SCORE - 1 and (not best or _beats(found, best)):
            best = found
    return best.element if best else None


def _beats(later: _TitleCandidate, earlier: _TitleCandidate) -> bool:
    between = later.prose_before - earlier.prose_before
    is_under = earlier.element.getparent() in set(
        later.element.iterancestors()
    )
    if is_under and _is_section_of(later, earlier):
        return False
    if later.likeness == earlier.likeness and _repeats(later, earlier):
        return not is_under or later.score > earlier.score
    is_minor = later.element.tag not in ("h1", "h2")
    is_member = (earlier.likeness, later.likeness) == (NEAR, SAME_START)
    if (is_minor and (between or is_member)) or (
        between and not later.likeness
    ):
        # A constructor or a first member is often named like its page.
        return later.score > earlier.score + 3
    if (
        (earlier.likeness, later.likeness) in _SITE_THEN_PAGE
        and between < PARAGRAPH_SIZE
        and later.score > LATER_PART
    ):
        is_banner = not is_under or earlier.element.xpath(_LINKS_AWAY)
        return bool(is_banner) or later.likeness == SAME_START
    return later.score > earlier.score


def _repeats(later: _TitleCandidate, earlier: _TitleCandidate) -> bool:
    """A banner may say the title before the content's own heading does."""
    return (
        later.likeness > 0
        and later.element.tag in HEADINGS
        and str(later.element.tag) <= str(earlier.element.tag)
        and later.prose_before - earlier.prose_before < PARAGRAPH_SIZE
        and later.score >= earlier.score - 2
    )


def _is_section_of(later: _TitleCandidate, earlier: _TitleCandidate) -> bool:
    """A section may be named like its page, or more so than the title is."""
    tags = (str(earlier.element.tag), str(later.element.tag))
    if not set(tags) <= set(HEADINGS) or tags[0] >= tags[1]:
        return False
    if earlier.likeness == later.likeness:
        return earlier.score >= earlier.likeness
    return later.prose_before - earlier.prose_before > 2 * PARAGRAPH_SIZE


def _early_lines(
    root: HtmlElement, measures: Measures
) -> Iterator[tuple[HtmlElement, int]]:
    """Heading-like lines near the top, each with the prose before it."""
    most = max(200, measures[root].prose / 3)
    prose_before = 0
    pending = list(reversed(root))
    while pending and prose_before <= most:
        element = pending.pop()
        measure = measures[element]
        if not measure.size or element.tag == "nav":
            continue
        if measure.size < LONGEST and (
            element.tag in HEADINGS or _looks_like_heading(element, measures)
        ):
            yield element, prose_before
        if measure.blocks <= 1 and element.tag not in INLINE:
            prose_before += measure.prose
        if element.tag not in (*HEADINGS, "pre"):
            pending.extend(reversed(element))


def _score(
    element: HtmlElement,
    likeness: int,
    title: DocumentTitle,
    chrome: BoilerplateClassifier,
) -> int:
    measures = chrome.measures
    text = visible_text(element)
    if element.tag in HEADINGS:
        score = likeness + {"h1": 3, "h2": 1}.get(str(element.tag), 0)
    elif likeness >= LATER_PART:
        score = likeness + (1 if _is_large(element) else -2)
    elif not title.text and _TITLE_STYLE.search(element.get("class", "")):
        # Where each section has an h1, none of them is the title.
        score = _LEAST_SCORE + 3 * bool(element.xpath("following::h1[2]"))
    else:
        return 0
    # A site's name links to its home, and stands in its banner.
    for link in element.xpath(".//a[@href] | ancestor::a[@href]"):
        href = link.get("href")
        is_whole = 2 * len(visible_text(link)) >= len(text)
        if is_whole and not (href.startswith("#") and href != "#"):
            is_brand = href == "#" and visible_text(link) == text
            is_own = not is_brand and chrome.is_this_page(href)
            score -= 1 if is_own else 4
            break
    if EDITION.search(text):
        score -= 1
    if _stands_in_chrome(element, measures):
        score -= 3
    return score + 2 * _leads_to_prose(element, measures)


def _is_large(element: HtmlElement) -> bool:
    return bool(
        element.tag == "big"
        or re.fullmatch(r"[4-7]|\+\d", element.get("size", ""))
        or "font-size" in element.get("style", "")
        or re.search(
            r"(?i)title|head(ing|line)",
            f"{element.get('class')} {element.get('id')}",
        )
    )


def _looks_like_heading(element: HtmlElement, measures: Measures) -> bool:
    """Whether this is a line of its own in large or bold type."""
    if element.tag not in _LINE_TAGS or measures[element].links:
        return False
    if next(element.iter(*HEADINGS), None) is not None:
        return False
    if any(_is_large(e) for e in element.iterdescendants("div", "p")):
        return False
    if element.tag not in ("b", "strong") and not _is_large(element):
        return False
    if next(element.iterancestors("li", "a", "dt"), None) is not None:
        return False
    if element.xpath(_IN_RULED_ROW):
        return False
    line = element
    while line.tag in INLINE and (parent := line.getparent()) is not None:
        before, after = line.getprevious(), line.getnext()
        text_before = parent.text if before is None else before.tail
        if letters(f"{text_before or ''}{line.tail or ''}") or any(
            each is not None and each.tag in INLINE and measures[each].size
            for each in (before, after)
        ):
            return False
        if (
            parent not in measures
            or measures[parent].size > measures[line].size
        ):
            break
        line = parent
    return True


def _stands_in_chrome(element: HtmlElement, measures: Measures) -> bool:
    for ancestor in element.iterancestors():
        if ancestor not in measures or measures[ancestor].sentences > 1:
            break
        names = f"{ancestor.get('id', '')} {ancestor.get('class', '')}"
        if (
            ancestor.tag == "aside"
            or ancestor.get("role") in ("banner", "navigation", "dialog")
            or is_chrome_name(names)
        ):
            return True
    return False


def _leads_to_prose(element: HtmlElement, measures: Measures) -> bool:
    """Whether text follows within the element's own column."""
    while (parent := element.getparent()) is not None and parent in measures:
        if letters(element.tail or ""):
            return True
        for sibling in element.itersiblings():
            if measures[sibling].size and sibling.tag not in HEADINGS:
                return not measures[sibling].is_links
        element = parent
    return False
