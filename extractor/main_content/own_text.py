"""Finds the page's own text in a removed block, beside its navigation."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.main_content.cleaner import PLACE_OF_CONTENT
from extractor.main_content.removed_lines import RemovedLine, RemovedLines
from extractor.main_content.text_stats import INLINE

_LINKS = XPath("count(descendant-or-self::a[@href])")
_HOLDS_MENU = XPath("boolean(descendant::nav | descendant::form)")
# The size of a link's text, which is not worth measuring in a long menu.
_LINK_SIZE = 12
_FEW_LINKS = 8
# These mean nothing once they are out of their place in the page.
_BOUND_TAGS = (
    *("body", "html", "main", "td", "th", "tr", "tbody", "li", "dd", "dt"),
    *("dialog", "form"),
)


class OwnBlock(NamedTuple):
    """A largest part of a removed block that has text and no chrome."""

    element: HtmlElement
    is_leading: bool
    lines: list[RemovedLine]


class RemovedBlockSplitter:
    """Splits one removed block. `of_theme` are lines known to be chrome."""

    def __init__(
        self,
        lines: RemovedLines,
        is_leading: bool,
        of_theme: set[HtmlElement],
    ) -> None:
        self._lines, self._is_leading = lines, is_leading
        self._count_links = cache(_LINKS)
        self._sizes: Counter[HtmlElement] = Counter()
        self._theme_sizes: Counter[HtmlElement] = Counter()
        self._mixed = set(lines.around_content)
        for line in lines.all:
            for each in self._outward(line.block):
                if line.kind not in ("prose", "label"):
                    self._mixed.add(each)
                    continue
                self._sizes[each] += line.size
                if line.kind == "prose" and line.block in of_theme:
                    self._theme_sizes[each] += line.size

    def blocks_around(self, lines: list[RemovedLine]) -> list[OwnBlock]:
        """The blocks that hold these lines, in the order of the page."""
        blocks: dict[HtmlElement, OwnBlock] = {}
        for line in lines:
            top = line.block
            for each in self._outward(line.block):
                if not self._is_plain(each):
                    top = each if self._is_section(each) else top
                    break
                top = each
            if top not in blocks:
                blocks[top] = OwnBlock(top, self._precedes_content(top), [])
            blocks[top].lines.append(line)
        return list(blocks.values())

    def detach(self, top: HtmlElement) -> HtmlElement:
        """An element that holds chrome as well gives only its own line."""
        if not (self._is_plain(top) or self._is_section(top)):
            return _own_line(top)
        if top.getparent() is not None:
            top.drop_tree()
        top.tail = None
        if top.tag in _BOUND_TAGS:
            top.tag = "div"
        return top

    def stands_among_links(self, line: RemovedLine) -> bool:
        """Whether a label heads a menu, or is an entry of one."""
        for each in self._outward(line.block):
            if each in self._lines.around_content:
                break
            if self._count_links(each):
                return self._is_links(each) and (
                    line.flags.is_marked or not self._is_section(each)
                )
        return False

    def _outward(self, element: HtmlElement) -> Iterator[HtmlElement]:
        for each in (element, *element.iterancestors()):
            yield each
            if each is self._lines.root:
                break

    def _is_links(self, element: HtmlElement) -> bool:
        links = int(self._count_links(element))
        return _LINK_SIZE * links > self._sizes[element]

    def _is_plain(self, element: HtmlElement) -> bool:
        # A box of data may have the same captions on every page.
        is_theme = self._theme_sizes[element] and element.tag == "div"
        return not (
            element in self._mixed
            or (is_theme and element.find(".//th") is None)
            or self._is_links(element)
            or _HOLDS_MENU(element)
        )

    def _is_section(self, element: HtmlElement) -> bool:
        """A section of an author's may well be a short list of links."""
        return (
            element.tag == "section"
            and element not in self._mixed
            and len(element) > 0
            and element[0].tag in HEADINGS
            and int(self._count_links(element)) <= _FEW_LINKS
            and not element.xpath("descendant::nav | .//a[@href[.='#']]")
        )

    def _precedes_content(self, element: HtmlElement) -> bool:
        around = self._lines.around_content
        for each in self._outward(element) if around else ():
            if each.getparent() in around:
                return any(
                    later in around or later.tag == PLACE_OF_CONTENT
                    for later in each.itersiblings()
                )
        return self._is_leading and not around


def _own_line(block: HtmlElement) -> HtmlElement:
    line = block.makeelement(block.tag if block.tag in HEADINGS else "div")
    line.text = block.text
    for child in list(block):
        if child.tag in INLINE:
            line.append(child)
        else:
            line.append(block.makeelement("br"))
            line[-1].tail = child.tail
    return line
