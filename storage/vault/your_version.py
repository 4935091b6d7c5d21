"""What a merge writes into a page to ask for the user's attention."""

import re
from pathlib import Path

from utils.escaping import fence_for
from utils.files import read_bytes
from utils.labels import label

_TITLE = "Your version, from before the site changed this"
_DELETED = "You had deleted the text above."
_REMOVED = "Your note on a section that the site removed:"


def _in_any_language(english: str) -> str:
    spellings = {re.escape(label(english, each)) for each in ("en", "ja")}
    return rf"> \*\*(?:{'|'.join(sorted(spellings))})\*\*"


_CALL_OUT = re.compile(
    rf"^ *{_in_any_language(_TITLE)}\r?\n(?: *>.*(?:\n|\Z))*", re.MULTILINE
)
_REMOVED_SECTION = re.compile(rf"{_in_any_language(_REMOVED)} (.*)")


def call_out(
    texts: list[str], as_code: bool, language: str, indent: str = ""
) -> str:
    """The call-out that holds the user's side of a conflict."""
    text = "\n".join(texts) or label(_DELETED, language)
    if as_code or any("\n" in each or "```" in each for each in texts):
        fence = fence_for(text, 3)
        text = f"{fence}\n{text}\n{fence}"
    title = f"**{label(_TITLE, language)}**"
    lines = ["[!WARNING]", title, "", *text.split("\n")]
    return "\n".join(f"{indent}>{line and ' '}{line}" for line in lines)


def removed_section_line(heading: str, language: str) -> str:
    """The line above a note whose section is gone."""
    return f"> **{label(_REMOVED, language)}** {heading}"


def removed_section_in(line: str) -> str | None:
    """The heading that such a line names."""
    found = _REMOVED_SECTION.fullmatch(line)
    return found and found[1]


def has_call_out(file: Path) -> bool:
    try:
        text = read_bytes(file).decode(errors="replace")
    except OSError:
        return False
    return bool(_CALL_OUT.search(text) or _REMOVED_SECTION.search(text))


def without_call_outs(page: str) -> str:
    """Replace the call-outs with empty lines, to keep the line numbers."""
    if "> **" not in page:
        return page
    return _CALL_OUT.sub(lambda found: "\n" * found[0].count("\n"), page)
