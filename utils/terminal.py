"""Printing a site's text without letting it steer the terminal."""

import re
import sys
from typing import TextIO

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LONG_FORM = re.compile(r"\\\\\?\\(?:(UNC)(?=\\)|(?=[A-Za-z]:\\))")


def escape_controls(text: str) -> str:
    """Control characters, but for tab and newline, spelled as escapes."""
    if sys.platform == "win32":
        # Nobody types a path in the form that lifts the limit on its length.
        text = _LONG_FORM.sub(lambda found: "\\" if found[1] else "", text)
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def show(text: str, stream: TextIO | None = None) -> None:
    print(escape_controls(text), file=stream or sys.stdout, flush=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
