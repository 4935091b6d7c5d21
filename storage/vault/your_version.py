"""The call-out that holds the user's side of a conflict."""

import re
from pathlib import Path

from utils.escaping import fence_for
from utils.files import read_bytes

_TITLE = "**Your version, from before the site changed this**"
_DELETED = "You had deleted the text above."
_CALL_OUT = re.compile(
    rf"^ *> {re.escape(_TITLE)}\r?\n(?: *>.*(?:\n|\Z))*", re.MULTILINE
)


def call_out(texts: list[str], as_code: bool, indent: str = "") -> str:
    text = "\n".join(texts) or _DELETED
    if as_code or any("\n" in each or "```" in each for each in texts):
        fence = fence_for(text, 3)
        text = f"{fence}\n{text}\n{fence}"
    lines = ["[!WARNING]", _TITLE, "", *text.split("\n")]
    return "\n".join(f"{indent}>{line and ' '}{line}" for line in lines)


def has_call_out(file: Path) -> bool:
    try:
        return _TITLE.encode() in read_bytes(file)
    except OSError:
        return False


def without_call_outs(page: str) -> str:
    """Empty lines in their place keep the line numbers true."""
    if _TITLE not in page:
        return page
    return _CALL_OUT.sub(lambda found: "\n" * found[0].count("\n"), page)
