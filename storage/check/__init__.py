"""Finds what is broken in the vault as it is on disk.

This module imports no Markdown parser, so that a crawl can use `Finding`.
"""

from typing import Literal, NamedTuple

from utils.escaping import one_line

Kind = Literal[
    "dead-link", "dead-fragment", "missing-asset", "lost-text", "missing-page"
]


class Finding(NamedTuple):
    """One dead link, missing file or piece of lost text.

    `file` is relative to the mirror's folder, or is a site index's URL.
    `line` is 0 if there is no line to name.
    """

    file: str
    line: int
    kind: Kind
    link: str
    cause: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        parts = (place, self.kind.replace("-", " "), self.link, self.cause)
        return one_line(": ".join(filter(None, parts)))
