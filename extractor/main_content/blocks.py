"""An element's children as a row of blocks that can be judged one by one."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.main_content.text_stats import INLINE, UNREAD, Measures

# In a selector, a run of text that stands between blocks with no element.
LOOSE_TEXT = "loose-text"
CONTAINERS = (
    *("article", "aside", "body", "center", "div", "font", "footer"),
    *("form", "header", "main", "section", "span"),
)
_TABLE_PARTS = ("tbody", "tfoot", "tr", "td")
_LAYOUT_ROWS = 6
_MENU_LINKS = 4


def is_container(
    element: HtmlElement, measures: Measures, holds_title: bool = False
) -> bool:
    """Whether an element arranges blocks, and is no construct itself."""
    if element.tag == "table":
        return _is_layout_table(element, measures, holds_title)
    if element.tag in _TABLE_PARTS:
        return True
    is_custom = "-" in str(element.tag)
    if element.tag not in CONTAINERS and not is_custom:
        return False
    return measures[element].blocks > (element.tag not in INLINE)


def _is_layout_table(
    table: HtmlElement, measures: Measures, holds_title: bool
) -> bool:
    """It has few rows and no header, and a cell holds a part of the page."""
    rows = table.xpath("*/tr")
    if len(rows) > _LAYOUT_ROWS or table.xpath("caption | thead | */tr/th"):
        return False
    if holds_title:
        return True
    cells = [measures[cell] for cell in table.xpath("*/tr/td")]
    if not cells or table.get("border", "0") != "0":
        return False
    largest = max(cells, key=lambda cell: cell.prose)
    has_menu = any(c.is_links and c.links >= _MENU_LINKS for c in cells)
    return largest.prose > 0.8 * measures[table].prose and (
        largest.blocks > 2 or has_menu
    )


def untable(element: HtmlElement) -> None:
    """Make plain blocks of a part of a layout table, and of its own parts."""
    if element.tag == "table" or element.tag in _TABLE_PARTS:
        element.tag = "div"
        for child in element.iterchildren(*_TABLE_PARTS):
            untable(child)


def blocks_of(parent: HtmlElement, measures: Measures) -> list[HtmlElement]:
    """The children that show something. Loose text gets a `div` first."""
    for each in _wrap_loose_text(parent, "div"):
        measures.take(each)
    return [e for e in parent if e.tag == "hr" or not measures[e].is_blank]


def wrap_mixed_content(container: HtmlElement) -> None:
    """Gives an element to each run of text that stands between blocks."""
    if tree.holds_blocks(container) and container.find(LOOSE_TEXT) is None:
        for run in _wrap_loose_text(container, LOOSE_TEXT):
            if not tree.shows(run) or tree.only_child(run) is not None:
                run.drop_tag()


def _wrap_loose_text(parent: HtmlElement, tag: str) -> list[HtmlElement]:
    """Puts each run of text and inline elements into a new `tag`."""
    run: HtmlElement | None = None
    runs: list[HtmlElement] = []

    def open_run(text: str | None) -> HtmlElement:
        runs.append(tree.new(tag, text))
        return runs[-1]

    children = list(parent)
    if (parent.text or "").strip():
        run, parent.text = open_run(parent.text), None
        parent.insert(0, run)
    for child in children:
        if child.tag in UNREAD - INLINE and run is not None:
            run.append(child)
        elif child.tag in INLINE and not tree.holds_blocks(child):
            if run is None:
                run = open_run(None)
                child.addprevious(run)
            run.append(child)
            if _ends_paragraph(child):
                run = None
        elif (child.tail or "").strip():
            run, child.tail = open_run(child.tail), None
            child.addnext(run)
        else:
            run = None
    return runs


def _ends_paragraph(element: HtmlElement) -> bool:
    """Whether this is a line break with an empty line after it."""
    after = element.getparent()
    after = None if after is None else after.getnext()
    return (
        element.tag == "br"
        and not (element.tail or "").strip()
        and after is not None
        and after.tag == "br"
    )
