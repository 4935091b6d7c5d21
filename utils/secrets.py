"""Keeps the run's secrets out of everything that is shown or stored."""

import re
from html.entities import codepoint2name

REDACTED = "[redacted]"
_SHORTEST = 4
_SHORTEST_IN_PAGES = 8


class Secrets:
    def __init__(self) -> None:
        self._known: set[str] = set()
        self._in_text: list[re.Pattern[str]] = []
        self._in_pages: list[re.Pattern[bytes]] = []

    def add(self, secret: str) -> None:
        secret = secret.strip()
        if len(secret) < _SHORTEST or secret in self._known:
            return
        self._known.add(secret)
        self._in_text, self._in_pages = [], []
        # Longest first, since one secret may hold another.
        for each in sorted(self._known, key=lambda s: (-len(s), s)):
            pattern = "".join(map(_spellings, each))
            self._in_text.append(re.compile(pattern))
            # Taking a plain word or number out of a manual would damage it.
            if len(each) >= _SHORTEST_IN_PAGES and not (
                each.isalpha() or each.isdigit()
            ):
                self._in_pages.append(re.compile(_bytes(pattern)))

    def redact(self, text: str) -> str:
        for pattern in self._in_text:
            text = pattern.sub(REDACTED, text)
        return text

    def redact_page(self, body: bytes) -> bytes:
        for pattern in self._in_pages:
            body = pattern.sub(REDACTED.encode(), body)
        return body


def _spellings(char: str) -> str:
    """A pattern for one character as URLs, HTML and scripts may write it."""
    if char.isascii() and char.isalnum():
        return char
    code = ord(char)
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in _bytes(char)),
        f"&#0*{code};|&#x0*{code:x};",
        rf"\\u{code:04x}|\\x{code:02x}",
    ]
    if name := "apos" if char == "'" else codepoint2name.get(code):
        escapes.append(f"&{name};")
    if char == " ":
        escapes.append(r"\+")
    return rf"(?:(?i:{'|'.join(escapes)})|\\?{re.escape(char)})"


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
