"""The new page that a page has become, where no redirect tells."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial

from rapidfuzz.distance import Postfix

from storage.mirror import Mirror
from storage.vault.hrefs import absolute
from storage.vault.plain_text.lines import plain_line

_NUMBERING = re.compile(r"^[\d.\s]+")
# Among more namesakes, only those with the likest addresses are compared.
_MOST_COMPARED = 20


def heirs(
    mirror: Mirror, gone: Collection[str], added: Collection[str]
) -> dict[str, str]:
    """A page is known by its very text, or by its title and half of its
    lines. The likest pairs come first, and no page is in two."""
    found: dict[str, str] = {}
    taken = set()
    for *_, old, new in sorted(_candidates(mirror, gone, added), reverse=True):
        if old not in found and new not in taken:
            found[old] = new
            taken.add(new)
    return found


def _candidates(
    mirror: Mirror, gone: Collection[str], added: Collection[str]
) -> Iterator[tuple[float, int, str, str]]:
    namesakes = defaultdict(list)
    for key in added:
        for name in _names(mirror, key):
            namesakes[name].append(key)
    lines = cache(partial(_lines, mirror))
    for key in gone:
        text, title = _names(mirror, key)
        alike = (
            (Postfix.similarity(key, new), new)
            for new in namesakes[text] or namesakes[title]
        )
        for same_end, new in sorted(alike)[-_MOST_COMPARED:]:
            old_lines, new_lines = lines(key), lines(new)
            shared = len(old_lines & new_lines)
            if 2 * shared >= len(old_lines):
                likeness = shared / max(len(old_lines | new_lines), 1)
                yield likeness, same_end, key, new


def _names(mirror: Mirror, key: str) -> tuple[int, str]:
    page = mirror.compiled(key)
    return hash(page.markdown), _NUMBERING.sub("", page.title) or key


def _lines(mirror: Mirror, key: str) -> set[int]:
    """Without the title, which would be half of a short page."""
    lines = mirror.compiled(key).fill(absolute).split("\n")
    texts = (plain_line(line) for line in lines if not line.startswith("# "))
    return {hash(_NUMBERING.sub("", text)) for text in texts if text}
