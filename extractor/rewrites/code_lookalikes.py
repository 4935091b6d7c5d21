"""Turns code that is not marked up as one `<pre>` into a code block."""

import re
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.content import Content
from extractor.rewrites.styled.boxed_code import (
    find_boxed_listings,
    find_numbered_listings,
    join_lines,
)
from extractor.rewrites.styled.listings import (
    as_pre,
    find_styled_listings,
    has_newlines,
)

_LISTINGS = (
    ":is(div, p).programlisting, :is(div, p).mermaid, "
    ":is(div, p).syntaxhighlighter, "
    # Slide shows have fragments too, but without lines.
    ":is(div, p).fragment:has(> .line)"
)
# These may as well hold prose, so they count only with lines parted by <br>.
_LIKELY_LISTINGS = re.compile(
    r"(sample|source|src)?[-_]?code[-_]?(block|box|area|sample)?", re.I
)
_BLOCK_CODE = XPath(
    "descendant::div/code[contains(., '\n')][not(ancestor::pre or .//br)]"
)
_SHOWN_AS_BLOCK = re.compile(r"highlight|language-|code|block|hljs|\bpre\b")
_SOURCE_NEWLINE = re.compile(r"[ \t]*\n[ \t\n]*")
# The class of each editor, and that of its lines.
_EDITORS = {
    "cm-editor": "cm-line",
    "CodeMirror": "CodeMirror-line",
    "monaco-editor": "view-line",
    "ace_editor": "ace_line",
}
_TOP = re.compile(r"\btop: *(\d+)")
_NAMES_LANGUAGE = ("data-language", "data-mode-id", "data-lang", "data-mode")
# A highlighter's table has line numbers, or nothing, in its first column.
_HAS_DATA = XPath(
    ".//tr[*[2]]/*[1][translate(normalize-space(), '0123456789.: ', '')]"
)


def rewrite_scripted_listings(content: Content) -> None:
    """Convert SyntaxHighlighter's listings that are in `<script>` tags."""
    for script in content.with_tag("script"):
        if script.get("type") == "syntaxhighlighter":
            code = (script.text or "").strip()
            content.discarded.append("CDATA")
            script.tag = "pre"
            script.text = code.removeprefix("<![CDATA[").removesuffix("]]>")


def rewrite_editors(content: Content) -> None:
    """Make a listing of the code in CodeMirror, Monaco or Ace."""
    for name, line_class in _EDITORS.items():
        for editor in content.with_class(name):
            if lines := tree.inner(editor, line_class):
                _rewrite_editor(content, editor, lines)


def _rewrite_editor(
    content: Content, editor: HtmlElement, lines: list[HtmlElement]
) -> None:
    # Monaco places its lines by their style, in any order.
    lines.sort(key=_top)
    code = "\n".join(map(tree.raw_text, lines)).replace("\u200b", "")
    # An editor draws only the lines in view. The field behind it has all.
    field = editor.getprevious()
    if tree.has_tag(field, "textarea") and field.text:
        code = field.text
        content.discard(field)
    near = islice(lines[0].iterancestors(), 8)
    named = (tree.attribute(each, *_NAMES_LANGUAGE) for each in near)
    language = next(filter(None, named), "")
    content.replace(editor, "pre", code)
    editor.set("data-language", language)


def _top(line: HtmlElement) -> int:
    top = _TOP.search(line.get("style", ""))
    return int(top[1]) if top else 0


def find_listings(content: Content) -> None:
    tree.retag(content.with_tag("xmp", "listing", "plaintext"), "pre")
    for listing in content.with_tag("pre"):
        _lift_out_blocks(listing)
    for element in content.find(_LISTINGS):
        if not tree.holds(element, "pre", "p", "img", "li"):
            join_lines(element)
    likely = content.with_class_like(_LIKELY_LISTINGS)
    tree.retag(filter(_awaits_highlighting, likely), "pre")
    for code in filter(_is_block_of_code, _BLOCK_CODE(content.root)):
        as_pre(code)
    for items in content.with_tag("ol"):
        if len(items) and all(map(_is_numbered_line, items)):
            join_lines(items)
    find_numbered_listings(content)
    find_styled_listings(content)
    holders = dict.fromkeys(map(tree.parent, content.with_tag("br")))
    broken = [*filter(_has_broken_lines, likely)]
    for code in (*broken, *filter(_is_code_on_its_own, holders)):
        if not tree.is_inside(code, "pre") and not tree.holds(code, "a"):
            code.tag = "pre"
            _collapse_source_newlines(code)
    find_boxed_listings(content)


def _awaits_highlighting(element: HtmlElement) -> bool:
    has_language = element.tag == "div" and "data-lang" in element.attrib
    is_text = has_language and not tree.holds_blocks(element)
    return is_text and bool(tree.text_of(element))


def _is_numbered_line(item: HtmlElement) -> bool:
    """Whether a list item is one line of code, as GeSHi writes it."""
    is_item = tree.has_class(item, "li1", "li2")
    return is_item and tree.has_class(tree.only_child(item), "de1", "de2")


def _is_block_of_code(code: HtmlElement) -> bool:
    """Lines in a `<code>` that a style sheet shows as a block."""
    outer = tree.parent(code)
    names = f"{outer.get('class')} {code.get('class')} {code.get('style')}"
    is_lines = tree.only_child(outer) is code and has_newlines(code)
    return is_lines and bool(_SHOWN_AS_BLOCK.search(names))


def _has_broken_lines(block: HtmlElement) -> bool:
    is_lines = block.tag in ("div", "p") and tree.holds(block, "br")
    return is_lines and not tree.holds(block, "img", *BLOCKS)


def _is_code_on_its_own(code: HtmlElement) -> bool:
    """Whether inline code is all of its block, and not in a table of data."""
    outer = tree.parent(code)
    return (
        code.tag in ("code", "tt")
        and outer.tag in ("p", "div", "blockquote", "td")
        and tree.only_child(outer) is code
        and tree.is_all_of(code, next(code.iterancestors("table"), code))
    )


def _lift_out_blocks(listing: HtmlElement) -> None:
    """A table or a heading in a `<pre>` is not code. The rest stays code."""
    blocks = [
        block
        for block in listing.iter("table", *HEADINGS)
        if listing not in tree.parent(block, "table").iterancestors()
        and (block.tag != "table" or _HAS_DATA(block))
    ]
    if not blocks:
        return
    for wrapper in {e for block in blocks for e in block.iterancestors()}:
        if listing in wrapper.iterancestors():
            wrapper.drop_tag()
    attributes = {k: v for k, v in listing.items() if k != "id"}
    children = list(listing)
    listing.tag = "div"
    part = tree.new("pre", listing.text, **attributes)
    listing.text = None
    listing.append(part)
    for child in children:
        if child in blocks:
            part = tree.new("pre", child.tail, **attributes)
            child.tail = None
            listing.extend((child, part))
        else:
            part.append(child)


def _collapse_source_newlines(code: HtmlElement) -> None:
    for part in code.iter():
        if part.text:
            part.text = _SOURCE_NEWLINE.sub(" ", part.text.lstrip("\n"))
        if (tail := part.tail) and part is not code:
            if part.tag == "br" and "\n" in tail[:2]:
                tail = tail.lstrip(" \t\n")
            part.tail = _SOURCE_NEWLINE.sub(" ", tail)
