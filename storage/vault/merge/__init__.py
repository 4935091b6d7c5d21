"""Three-way merging of a page: what we last wrote (`base`), what the user
has (`mine`), and what we would write now (`site`)."""

from pathlib import Path
from typing import NamedTuple

from storage.vault.line_hashes import UNKNOWN
from storage.vault.merge.alignment import same_pieces
from storage.vault.merge.body import BodyMerger
from storage.vault.merge.line import without_block_id, words_of
from storage.vault.merge.properties import Properties, merge_properties
from storage.vault.merge.recovery import recover_for_merge
from storage.vault.merge.units import Unit, join, split
from storage.vault.your_version import call_out


class Merged(NamedTuple):
    """A merged page, and the number of call-outs that were put into it."""

    text: str
    conflicts: int


def merge(
    base: str, mine: str, site: str, folder: Path = Path(), language: str = ""
) -> Merged:
    """All three texts have `\\n` as their line end.

    `folder` holds the page's file, and `language` is that of the call-outs.
    """
    if UNKNOWN in base:
        base = recover_for_merge(base, mine, site)
    heads, bodies = zip(*map(Properties.take, (base, mine, site)), strict=True)
    head, overruled = merge_properties(*heads)
    old, own, new = map(split, bodies)
    body = BodyMerger(old, own, new, folder, language)
    if overruled:
        body.merged.append(Unit(call_out(overruled, True, language), gap=1))
    return Merged(head + join(body.merged), body.conflicts + bool(overruled))


def is_respelling(mine: str, base: str) -> bool:
    """Whether only the YAML's style, or the outer empty lines, differ."""
    (my_head, my_body), (head, body) = map(Properties.take, (mine, base))
    return my_body.strip("\n") == body.strip("\n") and (
        my_head.values == head.values
    )


def user_lines(base: str, mine: str) -> set[int]:
    """The numbers, from 1, of the lines that the user added or changed."""
    if base == mine:
        return set()
    (head, body), (my_head, my_body) = map(Properties.take, (base, mine))
    lines = mine.split("\n")
    start = len(lines) - my_body.count("\n") - 1
    own_properties = {
        line
        for key, text in my_head.texts.items()
        if my_head.values[key] != head.values.get(key)
        for line in text.split("\n")
    }
    found = {n for n in range(start) if lines[n] in own_properties}
    old, new = (
        [words_of(without_block_id(line)) for line in each]
        for each in (body.split("\n"), lines[start:])
    )
    kept = same_pieces(old, new)
    # A line that the user only moved is still the site's.
    moved = set(old) - {old[at] for at in kept.values()}
    found |= {
        start + at
        for at, line in enumerate(new)
        if at not in kept and line not in moved
    }
    return {at + 1 for at in found if lines[at].strip()}
