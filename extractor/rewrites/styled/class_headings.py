"""A look that a manual uses only for a short line above text is a heading.

Lines in larger type are found earlier, by `extractor.styles.headlines`. The
lines here may be no larger than the text: a class, a band of colour or a rule
sets them apart.
"""

import re
from collections import defaultdict

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT, HEADINGS, RANK
from extractor.dom.content import Content
from extractor.dom.lines import line_of, text_holders
from extractor.styles.headlines import prominence, reads_as_a_heading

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


def find_class_headings(content: Content) -> dict[HtmlElement, float]:
    """Each such line with its prominence, by which it is ranked."""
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
    """`is_needed` says that the page has no marked-up headings of its own."""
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
    following = [_following(line) for line in lines]
    return (
        all(_is_short(content, line) for line in lines)
        and set(lines).isdisjoint(each for each, _ in following)
        and any(length >= _LEAST_PROSE for _, length in following)
    )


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
    texts = line.xpath("following::text()[normalize-space()][position() < 6]")
    if not texts:
        return None, 0
    holder = texts[0].getparent()
    holder = holder.getparent() if texts[0].is_tail else holder
    if tree.is_within(holder, "pre", "td", "th"):
        return None, 0
    return line_of(holder), sum(len(text.strip()) for text in texts)
