"""Keeps the run's secrets out of everything that is shown or stored."""

import re
from html.entities import codepoint2name

REDACTED = "[redacted]"
_TAG = "<[^<>]{1,300}>"
_SHORTEST = 4
_SHORTEST_IN_PAGES = 8


class Secrets:
    """The run's passwords and tokens, and the means to redact them."""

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
            characters = list(map(_spellings, each))
            self._in_text.append(re.compile("".join(characters)))
            # Removing a plain word or number would damage the manual.
            if len(each) >= _SHORTEST_IN_PAGES and not (
                each.isalpha() or each.isdigit()
            ):
                # A highlighter may cut it into tokens.
                pattern = f"(?:{_TAG})*".join(characters)
                self._in_pages.append(re.compile(_bytes(pattern)))

    def redact(self, text: str) -> str:
        for pattern in self._in_text:
            text = pattern.sub(REDACTED, text)
        return text

    def redact_page(self, body: bytes) -> bytes:
        if self._in_pages and body.startswith((b"\xff\xfe", b"\xfe\xff")):
            text = body.decode("utf-16", errors="replace")
            cleaned = self.redact_stored(text)
            return body if cleaned == text else cleaned.encode("utf-16")
        for pattern in self._in_pages:
            body = pattern.sub(_redacted_with_tags, body)
        return body

    def redact_stored(self, text: str) -> str:
        """Redact a text as a page is redacted: plain words are left alone."""
        return self.redact_page(_bytes(text)).decode(errors="surrogateescape")

    def is_in(self, text: str) -> bool:
        return self.redact_stored(text) != text

    def without(self, url: str) -> str:
        """A URL without the query parameters that hold a secret."""
        if not self.is_in(url):
            return url
        path, _, query = url.partition("?")
        kept = [part for part in query.split("&") if self.redact(part) == part]
        return "?".join(filter(None, (self.redact(path), "&".join(kept))))


def _redacted_with_tags(secret: re.Match[bytes]) -> bytes:
    return REDACTED.encode() + b"".join(re.findall(_TAG.encode(), secret[0]))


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
