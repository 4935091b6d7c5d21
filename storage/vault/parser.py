"""Read a Markdown file of the vault, with a parser other than its writer's."""

import re
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from utils.files import retry_if_locked
from utils.records.compiled import Flavor

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_BLOCK_ID = re.compile(r"(?:^|\s)\^([A-Za-z0-9-]+)\Z")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Links are reported as the file spells them."""
        return url


@cache
def _parser() -> MarkdownIt:
    # The parser drops whatever lies deeper than `maxNesting`, in silence.
    parser = _Parser("commonmark", {"maxNesting": 200})
    parser.enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    return parser


class VaultFile:
    """A parsed Markdown file of the vault.

    `block_ids` are Obsidian's `^id` marks, which in that flavour are taken out
    of `tokens`.
    """

    def __init__(self, text: str, flavor: Flavor) -> None:
        self.tokens = _parser().parse(without_front_matter(text))
        self.block_ids = self._take_ids(strips=flavor == "obsidian")

    @cached_property
    def has_math(self) -> bool:
        return any(
            each.type.startswith("math_")
            for token in self.tokens
            for each in (token, *(token.children or ()))
        )

    def _take_ids(self, *, strips: bool) -> set[str]:
        """A mark ends a paragraph, and does not work inside a call-out."""
        found = set()
        quotes = 0
        for before, token in pairwise(self.tokens):
            if before.tag == "blockquote":
                quotes += before.nesting
            if before.type != "paragraph_open" or not token.children:
                continue
            if mark := _BLOCK_ID.search(token.content):
                if strips:
                    last = token.children[-1]
                    last.content = _BLOCK_ID.sub("", last.content)
                if not quotes:
                    found.add(mark[1])
        return found


def without_front_matter(text: str) -> str:
    """Blank lines take its place, so that the line numbers stay true."""
    return FRONT_MATTER.sub(lambda head: "\n" * head[0].count("\n"), text)


def read_text(path: Path) -> str:
    return retry_if_locked(
        lambda: path.read_text("utf-8-sig", errors="replace")
    )


def plain_text(inline: Token) -> str:
    """The words of a heading or a paragraph, without markup."""
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type != "html_inline"
    )
