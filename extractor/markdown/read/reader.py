"""Takes a canonical tree apart into blocks, in one walk."""

import re
from collections.abc import Callable

from lxml.html import HtmlElement

from extractor.dom import canonical
from extractor.markdown.model import (
    CODE,
    LINK,
    Block,
    CodeBlock,
    Formula,
    HorizontalRule,
    Marks,
    Paragraph,
    Run,
    with_mark,
)
from extractor.markdown.read.line import LineBuilder
from extractor.markdown.read.references import Kind, References

Handler = Callable[["Reader", HtmlElement, Marks], None]

# Deeper lists, quotes and tables are read as plain paragraphs: nobody could
# follow them, and their indentation would grow with the square of the depth.
_DEEPEST = 12
_MARKS = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em", "var", "dfn", "cite"), "em"),
    **dict.fromkeys(("code", "tt", "samp"), CODE),
    **dict.fromkeys(("del", "s", "strike"), "del"),
    **{tag: tag for tag in ("sup", "sub", "kbd", "mark", "ins", "u")},
}
_MARKS_IN_CODE = ("sup", "sub", "del", "u", "mark")
_LINE_RANGES = re.compile(r"[0-9 -]+")
_LANGUAGE = re.compile(r"[\w+#.-]+", re.ASCII)


class Reader:
    """Reads a rewritten HTML tree into blocks.

    `containers` read the elements that hold blocks of their own.
    """

    def __init__(
        self, references: References, containers: dict[str, Handler]
    ) -> None:
        self.line = LineBuilder()
        self.blocks: list[Block] = []
        self._references = references
        self._containers = containers
        self._seen: set[str] = set()
        self._depth = 0

    def children(self, parent: HtmlElement, marks: Marks) -> None:
        if text := parent.text:
            self.line.add_text(text, marks)
        if len(parent):
            for child in parent:
                self.element(child, marks)
                if text := child.tail:
                    self.line.add_text(text, marks)

    def element(self, element: HtmlElement, marks: Marks) -> None:
        tag = element.tag
        if not isinstance(tag, str):
            return
        is_block = tag in canonical.BLOCKS
        if is_block and self.line.runs:
            self.end_paragraph()
        if name := element.get("id"):
            self.add_name(name)
        if handler := _LEAVES.get(tag):
            handler(self, element, marks)
        elif is_block:
            handler = self._containers.get(tag)
            is_heading = tag in canonical.HEADINGS
            if handler and self._depth < _DEEPEST + is_heading:
                self._depth += 1
                handler(self, element, marks)
                self._depth -= 1
            else:
                self.children(element, marks)
                self.end_paragraph()
        elif (mark := _MARKS.get(tag)) and (
            CODE not in marks or mark in _MARKS_IN_CODE
        ):
            self.children(element, with_mark(marks, mark))
        else:
            self.children(element, marks)

    def blocks_of(self, parent: HtmlElement, marks: Marks) -> list[Block]:
        outer, self.blocks = self.blocks, []
        self.children(parent, marks)
        self.end_paragraph()
        inner, self.blocks = self.blocks, outer
        # The end of a quote, item or cell shows without a rule.
        if inner and isinstance(inner[-1], HorizontalRule):
            inner.pop()
        return inner

    def end_paragraph(self) -> None:
        if self.line.runs and (runs := self.line.take()):
            self.blocks.append(Paragraph(runs))

    def add_name(self, name: str | None) -> None:
        if name and name not in self._seen:
            self._seen.add(name)
            self.line.names.append(name)

    def _link(self, element: HtmlElement, marks: Marks) -> None:
        self.add_name(element.get("name"))
        href = element.get("href")
        if href is not None and (element.text or len(element)):
            is_file = element.get("download") is not None
            kind: Kind = "download" if is_file else "link"
            if destination := self._references.link(href, kind):
                marks = marks and tuple(m for m in marks if m[0] != LINK)
                marks = with_mark(marks, LINK + destination)
        self.children(element, marks)

    def _image(self, element: HtmlElement, marks: Marks) -> None:
        alt = " ".join(element.get("alt", "").split())
        if target := self._references.image(element.get("src", "")):
            marks = tuple(mark for mark in marks if mark != CODE)
            self.line.add(Run(alt, marks, "image", (), target))
        else:
            self.line.add_text(alt, marks)

    def _break(self, element: HtmlElement, marks: Marks) -> None:
        if self.line.runs and self.line.runs[-1].kind == "break":
            self.end_paragraph()
        else:
            self.line.add_break()

    def _rule(self, element: HtmlElement, marks: Marks) -> None:
        if self.blocks and not isinstance(self.blocks[-1], HorizontalRule):
            self.blocks.append(HorizontalRule())

    def _listing(self, element: HtmlElement, marks: Marks) -> None:
        for name in canonical.names_within(element):
            self.add_name(name)
        lines = "".join(element.itertext()).replace("\r\n", "\n")
        lines = lines.replace("\r", "\n").rstrip()
        if lines:
            indent = len(lines) - len(lines.lstrip())
            text = lines[lines.rfind("\n", 0, indent) + 1 :]
            language = element.get(canonical.LANGUAGE, "")
            if not _LANGUAGE.fullmatch(language):
                language = ""
            lit = element.get(canonical.HIGHLIGHTED, "")
            lit = lit if _LINE_RANGES.fullmatch(lit) else ""
            names = self.line.take_names()
            self.blocks.append(CodeBlock(text, language, names, lit))

    def _math(self, element: HtmlElement, marks: Marks) -> None:
        source = "".join(element.itertext()).strip()
        if not source:
            return
        marks = tuple(mark for mark in marks if mark[0] == LINK)
        is_mathml = element.get("mathml") is not None
        run = Run(source, marks, "mathml" if is_mathml else "math")
        if element.get("display") is None:
            self.line.add(run)
        else:
            self.end_paragraph()
            self.blocks.append(Formula(run, self.line.take_names()))

    def _note_reference(self, element: HtmlElement, marks: Marks) -> None:
        number = element.get("number", "")
        if number.isdecimal():
            self.line.add(Run(number, (), "note"))
        self.children(element, marks)


_LEAVES: dict[str, Handler] = {
    "a": Reader._link,
    "br": Reader._break,
    "hr": Reader._rule,
    "img": Reader._image,
    "pre": Reader._listing,
    canonical.MATH: Reader._math,
    canonical.NOTE_REFERENCE: Reader._note_reference,
}
