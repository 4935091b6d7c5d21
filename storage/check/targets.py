"""Reads the links in a file, and the fragments that links to it may use."""

import re
import unicodedata
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from storage.vault.hrefs import ABSOLUTE
from storage.vault.parser import FRONT_MATTER, VaultFile, plain_text
from storage.vault.slugs import github_slugs
from utils.records.compiled import Flavor

# Obsidian compares headings with this punctuation turned into spaces.
_IGNORED_BY_OBSIDIAN = re.compile(r"[\s!-&(-,./:-@\[-^`{-~]+")
_WIKILINK = r"(!?)\[\[([^\[\]|\n]+?)\\?(?:\|[^\[\]\n]*)?\]\]"
_IN_TEXT = re.compile(rf"(?<!\\){_WIKILINK}(?!\()")
_IN_PROPERTY = re.compile(rf"""(?<=["']){_WIKILINK}(?=["'])""")
_LITERAL = re.compile(r"(?<!\\)(`+|\$+|%%).*?\1", re.DOTALL)


class VaultLink(NamedTuple):
    """A link or an image in a file of the vault, as the file spells it."""

    line: int
    destination: str
    is_image: bool
    is_wiki: bool = False

    def __str__(self) -> str:
        return f"[[{self.destination}]]" if self.is_wiki else self.destination

    def parts(self) -> tuple[str, str]:
        """The file and the fragment, decoded."""
        name, _, fragment = self.destination.partition("#")
        if not self.is_wiki:
            name, fragment = unquote(name.partition("?")[0]), unquote(fragment)
        return unicodedata.normalize("NFC", name.rstrip()), fragment


class FragmentTargets:
    """The anchors, headings and block ids that links can reach in one file.

    Unlike the file's tokens, they are small enough to keep for every file.
    """

    def __init__(self, file: VaultFile, flavor: Flavor, ids: set[str]) -> None:
        self._flavor = flavor
        headings = [
            (token, inline)
            for token, inline in pairwise(file.tokens)
            if token.type == "heading_open"
        ]
        self._block_ids = {each.lower() for each in file.block_ids}
        self._headings = [
            (int(token.tag[1]), _as_obsidian_compares(inline.content))
            for token, inline in headings
            if token.level == 0
        ]
        if flavor != "obsidian":
            texts = (plain_text(inline) for _, inline in headings)
            self._ids = ids.union(github_slugs(texts))

    def why_unreachable(self, link: VaultLink) -> str:
        """The reason that a link's fragment leads nowhere, or ""."""
        fragment = link.parts()[1]
        if self._flavor != "obsidian" and not link.is_wiki:
            found = fragment in self._ids
            return "" if found else "no anchor or heading has this id"
        if fragment.startswith("^"):
            found = fragment[1:].lower() in self._block_ids
            return "" if found else "no block outside a call-out has this id"
        return "" if self._has_path(fragment) else "no heading has this text"

    def _has_path(self, fragment: str) -> bool:
        """In `#Parent#Child`, each is the first deeper one after the last."""
        headings = iter(self._headings)
        depth = 0
        for name in filter(None, fragment.split("#")):
            wanted = _as_obsidian_compares(name)
            found = (n for n, text in headings if n > depth and text == wanted)
            if not (depth := next(found, 0)):
                return False
        return True


def _as_obsidian_compares(heading: str) -> str:
    return _IGNORED_BY_OBSIDIAN.sub(" ", heading).strip().lower()


class LinkScanner(HTMLParser):
    """Collects `links` and `ids` from Markdown and the HTML within it.

    Links to the web are left out. `links` include the `[[wikilinks]]` in
    the properties. Those in the text are kept apart, as we write none there.
    """

    def __init__(self, text: str, file: VaultFile) -> None:
        super().__init__()
        head = FRONT_MATTER.match(text)
        self.links = [*_wikilinks(_IN_PROPERTY, head[0] if head else "", 1)]
        self.wikilinks_in_text: list[VaultLink] = []
        self.ids: set[str] = set()
        self._line = line = 0
        for block in file.tokens:
            if block.map:
                self._line = line = block.map[0] + 1
            if block.type == "inline" and "[[" in block.content:
                prose = _LITERAL.sub(
                    lambda code: "\n" * code[0].count("\n"), block.content
                )
                self.wikilinks_in_text += _wikilinks(_IN_TEXT, prose, line)
            for token in (block, *(block.children or ())):
                self._line += token.type.endswith("break")
                if token.type.startswith("html_"):
                    self.reset()
                    self.feed(token.content)
                elif token.type in ("link_open", "image"):
                    attributes = [(k, str(v)) for k, v in token.attrs.items()]
                    self.handle_starttag(token.tag, [*attributes])

    def handle_starttag(
        self, tag: str, attrs: list[tuple[str, str | None]]
    ) -> None:
        for name, value in attrs:
            if not value:
                continue
            if name == "id" or (tag, name) == ("a", "name"):
                self.ids.add(value)
            elif name in ("href", "src") and not ABSOLUTE.match(value):
                self.links.append(VaultLink(self._line, value, name == "src"))


def _wikilinks(
    pattern: re.Pattern[str], text: str, line: int
) -> Iterator[VaultLink]:
    for found in pattern.finditer(text):
        at = line + text.count("\n", 0, found.start())
        yield VaultLink(at, found[2].strip(), bool(found[1]), is_wiki=True)
