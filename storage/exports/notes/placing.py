"""Puts notes and anchors into a page that may be in another flavour."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from storage.vault.merge.alignment import align
from storage.vault.parser import VaultFile, without_front_matter
from storage.vault.plain_text.lines import plain_lines

_LIST_TOKENS = ("bullet_list", "ordered_list", "list_item")


class Insertion(NamedTuple):
    """A note, or an anchor, for a line of the vault's file, counted from 0."""

    line: int
    markdown: str
    is_anchor: bool = False


class _LineRange(NamedTuple):
    start: int
    end: int
    list_depth: int


class PagePositions:
    """Finds the place in an exported page of each line of the vault's file.

    The two are compared by their words, which both flavours have alike.
    """

    def __init__(self, in_vault: str, notes: set[int], exported: str) -> None:
        self._text = exported
        mine = {n: w for n, w in _words(in_vault).items() if n not in notes}
        ours = _words(exported)
        pairs = align([*mine.values()], [*ours.values()])
        my_lines, our_lines = [*mine], [*ours]
        self._from = [my_lines[at] for at in pairs.values()]
        self._to = [our_lines[at] for at in pairs]
        self._blocks = _blocks(exported)

    def line_for(self, line: int) -> int:
        """The exported line of the nearest text at or above a vault line."""
        above = bisect(self._from, line)
        if above:
            return self._to[above - 1]
        # What stands above the title goes below it.
        return self._to[0] if self._to else self._text.count("\n")

    def with_insertions(self, insertions: Iterable[Insertion]) -> str:
        added: dict[int, list[str]] = defaultdict(list)
        lines = self._text.split("\n")
        for line, markdown, is_anchor in sorted(insertions):
            at, depth = self._place(self.line_for(line), is_anchor=is_anchor)
            if depth:
                # Only at the top level does a call-out have a kind.
                markdown = markdown.removeprefix("> [!NOTE]\n")
            indented = ("    " * depth + x for x in markdown.split("\n"))
            added[at] += ["", *indented, ""]
        for at in sorted(added, reverse=True):
            lines[at:at] = added[at]
        return "\n".join(lines)

    def _place(self, line: int, *, is_anchor: bool) -> tuple[int, int]:
        """An anchor goes before the line's block, and a note after it."""
        blocks = self._blocks
        at = bisect(blocks, line, key=lambda block: block.start) - 1
        if at < 0:
            return line, 0
        if is_anchor:
            # An anchor between two items would start a new list.
            while at and blocks[at].list_depth and blocks[at - 1].list_depth:
                at -= 1
            return blocks[at].start, 0
        goes_on = any(each.list_depth for each in blocks[at + 1 : at + 2])
        return blocks[at].end, blocks[at].list_depth * goes_on


def _words(text: str) -> dict[int, str]:
    """By line. A picture without a caption counts as a word."""
    text = without_front_matter(text)
    pairs = zip(plain_lines(text).lines, text.split("\n"), strict=False)
    return {
        at: words or "(picture)"
        for at, (words, source) in enumerate(pairs)
        if words or "![" in source
    }


def _blocks(text: str) -> list[_LineRange]:
    """The blocks at the top level, and those directly inside list items."""
    found: list[_LineRange] = []
    open_lists = open_tables = 0
    for token in VaultFile(text, "portable").tokens:
        if token.type.startswith(_LIST_TOKENS):
            open_lists += token.nesting
        elif token.map and open_tables > 0:
            # An HTML table with Markdown in its cells is still one block.
            found[-1] = found[-1]._replace(end=token.map[1])
        elif token.map and token.level == open_lists:
            # A list and its item are two levels of tokens.
            found.append(
                _LineRange(token.map[0], token.map[1], open_lists // 2)
            )
        if token.type == "html_block":
            html = token.content
            open_tables += html.count("<table") - html.count("</table")
    return found
