"""Repairs HTML text whose tags would swallow the rest of the page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape

from extractor.dom.canonical import BLOCKS

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_NEEDS_NO_END_TAG = re.compile(f"{_VOID}|p|li|dt|dd|tr|td|th|option")
_RAW_TEXT = (
    r"<!--.*?-->"
    r"|<(?P<raw>script|style|xmp|textarea)\b[^<>]*(?<!/)>.*?</(?P=raw)"
)
_TAG = re.compile(
    rf"{_RAW_TEXT}|<(?P<end>/?)(?P<name>[a-z][^\s/<>]*)[^<>]*>", re.I | re.S
)
_EMPTY_OR_CDATA = re.compile(
    rf"{_RAW_TEXT}|<!\[CDATA\[(?P<text>.*?)\]\]>"
    rf"|<(?!(?:{_VOID})\b)(?P<name>[a-z][\w:.-]*)(?:\s[^<>]*)?/>",
    re.I | re.S,
)
# In HTML, `<script/>` would make raw text of the rest of the page.
_EMPTY_RAW_TEXT = re.compile(
    r"<(?P<name>script|iframe|textarea|title|style)\b[^<>]*/>", re.IGNORECASE
)
_SAYS_XHTML = re.compile(r"<\?xml\s|DTD XHTML|/1999/xhtml")
_INLINE_CODE = ("code", "tt", "kbd", "samp")
_CODE_TAG = re.compile(rf"<(/?)(?:{'|'.join(_INLINE_CODE)})[\s>]", re.I)
# So many unclosed elements stay nested, as they may be the page's layout.
_KEPT_OPEN = 20


def close_empty_elements(text: str, is_xml: bool) -> str:
    """Gives `<pre/>` an end tag, and in XML makes CDATA sections text.

    An XHTML page that is served as HTML is repaired too, except where the
    author has also written an end tag.
    """

    def repaired(found: re.Match[str]) -> str:
        name, data = found["name"], found.groupdict().get("text")
        if data is not None and is_xml:
            return escape(data, quote=False)
        if name is None or (not is_xml and _is_closed_later(found)):
            return found[0]
        return f"{found[0][:-2]}></{name}>"

    is_xhtml = is_xml or _SAYS_XHTML.search(text, 0, 1000)
    return (_EMPTY_OR_CDATA if is_xhtml else _EMPTY_RAW_TEXT).sub(
        repaired, text
    )


def _is_closed_later(tag: re.Match[str]) -> bool:
    if tag["name"].lower() in ("div", "span"):
        # The next end tag belongs to an element around this one.
        return False
    same_name = re.compile(rf"<(/?){re.escape(tag['name'])}\b", re.IGNORECASE)
    following = same_name.search(tag.string, tag.end(), tag.end() + 20_000)
    return following is not None and bool(following[1])


def _tags(text: str) -> Iterator[re.Match[str]]:
    return (tag for tag in _TAG.finditer(text) if tag["name"])


def _unclosed(text: str) -> set[int]:
    """The positions of the start tags that have no end tag."""
    waiting: dict[str, list[int]] = defaultdict(list)
    for tag in _tags(text):
        name = tag["name"].lower()
        if tag["end"]:
            del waiting[name][-1:]
        elif not _NEEDS_NO_END_TAG.fullmatch(name):
            waiting[name].append(tag.start())
    return {start for starts in waiting.values() for start in starts}


def close_inline_code(text: str) -> str:
    """Ends an unclosed `<code>` with its line, so that prose stays prose."""
    ends = _CODE_TAG.findall(text)
    if ends.count("") <= ends.count("/"):
        return text
    unclosed, pending, listings = _unclosed(text), "", 0

    def repaired(tag: re.Match[str]) -> str:
        nonlocal pending, listings
        name, written = (tag["name"] or "").lower(), tag[0]
        is_open = name in _INLINE_CODE and tag.start() in unclosed
        is_line_end = name in BLOCKS or (name == "br" and not listings)
        if pending and (is_line_end or name == pending):
            # In `<code>a<code>`, the second tag was meant as the end tag.
            written, pending = f"</{pending}>{'' if is_open else written}", ""
        elif is_open and not pending:
            pending = name
        if name == "pre":
            listings = max(0, listings + (-1 if tag["end"] else 1))
        return written

    return _TAG.sub(repaired, text)


def close_repeated_tags(text: str) -> str:
    """Puts unclosed elements side by side, so that they do not nest."""
    unclosed, seen = _unclosed(text), Counter[str]()

    def repaired(tag: re.Match[str]) -> str:
        if tag.start() not in unclosed:
            return tag[0]
        seen[name := tag["name"].lower()] += 1
        return f"</{name}>{tag[0]}" if seen[name] > _KEPT_OPEN else tag[0]

    return _TAG.sub(repaired, text)


def depth_as_written(text: str) -> int:
    depth = deepest = 0
    for tag in _tags(text):
        if not _NEEDS_NO_END_TAG.fullmatch(tag["name"].lower()):
            depth = max(0, depth - 1) if tag["end"] else depth + 1
            deepest = max(deepest, depth)
    return deepest
