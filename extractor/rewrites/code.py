"""Reduces each code block to its exact text and its language."""

import re
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, LABEL, LANGUAGE
from extractor.dom.content import Content
from extractor.dom.hidden import is_hidden
from extractor.rewrites.code_languages import language_of
from extractor.rewrites.code_lookalikes import find_listings
from extractor.rewrites.code_marks import read_marked_lines, write_marked_lines
from extractor.rewrites.links import line_of_links

_LINE_NUMBERS = re.compile(
    r"linenos?|linenum|line-?numbers?(-rows|-wrapper)?|lineNumber\S*|lnt?"
    r"|\S*gutter|hljs-ln-numbers|react-syntax-highlighter-line-number"
    r"|codeLineNumber\S*|src-line-numbers|example-line-numbers|linenr|lnr"
)
_LINES = re.compile(r"(token-|code-|ec-|highlight-|c)?line|codeLine_\S*")
_LABELS = ("lang", "toolbar", "language-label", "source-toolbox")
_UNSELECTABLE = XPath("descendant::span/@style[contains(., 'user-select')]/..")
_UNCLASSED_LINES = XPath(
    "(. | code)/span/@*[name() = 'data-line' or name() = 'style' and "
    "contains(translate(., ' ', ''), 'display:block')]/.."
)
_POP_UPS = re.compile(
    r"\S*(pop-?up|popover|tooltip|hover)[-_]*(container|content|text|info|body)"
    r"|\S*__popper|popover|pop-?up"
)
_MAYBE_HIDDEN = XPath(
    "descendant::span/span[@hidden or contains(@style, 'none')"
    " or contains(@style, 'hidden')]"
)
_NAME = re.compile(r"[\w.$]+")
_WORD = re.compile(r"[!-~]*")
_NUMBERS_ONLY = re.compile(r"[\d\s.:|]*")
_LONGEST_LABEL = 30


def rewrite_code(content: Content) -> None:
    find_listings(content)
    _remove_line_numbers(content)
    _remove_labels(content)
    _remove_pop_ups(content)
    for line in reversed(content.with_class_like(_LINES)):
        if line.tag == "span" and tree.is_inside(line, "pre"):
            _end_line(line)
    for pre in content.with_tag("pre"):
        if not tree.is_inside(pre, "pre"):
            _rewrite_listing(pre, content.language)


def links_line(code: HtmlElement) -> HtmlElement | None:
    """A line with a code block's links, which the block cannot hold."""
    links: dict[tuple[str, str], None] = {}
    for link in code.iter("a"):
        href, label = link.get("href"), link.get(LABEL) or tree.text_of(link)
        is_number = not label.strip("0123456789() ")
        if href and not (is_number or href.startswith("javascript:")):
            links[label, href] = None
    shown = [
        tree.new("a", tree.new("code", label), href=href)
        for label, href in links
    ]
    return line_of_links(shown) if shown else None


def _remove_labels(content: Content) -> None:
    """Remove toolbars, and the language's name in a corner of the block."""
    for label in content.with_class(*_LABELS):
        beside = (label.getparent(), label.getprevious(), label.getnext())
        text = tree.text_of(label)
        # A language's name is one word, and anything else is the author's.
        if tree.has_class(label, "lang") and not _WORD.fullmatch(text):
            continue
        is_token = label.tag != "div" and tree.is_inside(label, "pre")
        is_by_code = any(tree.has_tag(other, "pre") for other in beside)
        if len(text) < _LONGEST_LABEL and is_by_code and not is_token:
            content.discard(label)


def _remove_pop_ups(content: Content) -> None:
    """Remove the text that shows only while the pointer is on a token."""
    pop_ups = content.with_class_like(_POP_UPS)
    pop_ups += content.find("[role=tooltip]")
    for pre in content.with_tag("pre"):
        pop_ups += filter(_hides_behind_a_name, _MAYBE_HIDDEN(pre))
    for pop_up in pop_ups:
        is_in_code = tree.is_inside(pop_up, "pre", "code")
        if is_in_code and not tree.is_all_of(pop_up, tree.parent(pop_up)):
            content.discard(pop_up)


def _hides_behind_a_name(part: HtmlElement) -> bool:
    """Whether a hidden part of a listing is the pop-up of a name.

    Code that is folded away is hidden too, but behind a bracket or a line.
    """
    token = tree.parent(part)
    shown = tree.raw_text(token).replace(tree.raw_text(part), "", 1)
    return (
        is_hidden(part)
        and bool(_NAME.fullmatch(shown))
        and not any(map(_LINES.fullmatch, tree.classes(token)))
    )


def _remove_line_numbers(content: Content) -> None:
    for table in content.with_tag("table"):
        if _has_gutter(table):
            content.discard(tree.cells_by_row(table)[0][0])
            tree.unwrap_table(table)
    numbers = content.with_class_like(_LINE_NUMBERS)
    for pre in content.with_tag("pre"):
        spans = _UNSELECTABLE(pre)
        numbers += (span for span in spans if tree.text_of(span).isdecimal())
    for number in filter(_is_by_code, numbers):
        if _NUMBERS_ONLY.fullmatch(tree.raw_text(number)):
            if number.tail and tree.has_class(number.getparent(), "line"):
                number.tail = number.tail.removeprefix("\xa0")
            content.discard(number)


def _is_by_code(number: HtmlElement) -> bool:
    if tree.is_inside(number, "pre"):
        # A class such as line-numbers also marks the code that has them.
        return number.tag != "code"
    return not tree.holds(number, "code") and any(
        other is not None and (other.tag == "pre" or tree.holds(other, "pre"))
        for other in (number.getprevious(), number.getnext())
    )


def _has_gutter(table: HtmlElement) -> bool:
    """Whether a table is a cell of line numbers, and a listing beside it."""
    match [tree.cells_of(row) for row in islice(tree.rows_of(table), 2)]:
        case [[gutter, code]] if tree.holds(code, "pre"):
            numbers = " ".join(gutter.itertext()).split()
            is_marked = tree.holds(gutter, "pre") or bool(gutter.get("class"))
            is_column = is_marked or len(numbers) > 1
            return is_column and all(map(str.isdecimal, numbers))
    return False


def _end_line(line: HtmlElement) -> None:
    """Makes sure that a newline follows an element that is one line."""
    text = tree.raw_text(line)
    has_break = any(not line_break.text for line_break in line.iter("br"))
    if text == "\xa0" or (text == "\n" and has_break):
        # It is there only to give an empty line its height.
        for part in line.iter():
            part.text = None
    for line_break in line.iter("br"):
        line_break.text = "\n"
    if not (
        tree.raw_text(line).endswith("\n")
        or (line.tail or "").startswith("\n")
        or (not line.tail and tree.has_tag(line.getnext(), "br"))
    ):
        line.tail = "\n" + (line.tail or "")


def _rewrite_listing(pre: HtmlElement, page_language: str) -> None:
    language = pre.get(LANGUAGE)
    if language is None:
        language = language_of(pre)
    if len(pre):
        for line in _UNCLASSED_LINES(pre):
            _end_line(line)
        for line_break in pre.iter("br"):
            line_break.text = "\n"
        for line in reversed(list(pre.iter("div", "p", "li", "tr"))):
            # A wrapper of lines has had its last line ended already.
            if tree.raw_text(line) or not any(c.tag in BLOCKS for c in line):
                _end_line(line)
        _move_out_images(pre)
        if (links := links_line(pre)) is not None:
            tree.put_after(pre, links)
    lines = read_marked_lines(pre, language)
    tree.empty(pre, "pre", tree.raw_text(pre).replace("\xa0", " "))
    pre.set(LANGUAGE, language)
    if any(line.is_highlighted or line.is_changed for line in lines):
        write_marked_lines(pre, lines, page_language)


def _move_out_images(pre: HtmlElement) -> None:
    for image in reversed(list(pre.iter("img"))):
        alt = image.get("alt", "").strip("() ")
        if alt.isdecimal():
            image.text = f"({alt})"
        else:
            tree.put_after(pre, tree.take(image))
