"""Code shown in CodeMirror, Monaco or Ace becomes one listing."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content

# The class of each editor, and that of its lines.
_EDITORS = {
    "cm-editor": "cm-line",
    "CodeMirror": "CodeMirror-line",
    "monaco-editor": "view-line",
    "ace_editor": "ace_line",
}
_TOP = re.compile(r"\btop: *(\d+)")
_NAMES_LANGUAGE = ("data-language", "data-mode-id", "data-lang", "data-mode")


def rewrite_editors(content: Content) -> None:
    for name, line_class in _EDITORS.items():
        for editor in content.with_class(name):
            if lines := tree.inner(editor, line_class):
                _as_listing(content, editor, lines)


def _as_listing(
    content: Content, editor: HtmlElement, lines: list[HtmlElement]
) -> None:
    # Monaco places its lines by their style, in any order.
    lines.sort(key=_top)
    texts = (tree.raw_text(line).replace("\u200b", "") for line in lines)
    code = "\n".join(texts)
    # An editor draws only the lines in view. The field behind it has all.
    field = editor.getprevious()
    if field is not None and field.tag == "textarea" and field.text:
        code = field.text
        content.discard(field)
    near = (*lines[0].iterancestors(),)
    named = (e.get(name) for e in near[:8] for name in _NAMES_LANGUAGE)
    language = next(filter(None, named), "")
    content.replace(editor, "pre", code)
    editor.set("data-language", language)


def _top(line: HtmlElement) -> int:
    top = _TOP.search(line.get("style", ""))
    return int(top[1]) if top else 0
