"""A page as a row of lines, links and images, to be found in other pages."""

import posixpath
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from utils.records.compiled import SLOT, CompiledPage, Reference
from utils.text import bare_line, fingerprint, word_fingerprint
from utils.urls import is_web, page_key

_LINK = re.compile(r"\[[^\]]*\]\(\)")
_LETTER = re.compile(r"[^\W\d]")
_HEADING = re.compile("#+ ")
# All that a print view may say of itself: the date, its address, its buttons.
_PRINT_LABEL = re.compile(
    r"(?:https?://\S+|[\W\d_年月日時分秒]|印刷用?|出力|この|ページ|閉じる|戻る"
    r"|[をに]|する|\b(?:print(?:ed|able|er)?|friendly|generated|retrieved|on"
    r"|from|at|this|is|the|of|to|page|section|multi|view|version|regular|click"
    r"|here|close|window|back|return|source|url|date|[ap]m|utc|gmt"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\b)*+",
    re.IGNORECASE,
)

Kind = Literal["heading", "text", "label", "link", "image"]


class ContentItem(NamedTuple):
    """One line, link or image of a page, reduced to hashes.

    The `loose` hash ignores spacing and numbering, which a book changes.
    A `label` is a line of nothing but links. `size` is a line's length.
    """

    kind: Kind
    exact: int
    loose: int
    is_print_label: bool = False
    size: int = 0


def target_of(key: str, reference: Reference) -> str:
    """Empty for the page itself."""
    url = reference.url
    target = page_key(url) if is_web(url) else url
    is_own = target.removesuffix("index.htm") == key.removesuffix("index.htm")
    return "" if is_own else target


def items_of(
    key: str, page: CompiledPage, as_at: str = ""
) -> list[ContentItem]:
    """With `as_at`, its links are those that it would have at that key."""
    here, there = _differing_folders(key, as_at)
    found: list[ContentItem] = []
    for line in page.markdown.split("\n"):
        text = SLOT.sub("", line).rstrip()
        is_print_label = False
        # A line of mere syntax is no item. A tick or a circle is no syntax.
        if re.search(r"\w", text) or not text.isascii():
            found.append(_line_item(text))
            is_print_label = found[-1].is_print_label
        for kind, index in SLOT.findall(line):
            if kind != "r":
                continue
            reference = page.references[int(index)]
            target = target_of(key, reference)
            if reference.kind == "image":
                image = fingerprint(target)
                found.append(ContentItem("image", image, image))
                continue
            if here and target.startswith(here):
                target = there + target.removeprefix(here)
            if target not in ("", as_at):
                link = fingerprint(target)
                found.append(ContentItem("link", link, link, is_print_label))
    return found


def _line_item(line: str) -> ContentItem:
    kind: Kind = "text"
    if _HEADING.match(line):
        kind = "heading"
    elif "](" in line and not _LETTER.search(_LINK.sub("", line)):
        kind = "label"
    exact = fingerprint(line.lstrip("#") if kind == "heading" else line)
    bare = bare_line(line)
    is_print_label = kind != "heading" and bool(
        _LETTER.search(line) and _PRINT_LABEL.fullmatch(line)
    )
    loose = word_fingerprint(bare) or exact
    return ContentItem(kind, exact, loose, is_print_label, len(bare))


def _differing_folders(key: str, other: str) -> tuple[str, str]:
    """`a/latest/` and `a/2.1/`, for one file's path under each."""
    common = posixpath.commonprefix([key[::-1], other[::-1]])[::-1]
    _, slash, rest = common.partition("/")
    if not slash:
        return "", ""
    return key.removesuffix(rest), other.removesuffix(rest)


def text_size(items: Sequence[ContentItem]) -> int:
    return sum(p.size for p in items if p.kind in ("heading", "text"))
