"""A page as a flat run of blocks of readable text.

Markdown and the HTML inside it are brought to one tree first, so that a
table reads the same in either form. Links and images leave their words.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Literal, NamedTuple

import lxml.html
from lxml.html import HtmlElement
from markdown_it.presets import commonmark
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict

from storage.vault.own_contents import own_contents
from storage.vault.parser import VaultFile
from storage.vault.plain_text.labels import LABEL, UNDER, mark_labels
from utils.escaping import fence_for

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = ("blockquote", "details", "div", "dl", "figure", "ol", "ul")
_LEAVES = ("dd", "dt", "figcaption", "hr", "li", "p", "pre", "summary")
_BLOCKS = frozenset((*_HEADINGS, *_CONTAINERS, *_LEAVES, "nav", "table"))
_SPACE = re.compile(r"[ \t\r\n]+")
_BREAK = "\0"


class Block(NamedTuple):
    """A heading, paragraph, listing or table, as readable text.

    `parts` are the lines of code, the rows of a table, or else one text.

    `head` and `foot` are the fences or the table's header, which each piece of
    a block that has to be cut needs. A `tight` block follows the one before it
    without an empty line.

    `under` names the labels that it is under or opens with. `label` is the one
    that it opens with, or "" if it is nothing else. A remark is a paragraph
    about the listing before it.
    """

    kind: Literal["heading", "text", "code", "table"]
    parts: tuple[str, ...]
    head: str = ""
    foot: str = ""
    level: int = 0
    tight: bool = False
    under: tuple[str, ...] = ()
    label: str | None = None
    is_remark: bool = False
    is_contents: bool = False

    @property
    def text(self) -> str:
        if self.kind == "heading":
            return f"{'#' * self.level} {self.parts[0]}"
        lines = [self.head] * bool(self.head) + list(self.parts)
        return "\n".join(lines + [self.foot] * bool(self.foot))


def plain_blocks(file: VaultFile) -> list[Block]:
    options = OptionsDict(commonmark.make()["options"])
    tokens = list(file.tokens)
    for found in reversed(list(own_contents(tokens))):
        tokens.insert(found.stop, _raw("</nav>"))
        tokens.insert(found.start, _raw("<nav class=own-contents>"))
    html = RendererHTML().render([*map(_as_html, tokens)], options, {})
    parser = lxml.html.HTMLParser(huge_tree=True, remove_comments=True)
    root = lxml.html.document_fromstring(f"<body>{html}</body>", parser)
    mark_labels(root)
    return list(_blocks(root[-1]))


def _as_html(token: Token) -> Token:
    """Math and footnote marks stay as they are written."""
    if token.children:
        token.children = [*map(_as_html, token.children)]
    content = escape(token.content)
    match token.type:
        case "math_inline" | "math_inline_double":
            html = f"{token.markup}{content}{token.markup}"
        case "math_block":
            html = f"<pre class=math>{content.strip()}</pre>"
        case "footnote_ref":
            html = f"[^{escape(token.meta['label'])}]"
        case "footnote_reference_open":
            html = f'<li title="[^{escape(token.meta["label"])}]: ">'
        case "footnote_reference_close":
            html = "</li>"
        case _:
            return token
    return _raw(html)


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def _blocks(element: HtmlElement) -> Iterator[Block]:
    run = [element.text or ""]
    for child in element:
        if child.tag in _BLOCKS:
            yield from _paragraph(run)
            yield from _marked(child, _block(child))
            run = []
        else:
            run.append(_inline(child))
        run.append(child.tail or "")
    yield from _paragraph(run)


def _marked(element: HtmlElement, blocks: Iterator[Block]) -> Iterator[Block]:
    under = tuple(element.get(UNDER, "").split())
    for block in blocks:
        if element.tag == "p" or LABEL in element.attrib:
            block = block._replace(
                label=element.get(LABEL), is_remark=_is_remark(element)
            )
        elif element.get("class") == "own-contents":
            block = block._replace(is_contents=True)
        yield block._replace(under=under + block.under) if under else block


def _is_remark(paragraph: HtmlElement) -> bool:
    """Such as "*Highlighted:* line 2"."""
    before = paragraph.getprevious()
    return (
        before is not None
        and (before.tag == "pre" or before.find("em") is not None)
        and not paragraph.text
        and [each.tag for each in paragraph[:1]] == ["em"]
    )


def _paragraph(run: list[str]) -> Iterator[Block]:
    lines = _SPACE.sub(" ", "".join(run)).split(_BREAK)
    if text := "\n".join(line.strip(" ") for line in lines).strip():
        yield Block("text", (text,))


def _inline(element: HtmlElement) -> str:
    if element.tag == "br":
        return _BREAK
    if element.tag == "img":
        return element.get("alt", "")
    text = (element.text or "") + "".join(
        _inline(child) + (child.tail or "") for child in element
    )
    if element.tag == "code" and text:
        return f"`` {text} ``" if "`" in text else f"`{text}`"
    return f" {text} " if element.tag in _BLOCKS else text


def _block(element: HtmlElement) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        text = _one_line(_blocks(element))
        yield Block("heading", (text,), level=int(str(element.tag)[1]))
    elif element.tag == "pre":
        yield _code(element)
    elif element.tag == "table":
        yield from _table(element)
    elif element.tag == "blockquote":
        yield from _prefixed(_blocks(element), "> ", "> ")
    elif element.tag in ("ul", "ol"):
        start = element.get("start", "")
        first = int(start) if start.isdecimal() else 1
        for at, item in enumerate(element):
            marker = f"{first + at}. " if element.tag == "ol" else "- "
            yield from _prefixed(_blocks(item), marker, " " * len(marker))
    elif element.tag == "li":
        yield from _prefixed(_blocks(element), element.get("title", ""), "  ")
    else:
        yield from _blocks(element)


def _prefixed(
    blocks: Iterator[Block], first: str, rest: str
) -> Iterator[Block]:
    """Only prose is indented, so that code keeps its exact characters."""
    for at, block in enumerate(blocks):
        if block.kind != "text":
            yield block
            continue
        text = block.parts[0].replace("\n", "\n" + rest)
        tight = at > 0 or first != rest
        text = f"{rest if at else first}{text}"
        yield block._replace(parts=(text,), tight=tight)


def _code(pre: HtmlElement) -> Block:
    for line_break in pre.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    text = pre.text_content().removesuffix("\n")
    lines = tuple(text.split("\n"))
    if pre.get("class") == "math":
        return Block("code", lines, "$$", "$$")
    code = pre.find("code")
    classes = "" if code is None else code.get("class", "")
    fence, language = fence_for(text, 3), classes.removeprefix("language-")
    return Block("code", lines, fence + language, fence)


def _table(table: HtmlElement) -> Iterator[Block]:
    header: list[str] = []
    rows: list[str] = []
    columns = 0
    hanging: dict[int, tuple[int, str]] = {}
    for part in table:
        if part.tag not in ("tr", "thead", "tbody", "tfoot"):
            yield from _blocks(part)
            continue
        for row in [part] if part.tag == "tr" else part:
            cells = _row(row, hanging)
            if not any(cells):
                continue
            is_header = not rows and all(cell.tag == "th" for cell in row)
            (header if is_header else rows).append(f"| {' | '.join(cells)} |")
            columns = max(columns, len(cells))
    head = "\n".join([*header, "|" + " --- |" * columns]) if header else ""
    if rows or head:
        yield Block("table", tuple(rows), head)


def _row(row: HtmlElement, hanging: dict[int, tuple[int, str]]) -> list[str]:
    """A cell that spans rows is repeated, so that each row stands alone."""
    cells: list[str] = []

    def take_hanging() -> None:
        while (column := len(cells)) in hanging:
            left, text = hanging.pop(column)
            if left > 1:
                hanging[column] = (left - 1, text)
            cells.append(text)

    for cell in row:
        take_hanging()
        for text in [_cell(cell)] + [""] * (_span(cell, "colspan") - 1):
            if (below := _span(cell, "rowspan") - 1) > 0:
                hanging[len(cells)] = (below, text)
            cells.append(text)
    take_hanging()
    return cells


def _span(cell: HtmlElement, name: str) -> int:
    span = cell.get(name, "")
    return int(span) if re.fullmatch("[0-9]{1,3}", span) else 1


def _cell(cell: HtmlElement) -> str:
    blocks = list(_blocks(cell))
    if any(block.kind in ("code", "table") for block in blocks):
        return "".join(f"\n{block.text}" for block in blocks) + "\n"
    return _one_line(blocks).replace("|", "\\|")


def _one_line(blocks: Iterable[Block]) -> str:
    return " ".join(block.parts[0].replace("\n", " ") for block in blocks)
