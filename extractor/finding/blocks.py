"""An element's children as a row of blocks that can be judged one by one."""

from lxml.html import HtmlElement

from extractor.finding.measures import HEADINGS, INLINE, UNREAD, Measures

_CONTAINERS = frozenset(
    "article aside body center div font footer form header main section "
    "span".split()
)
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")


def is_container(element: HtmlElement, measures: Measures) -> bool:
    """Whether an element arranges blocks, and is no construct itself."""
    if element.tag == "table":
        return _is_layout_table(element, measures)
    if element.tag in TABLE_PARTS:
        return True
    is_custom = "-" in str(element.tag)
    if element.tag not in _CONTAINERS and not is_custom:
        return False
    return measures[element].blocks > (element.tag not in INLINE)


def _is_layout_table(table: HtmlElement, measures: Measures) -> bool:
    """One cell holds a page's worth of blocks, and no cell is a header."""
    if table.xpath("caption | thead | */tr/th"):
        return False
    cells = table.xpath("*/tr/td")
    if not cells:
        return False
    if any(next(c.iterchildren(*HEADINGS), None) is not None for c in cells):
        return True
    largest = max((measures[cell] for cell in cells), key=lambda m: m.prose)
    return (
        table.get("border", "0") == "0"
        and largest.blocks > 2
        and largest.prose > 0.8 * measures[table].prose
    )


def blocks_of(parent: HtmlElement, measures: Measures) -> list[HtmlElement]:
    """The children, once each run of loose text is in a `div` of its own."""
    run: HtmlElement | None = None
    runs: list[HtmlElement] = []

    def open_run(text: str | None) -> HtmlElement:
        runs.append(parent.makeelement("div"))
        runs[-1].text = text
        return runs[-1]

    children = list(parent)
    if (parent.text or "").strip():
        run, parent.text = open_run(parent.text), None
        parent.insert(0, run)
    for child in children:
        if child.tag in UNREAD - INLINE and run is not None:
            run.append(child)
        elif child.tag in INLINE and not measures[child].blocks:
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
    for each in runs:
        measures.take(each)
    return list(parent)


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
