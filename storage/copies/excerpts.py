"""Whether nothing is lost when a page gives way to others."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from storage.copies.items import ContentItem, not_in, runs_not_in, text_size

# A line such as "Printed from ...", and a book's cover.
_PRINT_HEADER_SIZE = 120
_COVER_SIZE = 300
# A chapter is in a book when no more than this share of it is not.
_CHAPTER_LACKS = 0.2
_BOOK_ADDS = 0.02


def is_excerpt(
    page: Sequence[ContentItem], original: Sequence[ContentItem]
) -> bool:
    """All of the page is in the original, and is most of it."""
    return not not_in(page, _hashes(original)) and (
        2 * text_size(page) >= text_size(original)
    )


def is_print_view(
    page: Sequence[ContentItem], original: Sequence[ContentItem]
) -> bool:
    """It may add a line at its head or foot, but may not say anything else
    than the original does."""
    if not not_in(page, _hashes(original)):
        return is_excerpt(page, original)
    if text_size(not_in(original, _hashes(page))):
        return False
    added = list(runs_not_in(_shown(page), _hashes(original)))
    return 2 * text_size(original) >= text_size(page) and all(
        at_edge and _size(run) <= _PRINT_HEADER_SIZE and not _is_section(run)
        for run, at_edge in added
    )


def is_book(
    page: Sequence[ContentItem],
    others: Iterable[Sequence[ContentItem]],
    fewest: int,
    *,
    for_printing: bool,
) -> bool:
    """It is whole pages, one after the other, and next to nothing else."""
    own, chapters = _hashes(page), 0
    hashes: set[int] = set()
    for other in others:
        size = text_size(other)
        if text_size(not_in(other, own)) <= _CHAPTER_LACKS * size and size <= (
            1 - _CHAPTER_LACKS
        ) * text_size(page):
            chapters += 1
            hashes |= _hashes(other)
    if chapters < fewest:
        return False
    # Its title is its own, and an index page would link to its chapters.
    body = [
        each
        for each in _shown(page)[1:]
        if not (for_printing and each.kind in ("link", "label"))
    ]
    if 4 * sum(each.kind == "link" for each in body) > len(body):
        return False
    added = 0
    for run, at_edge in runs_not_in(body, hashes):
        if _is_section(run) or _size(run) > _COVER_SIZE:
            return False
        if not (at_edge and for_printing):
            added += _size(run)
        elif 4 * _size(run) > text_size(page):
            return False
    return added <= _BOOK_ADDS * text_size(page)


def _is_section(run: Sequence[ContentItem]) -> bool:
    return any(
        (one.kind, other.kind) == ("heading", "text")
        for one, other in pairwise(run)
    )


def _shown(page: Sequence[ContentItem]) -> list[ContentItem]:
    return [each for each in page if each.kind != "aside"]


def _hashes(page: Sequence[ContentItem]) -> set[int]:
    return {each.hash for each in page}


def _size(run: Sequence[ContentItem]) -> int:
    return sum(each.size for each in run)
