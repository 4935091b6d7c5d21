"""Answers that are garbled, cut off, or a file of another type than before."""

import json
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

import filetype

from crawler.errors import Declined, ServerFault
from utils.files import open_to_read
from utils.records.compiled import CompiledPage
from utils.records.tasks import Cause

_REPLACEMENT = "\ufffd"
_SPELLED_OUT = re.compile(rb"(?i)\xef\xbf\xbd|&#xfffd|&#65533")
# A page about encodings shows a few, and a garbled one many.
_FEW = 5
_CONTAINER = re.compile(rb"(?i)<(/?)(?:div|main|article|section|table)\b")
_END_TAG = re.compile(rb"(?i)</(?:html|body)\s*>")
_HEAD_SIZE = 1 << 16
_WEB_PAGE = re.compile(rb"(?i)<(?:!doctype html|html|head|body|title|h1)\b")
_SAYS_NOTHING = ("", "application/octet-stream", "binary/octet-stream")


def refuse_garbled(old: CompiledPage, new: CompiledPage, body: bytes) -> None:
    before, now = (p.markdown.count(_REPLACEMENT) for p in (old, new))
    if now > before + _FEW or (
        now and not before and not _SPELLED_OUT.search(body)
    ):
        raise Declined(
            Cause.UNREADABLE,
            "it is not in the encoding that it names; the last copy was kept",
        )


def has_end_tag(body: bytes) -> bool:
    return bool(_END_TAG.search(body[-_HEAD_SIZE:]))


def refuse_cut_off(old: bytes, new: bytes) -> None:
    """For a body with no end tag, which a minifier may leave out too."""
    if has_end_tag(old) and (
        _left_open(new) > _left_open(old)
        or old[: old.rfind(b"</p>")].startswith(new)
    ):
        raise ServerFault("the body was cut off")


def _left_open(body: bytes) -> int:
    return sum(-1 if slash else 1 for slash in _CONTAINER.findall(body))


def refuse_other_type(
    old: Path, old_media_type: str, new: Path, media_type: str
) -> None:
    """Their bytes tell, and where those cannot, what the server says."""
    was, now = type_of(old), type_of(new)
    if was == now == "text" and not (
        old_media_type in _SAYS_NOTHING or media_type in _SAYS_NOTHING
    ):
        was, now = (_subtype(each) for each in (old_media_type, media_type))
    if was not in (now, "nothing"):
        raise other_type(was, now)


def refuse_as_image(file: Path) -> None:
    if (kind := type_of(file)) in ("nothing", "a web page", "JSON"):
        raise Declined(Cause.UNREADABLE, f"{kind} came in place of an image")


def other_type(was: str, now: str) -> Declined:
    return Declined(
        Cause.UNREADABLE,
        f"{now} came in place of {was}; the last copy was kept",
    )


def type_of(file: Path) -> str:
    with open_to_read(file) as opened:
        head = opened.read(_HEAD_SIZE)
    if kind := filetype.guess(head):
        # Office files are told from other archives by their first entries.
        name = "zip" if head.startswith(b"PK") else str(kind.extension)
        return "PNG" if name == "apng" else name.upper()
    text = head.removeprefix(BOM_UTF8).strip()
    if not text:
        return "nothing"
    if text.startswith(b"<"):
        first = re.search(rb"<(?:!doctype +)?[a-z][^>]*>", text, re.IGNORECASE)
        if first and _WEB_PAGE.match(first[0]):
            return "a web page"
        return "SVG" if re.search(rb"<(\w+:)?svg\b", text) else "XML"
    if text[0] in b"[{" and (len(head) == _HEAD_SIZE or _is_json(text)):
        return "JSON"
    is_utf16 = text.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return "data" if b"\0" in text and not is_utf16 else "text"


def _is_json(text: bytes) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _subtype(media_type: str) -> str:
    """`text/x-java` and `application/java` are one type."""
    return media_type.partition("/")[2].removeprefix("x-")
