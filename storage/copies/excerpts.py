"""Whether a page adds nothing to the pages that would stand in for it.

A copy too many costs little, and a lost sentence costs much. So one line of
its own, or the same lines in another order, keeps a page.
"""

from collections.abc import Iterable, Sequence

from storage.copies.items import ContentItem, text_size

Page = Sequence[ContentItem]

# A book holds a chapter if it lacks no more than this share of it.
_MOST_LEFT_OUT = 0.2


def has_same_text(page: Page, original: Page) -> bool:
    """The lines are the same, and the page has no further link or image."""
    return _lines(page) == _lines(original) and is_excerpt(page, original)


def is_excerpt(page: Page, original: Page) -> bool:
    """The page is one unbroken part of the original, and at least half.
    Its title may stand above that part."""
    known = {each.exact for each in original}
    whole, lines = _lines(original), _lines(page)
    part = lines[1:] if lines[:1] == whole[:1] else lines
    return (
        all(each.exact in known for each in page)
        and 2 * text_size(page) >= text_size(original)
        and any(whole[at : at + len(part)] == part for at in range(len(whole)))
    )


def is_print_view(page: Page, original: Page) -> bool:
    """The page is an excerpt, apart from lines such as "Printed on 2 May"."""
    known = {each.exact for each in original}
    return is_excerpt(
        [e for e in page if e.exact in known or not e.is_print_label],
        original,
    )


def is_book(
    page: Page, others: Iterable[Page], fewest: int, *, for_printing: bool
) -> bool:
    """The page is at least `fewest` other pages in a row, and adds only a
    title. A book for printing may add headings, links and print labels."""
    chapters = [each for each in others if _is_chapter(each, page)]
    if len(chapters) < fewest:
        return False
    body = [
        each
        for each in page[page[0].kind == "heading" :]
        if not for_printing
        or (each.kind in ("text", "image") and not each.is_print_label)
    ]
    # An index page would link to its chapters.
    if 4 * sum(each.kind == "link" for each in body) > len(body):
        return False
    known = {each.loose for chapter in chapters for each in chapter}
    return all(each.loose in known or each.kind == "link" for each in body)


def _is_chapter(page: Page, book: Page) -> bool:
    """Nearly all of the page stands in the book, in the page's own order."""
    in_book = {each.loose for each in book}
    shared = [each for each in page if each.loose in in_book]
    rest_of_book = (each.loose for each in book)
    size = text_size(page)
    return (
        text_size(shared) >= (1 - _MOST_LEFT_OUT) * size
        and size <= (1 - _MOST_LEFT_OUT) * text_size(book)
        # Each `in` reads on from where the one before it has stopped.
        and all(e.loose in rest_of_book for e in shared if e.kind == "text")
    )


def _lines(page: Page) -> list[int]:
    return [e.exact for e in page if e.kind in ("heading", "text", "image")]
