"""The members of JSDoc, JsDoc Toolkit and YUIDoc."""

from itertools import takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites.api_members import give_heading, is_one_line


def rewrite_jsdoc_toolkit(content: Content) -> None:
    for line in content.with_class("fixedFont"):
        name = line.find("b")
        if line.tag != "div" or name is None:
            continue
        if tree.has_class(line.getparent(), "nameDescription"):
            # As a block in a code font, it would become a code block.
            tree.wrap_contents(line, "code")
            line.tag = "p"
        else:
            give_heading(line, tree.text_of(name))
    for title in content.with_class("sectionTitle"):
        if title.tag == "div" and is_one_line(title):
            title.tag = "h2"


def rewrite_yuidoc(content: Content) -> None:
    """A signature is a row of boxes after the name, and a list."""
    for name in content.with_class("name"):
        item = name.getparent()
        if name.tag != "h3" or not tree.has_class(item, "item"):
            continue
        parts = list(takewhile(_is_signature_part, name.itersiblings()))
        text = tree.text_of(name)
        for part in parts:
            if tree.has_class(part, "args", "paren"):
                arguments = map(tree.text_of, part.iter("li"))
                text += f"({', '.join(arguments)})"
                content.replace(part)
            elif tree.has_class(part, "flag"):
                tree.wrap_contents(part, "em")
            elif tree.shows(part):
                tree.wrap_contents(part, "code")
                part.text = (
                    "→ " if tree.has_class(part, "returns-inline") else ""
                )
        if parts:
            tree.empty(name, "h3")
            name.append(tree.new("code", text))


def _is_signature_part(part: HtmlElement) -> bool:
    return tree.has_class(
        part, "args", "paren", "returns-inline", "type", "flag"
    )


def rewrite_jsdoc(content: Content) -> None:
    """Split each heading into the member's name and its signature."""
    for part in content.with_class("signature", "type-signature"):
        outer = part.getparent()
        if outer is not None and outer.tag in HEADINGS:
            tree.wrap_contents(outer, "code")
