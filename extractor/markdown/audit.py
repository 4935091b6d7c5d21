"""Finds lost text, by comparing the Markdown with the extracted content.

Words are counted on both sides, so losing one of two equal paragraphs is
noticed too. Most words match at once, and only the rest are split further.
"""

import re
from collections import Counter

# Lower-cases ASCII and turns its punctuation into spaces.
_SPACED = bytes(
    ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ")
    for byte in range(128)
) + bytes(range(128, 256))
# Scripts that have no spaces are counted by the character.
_UNIT = re.compile(r"[a-zA-Z0-9]+|[^\W_]")
_MOST_SEARCHED = 2000
_MOST_REPORTED = 10
_LONGEST_REPORTED = 200


def lost_text(
    pieces: list[str], discarded: list[str], markdown: str
) -> tuple[str, ...]:
    """The `pieces` of a page that are neither kept nor `discarded`."""
    kept = " ".join([markdown, *discarded])
    missing = _missing(_words(" ".join(pieces)), _words(kept))
    if not missing:
        return ()
    suspects = Counter(
        " ".join(piece.split())
        for piece in pieces
        if not missing.isdisjoint(_units(piece))
    )
    letters = "".join(_units(kept))
    lost = []
    for piece, count in suspects.most_common()[:_MOST_SEARCHED]:
        if letters.count("".join(_units(piece))) < count:
            lost.append(piece[:_LONGEST_REPORTED])
    return tuple((lost or sorted(missing))[:_MOST_REPORTED])


def _words(text: str) -> Counter[bytes]:
    return Counter(text.encode().translate(_SPACED).split())


def _units(text: str) -> list[str]:
    return _UNIT.findall(text.encode().translate(_SPACED).decode())


def _excess(one: Counter[bytes], other: Counter[bytes]) -> str:
    return b"".join(
        (word + b" ") * (count - other.get(word, 0))
        for word, count in one.items() - other.items()
    ).decode()


def _missing(wanted: Counter[bytes], found: Counter[bytes]) -> set[str]:
    lacking = Counter(_UNIT.findall(_excess(wanted, found)))
    if not lacking:
        return set()
    surplus = _excess(found, wanted)
    unmatched = lacking - Counter(_UNIT.findall(surplus))
    # Two pieces with only markup between them may have become one word.
    return {
        unit
        for unit in sorted(unmatched)[:_MOST_SEARCHED]
        if surplus.count(unit) < lacking[unit]
    }
