"""One line that both sides changed, though not both in its words.

As the user writes nearby, Obsidian pads a table, numbers a list anew, adds a
block id for a link, and respells the links to a page that was moved.
"""

import re
from pathlib import Path
from typing import NamedTuple

from storage.vault.merge.relinking import with_sites_links, with_users_links

# An anchor comes and goes with the links that other pages make to the line.
_MARKER = re.compile(
    r'[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?:<a id="[^"]*"></a>)*'
)
_BLOCK_ID = re.compile(r" \^[A-Za-z\d-]+$")
_RULE_OF_A_TABLE = re.compile(r"\|[-:| ]+")
_SPACES = re.compile(r"[ \t]+")


class _Line(NamedTuple):
    marker: str
    text: str
    block_id: str


def words_of(line: str) -> str:
    """What is left to compare, whichever program saved the line."""
    marker, text, block_id = _parts(line)
    marker = re.sub(r"\d+[.)]", "1.", re.sub(r"[*+]", "-", marker))
    return "".join(marker.split()) + _squeezed(text) + block_id


def without_block_id(line: str) -> str:
    return _BLOCK_ID.sub("", line)


def with_marker_of(other: str, line: str) -> str:
    """The line with the list marker, anchors and block id of another line."""
    return "".join(_parts(other)._replace(text=_parts(line).text))


def merge_line(base: str, mine: str, site: str, folder: Path) -> str | None:
    """The merged line, or None if both sides changed its words.

    `folder` holds the page's file.
    """
    old, own, new = map(_parts, (base, mine, site))
    was, says, will_say = (_squeezed(each.text) for each in (old, own, new))
    if will_say == was:
        text = own.text
    elif says in (was, will_say):
        text = new.text
    elif relinked := with_users_links(
        old.text, own.text, new.text, folder
    ) or with_sites_links(old.text, own.text, new.text, folder):
        text = relinked
    else:
        return None
    marker = own.marker if new.marker == old.marker else new.marker
    if own.block_id == old.block_id:
        return marker + text + new.block_id
    if new.block_id in (old.block_id, own.block_id):
        return marker + text + own.block_id
    return None


def _parts(line: str) -> _Line:
    marker = _MARKER.match(line)
    start = marker.end() if marker else 0
    block_id = _BLOCK_ID.search(line, start)
    end = block_id.start() if block_id else len(line)
    return _Line(line[:start], line[start:end], line[end:])


def _squeezed(text: str) -> str:
    if _RULE_OF_A_TABLE.fullmatch(text):
        return re.sub("-+", "-", text.replace(" ", ""))
    return _SPACES.sub(" ", text).rstrip(" ")
