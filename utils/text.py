"""The one place that answers "is this the same text?".

| Question | Function |
|---|---|
| Did the user type this name? | `folded` |
| Is it these words, however they are punctuated? | `alphanumeric`, `letters` |
| Is it exactly this text? | `fingerprint` |
| Is it this line, however it is numbered or linked? | `line_fingerprint` |
| Is it this notice, at another time or address? | `without_request_details` |
| How much of it is still there? | `words`, `share_in`, `similarity` |
"""

import hashlib
import re
import unicodedata
from collections.abc import Set
from urllib.parse import unquote, urlsplit

# The slots of a compiled page; see utils.records.compiled.
_SLOT = re.compile("\ufdd0[rab]\\d+\ufdd1")
# Japanese and Chinese have no spaces, so each pair of letters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+")
_NOT_LETTER = re.compile(r"[\W_]+")
_LETTER_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")

# A book numbers its chapters and notes anew, and sets its headings lower.
_NUMBERING_AND_SYNTAX = re.compile(
    r"^[\s>]*(?:#+ [\d.\\]*(?: ?[-–] )?|\d+\. |[-*] )|\[\^[^\]]*\]:?"
    r"|\]\(\)|[\s\[\\]"
)
# What a server puts into a notice: times, dates, addresses and long ids.
_TIMES_AND_IDS = re.compile(
    r"\d+(?:[:/-]\d+){2,}(?:\.\d+)?|\d+:\d\d|\d+(?:\.\d+){3}"
    r"|(?<![\w-])(?=[a-f-]*\d)[\da-f-]{7,}(?![\w-])(?:\.\d+)?",
    re.IGNORECASE | re.ASCII,
)


def any_of(*patterns: str) -> re.Pattern[str]:
    """A pattern that matches what any of these does, in either case."""
    return re.compile("|".join(patterns), re.IGNORECASE)


def folded(text: str) -> str:
    """Remove the case, width and spacing in which typed text may differ."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def alphanumeric(text: str) -> str:
    """Only the letters and digits of a text, in any language."""
    return _NOT_LETTER.sub("", text)


def letters(text: str) -> str:
    """Only the letters and digits of a text, in lower case."""
    return _NOT_LETTER.sub("", text).casefold()


def without_spaces(text: str) -> str:
    return "".join(text.split())


def storable(text: object) -> str:
    """A value as text that UTF-8 can hold, with `?` for a lone surrogate.

    A file name or an argument in a legacy encoding has such characters.
    """
    return str(text).encode(errors="replace").decode()


def fingerprint(*parts: str) -> int:
    """A hash that is the same in every run, and fits an SQLite integer."""
    digest = hashlib.blake2b("\n".join(parts).encode(), digest_size=7)
    return int.from_bytes(digest.digest())


def bare_line(line: str) -> str:
    """A line of a compiled page without spaces, numbering or link targets."""
    return _NUMBERING_AND_SYNTAX.sub("", _SLOT.sub("", line))


def word_fingerprint(text: str) -> int:
    """Zero for a text without words. Mirrors store these values."""
    if not re.search(r"\w", text):
        return 0
    return int.from_bytes(hashlib.blake2b(text.encode()).digest()[:7])


def line_fingerprint(line: str) -> int:
    """The fingerprint of a line of a compiled page, or zero for no words."""
    return word_fingerprint(bare_line(line))


def without_times_and_ids(text: str) -> str:
    return _TIMES_AND_IDS.sub("", text)


def without_address(url: str, text: str) -> str:
    """A text without the mentions of its own address."""
    parts = urlsplit(url)
    target = f"{parts.path}?{parts.query}".rstrip("?")
    for echo in filter(None, (url, target, parts.path)):
        text = text.replace(echo, "/").replace(unquote(echo), "/")
    return text


def without_request_details(url: str, markdown: str) -> str:
    """A notice's text, less the address, time and id of the request."""
    text = _SLOT.sub("", markdown).replace("\\", "")
    return without_times_and_ids(without_address(url, text))


def size_of(text: str) -> int:
    """Letters and digits. One of Chinese, Japanese or Korean counts as two."""
    if not text or text.isspace():
        return 0
    kept = _NOT_LETTER.sub("", text)
    return (len(kept) + len(kept.encode())) // 2


def words(text: str) -> set[str]:
    """The different words of a text, in any language and in lower case."""
    text = _SLOT.sub("", text)
    return {*_WORD.findall(text.casefold()), *_LETTER_PAIR.findall(text)}


def share_in(part: Set[object], whole: Set[object]) -> float:
    """How much of `part` is in `whole`, from 0 to 1. All of nothing is."""
    return len(part & whole) / len(part) if part else 1.0


def similarity(one: Set[object], other: Set[object]) -> float:
    """The Jaccard index: 1 for equal sets, and 0 if they share nothing."""
    return share_in(one | other, one & other)
