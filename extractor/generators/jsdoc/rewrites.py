"""The members of JSDoc, JsDoc Toolkit and YUIDoc."""

from itertools import takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites.api_members import give_heading, is_one_line


def rewrite_jsdoc_toolkit(content: Content) -> None:
    for line in content.find("div.fixedFont:has(> b)"):
        if tree.has_class(line.getparent(), "nameDescription"):
            # As a block in a code font, it would become a code block.
            tree.wrap_contents(line, "code")
            line.tag = "p"
        elif (name := line.find("b")) is not None:
            give_heading(line, tree.text_of(name))
    tree.retag(filter(is_one_line, content.find("div.sectionTitle")), "h2")


def rewrite_yuidoc(content: Content) -> None:
    """Joins a member's name and its list of parameters into one heading."""
    for name in content.find(".item > h3.name"):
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
                if tree.has_class(part, "returns-inline"):
                    part.text = "→ "
        if parts:
            tree.empty(name, "h3")
            name.append(tree.new("code", text))


def _is_signature_part(part: HtmlElement) -> bool:
    names = ("args", "paren", "returns-inline", "type", "flag")
    return tree.has_class(part, *names)


def rewrite_jsdoc(content: Content) -> None:
    """Writes a heading that holds a signature as code."""
    for part in content.with_class("signature", "type-signature"):
        if tree.parent(part).tag in HEADINGS:
            tree.wrap_contents(tree.parent(part), "code")
