"""Puts back into a rendering what its scripts removed from the plain page.

Scripts draw over the source of diagrams and formulas, split tables into pages,
and drop the tabs that are not open. The passages that are in both forms of the
page are matched first. Each stretch between two matches is then compared on
its own.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from lxml import etree
from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.passage_copier import PassageCopier, Stretches, subtrees
from extractor.dom.passages import RUN, WAITING, Passage, passages

# Shorter text that a script replaces with other words only held their place.
_PLACEHOLDER_LENGTH = 100
_LABEL_LENGTH = 30
_DIGITS = re.compile(r"\d")


def restore(
    rendered: HtmlElement, plain: HtmlElement, url: str, *, acted_on: bool
) -> None:
    """Where steps have `acted_on` the page, or it shows another topic than it
    came with, text has gone on purpose. Only what was drawn over comes back.
    """
    old_body, new_body = plain.find("body"), rendered.find("body")
    if old_body is None or new_body is None:
        return
    before, after = passages(old_body), passages(new_body)
    twins = _pair(before, after)
    lost = _stretches(before, twins)
    added = _stretches(after, {twin: twin for twin in twins.values()})
    sources_only = acted_on or _is_another_page(url, lost, added)
    back: Stretches = {}
    gone: Stretches = {}
    for landmark in lost | added:
        back[landmark], gone[landmark] = _compare_stretch(
            lost.get(landmark, []), added.get(landmark, []), sources_only
        )
    copier = PassageCopier(twins, new_body)
    returning, leaving = subtrees(before, back), subtrees(after, gone)
    for landmark in returning:
        for old, echo in zip_longest(returning[landmark], leaving[landmark]):
            if old is not None:
                copier.put(old, echo)
            elif echo is not None:
                echo.drop_tree()
    # A highlighter guesses languages, and joins or parts lines.
    for old_twin, new_twin in twins.items():
        if old_twin.is_listing:
            copier.put(old_twin.element, new_twin.element)
    etree.strip_tags(rendered, RUN)


def _pair(
    before: Sequence[Passage], after: Sequence[Passage]
) -> dict[Passage, Passage]:
    """Of passages that read alike, those behind the same text go together."""
    twins: dict[Passage, Passage] = {}
    for reach in (1, 0):
        taken = set(twins.values())
        free: dict[object, deque[Passage]] = defaultdict(deque)
        for at, each in enumerate(after):
            if each not in taken:
                free[after[at - reach].key, each.key].append(each)
        for at, each in enumerate(before):
            alike = free.get((before[at - reach].key, each.key))
            if alike and each not in twins:
                twins[each] = alike.popleft()
    return twins


def _stretches(row: list[Passage], twins: dict[Passage, Passage]) -> Stretches:
    """The unpaired passages, by the rendered landmark that they follow."""
    found: Stretches = {}
    landmark = None
    for each in row:
        if twin := twins.get(each):
            landmark = twin
        else:
            found.setdefault(landmark, []).append(each)
    return found


def _is_another_page(url: str, lost: Stretches, added: Stretches) -> bool:
    """A shell may come with one topic in it, and then show another."""
    if "#" in url:
        return True
    tags = HEADINGS if "?" in url else ("h1",)

    def titles(stretches: Stretches) -> set[frozenset[str]]:
        row = (each for stretch in stretches.values() for each in stretch)
        return {each.words for each in row if each.element.tag in tags}

    old, new = titles(lost), titles(added)
    return bool(old and new) and not any(a <= b for a in old for b in new)


def _compare_stretch(
    lost: Sequence[Passage], added: Sequence[Passage], sources_only: bool
) -> tuple[list[Passage], list[Passage]]:
    """Decide which passages return to one stretch, and which leave it."""
    if sources_only:
        is_drawn = any(each.drawings for each in added)
        lost = [each for each in lost if each.is_source and is_drawn]
        if not lost:
            return [], []
    known = _words(lost)
    has_source = any(each.is_source for each in lost)
    listings = [each for each in lost if each.is_listing]
    has_images = any(each.images for each in lost)
    has_drawings = has_source or any(each.drawings for each in lost)

    def is_echo(new: Passage) -> bool:
        if any(_is_decorated_code(old, new) for old in listings):
            return True
        fresh = new.words - known
        if has_source and not new.is_listing:
            # A listing gains line numbers, and a formula its number.
            fresh = frozenset(word for word in fresh if not word.isdigit())
        return not (
            fresh
            or (new.images and not (has_images or has_source))
            or (new.drawings and not (has_drawings or new.words))
        )

    news = [each for each in added if not is_echo(each)]
    # Beside new text, a button may be the only label that it has.
    echoes = [e for e in added if is_echo(e) and not (news and e.is_control)]
    said, echoed = _words(news), _words(echoes)

    def is_replaced(old: Passage) -> bool:
        is_short = len(old.text.strip()) < _PLACEHOLDER_LENGTH
        if old.is_listing and any(_is_decorated_code(old, e) for e in echoes):
            return False
        if old.words & echoed and old.words <= echoed:
            return False
        if is_short and WAITING.search(old.text):
            return True
        if old.is_source:
            is_said = old.words <= said or (is_short and old.words & said)
            return bool(is_said) and any(each.is_listing for each in news)
        if not old.words:
            return bool(news) and not echoes
        return old.words <= said or (is_short and bool(said) and few)

    # Many short passages are the cells of a table, and no placeholders.
    few = len(lost) <= max(len(news), 2)
    back = [each for each in lost if not is_replaced(each)]
    if not back:
        echoes = [each for each in echoes if each.is_control]
    return back, echoes


def _is_decorated_code(listing: Passage, new: Passage) -> bool:
    """Whether it is the same code, with a label or line numbers in its box."""
    old, more = listing.letters, new.letters
    if not new.is_listing or len(more) <= len(old):
        return False
    if old in more:
        return len(more) - len(old) < min(_LABEL_LENGTH, len(old) * 2)
    return _DIGITS.sub("", old) == _DIGITS.sub("", more)


def _words(row: Iterable[Passage]) -> set[str]:
    return {word for each in row for word in each.words}
