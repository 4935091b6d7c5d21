"""Normalises Doxygen's markup before the content is looked for."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.selecting import select


def prepare(document: HtmlElement) -> None:
    for title in select(document, "div.headertitle > div.title"):
        title.tag = "h1"
        for groups in tree.inner(title, "ingroups"):
            tree.put_after(title, tree.take(groups))
    # Hidden words break up a mail address, against harvesters.
    for filler in select(document, "a[onclick*='mai'] > span"):
        if filler.text == ".nosp@m.":
            filler.drop_tree()
