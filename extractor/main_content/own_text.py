"""Finds the page's own text in a removed block, beside its navigation."""

from collections import Counter
from functools import cache

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BOUND_TAGS, HEADINGS
from extractor.main_content.cleaner import PLACE_OF_CONTENT, Removal
from extractor.main_content.removed_lines import RemovedLine, around_content
from extractor.main_content.text_stats import INLINE

_LINKS = XPath("count(descendant-or-self::a[@href])")
_HOLDS_MENU = XPath("boolean(descendant::nav | descendant::form)")
# The size of a link's text, which is not worth measuring in a long menu.
_LINK_SIZE = 12
_FEW_LINKS = 8


class RemovedBlockSplitter:
    """Splits one removed block. `of_theme` are lines known to be chrome."""

    def __init__(
        self,
        removal: Removal,
        lines: list[RemovedLine],
        of_theme: set[RemovedLine],
    ) -> None:
        self._is_leading = removal.is_leading
        self._around = around_content(removal.element)
        self._count_links = cache(_LINKS)
        self._sizes: Counter[HtmlElement] = Counter()
        # The elements that hold chrome as well as text.
        self._mixed = set(self._around)
        self._with_theme: set[HtmlElement] = set()
        for line in lines:
            outward = tree.outward(line.block)
            if line.kind in ("prose", "label"):
                self._sizes.update(dict.fromkeys(outward, line.size))
            else:
                self._mixed.update(outward)
            if line.kind == "prose" and line in of_theme:
                self._with_theme.update(outward)

    def widest_around(self, line: RemovedLine) -> HtmlElement:
        """The largest element that holds the line, and no chrome."""
        top = line.block
        for each in tree.outward(line.block):
            if not self._is_plain(each):
                return each if self._is_section(each) else top
            top = each
        return top

    def detach(self, top: HtmlElement) -> HtmlElement:
        """An element that holds chrome as well gives only its own line."""
        if not (self._is_plain(top) or self._is_section(top)):
            return _own_line(top)
        if top.tag in BOUND_TAGS:
            top.tag = "div"
        return tree.detach(top)

    def stands_among_links(self, line: RemovedLine) -> bool:
        """Whether a label heads a menu, or is an entry of one."""
        for each in tree.outward(line.block):
            if each in self._around:
                break
            if self._count_links(each):
                return self._is_links(each) and (
                    line.flags.is_marked or not self._is_section(each)
                )
        return False

    def _is_links(self, element: HtmlElement) -> bool:
        links = int(self._count_links(element))
        return _LINK_SIZE * links > self._sizes[element]

    def _is_plain(self, element: HtmlElement) -> bool:
        # A box of data may have the same captions on every page.
        is_theme = element in self._with_theme and element.tag == "div"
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

    def precedes_content(self, element: HtmlElement) -> bool:
        for each in tree.outward(element):
            if each.getparent() in self._around:
                return any(
                    later in self._around or later.tag == PLACE_OF_CONTENT
                    for later in each.itersiblings()
                )
        return self._is_leading and not self._around


def _own_line(block: HtmlElement) -> HtmlElement:
    tag = str(block.tag) if block.tag in HEADINGS else "div"
    line = tree.new(tag, block.text)
    for child in list(block):
        line.append(child if child.tag in INLINE else tree.new("br"))
        line[-1].tail = child.tail
    return line
