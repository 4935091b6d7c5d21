"""Finds the element that holds the page's own title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE, PageBlock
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


class _Candidate(NamedTuple):
    block: PageBlock
    likeness: int
    score: float
    prose_before: int


def find_title(root: PageBlock, title: DocumentTitle) -> PageBlock | None:
    """The heading, or the line styled as one, that opens the content."""
    best: _Candidate | None = None
    is_first = True
    for line, prose_before in _early_lines(root):
        likeness = title.likeness(line.text)
        # Only the first heading may be the title by its place alone.
        if not (likeness or is_first or line.tag == "h1"):
            continue
        score = _score(line, likeness, title) - prose_before / 200
        is_first = is_first and not (line.tag in HEADINGS and score >= 0)
        found = _Candidate(line, likeness, score, prose_before)
        if score > _LEAST_SCORE - 1 and (not best or _beats(found, best)):
            best = found
    return best.block if best else None


def _beats(later: _Candidate, earlier: _Candidate) -> bool:
    first, tag = earlier.block.element, later.block.tag
    likenesses = (earlier.likeness, later.likeness)
    is_as_like = earlier.likeness == later.likeness
    between = later.prose_before - earlier.prose_before
    is_under = first.getparent() in tree.outward(later.block.element)
    is_lower = tag in HEADINGS and tag > earlier.block.tag
    if is_under and is_lower and first.tag in HEADINGS:
        # A section may be named like its page, or more so than the title is.
        if is_as_like and earlier.score >= earlier.likeness:
            return False
        if not is_as_like and between > 2 * PARAGRAPH_SIZE:
            return False
    # A banner may say the title before the content's own heading does.
    is_next = between < PARAGRAPH_SIZE
    repeats = is_as_like and later.likeness and tag in HEADINGS and is_next
    if repeats and not is_lower and later.score >= earlier.score - 2:
        return not is_under or later.score > earlier.score
    is_minor = tag not in ("h1", "h2")
    if (between and (is_minor or not later.likeness)) or (
        is_minor and likenesses == (NEAR, SAME_START)
    ):
        # A constructor or a first member is often named like its page.
        return later.score > earlier.score + 3
    if is_next and likenesses in _SITE_THEN_PAGE and later.score > LATER_PART:
        is_banner = not is_under or first.xpath(_LINKS_AWAY)
        return bool(is_banner) or later.likeness == SAME_START
    return later.score > earlier.score


def _early_lines(root: PageBlock) -> Iterator[tuple[PageBlock, int]]:
    """Heading-like lines near the top, each with the prose before it."""
    most = max(200, root.prose / 3)
    prose_before = 0
    pending = list(reversed(root.element))
    while pending and prose_before <= most:
        block = root.page[pending.pop()]
        if not block.size or block.tag == "nav":
            continue
        if block.size < LONGEST and _looks_like_heading(block):
            yield block, prose_before
        if block.blocks <= 1 and block.tag not in INLINE:
            prose_before += block.prose
        if block.tag not in (*HEADINGS, "pre"):
            pending.extend(reversed(block.element))


def _score(line: PageBlock, likeness: int, title: DocumentTitle) -> int:
    element, text = line.element, line.text
    if line.tag in HEADINGS:
        score = likeness + {"h1": 3, "h2": 1}.get(line.tag, 0)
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
            is_own = not is_brand and line.page.resolver.is_this_page(href)
            score -= 1 if is_own else 4
            break
    if EDITION.search(text):
        score -= 1
    if _stands_in_chrome(line):
        score -= 3
    return score + 2 * _leads_to_prose(line)


def _is_large(element: HtmlElement) -> bool:
    names = f"{element.get('class')} {element.get('id')}"
    return bool(
        element.tag == "big"
        or re.fullmatch(r"[4-7]|\+\d", element.get("size", ""))
        or "font-size" in element.get("style", "")
        or re.search(r"(?i)title|head(ing|line)", names)
    )


def _looks_like_heading(block: PageBlock) -> bool:
    """Whether it is a heading, or a line of its own in large or bold type."""
    line, page = block.element, block.page
    if block.tag not in _LINE_TAGS:
        return block.tag in HEADINGS
    if (
        block.links
        or not (block.tag in ("b", "strong") or _is_large(line))
        or block.has(*HEADINGS)
        or any(map(_is_large, line.iterdescendants("div", "p")))
        or tree.is_inside(line, "li", "a", "dt")
        or line.xpath(_IN_RULED_ROW)
    ):
        return False
    while line.tag in INLINE and (parent := line.getparent()) is not None:
        beside = page[line].neighbours
        if any(each.size and each.tag in INLINE for each in beside):
            return False
        if letters(tree.text_before(line) + (line.tail or "")):
            return False
        if parent not in page or page[parent].size > page[line].size:
            break
        line = parent
    return True


def _stands_in_chrome(line: PageBlock) -> bool:
    for outer in line.element.iterancestors():
        if outer not in line.page or line.page[outer].sentences > 1:
            break
        names = f"{outer.get('id', '')} {outer.get('class', '')}"
        has_role = outer.get("role") in ("banner", "navigation", "dialog")
        if outer.tag == "aside" or has_role or is_chrome_name(names):
            return True
    return False


def _leads_to_prose(line: PageBlock) -> bool:
    """Whether text follows within the line's own column."""
    for element in tree.outward(line.element):
        if element.getparent() not in line.page:
            break
        if letters(element.tail or ""):
            return True
        for later in map(line.page.__getitem__, element.itersiblings()):
            if later.size and later.tag not in HEADINGS:
                return not later.is_links
    return False
