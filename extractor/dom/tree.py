"""Helpers that look around an element, and change it safely."""

from collections.abc import Iterable, Iterator
from typing import TypeGuard

from lxml.etree import XPath
from lxml.html import HtmlElement
from lxml.html.builder import E

from extractor.dom.canonical import BLOCKS, names_within

# A discarded element stays as an empty placeholder, so that links to it still
# work.
GONE = "vault-gone"

_STRING = XPath("string()", smart_strings=False)
# Unlike those of `names_within`, each of these results knows its element.
_NAMES = XPath(names_within.path)


def classes(element: HtmlElement) -> list[str]:
    return element.get("class", "").split()


def has_class(
    element: HtmlElement | None, *names: str
) -> TypeGuard[HtmlElement]:
    return element is not None and any(n in names for n in classes(element))


def has_tag(element: HtmlElement | None, *tags: str) -> TypeGuard[HtmlElement]:
    return element is not None and element.tag in tags


def attribute(element: HtmlElement, *names: str) -> str:
    """The value of the first of these attributes that has one, or ""."""
    return next(filter(None, map(element.get, names)), "")


def leads_away(link: HtmlElement) -> bool:
    """Whether a link has an address other than a fragment or a script."""
    return not link.get("href", "#").startswith(("#", "javascript:"))


def parent(element: HtmlElement, *tags: str) -> HtmlElement:
    """The parent, or the nearest ancestor that has one of these tags.

    If there is none, an empty placeholder stands in for it.
    """
    found = next(element.iterancestors(*tags), None)
    return element.makeelement(GONE, {}) if found is None else found


def inner(element: HtmlElement, *names: str) -> list[HtmlElement]:
    """The descendants that have any of these classes."""
    return [e for e in element.iterdescendants() if has_class(e, *names)]


def fragment_targets(root: HtmlElement) -> dict[str, HtmlElement]:
    """The first element with each id or anchor name, by that name."""
    return {str(name): name.getparent() for name in reversed(_NAMES(root))}


def is_inside(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def is_within(element: HtmlElement, *tags: str) -> bool:
    """Whether the element itself, or one around it, has one of the tags."""
    return element.tag in tags or is_inside(element, *tags)


def outward(element: HtmlElement) -> tuple[HtmlElement, ...]:
    """The element and its ancestors, nearest first."""
    return element, *element.iterancestors()


def holds(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def holds_blocks(element: HtmlElement) -> bool:
    return any(each.tag in BLOCKS for each in element.iterdescendants())


def is_all_of(element: HtmlElement, outer: HtmlElement) -> bool:
    """Whether the text of `outer` is no more than that of the element."""
    return text_of(element) == text_of(outer)


def raw_text(element: HtmlElement) -> str:
    return str(_STRING(element))


def text_of(element: HtmlElement) -> str:
    """Quicker than `visible_text`: it has scripts, and no space for `br`."""
    return " ".join(raw_text(element).replace("\u200b", "").split())


def text_before(element: HtmlElement) -> str:
    """The text between an element and the tag before it."""
    before, outer = element.getprevious(), element.getparent()
    if before is not None:
        return before.tail or ""
    return "" if outer is None else outer.text or ""


def shows(element: HtmlElement) -> bool:
    """Whether an element has any text, or a picture."""
    if any(text.replace("\u200b", "").strip() for text in element.itertext()):
        return True
    return element.tag == "img" or holds(element, "img")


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


def neighbours(element: HtmlElement) -> list[HtmlElement]:
    """The neighbours on both sides, as far as there are any."""
    beside = (neighbour(element, back=True), neighbour(element))
    return [other for other in beside if other is not None]


def leading(element: HtmlElement, *tags: str) -> list[HtmlElement]:
    """The element, its first child, that child's first child, and so on.

    With `tags`, the chain ends ahead of a child that has none of them.
    """
    first = first_child(element)
    if first is None or (tags and first.tag not in tags):
        return [element]
    return [element, *leading(first, *tags)]


def wrappers(
    element: HtmlElement, root: HtmlElement, *tags: str
) -> list[HtmlElement]:
    """The element, and its ancestors below `root` that show nothing else.

    With `tags`, the chain ends ahead of an ancestor that has none of them.
    """
    outer = parent(element)
    is_allowed = outer is not root and (not tags or outer.tag in tags)
    if is_allowed and only_child(outer) is element:
        return [element, *wrappers(outer, root, *tags)]
    return [element]


def rows_of(table: HtmlElement) -> Iterator[HtmlElement]:
    for child in table:
        if child.tag == "tr":
            yield child
        elif child.tag in ("thead", "tbody", "tfoot"):
            yield from child.iterchildren("tr")


def cells_of(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def cells_by_row(table: HtmlElement) -> list[list[HtmlElement]]:
    return [cells_of(row) for row in rows_of(table)]


def is_ruled(table: HtmlElement) -> bool:
    return table.get("border", "0") != "0"


def unwrap(element: HtmlElement, *parts: str) -> None:
    """Makes plain blocks of an element and its children with these tags."""
    retag([element, *element.iterchildren(*parts)], "div")


def unwrap_table(table: HtmlElement) -> None:
    for row in list(rows_of(table)):
        unwrap(row, "td", "th")
    unwrap(table, "thead", "tbody", "tfoot")


def unlink(element: HtmlElement) -> None:
    """Turns the links in an element into text. Their ids stay."""
    for link in element.iter("a"):
        link.attrib.pop("href", None)


def retag(elements: Iterable[HtmlElement], tag: str) -> None:
    for element in list(elements):
        element.tag = tag


def new(
    tag: str, /, *parts: str | HtmlElement | None, **attributes: str
) -> HtmlElement:
    """An element that holds these texts and elements."""
    return E(tag, *(part for part in parts if part is not None), attributes)


def wrap_contents(element: HtmlElement, tag: str) -> HtmlElement:
    wrapper = element.makeelement(tag, {})
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)
    return wrapper


def parenthesise(element: HtmlElement) -> None:
    element.text = " (" + (element.text or "").lstrip()
    element.append(new("span", ")"))


def put_after(element: HtmlElement, added: HtmlElement) -> None:
    """Unlike `addnext`, this puts `added` ahead of the text that follows."""
    tail, element.tail = element.tail, None
    element.addnext(added)
    added.tail = tail


def put_first(element: HtmlElement, added: HtmlElement) -> None:
    added.tail, element.text = element.text, None
    element.insert(0, added)


def detach(element: HtmlElement) -> HtmlElement:
    """Like `take`, but leaves no placeholder."""
    if element.getparent() is not None:
        element.drop_tree()
    element.tail = None
    return element


def take(element: HtmlElement) -> HtmlElement:
    """Lifts an element out for use elsewhere, leaving the text after it."""
    put_after(element, new(GONE))
    if (outer := element.getparent()) is not None:
        outer.remove(element)
    return element


def empty(element: HtmlElement, tag: str, text: str | None = None) -> None:
    """Makes the element a `tag` that holds only `text` and its old ids."""
    names = names_within(element)
    element.clear(keep_tail=True)
    element.tag, element.text = tag, text
    if names:
        element.set("id", names[0])
    element.extend(new(GONE, id=name) for name in names[1:])
