"""Helpers for rewrites, to find elements quickly and change them safely."""

import re
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS, names_within
from extractor.dom.content import Content
from extractor.dom.corrections import KEEP
from extractor.dom.selecting import holds_phrase, visible_text
from extractor.dom.style import Style

# A discarded element stays as an empty placeholder, so that links to it still
# work.
GONE = "vault-gone"

_CLASSED = XPath("descendant::*[@class]")
_STRING = XPath("string()", smart_strings=False)


def _index(content: Content) -> dict[str, list[tuple[int, HtmlElement]]]:
    if content.classes is None:
        spelled: dict[str, list[tuple[int, HtmlElement]]] = {}
        for entry in enumerate(_CLASSED(content.root)):
            spelled.setdefault(entry[1].get("class"), []).append(entry)
        content.classes = {}
        for spelling, entries in spelled.items():
            for name in spelling.split():
                content.classes.setdefault(name, []).extend(entries)
    return content.classes


def with_class(content: Content, *names: str) -> list[HtmlElement]:
    """The elements that have any of these classes, in the page's order.

    The page is indexed on first use. A rewrite that adds classes for later
    ones to find must set `content.classes` back to None.
    """
    index = _index(content)
    found = {entry for name in names for entry in index.get(name, ())}
    return [
        element
        for _, element in sorted(found, key=itemgetter(0))
        if element.tag != GONE and element.getparent() is not None
    ]


def with_class_like(
    content: Content, pattern: re.Pattern[str]
) -> list[HtmlElement]:
    return with_class(content, *filter(pattern.fullmatch, _index(content)))


def with_style(
    content: Content, test: Callable[[Style], bool]
) -> list[tuple[HtmlElement, Style]]:
    """The elements of such a style that no rewrite has made something else."""
    styles = content.styles
    if content.by_style is None:
        content.by_style = {}
        for entry in enumerate(
            content.root.iterdescendants() if styles else ()
        ):
            if style := styles.get(entry[1]):
                content.by_style.setdefault(id(style), []).append(entry)
    groups = content.by_style.values()
    found = (e for group in groups if test(styles[group[0][1]]) for e in group)
    return [
        (element, style)
        for _, element in sorted(found, key=itemgetter(0))
        if element.tag == (style := styles[element]).tag
        and element.getparent() is not None
    ]


def with_tag(content: Content, *tags: str) -> list[HtmlElement]:
    return list(content.root.iterdescendants(*tags))


def classes(element: HtmlElement) -> list[str]:
    return element.get("class", "").split()


def has_class(element: HtmlElement | None, *names: str) -> bool:
    return element is not None and any(n in names for n in classes(element))


def inner(element: HtmlElement, *names: str) -> list[HtmlElement]:
    """The descendants that have any of these classes."""
    return [e for e in element.iterdescendants() if has_class(e, *names)]


def is_inside(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def holds(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def holds_blocks(element: HtmlElement) -> bool:
    return any(each.tag in BLOCKS for each in element.iterdescendants())


def raw_text(element: HtmlElement) -> str:
    return str(_STRING(element))


def text_of(element: HtmlElement) -> str:
    """Quicker than `visible_text`: it has scripts, and no space for `br`."""
    return " ".join(raw_text(element).replace("\u200b", "").split())


def shows(element: HtmlElement) -> bool:
    return bool(
        element.tag == "img" or text_of(element) or holds(element, "img")
    )


def children(element: HtmlElement) -> list[HtmlElement]:
    return [child for child in element if child.tag != GONE]


def first_child(element: HtmlElement) -> HtmlElement | None:
    """The child that shows first, unless text comes ahead of it."""
    if (element.text or "").strip():
        return None
    for child in element:
        if shows(child):
            return child
        if (child.tail or "").strip():
            break
    return None


def only_child(element: HtmlElement) -> HtmlElement | None:
    """The child that holds everything the element shows."""
    child = first_child(element)
    if child is None or (child.tail or "").strip():
        return None
    for later in child.itersiblings():
        if (later.tail or "").strip() or shows(later):
            return None
    return child


def neighbour(element: HtmlElement, back: bool = False) -> HtmlElement | None:
    """The next or previous sibling that shows, with no text in between."""
    if not back and (element.tail or "").strip():
        return None
    for other in element.itersiblings(preceding=back):
        parted = (other.tail or "").strip()
        if not (back and parted) and shows(other):
            return other
        if parted:
            break
    return None


def rows_of(table: HtmlElement) -> Iterator[HtmlElement]:
    for child in table:
        if child.tag == "tr":
            yield child
        elif child.tag in ("thead", "tbody", "tfoot"):
            yield from child.iterchildren("tr")


def cells_of(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def unwrap_table(table: HtmlElement, cell_tag: str = "div") -> None:
    for row in list(rows_of(table)):
        row.tag = "div"
        retag(cells_of(row), cell_tag)
    retag(table.iterchildren("thead", "tbody", "tfoot"), "div")
    table.tag = "div"


def retag(elements: Iterable[HtmlElement], tag: str) -> None:
    for element in list(elements):
        element.tag = tag


def new(
    near: HtmlElement, tag: str, text: str | None = None, **attributes: str
) -> HtmlElement:
    element = near.makeelement(tag, attributes)
    element.text = text
    return element


def wrap_contents(element: HtmlElement, tag: str) -> HtmlElement:
    wrapper = new(element, tag, element.text)
    element.text = None
    wrapper.extend(list(element))
    element.append(wrapper)
    return wrapper


def parenthesise(element: HtmlElement) -> None:
    element.text = " (" + (element.text or "").lstrip()
    element.append(new(element, "span", ")"))


def put_after(element: HtmlElement, added: HtmlElement) -> None:
    """Unlike `addnext`, this puts `added` ahead of the text that follows."""
    tail, element.tail = element.tail, None
    element.addnext(added)
    added.tail = tail


def put_first(parent: HtmlElement, added: HtmlElement) -> None:
    added.tail, parent.text = parent.text, None
    parent.insert(0, added)


def take(element: HtmlElement) -> HtmlElement:
    """Lifts an element out for use elsewhere, leaving the text after it."""
    put_after(element, new(element, GONE))
    parent = element.getparent()
    if parent is not None:
        parent.remove(element)
    return element


def empty(element: HtmlElement, tag: str, text: str | None = None) -> None:
    """Makes the element a `tag` that holds only `text` and its old ids."""
    names = names_within(element)
    element.clear(keep_tail=True)
    element.tag, element.text = tag, text
    if names:
        element.set("id", names[0])
    for name in names[1:]:
        element.append(new(element, GONE, id=name))


def replace(
    content: Content, element: HtmlElement, tag: str, text: str | None = None
) -> None:
    """Like `empty`, and tells the audit that the old text was meant to go."""
    content.discarded.append(" ".join(element.itertext()))
    empty(element, tag, text)


def discard(content: Content, element: HtmlElement) -> None:
    """Takes an element out on purpose. Links to it land on what follows."""
    if KEEP in element.attrib or holds_phrase(element, content.keep_text):
        return
    if len(element):
        content.deleted.append(visible_text(element))
    elif element.text and element.tag not in ("script", "style"):
        content.deleted.append(element.text)
    replace(content, element, GONE)


def discard_all(content: Content, elements: Iterable[HtmlElement]) -> None:
    for element in list(elements):
        discard(content, element)
