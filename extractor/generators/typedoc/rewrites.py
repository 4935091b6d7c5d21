"""TypeDoc's members, each a heading with its signatures as code."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites import signatures

_LAYOUT_LISTS = ("tsd-signatures", "tsd-descriptions")
_CALLED = ("tsd-kind-call-signature", "tsd-kind-constructor-signature")
_FLAGS = ("tsd-tag", "tsd-flag")


def rewrite_typedoc(content: Content) -> None:
    for flag in content.with_class(*_FLAGS):
        flag.tag, flag.tail = "em", " " + (flag.tail or "")
    for member in content.with_class("tsd-member"):
        _head_member(member)
    for layout in content.with_class(*_LAYOUT_LISTS):
        tree.unwrap(layout, "li")
    for sources in content.with_class("tsd-sources"):
        tree.retag(sources.iter("ul", "li"), "div")
    for signature in content.with_class("tsd-signature"):
        name = _called(signature)
        signatures.declare(content, signature, name, "typescript")
    for parameters in content.with_class("tsd-parameter-list"):
        for line in parameters.iterfind("li/span"):
            _as_code(line)
    for heading in content.with_class("tsd-returns-title"):
        _as_code(heading, after=heading.text or "")
    for index in content.find("div.tsd-index-list"):
        for link in tree.children(index)[:-1]:
            link.tail = ", "


def _head_member(member: HtmlElement) -> None:
    heading = next(member.iterchildren(*HEADINGS), None)
    name = None if heading is None else heading.find("span")
    if name is None:
        return
    lines = member.xpath("ul/li/div | ul/li")
    calls = [
        tree.text_of(line).replace(f"new {called}", tree.text_of(name), 1)
        for line in lines
        if tree.has_class(line, "tsd-signature") and (called := _called(line))
    ]
    tree.empty(name, "code", signatures.call_label(tree.text_of(name), calls))


def _called(signature: HtmlElement) -> str:
    """The name of a function or a constructor. An accessor has none."""
    return "".join(map(tree.text_of, tree.inner(signature, *_CALLED)[:1]))


def _as_code(line: HtmlElement, after: str = "") -> None:
    """A name and its type, without the words or the flags ahead of them."""
    flags = [child for child in line if tree.has_class(child, *_FLAGS)]
    line.text = (line.text or "").removeprefix(after)
    code = tree.wrap_contents(line, "code")
    line.text = after
    for flag in flags:
        code.addprevious(tree.take(flag))
        flag.tail = " "
