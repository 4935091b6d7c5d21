"""An element's children as a row of blocks that can be judged one by one."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.main_content.text_stats import INLINE, UNREAD, PageBlock

# In a selector, a run of text that stands between blocks with no element.
LOOSE_TEXT = "loose-text"
CONTAINERS = (
    *("article", "aside", "body", "center", "div", "font", "footer"),
    *("form", "header", "main", "section", "span"),
)
_TABLE_PARTS = ("tbody", "tfoot", "tr", "td")
_LAYOUT_ROWS = 6
_MENU_LINKS = 4


def is_container(block: PageBlock, holds_title: bool = False) -> bool:
    """Whether a block arranges other blocks, and is no construct itself."""
    if block.tag == "table":
        return _is_layout_table(block, holds_title)
    if block.tag in CONTAINERS or "-" in block.tag:
        return block.blocks > (block.tag not in INLINE)
    return block.tag in _TABLE_PARTS


def _is_layout_table(table: PageBlock, holds_title: bool) -> bool:
    """It has few rows and no header, and a cell holds a part of the page."""
    has_header = table.find("caption | thead | */tr/th")
    if has_header or len(table.find("*/tr")) > _LAYOUT_ROWS:
        return False
    if holds_title:
        return True
    cells = table.find("*/tr/td")
    if not cells or tree.is_ruled(table.element):
        return False
    largest = max(cells, key=lambda cell: cell.prose)
    has_menu = any(c.is_links and c.links >= _MENU_LINKS for c in cells)
    is_page_part = largest.blocks > 2 or has_menu
    return is_page_part and largest.prose > 0.8 * table.prose


def untable(element: HtmlElement) -> None:
    """Make plain blocks of a part of a layout table, and of its own parts."""
    if element.tag == "table" or element.tag in _TABLE_PARTS:
        element.tag = "div"
        for child in element.iterchildren(*_TABLE_PARTS):
            untable(child)


def blocks_of(parent: PageBlock) -> list[PageBlock]:
    """The children that show something. Loose text gets a `div` first."""
    _wrap_loose_text(parent.element, "div")
    return [e for e in parent.children if e.tag == "hr" or not e.is_blank]


def wrap_mixed_content(container: HtmlElement) -> None:
    """Gives an element to each run of text that stands between blocks."""
    if tree.holds_blocks(container) and container.find(LOOSE_TEXT) is None:
        for run in _wrap_loose_text(container, LOOSE_TEXT):
            if not tree.shows(run) or tree.only_child(run) is not None:
                run.drop_tag()


def _wrap_loose_text(parent: HtmlElement, tag: str) -> list[HtmlElement]:
    """Puts each run of text and inline elements into a new `tag`."""
    children = list(parent)
    runs: list[HtmlElement] = []
    # Whether the last run may take in the next inline element.
    is_open = bool((parent.text or "").strip())
    if is_open:
        runs.append(tree.new(tag, parent.text))
        parent.text = None
        parent.insert(0, runs[-1])
    for child in children:
        if child.tag in INLINE and not tree.holds_blocks(child):
            if not is_open:
                runs.append(tree.new(tag))
                child.addprevious(runs[-1])
            is_open = not _ends_paragraph(child)
            runs[-1].append(child)
        elif is_open and child.tag in UNREAD - INLINE:
            runs[-1].append(child)
        elif (child.tail or "").strip():
            runs.append(tree.new(tag, child.tail))
            child.tail = None
            child.addnext(runs[-1])
            is_open = True
        else:
            is_open = False
    return runs


def _ends_paragraph(element: HtmlElement) -> bool:
    """Whether this is a line break with an empty line after it."""
    is_last = element.tag == "br" and not (element.tail or "").strip()
    return is_last and tree.has_tag(element.getnext(), "br")
