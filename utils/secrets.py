"""Keeps the run's secrets out of everything that is shown or stored."""

import html
from urllib.parse import quote, quote_plus

REDACTED = "[redacted]"
_SHORTEST = 4
_SHORTEST_IN_PAGES = 8


class Secrets:
    def __init__(self) -> None:
        self._spellings: list[str] = []
        self._in_pages: list[bytes] = []

    def add(self, secret: str, *, in_pages: bool = True) -> None:
        """With `in_pages`, also take it out of pages that echo it."""
        secret = secret.strip()
        if len(secret) < _SHORTEST:
            return
        spellings = {
            secret,
            quote(secret, safe=""),
            quote_plus(secret),
            html.escape(secret),
        }
        self._spellings = sorted({*self._spellings, *spellings}, key=len)[::-1]
        # Removing a plain word or number from a manual would damage its text.
        is_plain = secret.isalpha() or secret.isdigit()
        if in_pages and len(secret) >= _SHORTEST_IN_PAGES and not is_plain:
            encoded = {spelling.encode() for spelling in spellings}
            self._in_pages = sorted({*self._in_pages, *encoded}, key=len)[::-1]

    def redact(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, REDACTED)
        return text

    def redact_page(self, body: bytes) -> bytes:
        for spelling in self._in_pages:
            body = body.replace(spelling, REDACTED.encode())
        return body
