"""Pieces of HTML for an API reference. Arguments named `html` are markup."""

import json
import re
from collections.abc import Iterable, Sequence
from html import escape

from markdown_it import MarkdownIt

from extractor.generators.openapi.description import DescriptionNode

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def labelled(label: str, html: str) -> str:
    return html and paragraph(f"<strong>{escape(label)}:</strong> {html}")


def link(text: str, url: str) -> str:
    if not url:
        return escape(text)
    return f'<a href="{escape(url)}">{escape(text or url)}</a>'


def linked(node: DescriptionNode, label: str = "name") -> str:
    """A link to a node's `url`, with the text under the key `label`."""
    return link(node[label].text, node["url"].text)


def further_reading(node: DescriptionNode) -> str:
    return linked(node["externalDocs"], "description")


def section(level: int, title: str, html: str, ids: Iterable[str] = ()) -> str:
    """`title` is plain text. A section with nothing in it is left out."""
    marks = "".join(f'<a id="{escape(name)}"></a>' for name in ids)
    heading = f"<h{level}>{escape(title)}</h{level}>"
    return html and f"<section>{marks}{heading}{html}</section>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells of `rows` are markup. Empty columns are left out."""
    used = [at for at in range(len(header)) if any(row[at] for row in rows)]
    head = "".join(f"<th>{header[at]}</th>" for at in used)
    body = "".join(
        "<tr>" + "".join(f"<td>{row[at]}</td>" for at in used) + "</tr>"
        for row in rows
    )
    return body and f"<table><thead><tr>{head}</thead>{body}</table>"


def prose(text: DescriptionNode, top_level: int = 6) -> str:
    """A description, with its highest headings moved to `top_level`."""
    tokens = _MARKDOWN.parse(text.text)
    headings = [each for each in tokens if each.type.startswith("heading_")]
    highest = min((int(each.tag[1]) for each in headings), default=1)
    for at, token in enumerate(tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) - highest + top_level)}"
        if token.type == "heading_open":
            # As Redoc names them.
            name = re.sub(r"\s+", "-", tokens[at + 1].content)
            token.attrSet("id", f"section/{name}")
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def listing(text: str, language: str = "") -> str:
    name = escape(re.sub(r"\s+", "-", language.lower()))
    kind = name and f' class="language-{name}"'
    return f"<pre><code{kind}>{escape(text)}</code></pre>"


def example(value: DescriptionNode, label: str = "Example") -> str:
    if value.value is None:
        return ""
    caption = paragraph(f"{escape(label)}:")
    if isinstance(value.value, str):
        return caption + listing(value.value)
    text = json.dumps(value.value, indent=2, ensure_ascii=False)
    return caption + listing(text, "json")
