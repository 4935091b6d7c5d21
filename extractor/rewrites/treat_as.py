"""Elements become what the `treat_as` setting says that they are."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, CALLOUT_KINDS, HEADINGS
from extractor.dom.content import Content
from extractor.dom.corrections import TREAT_AS
from extractor.rewrites.callouts import rewrite_box
from extractor.rewrites.styled.listings import has_newlines, make_listing

_OWN_CELLS = XPath("(. | tr)/td | (. | tr)/th")
_TABLE_PARTS = ("tbody", "thead", "tfoot", "tr", "td", "th")
# Changing these tags would break the table or the list around them.
_HOLDERS = ("td", "th", "li", "dt", "dd")
_BREAKS = ("br", *BLOCKS)


def rewrite_as_told(content: Content) -> None:
    marked = {e: e.attrib.pop(TREAT_AS) for e in content.find(f"[{TREAT_AS}]")}
    listings: dict[HtmlElement, None] = {}
    for element, kind in marked.items():
        if any(marked.get(e) == kind for e in element.iterancestors()):
            continue
        if kind in CALLOUT_KINDS:
            _make_callout(content, element, kind)
        elif kind != "code":
            _make_heading(content, _free_block(element), kind)
        elif _is_within_a_sentence(element):
            element.tag = "code"
        elif not (element.tag == "pre" or tree.holds(element, "pre")):
            listings[_free_block(element)] = None
    for listing in list(listings):
        if listings.keys().isdisjoint(listing.iterancestors()):
            _make_code_block(content, listing, listings)
    if content.has_chosen_title and "title" not in marked.values():
        # The title stands outside the content.
        tree.put_first(content.root, tree.new("h1", content.title))


def _free_block(element: HtmlElement) -> HtmlElement:
    """An element with the same content, whose tag may be changed."""
    if element.tag in _TABLE_PARTS:
        table = next(element.iterancestors("table"), element)
        if tree.text_of(table) == tree.text_of(element):
            # The table only draws a frame around the element.
            tree.unwrap_table(table)
        elif element.tag not in _HOLDERS:
            return _join_cells(element)
    if element.tag in _HOLDERS:
        return tree.wrap_contents(element, "div")
    return element


def _join_cells(rows: HtmlElement) -> HtmlElement:
    """Moves what some rows of a table hold into their first cell."""
    cells = _OWN_CELLS(rows)
    block = tree.new("div")
    block.extend([tree.wrap_contents(cell, "div") for cell in cells])
    for first in cells[:1]:
        first.append(block)
    return block


def _is_within_a_sentence(element: HtmlElement) -> bool:
    return not (
        element.tag in BLOCKS
        or tree.holds(element, *_BREAKS)
        or has_newlines(element)
        or tree.is_all_of(element, tree.parent(element))
    )


def _make_code_block(
    content: Content, block: HtmlElement, blocks: dict[HtmlElement, None]
) -> None:
    if not tree.holds(block, *_BREAKS) and has_newlines(block):
        # Only the source's own line ends tell its lines apart.
        block.tag = "pre"
        return
    for cell in list(block.iterdescendants("td", "th")):
        cell.tag, cell.tail = "span", "" if cell.getnext() is None else " "
    make_listing(content, block, blocks)


def _make_heading(content: Content, element: HtmlElement, kind: str) -> None:
    if element.tag == "img":
        tree.empty(element, "span", element.get("alt"))
    for part in list(element.iterdescendants(*BLOCKS)):
        part.tag, part.tail = "span", " " + (part.tail or "")
    element.tag = kind if kind in HEADINGS else "h1"
    if kind == "title":
        tree.put_first(content.root, tree.take(element))


def _make_callout(content: Content, element: HtmlElement, kind: str) -> None:
    box = _free_block(element)
    # Otherwise a class such as `note` would make a second call-out inside.
    inner = tree.only_child(box)
    while tree.has_tag(inner, "div"):
        inner.attrib.pop("class", "")
        inner = tree.only_child(inner)
    content.forget_classes()
    if box.tag not in ("div", "p", "span", "dl", "aside", "blockquote"):
        tree.put_after(box, wrapper := tree.new("div"))
        wrapper.append(box)
        box = wrapper
    rewrite_box(content, box, kind)
