"""A definition list becomes bold terms, each followed by its body."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.content import Content

Entry = tuple[list[HtmlElement], list[HtmlElement]]

_LONGEST_LABEL = 60
_NOT_ONE_LINE = ("pre", "table", "ul", "ol", *HEADINGS)


def rewrite_definitions(content: Content) -> None:
    for definitions in reversed(content.with_tag("dl")):
        entries = _entries(definitions)
        if _is_outline(entries):
            definitions.tag = "ul"
            tree.retag((term for terms, _ in entries for term in terms), "li")
            continue
        is_fields = tree.has_class(definitions, "field-list", "section")
        if not is_fields and _is_nested(definitions, entries):
            definitions.tag = "ul"
            for terms, bodies in entries:
                definitions.append(tree.new("li", *terms, *bodies))
        for terms, bodies in entries:
            _rewrite_entry(terms, bodies, is_fields)


def _entries(definitions: HtmlElement) -> list[Entry]:
    entries: list[Entry] = []
    for child in definitions:
        for part in child if child.tag == "div" else (child,):
            if part.tag == "dt":
                # A label such as "Parameters:" heads the terms after it.
                if not entries or entries[-1][1] or _is_field(entries[-1]):
                    entries.append(([], []))
                entries[-1][0].append(part)
            elif part.tag == "dd" and entries:
                entries[-1][1].append(part)
    return entries


def _is_outline(entries: list[Entry]) -> bool:
    """Whether it is a table of contents: links, and lists under them."""
    terms = [term for terms, _ in entries for term in terms]
    bodies = (body for _, bodies in entries for body in bodies)
    return (
        bool(terms)
        and all(term.find(".//a[@href]") is not None for term in terms)
        and all(_holds_only(body, "ul") for body in bodies)
    )


def _holds_only(body: HtmlElement, tag: str) -> bool:
    only = tree.only_child(body)
    return not tree.shows(body) if only is None else only.tag == tag


def _is_nested(definitions: HtmlElement, entries: list[Entry]) -> bool:
    """Whether its terms would be taken for those of a list around it."""
    body = tree.parent(definitions, "dd", "li", "td")
    return (
        tree.has_tag(body.getprevious(), "dt")
        and not all(map(_is_field, entries))
        and all(child.tag in ("dt", "dd") for child in definitions)
        and definitions[0].tag == "dt"
        and not tree.holds(definitions, "table", *HEADINGS)
    )


def _is_field(entry: Entry) -> bool:
    return tree.text_of(entry[0][-1]).endswith((":", "："))


def _rewrite_entry(
    terms: list[HtmlElement], bodies: list[HtmlElement], is_field: bool
) -> None:
    label = tree.text_of(terms[-1])
    has_colon = label.endswith((":", "："))
    for term in terms:
        if not tree.holds(term, *_NOT_ONE_LINE):
            tree.wrap_contents(term, "strong")
    for earlier in reversed(terms[:-1]):
        if tree.holds(earlier, *_NOT_ONE_LINE):
            break
        earlier.append(tree.new("br"))
        earlier.tag = "span"
        tree.put_first(terms[-1], tree.take(earlier))
    is_label = (has_colon or is_field) and len(label) <= _LONGEST_LABEL
    bodies = [body for body in bodies if tree.shows(body)]
    if not bodies or tree.holds(terms[-1], *_NOT_ONE_LINE):
        return
    if is_label and len(bodies) > 1:
        items = tree.new("ul")
        bodies[0].addprevious(items)
        tree.retag(bodies, "li")
        items.extend(bodies)
    elif (line := _first_line(bodies[0], is_label)) is not None:
        term = tree.take(terms[-1])
        tree.retag([term, *term.iter("p", "div")], "span")
        if not is_label:
            term.append(tree.new("br"))
        elif not has_colon:
            term[-1].append(tree.new("span", ":"))
        line.text = " " + (line.text or "")
        tree.put_first(line, term)


def _first_line(body: HtmlElement, is_field: bool) -> HtmlElement | None:
    """The element whose text starts the body, unless a block starts it."""
    while (first := tree.first_child(body)) is not None:
        is_list = is_field and first.tag == "ul"
        if is_list and (item := tree.only_child(first)) is not None:
            # One item is no list.
            tree.retag([first, item], "div")
        elif first.tag not in BLOCKS:
            break
        elif first.tag not in ("p", "div"):
            return None
        body = first
    return body
