"""The words of a Markdown text, each on the line where the text has it.

This reads every file of a vault for `search`, so it uses pulldown-cmark,
which is many times faster than the parser in `storage.vault.parser`.
"""

import re
from html import unescape
from typing import Any, NamedTuple

from pyromark import Markdown, Options

_MARKDOWN = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_MATH
)
_TEXT_EVENTS = frozenset(("Text", "Code", "InlineMath", "DisplayMath"))
_TAGS_BETWEEN_WORDS = frozenset("br dd dt li p pre td th".split())
# Any other tag is a word, such as `List<String>` in a note or `<bean>` in a
# line of code.
_OUR_TAGS = (
    "a|abbr|b|blockquote|br|caption|code|col|colgroup|dd|del|details|div|dl"
    "|dt|em|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|s|small|span|strong|sub"
    "|summary|sup|table|tbody|td|tfoot|th|thead|tr|u|ul"
)
_TAG = re.compile(rf"</?({_OUR_TAGS})(?:[\s/][^<>]*)?>|<!--\s*-->")
_CALL_OUT_MARK = re.compile(r"^\[![A-Za-z]+\][+-]? *", re.MULTILINE)
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9-]+\Z")


class HeadingLine(NamedTuple):
    """A heading. `line` counts from 0. `is_code`: it is all inline code."""

    line: int
    level: int
    is_code: bool


class PlainLines(NamedTuple):
    """A text without its markup, line for line, and its headings."""

    lines: list[str]
    headings: list[HeadingLine]


def plain_lines(markdown: str) -> PlainLines:
    """The caller takes out any front matter first."""
    source = markdown.encode(errors="replace")
    pieces: list[str] = []
    headings: list[HeadingLine] = []
    kinds: set[str] = set()
    # The parser gives offsets in bytes, and `line` is the line at `offset`.
    offset = line = written_lines = 0
    event: Any
    for event, span in _MARKDOWN.events_with_range(source.decode()):
        if isinstance(event, str):
            continue  # A line break or a rule.
        ((kind, value),) = event.items()
        if kind in _TEXT_EVENTS or kind.endswith("Html"):
            line += source.count(b"\n", offset, span["start"])
            offset = span["start"]
            if line > written_lines:
                pieces.append("\n" * (line - written_lines))
                written_lines = line
            text = _text_of(kind, value, source[offset : span["end"]])
            pieces.append(text)
            written_lines += text.count("\n")
            if text.strip():
                kinds.add(kind)
        elif value == "TableCell":
            if kind == "End":
                pieces.append(" | ")
        elif isinstance(value, dict) and "Heading" in value:
            if kind == "End":
                at = line + source.count(b"\n", offset, span["start"])
                at -= source.count(b"\n", span["start"], offset)
                level = int(value["Heading"][1])
                headings.append(HeadingLine(at, level, kinds == {"Code"}))
            kinds = set()
    text = _CALL_OUT_MARK.sub("", "".join(pieces))
    lines = [each.removesuffix(" | ").strip() for each in text.split("\n")]
    lines += [""] * (markdown.count("\n") + 1 - len(lines))
    return PlainLines(lines, headings)


def plain_line(line: str) -> str:
    """The words of one line, which may be taken from a table or from code."""
    (text, *_), _ = plain_lines(line.strip())
    return " ".join(text.split()).strip(" |")


def _text_of(kind: str, value: str, source: bytes) -> str:
    if kind.endswith("Html"):
        lines = _TAG.sub(_gap_for_tag, value).split("\n")
        return "\n".join(unescape(each).replace("\n", " ") for each in lines)
    if kind == "Text" and "^" in value:
        value = _BLOCK_ID.sub("", value)
    # An entity such as `&#10;` must not move the words after it.
    return value if b"\n" in source else value.replace("\n", " ")


def _gap_for_tag(tag: re.Match[str]) -> str:
    return " " * (tag[1] in _TAGS_BETWEEN_WORDS) + "\n" * tag[0].count("\n")
