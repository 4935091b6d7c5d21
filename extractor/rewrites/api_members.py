"""Gives headings to the members in API references of unknown generators."""

import re
from collections import Counter
from itertools import islice, takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.content import Content
from extractor.rewrites import signatures

_NAME = re.compile(r"[\w$.:#-]+")
_ANCHORED_BOLD = XPath(
    "descendant::a[@id or @name]/parent::*[self::b or self::strong]"
)
_MEMBERS = re.compile(
    r"(\w+[-_])?(member|method|function|property)([-_](detail|item))?"
)
# Modifiers and a type may precede the name, and a call or a type follows it.
_DECLARATION = re.compile(
    r"(?:(?:<\w+>|\{[^{}]*\}|[\w.<>\[\]]+) ){0,3}(?:[\w$]+[.#])*"
    r"(?P<name>[\w$]+)(?: ?\(.*\)(?: ?(?::|→|->) ?\S+)?| ?: ?\S+)?",
    re.ASCII,
)
# Bootstrap's, in which intra-mart's API references seem to be written.
_ASIDES = ("pull-right", "float-right", "float-end", "label", "badge")
_LONGEST_SIGNATURE = 400


def rewrite_members(content: Content) -> None:
    """Gives each member of an in-house API reference a heading of its own.

    Such references, like intra-mart's, give a member no heading, or give all
    its overloads the same one.
    """
    _tell_overloads_apart(content)
    for bold in _ANCHORED_BOLD(content.root):
        line = tree.parent(bold)
        if _declares(line, bold):
            _head_linked_line(line, tree.text_of(bold))
    _add_headings_to_boxes(content)


def _add_headings_to_boxes(content: Content) -> None:
    """Add a heading to each box that begins with a declaration."""
    boxes = content.with_class_like(_MEMBERS)
    members = list(filter(None, map(_declaration, boxes)))
    uses = Counter(name for _, name in members)
    labels = signatures.distinct_labels(
        [(name, tree.text_of(line)) for line, name in members]
    )
    for (line, name), label in zip(members, labels, strict=True):
        give_heading(line, name, label if uses[name] > 1 else "")


def _declaration(box: HtmlElement) -> tuple[HtmlElement, str] | None:
    """The box's first line, in an element of its own, and the name in it."""
    if box.tag != "div" or not tree.holds_blocks(box):
        return None
    if tree.is_inside(box, "td", "li") or tree.holds(box, *HEADINGS):
        return None
    line = tree.leading(box, *BLOCKS)[-1]
    lead = list(takewhile(lambda part: part.tag not in BLOCKS, line))
    pieces = (tree.raw_text(part) + (part.tail or "") for part in lead)
    text = " ".join(((line.text or "") + "".join(pieces)).split())
    found = len(text) <= _LONGEST_SIGNATURE and _DECLARATION.fullmatch(text)
    if not found or line.tag not in ("div", "p"):
        return None
    # Other words are prose, unless they are a marked name and its type.
    name = found["name"]
    is_typed = text != name and name in map(tree.text_of, lead)
    if not (f"{name}(" in text or (is_typed and set(text) & set(":{"))):
        return None
    signature = tree.new("div", line.text, *lead)
    line.text = None
    line.insert(0, signature)
    return signature, name


def is_one_line(line: HtmlElement) -> bool:
    return (
        line.tag in ("div", "p")
        and not tree.holds_blocks(line)
        and len(tree.text_of(line)) <= _LONGEST_SIGNATURE
        and not tree.is_inside(line, "td", "li", "pre")
    )


def _declares(line: HtmlElement, bold: HtmlElement) -> bool:
    """Whether a line is a bold name that is its own anchor, and a call."""
    name = tree.text_of(bold)
    anchors = (tree.attribute(a, "id", "name") for a in bold.iter("a"))
    call = rf"{re.escape(name)} ?(\(|: \S+( \S+)?$)"
    return bool(
        _NAME.fullmatch(name)
        and any(name in anchor for anchor in anchors)
        and is_one_line(line)
        and re.match(call, tree.text_of(line))
    )


def _label(name: str, text: str) -> str:
    is_called = f"{name}(" in text or f"{name} (" in text
    return f"{name}()" if is_called else name


def _head_linked_line(line: HtmlElement, name: str) -> None:
    """Adds a heading above a signature that stays as inline code.

    It is not made a code block, because its name is a link that readers cite.
    """
    asides = [tree.take(e) for e in tree.inner(line, *_ASIDES)]
    heading = signatures.add_heading(line, _label(name, tree.text_of(line)))
    for place in line.iter():
        for key in ("id", "name"):
            if anchor := place.attrib.pop(key, None):
                heading.insert(0, tree.new("a", id=anchor))
    tree.wrap_contents(line, "code")
    line.extend(asides)


def give_heading(line: HtmlElement, name: str, label: str = "") -> None:
    """Turns the line that declares `name` into a heading and a code block."""
    for link in line.iter("a"):
        if tree.text_of(link) == name:
            link.attrib.pop("href", None)
    text = tree.text_of(line).replace(f"{name} (", f"{name}(")
    text = text.replace("( ", "(").replace(" )", ")")
    heading = signatures.add_heading(line, label or _label(name, text))
    signatures.as_listing(line, text, name)
    if anchor := line.attrib.pop("id", None):
        heading.set("id", anchor)
    heading.extend(list(line))


def _tell_overloads_apart(content: Content) -> None:
    """Give overloads distinct headings.

    This applies where a heading is a name, above a line with that name in
    bold.
    """
    members = []
    for heading in content.with_tag(*HEADINGS[1:]):
        line = heading.getnext()
        if not tree.has_tag(line, "div"):
            continue
        name = tree.text_of(heading)
        for bold in islice(line.iterchildren("b", "strong"), 1):
            is_called = (bold.tail or "").lstrip().startswith("(")
            if is_called and name == tree.text_of(bold) and is_one_line(line):
                members.append((heading, line, name))
    signatures.relabel_headings(members)
    for _, line, name in members:
        signatures.as_listing(line, tree.text_of(line), name)
