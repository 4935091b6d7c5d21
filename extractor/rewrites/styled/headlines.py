"""Turns lines that are styled as headings into headings, ranked by size.

Lines in larger type have been marked by `extractor.styles.headlines`. A line
that is no larger than the text is a heading too, if a class, a band of colour
or a rule sets it apart, and the page uses that look only for short lines
above text.
"""

import re
from collections import defaultdict
from itertools import islice

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT, HEADINGS, RANK
from extractor.dom.content import Content
from extractor.dom.lines import line_of, text_holders, texts_after
from extractor.dom.style import HEADLINE
from extractor.styles.headlines import prominence, reads_as_a_heading

_PLAIN_TAGS = ("p", "div", "center", "span", "font", "big", "b", "strong", "u")
# What a browser makes of h1 to h6, where no sheet was read.
_USUAL = dict(zip(HEADINGS, (32.25, 24.25, 19.25, 16.25, 13, 11), strict=True))
_BELOW_ANY_TITLE = 6
_HEADING_CLASS = re.compile(
    r"head(?!er)|title|ttl|midashi|chapter|section|(?<![a-z])h[1-6]", re.I
)
_OTHER_CLASS = re.compile(
    r"caption|fig|table|date|author|label|card|code|file|note|menu|nav", re.I
)
_SECTION_MARK = re.compile(
    r"[■□◆◇●▼▽◎]\s*\w|【.+】$|(\d+[.．-])+\d+[.．]?\s|第.{1,3}[章節]"
)
_CAPTION = re.compile(r"\W*(図|表|リスト|Fig|Table|Listing)\w*\W*\d|.*[:：]$")
_LONGEST = 60
_LEAST_PROSE = 20
_LINE_TAGS = ("p", "div", "span", "b", "strong", "font")


def rewrite_headlines(content: Content) -> None:
    by_class = _find_by_class(content)
    looks = {
        line: float(line.get(HEADLINE, 0))
        for line in (content.find(f"[{HEADLINE}]") if content.styles else ())
        if line.tag in _PLAIN_TAGS
        and tree.text_of(line)
        and not tree.is_inside(line, CALLOUT, "pre", "li", "td", *HEADINGS)
        and (_next_texts(line) or line.xpath("following::img[1]"))
    }
    by_size = list(looks)
    looks = by_class | looks
    if not looks:
        return
    real = {
        (_look_of(content, heading), int(str(heading.tag)[1]))
        for heading in content.with_tag(*HEADINGS)
        if tree.text_of(heading) and heading.get(RANK) is None
    }
    ranks = _ranks(sorted(set(looks.values()), reverse=True), real)
    for line, look in looks.items():
        line.tag = f"h{ranks[look]}"
    if by_size and not real:
        first, *others = by_size
        is_largest = all(looks[first] > looks[other] for other in others)
        page = tree.text_of(content.root)
        if is_largest and page.startswith(tree.text_of(first)):
            first.tag = "h1"
    # A class marks a section, so it must not take the place of the title.
    top = min(
        (*(rank for _, rank in real), *(ranks[looks[e]] for e in by_size)),
        default=_BELOW_ANY_TITLE,
    )
    sections = {e: ranks[looks[e]] for e in by_class.keys() - by_size}
    if min(sections.values(), default=top + 1) <= top:
        for line, rank in sections.items():
            if tree.text_of(line) != content.title:
                line.set(RANK, str(top + rank))


def _look_of(content: Content, heading: HtmlElement) -> float:
    if heading in content.styles:
        return prominence(content.styles[heading])
    return _USUAL[str(heading.tag)]


def _ranks(
    looks: list[float], real: set[tuple[float, int]]
) -> dict[float, int]:
    """The heading level for each look, given the page's `real` headings.

    A look gets the level of a real heading that looks the same. Otherwise it
    ranks below all that is larger. None gets level 1.
    """
    ranks: dict[float, int] = {}
    for look in looks:
        peers = [rank for size, rank in real if size == look and rank > 1]
        above = [rank for size, rank in real if size > look]
        below_all = max((1, *above, *ranks.values())) + 1
        ranks[look] = min(peers or [min(below_all, len(HEADINGS))])
    return ranks


def _find_by_class(content: Content) -> dict[HtmlElement, float]:
    """The headings that a class or a band marks, with their prominence."""
    found: dict[HtmlElement, float] = {}
    groups: dict[tuple[object, ...], list[HtmlElement]] = defaultdict(list)
    for line in _lines(content):
        holder = next(text_holders(line))
        style = content.styles[holder]
        # The class of a `<b>` only says again that it is bold.
        named = (e for e in (line, holder) if e.tag not in ("b", "strong"))
        names = " ".join(each.get("class", "") for each in named).strip()
        own = () if names else (style.size, style.colour)
        groups[names, style.bold, _is_band(content, line), *own].append(line)
    real = [h for h in content.with_tag(*HEADINGS) if not h.get(RANK)]
    for at, (key, lines) in enumerate(groups.items()):
        if _is_heading_look(content, str(key[0]), lines, len(real) < 2):
            style = content.styles[next(text_holders(lines[0]))]
            # Of two looks of one size, the first on the page ranks higher.
            rank = prominence(style) - 0.1 - at / 10_000
            found |= dict.fromkeys(lines, rank)
    return found


def _lines(content: Content) -> list[HtmlElement]:
    """The lines that have a class, or that are bold from end to end."""
    found = [
        *content.with_style(lambda s: s.bold and s.tag in _LINE_TAGS),
        *(e for e in content.with_tag("p", "div") if "class" in e.attrib),
    ]
    lines = {line_of(each) for each in found if each in content.styles}
    return [
        line
        for line in (content.with_tag(*_LINE_TAGS) if lines else ())
        if line in lines
        and line in content.styles
        and not tree.is_inside(line, CALLOUT, "td", "li", "pre", "figure")
        and not tree.holds_blocks(line)
        and next(text_holders(line), None) is not None
    ]


def _is_band(content: Content, line: HtmlElement) -> bool:
    """Whether a colour, a rule or a picture is drawn around the line alone."""
    styles = (content.styles[e] for e in tree.wrappers(line, content.root))
    return any(style.is_framed or style.picture for style in styles)


def _is_heading_look(
    content: Content, names: str, lines: list[HtmlElement], is_needed: bool
) -> bool:
    """Whether the lines that share one look are headings.

    `is_needed` says that the page has no marked-up headings of its own.
    """
    first = lines[0]
    is_bold = all(content.styles[each].bold for each in text_holders(first))
    is_band = _is_band(content, first)
    is_named = bool(_HEADING_CLASS.search(names))
    has_marks = all(_SECTION_MARK.match(tree.text_of(e)) for e in lines)
    evidence = is_bold + is_band + is_named + has_marks
    if len(lines) > 1 and is_needed and _has_own_class(content, lines):
        evidence += 1
    if evidence < 2 or (_OTHER_CLASS.search(names) and not has_marks):
        return False
    if not (is_needed or (is_bold and (is_band or is_named))):
        return False
    if not all(_is_short(content, line) for line in lines):
        return False
    blocks, lengths = zip(*map(_following, lines), strict=True)
    return set(lines).isdisjoint(blocks) and max(lengths) >= _LEAST_PROSE


def _has_own_class(content: Content, lines: list[HtmlElement]) -> bool:
    """Whether they have a class that nothing else on the page has."""
    return any(
        len(content.with_class(name)) == len(lines)
        for each in lines[0].iter("p", "div", "span", "font")
        for name in tree.classes(each)
    )


def _is_short(content: Content, line: HtmlElement) -> bool:
    text = tree.text_of(line)
    return (
        len(text) <= _LONGEST
        and reads_as_a_heading(line)
        and not _CAPTION.match(text)
        and not any(content.styles[e].monospace for e in text_holders(line))
    )


def _following(line: HtmlElement) -> tuple[HtmlElement | None, int]:
    """The block after a line, and how much prose comes next."""
    texts = _next_texts(line)
    if not texts:
        return None, 0
    holder, _ = texts[0]
    if tree.is_within(holder, "pre", "td", "th"):
        return None, 0
    return line_of(holder), sum(len(text.strip()) for _, text in texts)


def _next_texts(line: HtmlElement) -> list[tuple[HtmlElement, str]]:
    shown = (
        (e, text) for e, text in texts_after(line) if text.strip(" \t\r\n")
    )
    return list(islice(shown, 5))
