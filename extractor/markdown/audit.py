"""Holds the Markdown's text against the text that was extracted.

Words are counted on both sides, so that losing one of two equal paragraphs
shows as well. Scripts without spaces are counted by the character.
"""

import re
from collections import Counter

_WORD = re.compile(r"[a-z0-9]+|[^\W_]")
_MOST_REPORTED = 10
_LONGEST_REPORTED = 200


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def lost_text(
    pieces: list[str], discarded: list[str], markdown: str
) -> tuple[str, ...]:
    """Those of a page's `pieces` that are neither kept nor `discarded`."""
    # A final sigma depends on its neighbours, which markup changes.
    kept = " ".join([markdown, *discarded]).lower().replace("ς", "σ")
    wanted = Counter(_words(" ".join(pieces).lower().replace("ς", "σ")))
    found = Counter(_words(kept))
    # Two pieces with only markup between them may have become one word.
    missing = {
        word
        for word, count in wanted.items()
        if found.get(word, 0) < count and kept.count(word) < count
    }
    if not missing:
        return ()
    suspects = Counter(
        " ".join(piece.split())
        for piece in pieces
        if not missing.isdisjoint(_words(piece))
    )
    letters = "".join(_words(kept))
    lost = []
    for piece, count in suspects.items():
        if letters.count("".join(_words(piece))) < count:
            lost.append(piece[:_LONGEST_REPORTED])
            if len(lost) == _MOST_REPORTED:
                break
    return tuple(lost or sorted(missing)[:_MOST_REPORTED])
