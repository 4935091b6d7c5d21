"""Turns lines that are styled as headings into headings, ranked by size."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT, HEADINGS, RANK
from extractor.dom.content import Content
from extractor.dom.style import HEADLINE
from extractor.rewrites.styled.class_headings import find_class_headings
from extractor.styles.headlines import prominence

_PLAIN_TAGS = ("p", "div", "center", "span", "font", "big", "b", "strong", "u")
# What a browser makes of h1 to h6, where no sheet was read.
_USUAL = dict(zip(HEADINGS, (32.25, 24.25, 19.25, 16.25, 13, 11), strict=True))
_BELOW_ANY_TITLE = 6
_TEXT_AFTER = XPath(
    "boolean(following::text()[normalize-space()][1] | following::img[1])"
)


def rewrite_headlines(content: Content) -> None:
    by_class = find_class_headings(content)
    looks = {
        line: float(line.get(HEADLINE, 0))
        for line in (content.find(f"[{HEADLINE}]") if content.styles else ())
        if line.tag in _PLAIN_TAGS
        and tree.text_of(line)
        and not tree.is_inside(line, CALLOUT, "pre", "li", "td", *HEADINGS)
        and _TEXT_AFTER(line)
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
    """Each is the peer of a heading that looks the same, and otherwise ranks
    below all that is larger. None is a second title."""
    ranks: dict[float, int] = {}
    for look in looks:
        peers = [rank for size, rank in real if size == look and rank > 1]
        above = [rank for size, rank in real if size > look]
        below_all = max((1, *above, *ranks.values())) + 1
        ranks[look] = min(peers or [min(below_all, len(HEADINGS))])
    return ranks
