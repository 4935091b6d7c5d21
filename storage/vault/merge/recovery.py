"""Gets back the text that we wrote from its line hashes, as on a clone.

Each guess at a line is checked against the line's hash.
"""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from storage.vault.front_matter import property_line
from storage.vault.line_hashes import UNKNOWN, fill_in
from storage.vault.merge.alignment import same_pieces
from storage.vault.merge.line import with_marker_of, without_block_id
from storage.vault.merge.properties import Properties
from storage.vault.merge.relinking import destinations, with_destinations

_MOST_COMPARED = 1000
# Makes a guess differ from the line that it was taken from.
_DIFFERENCE = "\ufdd1"


def recover_from_file(base: str, mine: str) -> str:
    """Fill in the lines that the file has, perhaps in Obsidian's spelling."""
    base = fill_in(base, mine.split("\n"))
    return fill_in(base, _respellings(mine, base)) if UNKNOWN in base else base


def recover_with_site(base: str, mine: str, site: str) -> str:
    """Also fill in the lines that the site's new text helps to guess."""
    base = fill_in(recover_from_file(base, mine), site.split("\n"))
    known = set(base.split("\n"))
    own, theirs = (
        [line for line in side.split("\n") if line not in known]
        for side in (mine, site)
    )
    return fill_in(base, _crossings(own[:_MOST_COMPARED], theirs))


def recover_for_merge(base: str, mine: str, site: str) -> str:
    """A text without placeholders.

    What neither side has, both have changed. It is enough that such a line
    resembles theirs, and is equal to neither.
    """
    base = recover_with_site(base, mine, site)
    lines = base.split("\n")
    for side in (site, mine):
        _guess_by_position(lines, side.split("\n"))
    return "\n".join(line for line in lines if not line.startswith(UNKNOWN))


def _respellings(mine: str, base: str) -> Iterator[str]:
    for name, value in Properties.take(mine)[0].values.items():
        if isinstance(value, str):
            yield property_line(name, value).rstrip("\n")
        elif isinstance(value, list):
            for end in range(len(value)):
                yield property_line(name, value[: end + 1]).rstrip("\n")
    for line in set(mine.split("\n")).difference(base.split("\n")):
        yield (line := without_block_id(line).rstrip())
        yield re.sub(r"(?<=\S) +", " ", line)
        yield re.sub(r" *(:?)-+(:?) *", r"\1---\2", line)


def _crossings(own: list[str], theirs: list[str]) -> Iterator[str]:
    """Lines that have the words of one side, and the links or the list number
    of the other."""
    for line in own:
        for other, *_ in process.extract(line, theirs, scorer=fuzz.ratio):
            for words, rest in ((line, other), (other, line)):
                links = destinations(rest)[: len(destinations(words))]
                spellings = [words]
                if len(links) == len(destinations(words)):
                    spellings.append(with_destinations(words, links))
                yield from spellings
                yield from (with_marker_of(rest, each) for each in spellings)


def _guess_by_position(lines: list[str], side: list[str]) -> None:
    filled = [at for at, line in enumerate(lines) if line]
    side = list(filter(None, side))
    origins = same_pieces([lines[at] for at in filled], side)
    places = {a: b for b, a in origins.items()}
    place = -1
    for number, at in enumerate(filled):
        if number in places:
            place = places[number]
        elif place + 1 < len(side) and place + 1 not in origins:
            place += 1
            if lines[at].startswith(UNKNOWN):
                lines[at] = side[place] + _DIFFERENCE
