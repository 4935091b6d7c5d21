"""Short hashes of the lines that we wrote, from which a clone gets them back.

A file holds most of our lines itself. A line that the user changed or deleted
is known only by its hash, and stands in the text as a placeholder.
"""

import re
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Iterable

from utils.text import fingerprint, without_spaces

# A noncharacter, which no page's text holds.
UNKNOWN = "\ufdd0"
_EMPTY = "."
_HASH = re.compile(r"\.|[\w-]{5}", re.ASCII)
# Each alternative starts with a fixed character, which makes the search quick.
_LINKING = re.compile(
    r'<a id="[^"]*"></a>|\((?<=\]\()(?:<[^<>]*>|[^()\s]*)\)'
    r'|"(?:(?<=href=")|(?<=src="))[^"]*"|\^(?<!\S\^)[A-Za-z\d-]+$'
)


def line_hash(line: str) -> str:
    if not line:
        return _EMPTY
    if line.startswith(UNKNOWN):
        return line.removeprefix(UNKNOWN)
    number = zlib.crc32(line.encode()).to_bytes(4)
    return urlsafe_b64encode(number)[:5].decode()


def line_hashes(text: str) -> str:
    return "".join(map(line_hash, text.split("\n")))


def placeholders(hashes: str) -> str:
    """The text of which nothing is known but its `line_hashes`."""
    return "\n".join(
        "" if each == _EMPTY else UNKNOWN + each
        for each in _HASH.findall(hashes)
    )


def fill_in(text: str, candidates: Iterable[str]) -> str:
    """Replace each placeholder by the candidate line that has its hash."""
    known = {UNKNOWN + line_hash(each): each for each in candidates}
    return "\n".join(known.get(line, line) for line in text.split("\n"))


def wording_of(line: str) -> str:
    """A line without what the linker decides: destinations and anchors."""
    words = without_spaces(_LINKING.sub("", line))
    return words if words.strip(">-") else ""


def wording_digest(body: str) -> str:
    """The same for a page's file and for the page before it is linked."""
    lines = filter(None, map(wording_of, filter(None, body.split("\n"))))
    return f"{fingerprint(*lines):x}"


def with_links_of(new: str, old: str) -> str:
    """The `old` text, spelled as in `new` wherever the wording is the same."""
    if wording_digest(old) == wording_digest(new):
        return new
    spellings = {wording_of(line): line for line in new.split("\n")}
    kept = set(new.split("\n"))
    return "\n".join(
        line if line in kept else spellings.get(wording_of(line), line)
        for line in old.split("\n")
        if line in kept or wording_of(line)
    )
