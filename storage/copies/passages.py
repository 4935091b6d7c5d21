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


class Passage(NamedTuple):
    """A `label` is a line of nothing but links. An `aside` was left out, and
    may come back once the page's manual is known."""

    kind: Literal["heading", "text", "label", "link", "image", "aside"]
    mark: int
    size: int


def target_of(key: str, reference: Reference) -> str:
    """Empty for the page itself."""
    url = reference.url
    target = page_key(url) if is_web(url) else url
    return "" if target == key else target


def passages_of(
    key: str, page: CompiledPage, as_at: str = ""
) -> list[Passage]:
    """With `as_at`, its links are those that it would have at that key."""
    here, there = _differing_folders(key, as_at)
    found: list[Passage] = []
    for line in page.markdown.split("\n"):
        found += _text_of(SLOT.sub("", line))
        for kind, index in SLOT.findall(line):
            if kind != "r":
                continue
            reference = page.references[int(index)]
            target = target_of(key, reference)
            if reference.kind == "image":
                found.append(
                    Passage("image", word_fingerprint(target), _IMAGE_SIZE)
                )
                continue
            if here and target.startswith(here):
                target = there + target.removeprefix(here)
            if target not in ("", as_at):
                found.append(
                    Passage("link", word_fingerprint(target), _LINK_SIZE)
                )
    for part in page.proposal.parts if page.proposal else ():
        if part.edit and part.edit.text:
            found.append(Passage("aside", word_fingerprint(part.text), 0))
    return found


def _text_of(line: str) -> Iterator[Passage]:
    text = bare_line(line)
    if not (mark := word_fingerprint(text)):
        return
    if re.match("#+ ", line):
        yield Passage("heading", mark, len(text))
    elif "](" in line and not re.search(r"[^\W\d]", _LINK.sub("", line)):
        yield Passage("label", mark, len(text))
    else:
        yield Passage("text", mark, len(text))


def _differing_folders(key: str, other: str) -> tuple[str, str]:
    """`a/latest/` and `a/2.1/`, for one file's path under each."""
    common = posixpath.commonprefix([key[::-1], other[::-1]])[::-1]
    _, slash, rest = common.partition("/")
    if not slash:
        return "", ""
    return key.removesuffix(rest), other.removesuffix(rest)


def words_in(passages: Sequence[Passage]) -> int:
    return sum(p.size for p in passages if p.kind in ("heading", "text"))


def beyond(
    passages: Sequence[Passage], marks: Container[int]
) -> list[Passage]:
    return [each for each in passages if each.mark not in marks]


def runs_beyond(
    passages: Sequence[Passage], marks: Container[int]
) -> Iterator[tuple[list[Passage], bool]]:
    """Each unbroken run that is not among `marks`, and whether it stands at
    an edge: before all that is, but the title, or behind it."""
    runs = [
        (is_known, list(run))
        for is_known, run in groupby(passages, lambda p: p.mark in marks)
    ]
    before = 0
    for at, (is_known, run) in enumerate(runs):
        if is_known:
            before += len(run)
        else:
            yield run, before <= 1 or at == len(runs) - 1
