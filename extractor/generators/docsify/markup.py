"""Converts docsify's links, headings and call-outs to ordinary markup."""

import re

from lxml.html import HtmlElement

from extractor.dom.selecting import select

# `#/guide/`, `#/guide/README` and `#/guide/README.md` are one page.
_SAME_ROUTE = re.compile(r"(?:(?<=/)README)?(?:\.md)?(?=\?|$)")
# `!>` and `?>` make such paragraphs. Version 5 gave "tip" a new meaning.
_CALLOUTS = {
    "p.callout.important, p.tip:not(.callout)": "important",
    "p.callout.tip, p.warn": "tip",
}


def prepare(document: HtmlElement) -> None:
    for link in select(document, "a[href^='#/']"):
        link.set("href", _SAME_ROUTE.sub("", link.get("href", "")))
    # The whole text of a heading is a link to itself.
    for link in select(document, "a.anchor[data-id]"):
        link.drop_tag()
    for selector, kind in _CALLOUTS.items():
        for paragraph in select(document, selector):
            box = document.makeelement("div", {"class": f"admonition {kind}"})
            del paragraph.attrib["class"]
            paragraph.addprevious(box)
            box.append(paragraph)
