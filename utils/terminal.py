"""Prints a site's text safely, so that it cannot control the terminal."""

import json
import re
import sys
from typing import TextIO

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LONG_FORM = re.compile(r"\\\\\?\\(?:(UNC)(?=\\)|(?=[A-Za-z]:\\))")


def escape_controls(text: str) -> str:
    """Write control characters as escapes, except for tab and newline."""
    if sys.platform == "win32":
        # Show a long path in its usual form, without the special prefix.
        text = _LONG_FORM.sub(lambda found: "\\" if found[1] else "", text)
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def show(text: str, stream: TextIO | None = None) -> None:
    print(escape_controls(text), file=stream or sys.stdout, flush=True)


def as_json(data: object) -> str:
    """JSON for the standard output.

    Any encoding but UTF-8 lacks some characters, so there they are escaped.
    """
    is_utf8 = (sys.stdout.encoding or "utf-8").lower() == "utf-8"
    return json.dumps(data, ensure_ascii=not is_utf8, indent=1)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(*parts: str | None) -> str:
    """The parts that are not empty, with commas between them."""
    return ", ".join(filter(None, parts))
