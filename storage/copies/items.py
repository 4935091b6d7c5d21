"""A page as a row of lines, links and images, to be found in other pages."""

import posixpath
import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from utils.records.compiled import SLOT, CompiledPage, Reference
from utils.text import bare_line, word_fingerprint
from utils.urls import is_web, page_key

_LINK = re.compile(r"\[[^\]]*\]\(\)")
_LINK_SIZE = 20
_IMAGE_SIZE = 1000


class ContentItem(NamedTuple):
    """One line, link or image of a page, reduced to a hash and a size.

    A `label` is a line of nothing but links. An `aside` was left out, and may
    come back once the manual of the page is known.
    """

    kind: Literal["heading", "text", "label", "link", "image", "aside"]
    hash: int
    size: int


def target_of(key: str, reference: Reference) -> str:
    """Empty for the page itself."""
    url = reference.url
    target = page_key(url) if is_web(url) else url
    return "" if target == key else target


def items_of(
    key: str, page: CompiledPage, as_at: str = ""
) -> list[ContentItem]:
    """With `as_at`, its links are those that it would have at that key."""
    here, there = _differing_folders(key, as_at)
    found: list[ContentItem] = []
    for line in page.markdown.split("\n"):
        found += _text_of(SLOT.sub("", line))
        for kind, index in SLOT.findall(line):
            if kind != "r":
                continue
            reference = page.references[int(index)]
            target = target_of(key, reference)
            if reference.kind == "image":
                found.append(
                    ContentItem("image", word_fingerprint(target), _IMAGE_SIZE)
                )
                continue
            if here and target.startswith(here):
                target = there + target.removeprefix(here)
            if target not in ("", as_at):
                found.append(
                    ContentItem("link", word_fingerprint(target), _LINK_SIZE)
                )
    for part in page.proposal.parts if page.proposal else ():
        if part.edit and part.edit.text:
            found.append(ContentItem("aside", word_fingerprint(part.text), 0))
    return found


def _text_of(line: str) -> Iterator[ContentItem]:
    text = bare_line(line)
    if not (line_hash := word_fingerprint(text)):
        return
    if re.match("#+ ", line):
        yield ContentItem("heading", line_hash, len(text))
    elif "](" in line and not re.search(r"[^\W\d]", _LINK.sub("", line)):
        yield ContentItem("label", line_hash, len(text))
    else:
        yield ContentItem("text", line_hash, len(text))


def _differing_folders(key: str, other: str) -> tuple[str, str]:
    """`a/latest/` and `a/2.1/`, for one file's path under each."""
    common = posixpath.commonprefix([key[::-1], other[::-1]])[::-1]
    _, slash, rest = common.partition("/")
    if not slash:
        return "", ""
    return key.removesuffix(rest), other.removesuffix(rest)


def text_size(items: Sequence[ContentItem]) -> int:
    return sum(p.size for p in items if p.kind in ("heading", "text"))


def not_in(
    items: Sequence[ContentItem], hashes: Container[int]
) -> list[ContentItem]:
    return [each for each in items if each.hash not in hashes]


def runs_not_in(
    items: Sequence[ContentItem], hashes: Container[int]
) -> Iterator[tuple[list[ContentItem], bool]]:
    """Each unbroken run that is not among `hashes`, and whether it stands at
    an edge: before all that is, but the title, or behind it."""
    runs = [
        (is_known, list(run))
        for is_known, run in groupby(items, lambda p: p.hash in hashes)
    ]
    before = 0
    for at, (is_known, run) in enumerate(runs):
        if is_known:
            before += len(run)
        else:
            yield run, before <= 1 or at == len(runs) - 1
