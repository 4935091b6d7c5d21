"""Puts blocks on one line, which is all that a pipe table's cell can hold."""

import re

from extractor.markdown.model import (
    CODE,
    LINK,
    Block,
    Cell,
    CodeBlock,
    Footnote,
    Formula,
    HeadingBlock,
    ListBlock,
    Paragraph,
    Quote,
    Run,
    Table,
)
from extractor.markdown.write.blocks import title_paragraph
from utils.escaping import entity, escape_html, inert

_PADDED = re.compile(r"(\s*)((?:.*\S)?)(\s*)")
# In a block of HTML no Markdown is read, but Obsidian finds these anywhere.
_MISREAD = re.compile(r"[<$]|&(?=#|\w+;)|([%=~[])(?=\1)|(?<!\w)#|\^(?=\S)")


def one_line(blocks: list[Block]) -> list[Run]:
    if _is_one_paragraph(blocks):
        return _runs(blocks[0])
    runs: list[Run] = []
    for block in blocks:
        _add_line(runs, _runs(block))
    return runs


def as_html(table: Table) -> tuple[str, list[str]]:
    """A table as HTML with no empty line, and the names inside it."""
    runs = _table(table)
    html = "".join(map(_html, runs))
    for tag in ("<table>", "</tr>"):
        html = html.replace(tag, tag + "\n")
    return html, [name for run in runs for name in run.names]


def _add_line(runs: list[Run], line: list[Run]) -> None:
    if runs and line and "html" not in (runs[-1].kind, line[0].kind):
        runs.append(Run("", (), "break"))
    runs += line


def _tag(text: str, names: tuple[str, ...] = ()) -> Run:
    return Run(text, (), "html", names)


def _runs(block: Block) -> list[Run]:
    match block:
        case Paragraph(runs):
            return runs
        case HeadingBlock(runs, names=names, level=level):
            return [_tag(f"<h{level}>", names), *runs, _tag(f"</h{level}>")]
        case CodeBlock():
            return _code(block)
        case Formula(source, names):
            return [Run(source.text, source.marks, source.kind, names)]
        case ListBlock():
            return _list(block)
        case Quote(blocks, kind) if kind:
            return one_line([title_paragraph(block), *blocks])
        case Quote(blocks) | Footnote(blocks=blocks):
            return one_line(blocks)
        case Table():
            return _table(block)
    return []


def _code(block: CodeBlock) -> list[Run]:
    """Each line is a code span, where nothing needs an escape."""
    lang = f' lang="{block.language}"' if block.language else ""
    runs = [_tag(f"<pre{lang}>", block.names)]
    for line in block.text.split("\n"):
        indent, code, end = _PADDED.findall(line)[0]
        runs.append(_tag(indent.replace("\t", "&#9;")))
        runs += [Run(code, (CODE,))] * bool(code)
        runs.append(_tag(end.replace("\t", "&#9;") + "<br>"))
    runs[-1].text = runs[-1].text.removesuffix("<br>") + "</pre>"
    return runs


def _list(block: ListBlock) -> list[Run]:
    runs: list[Run] = []
    if block.start is None and all(map(_is_one_paragraph, block.items)):
        for item in block.items:
            _add_line(runs, [Run("• "), *one_line(item)])
        return runs
    tag = "ul" if block.start is None else "ol"
    start = "" if block.start in (None, 1) else f' start="{block.start}"'
    for item in block.items:
        runs += (_tag("<li>"), *one_line(item), _tag("</li>"))
    return [_tag(f"<{tag}{start}>"), *runs, _tag(f"</{tag}>")]


def _is_one_paragraph(blocks: list[Block]) -> bool:
    return len(blocks) == 1 and isinstance(blocks[0], Paragraph)


def _table(table: Table) -> list[Run]:
    runs = [_tag("<table>")]
    for at, row in enumerate(table.rows):
        runs.append(_tag("<tr>"))
        for cell in row:
            tag = "th" if cell.header or at < table.header_rows else "td"
            runs.append(_tag(f"<{tag}{span_attributes(cell)}>"))
            runs += (*one_line(cell.blocks), _tag(f"</{tag}>"))
        runs.append(_tag("</tr>"))
    return [*runs, _tag("</table>")]


def span_attributes(cell: Cell) -> str:
    spans = (("rowspan", cell.rows), ("colspan", cell.columns))
    return "".join(f' {name}="{count}"' for name, count in spans if count > 1)


def _html(run: Run) -> str:
    if run.kind == "html":
        return run.text
    html = "<br>" if run.kind == "break" else escape_html(run.text)
    if CODE in run.marks and run.kind == "text":
        code = inert(run.text, "obsidian")
        html = _MISREAD.sub(lambda char: entity(char[0]), code)
    if run.kind == "image":
        alt = html.replace('"', "&quot;")
        html = f'<img src="{run.target}" alt="{alt}">'
    for mark in reversed(run.marks):
        if mark[0] == LINK:
            html = f'<a href="{mark[1:]}">{html}</a>'
        else:
            html = f"<{mark}>{html}</{mark}>"
    return html
