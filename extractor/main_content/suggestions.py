"""Selectors that a person might put in `content_selectors`."""

from heapq import nlargest

from lxml.html import HtmlElement

from extractor.dom.selecting import name_selectors, select, tag_selector
from extractor.main_content.text_stats import MeasuredPage, PageBlock

_TAGS = ("main", "article", "section", "div", "td", "body")
_MOST = 6


def candidate_selectors(document: HtmlElement) -> tuple[str, ...]:
    """The likeliest containers, best first, each with what it holds."""
    if (body := document.find("body")) is None:
        return ()
    whole = MeasuredPage(body)[body]

    def merit(block: PageBlock) -> float:
        """High for all of the page's prose and none of the rest."""
        share = block.prose / max(whole.prose, 1)
        rest = (block.size - block.prose) / max(whole.size - whole.prose, 1)
        return share - rest / 2 + block.has("h1") / 4

    containers = (whole.page[each] for each in body.iter(*_TAGS))
    return tuple(
        f"{_selector(document, block.element)}"
        f"  ({block.size / whole.size:.0%} of the text,"
        f" {block.linked / block.size:.0%} of it links)"
        for block in nlargest(_MOST, (e for e in containers if e.size), merit)
    )


def _selector(document: HtmlElement, element: HtmlElement) -> str:
    """One that matches this element alone, by name where it has one."""
    tag, parent = tag_selector(element), element.getparent()
    # A class is likelier than an id to be the same on other pages.
    names = sorted(name_selectors(element), key=lambda name: name[0] == "#")
    named = [tag + name for name in names]
    for choice in named if tag == "div" else (tag, *named):
        if select(document, choice) == [element]:
            return choice
    if parent is None:
        return tag
    place = parent.index(element) + 1
    return f"{_selector(document, parent)} > {tag}:nth-child({place})"
