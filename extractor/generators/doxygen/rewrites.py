"""Doxygen's prototypes and member lists, which it lays out with tables."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS, RANK
from extractor.dom.content import Content
from extractor.rewrites import signatures

_LOOSE_SPACE = re.compile(r"(?<=\() | (?=[,)])")


def rewrite_doxygen(content: Content) -> None:
    for prototype in content.with_class("memproto"):
        _rewrite_prototype(prototype)
    for title in content.with_class("memtitle"):
        title.set(RANK, str(signatures.MEMBER_RANK))
        tree.wrap_contents(title, "code")
    for table in content.find("table.memberdecls"):
        _rewrite_member_list(table)
    for name in content.find("td.paramname"):
        tree.wrap_contents(name, "code")
    for toggle in content.with_class("inherit_header", "dynheader"):
        content.discard(*toggle.iter("img"))
    # Hover cards repeat what a link in a listing leads to: no doubt.
    for card in content.with_class("ttc"):
        if not content.has_kept_text(card):
            content.replace(card)


def _rewrite_prototype(prototype: HtmlElement) -> None:
    labels = [tree.take(each) for each in tree.inner(prototype, "mlabel")]
    for part in prototype.iterdescendants("td", "div"):
        part.tail = " " + (part.tail or "")
    names = [e for e in tree.inner(prototype, "memname") if e.tag == "td"]
    name = tree.text_of(names[0]).rpartition(" ")[2] if names else ""
    text = _LOOSE_SPACE.sub("", tree.text_of(prototype))
    text = text.replace(f"{name} (", f"{name}(", 1)
    for label in labels:
        label.tag, label.tail = "code", " "
    if labels:
        tree.put_after(prototype, tree.new("p", *labels))
    signatures.as_listing(prototype, text, name)


def _rewrite_member_list(table: HtmlElement) -> None:
    """Splits a table of headings and members into a table per heading."""
    part: HtmlElement | None = None
    last_cell: HtmlElement | None = None
    for row in list(tree.rows_of(table)):
        cells = tree.cells_of(row)
        if tree.holds(row, *HEADINGS) or tree.inner(row, "groupHeader"):
            tree.retag([row, *cells], "div")
            tree.retag(tree.inner(row, "groupHeader"), "h3")
            table.append(row)
            part = last_cell = None
        elif last_cell is not None and tree.has_class(cells[-1], "mdescRight"):
            tree.retag([row, *cells], "div")
            last_cell.append(row)
        elif cells:
            if part is None:
                table.append(part := tree.new("table"))
            for cell in cells:
                if cell.get("class", "").startswith(("memItem", "memTempl")):
                    tree.wrap_contents(cell, "code")
            part.append(row)
            last_cell = cells[-1]
    tree.unwrap(table, "tbody")
