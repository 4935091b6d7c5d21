"""Turns code that is not marked up as one `<pre>` into a code block."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.rewrites.styled.boxed_code import (
    find_boxed_listings,
    find_numbered_listings,
    join_lines,
)
from extractor.rewrites.styled.listings import find_styled_listings

_LISTINGS = ("fragment", "programlisting", "mermaid", "syntaxhighlighter")
# These may as well hold prose, so they count only with lines parted by <br>.
_LIKELY_LISTINGS = re.compile(
    r"(sample|source|src)?[-_]?code[-_]?(block|box|area|sample)?", re.I
)
_CODE_CELLS = re.compile(r"(blob-|line-|lines-)code|code-?line")
_BLOCK_CODE = XPath(
    "descendant::div/code[contains(., '\n')][not(ancestor::pre or .//br)]"
)
# A highlighter's table has line numbers, or nothing, in its first column.
_BLOCKS_IN_CODE = (
    "(.//table[.//tr[*[2]]/*[1][translate(normalize-space(), '0123456789.: ',"
    " '')]] | .//h1 | .//h2 | .//h3 | .//h4 | .//h5 | .//h6)"
    "[count(ancestor::table) = count($pre/ancestor::table)]"
)
_SHOWN_AS_BLOCK = re.compile(r"highlight|language-|code|block|hljs|\bpre\b")
_SOURCE_NEWLINE = re.compile(r"[ \t]*\n[ \t\n]*")


def rewrite_scripted_listings(content: Content) -> None:
    """Convert SyntaxHighlighter's listings that are in `<script>` tags."""
    for script in content.with_tag("script"):
        if script.get("type") == "syntaxhighlighter":
            code = (script.text or "").strip()
            content.discarded.append("CDATA")
            script.tag = "pre"
            script.text = code.removeprefix("<![CDATA[").removesuffix("]]>")


def find_listings(content: Content) -> None:
    tree.retag(content.with_tag("xmp", "listing", "plaintext"), "pre")
    for listing in content.with_tag("pre"):
        if len(listing):
            _lift_out_blocks(listing)
    for element in content.with_class(*_LISTINGS):
        if element.tag in ("div", "p") and _is_bare_listing(element):
            join_lines(element)
    likely = content.with_class_like(_LIKELY_LISTINGS)
    tree.retag(filter(_awaits_highlighting, likely), "pre")
    for code in _BLOCK_CODE(content.root):
        if _is_block_of_code(code):
            tree.wrap_contents(code, "code").attrib.update(code.attrib)
            code.tag = "pre"
    for table in _tables_of_lines(content):
        join_lines(table)
    for items in content.with_tag("ol"):
        if len(items) and all(map(_is_numbered_line, items)):
            join_lines(items)
    find_numbered_listings(content)
    find_styled_listings(content)
    for code in _broken_lines(content):
        if not tree.is_inside(code, "pre") and not tree.holds(code, "a"):
            code.tag = "pre"
            _collapse_source_newlines(code)
    find_boxed_listings(content)


def _awaits_highlighting(element: HtmlElement) -> bool:
    return (
        element.tag == "div"
        and element.get("data-lang") is not None
        and not tree.holds_blocks(element)
        and bool(tree.text_of(element))
    )


def _is_block_of_code(code: HtmlElement) -> bool:
    """Lines in a `<code>` that a style sheet shows as a block."""
    outer = code.getparent()
    if outer is None or tree.only_child(outer) is not code:
        return False
    names = f"{outer.get('class')} {code.get('class')} {code.get('style')}"
    return "\n" in tree.raw_text(code).strip() and bool(
        _SHOWN_AS_BLOCK.search(names)
    )


def _is_bare_listing(element: HtmlElement) -> bool:
    if tree.holds(element, "pre", "p", "img", "li"):
        return False
    # Slide shows have fragments too.
    return not tree.has_class(element, "fragment") or any(
        tree.has_class(child, "line") for child in element
    )


def _tables_of_lines(content: Content) -> list[HtmlElement]:
    """The tables in which each row is a line number and a line of code."""
    cells = content.with_class_like(_CODE_CELLS)
    lines = {cell for cell in cells if cell.tag == "td"}
    tables = dict.fromkeys(
        table for cell in cells for table in cell.iterancestors("table")
    )
    found = []
    for table in tables:
        rows = [tree.cells_of(row) for row in tree.rows_of(table)]
        numbers = [cell for row in rows for cell in row[:-1]]
        if (
            rows
            and all(row and row[-1] in lines for row in rows)
            and not any(tree.text_of(n).strip("0123456789") for n in numbers)
        ):
            content.discard(*numbers)
            found.append(table)
    return found


def _is_numbered_line(item: HtmlElement) -> bool:
    """Whether a list item is one line of code, as GeSHi writes it."""
    return tree.has_class(item, "li1", "li2") and tree.has_class(
        tree.only_child(item), "de1", "de2"
    )


def _lift_out_blocks(listing: HtmlElement) -> None:
    """A table or a heading in a `<pre>` is not code. The rest stays code."""
    blocks = listing.xpath(_BLOCKS_IN_CODE, pre=listing)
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


def _broken_lines(content: Content) -> list[HtmlElement]:
    found = [
        element
        for element in content.with_class_like(_LIKELY_LISTINGS)
        if element.tag in ("div", "p")
        and tree.holds(element, "br")
        and not (tree.holds_blocks(element) or tree.holds(element, "img"))
    ]
    holders = (br.getparent() for br in content.with_tag("br"))
    for code in dict.fromkeys(holders):
        if code is None or code.tag not in ("code", "tt"):
            continue
        outer = code.getparent()
        if outer is None or tree.only_child(outer) is not code:
            continue
        # A table of one cell is only the frame around it.
        table = next(code.iterancestors("table"), None)
        is_framed = table is None or tree.text_of(table) == tree.text_of(code)
        if is_framed and outer.tag in ("p", "div", "blockquote", "td"):
            found.append(code)
    return found


def _collapse_source_newlines(code: HtmlElement) -> None:
    for part in code.iter():
        part.text = part.text and _SOURCE_NEWLINE.sub(
            " ", part.text.lstrip("\n")
        )
        if part.tail and part is not code:
            tail = part.tail
            if part.tag == "br":
                tail = tail.lstrip(" \t\n") if "\n" in tail[:2] else tail
            part.tail = _SOURCE_NEWLINE.sub(" ", tail)
