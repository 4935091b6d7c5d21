"""Helpers that write an API member's heading, and its signature as code."""

import re
from collections import Counter

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import LANGUAGE, RANK
from extractor.dom.content import Content
from extractor.rewrites.code import links_line
from utils.urls import resolve, split

# Members rank below any heading that HTML has.
MEMBER_RANK = 7
_WIDTH = 80
_LINE_END = "\u2028"
_OPENERS, _CLOSERS = "([{<", ")]}>"
_ANNOTATION = re.compile(r"@[\w.]+(\([^()]*\))?\s*")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_PACKAGE = re.compile(r"\b(?:[a-z_]\w*\.)+(?=[A-Z])")
_PARAMETER_NAME = re.compile(r"([\w$.]+\??)\s*[:=]")
_DELIMITER = re.compile(r"""'[^']*'?|"[^"]*"?|[-=]>|[][(){}<>,]""")


def add_heading(
    signature: HtmlElement, label: str, depth: int = 0
) -> HtmlElement:
    """Puts a member's heading ahead of its signature."""
    heading = tree.new("h6", tree.new("code", label))
    heading.set(RANK, str(MEMBER_RANK + depth))
    signature.addprevious(heading)
    return heading


def relabel_headings(
    members: list[tuple[HtmlElement, HtmlElement, str]],
) -> None:
    """Labels the heading of each member: a heading, signature and name."""
    labels = distinct_labels([(n, tree.text_of(s)) for _, s, n in members])
    for (heading, _, _), label in zip(members, labels, strict=True):
        tree.empty(heading, str(heading.tag))
        heading.append(tree.new("code", label))


def as_listing(
    signature: HtmlElement, text: str, name: str | None, language: str = ""
) -> None:
    """Makes `signature` a code block of `text`, followed by its links.

    A long line that calls `name` is wrapped.
    """
    links = links_line(signature)
    if name is not None:
        text = "\n".join(wrapped(line, name) for line in text.split("\n"))
    tree.empty(signature, "pre", text)
    signature.set(LANGUAGE, language)
    if links is not None:
        tree.put_after(signature, links)


def declare(
    content: Content, signature: HtmlElement, name: str, language: str
) -> None:
    """Like `as_listing`, for a signature that links each of its types.

    Links to other hosts and back to this page are left out, as they would
    outnumber the useful ones.
    """
    host, seen = split(content.url).host, {content.url}
    for link in signature.iter("a"):
        url = resolve(content.base_url, link.get("href", "")) or content.url
        # A type's parameters link to the type.
        if url in seen or split(url).host != host:
            link.attrib.pop("href", None)
        seen.add(url)
    for part in signature.iterdescendants("br", "div"):
        part.tail = _LINE_END + (part.tail or "")
    lines = (
        re.sub(r"[ \t\n]+", " ", line).strip(" ").replace("\xa0", " ")
        for line in tree.raw_text(signature).split(_LINE_END)
    )
    as_listing(signature, "\n".join(filter(None, lines)), name, language)


def call_label(name: str, overloads: list[str]) -> str:
    """A member's heading, in a language that puts types after names."""
    calls = [_parameters(_TYPE_ARGUMENTS.sub("", o), name) for o in overloads]
    if not calls or calls[0] is None:
        return name
    if len(calls) > 1:
        return f"{name}(…)"
    found = map(_PARAMETER_NAME.search, calls[0][1])
    return f"{name}({', '.join(each[1] for each in found if each)})"


def _parameters(
    signature: str, name: str
) -> tuple[str, list[str], str] | None:
    """The text up to the bracket after `name`, the parameters, the rest."""
    opening = re.search(rf"(?<![\w@]){re.escape(name)} ?\(", signature)
    if not opening:
        return None
    parameters, start, depth = [], opening.end(), 0
    for sign in _DELIMITER.finditer(signature, start):
        if sign[0] in _OPENERS:
            depth += 1
        elif depth:
            depth -= sign[0] in _CLOSERS
        elif sign[0] in ",)":
            parameters.append(signature[start : sign.start()].strip())
            start = sign.end()
            if sign[0] == ")":
                head = signature[: opening.end()]
                return head, parameters, signature[sign.start() :]
    return None


def wrapped(signature: str, name: str) -> str:
    """A long signature with one parameter on each line."""
    if len(signature) <= _WIDTH:
        return signature
    parts = _parameters(signature, name)
    if not parts or len(parts[1]) < 2:
        return signature
    head, parameters, rest = parts
    listed = ",".join(f"\n    {each}" for each in parameters)
    return f"{head}{listed}\n{rest}"


def distinct_labels(members: list[tuple[str, str]]) -> list[str]:
    """For each name and signature, a heading that tells overloads apart."""
    full, short = [], []
    for name, signature in members:
        parts = _parameters(signature, name)
        listed = _ANNOTATION.sub("", ", ".join(parts[1])) if parts else ""
        full.append(f"{name}({listed})" if parts else name)
        while (shorter := _TYPE_ARGUMENTS.sub("", listed)) != listed:
            listed = shorter
        short.append(f"{name}({_PACKAGE.sub('', listed)})" if parts else name)
    uses = Counter(short)
    return [
        brief if uses[brief] == 1 else whole
        for brief, whole in zip(short, full, strict=True)
    ]
