"""A page's own table of contents: a list that only repeats its headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it.token import Token

from storage.vault.parser import VaultFile, plain_text
from utils.text import letters

_LINK_IN_A_LIST = re.compile(r"^[ >]*(?:-|\d+\.) .*\]\(#", re.MULTILINE)
_NUMBER = re.compile(r"^\d+(?:\.\d+)*[.\s]")
_ANCHOR = re.compile(r'<a id="[^"]*"></a>')
_LABEL = re.compile(
    "(?:tableof|page)?contents?|toc|(?:on|in)this(?:page|article|section)"
    "|(?:この)?(?:ページ|章|節)?[の内]*(?:目次|もくじ)|項目|目录|目錄|목차"
    "|inhalt(?:sverzeichnis)?|sommaire|tabledesmatières|índice|indice"
)


def own_contents(tokens: list[Token]) -> Iterator[range]:
    """The places in `tokens` of each such list, with its label.

    The list comes before the page's first section, names every section, and
    is labelled as contents or follows the title directly. Any other list is
    part of the text, even if it links to headings.
    """
    titles = [
        (at, int(token.tag[1]), tokens[at + 1])
        for at, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    headings = {_words(inline): _links(inline) for _, _, inline in titles}
    later = [each for each in titles[1:] if not _is_label(each[2])]
    if not later:
        return
    top_level = min(level for _, level, _ in later)
    needed = {_words(inline) for _, n, inline in later if n == top_level}
    starts = [
        at for at, t in enumerate(tokens) if not t.level and t.nesting >= 0
    ]
    blocks = list(map(range, starts, [*starts[1:], len(tokens)]))
    for before, block in pairwise(blocks):
        if block.start > later[0][0]:
            return
        kind = tokens[block.start].tag
        inside = [t for t in tokens[block.start : block.stop] if not t.nesting]
        is_box = kind == "blockquote" and any(map(_is_label, inside[:1]))
        entries = inside[is_box:]
        if not (
            (is_box or kind in ("ul", "ol"))
            and needed <= set(map(_words, entries))
            and all(_is_entry(each, headings) for each in entries)
        ):
            continue
        if tokens[before.start].tag == "p" and _is_label(tokens[before[1]]):
            yield range(before.start, block.stop)
        elif is_box or (before.start == titles[0][0] and entries[1:]):
            yield block


def without_own_contents(text: str) -> str:
    """For portable Markdown. Anchors stay, as links may point at them."""
    if not _LINK_IN_A_LIST.search(text):
        return text
    tokens = VaultFile(text, "portable").tokens
    lines = text.split("\n")
    for found in reversed(list(own_contents(tokens))):
        maps = [span for at in found if (span := tokens[at].map)]
        start, end = maps[0][0], max(span[1] for span in maps)
        anchors = "".join(_ANCHOR.findall("".join(lines[start:end])))
        lines[start:end] = [anchors, ""] if anchors else []
    return "\n".join(lines)


def _words(inline: Token) -> str:
    return letters(_NUMBER.sub("", plain_text(inline).strip()))


def _is_label(token: Token) -> bool:
    return bool(_LABEL.fullmatch(_words(token)))


def _links(inline: Token) -> set[str]:
    children = inline.children or ()
    return {str(c.attrs["href"]) for c in children if c.type == "link_open"}


def _is_entry(token: Token, headings: dict[str, set[str]]) -> bool:
    """It links within the page, or where its heading links too."""
    links, of_heading = _links(token), headings.get(_words(token))
    if not links or of_heading is None:
        return False
    return all(link.startswith("#") for link in links - of_heading)
