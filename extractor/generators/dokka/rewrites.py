"""Dokka's signatures as code, and its rows as members or as lists."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import LABEL
from extractor.dom.content import Content
from extractor.rewrites import signatures


def label_platforms(content: Content) -> None:
    """Labels each platform's form of a declaration, in place of buttons."""
    for bar in content.with_class("platform-bookmarks-row"):
        names = {tab.get("data-toggle"): tree.text_of(tab) for tab in bar}
        for panel in bar.itersiblings():
            if name := names.get(panel.get("data-togglable", "")):
                tree.put_first(panel, tree.new("p", tree.new("strong", name)))
        content.discard(bar)


def rewrite_dokka(content: Content) -> None:
    content.discard(*content.with_class("copy-popup-wrapper"))
    for row in content.with_class("main-subrow"):
        parts = [part for part in row if tree.shows(part)]
        if symbols := tree.inner(row, "symbol"):
            _head_member(content, parts[0], symbols)
        elif parts and tree.has_class(row.getparent(), "table-row"):
            _list_entry(row, parts)
    for symbol in content.find("div.symbol"):
        if not tree.holds(symbol, "pre"):
            name = "".join(map(tree.text_of, tree.inner(symbol, "function")))
            signatures.declare(content, symbol, name, "kotlin")


def _head_member(
    content: Content, key: HtmlElement, symbols: list[HtmlElement]
) -> None:
    name = tree.text_of(key)
    if key in symbols[0].iterancestors() or key is symbols[0]:
        return
    # The link to the member's own page leads those of each signature, whose
    # type parameters link there too.
    for link in key.iter("a"):
        for symbol in symbols if (href := link.get("href")) else ():
            own = tree.new("a", None, href=href or "", **{LABEL: name})
            tree.put_first(symbol, own)
    texts = [
        re.sub(r"\bconstructor(?=\()", name, tree.text_of(symbol))
        for symbol in symbols
    ]
    signatures.add_heading(key, signatures.call_label(name, texts))
    content.discard(key)


def _list_entry(row: HtmlElement, parts: list[HtmlElement]) -> None:
    """A parameter, an exception, an inheritor or a package."""
    entry = tree.parent(row)
    tree.parent(entry).tag, entry.tag = "ul", "li"
    key, *rest = parts
    tree.retag(key.iter("div", "u"), "span")
    tree.wrap_contents(key, "code")
    if rest:
        key.tail = " - "
        if rest[0].tag in ("div", "p"):
            tree.retag(tree.leading(rest[0], "div", "p"), "span")
