"""Gives each of Texinfo's definitions a heading."""

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.rewrites.api_members import give_heading


def rewrite_texinfo(content: Content) -> None:
    for name in content.with_class("def-name"):
        term = next(name.iterancestors("dt"), None)
        if term is not None:
            give_heading(term, tree.text_of(name))
