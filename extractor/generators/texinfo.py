"""Gives each of Texinfo's definitions a heading."""

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.rewrites.api_members import give_heading


def rewrite_texinfo(content: Content) -> None:
    for name in content.with_class("def-name"):
        if tree.is_inside(name, "dt"):
            give_heading(tree.parent(name, "dt"), tree.text_of(name))
