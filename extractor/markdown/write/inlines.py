"""Nests a line's runs into Pandoc inlines."""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal

from extractor.markdown.model import CODE, LINK, Run
from extractor.markdown.pandoc.ast import (
    NO_ATTRIBUTES,
    Node,
    attributes,
    joined,
    node,
    raw,
)
from extractor.markdown.read.references import direct_destination
from utils import escaping
from utils.records.compiled import Flavor

Place = Literal["paragraph", "heading", "cell"]

_EMPHASIS = {"strong": "Strong", "em": "Emph", "del": "Strikeout"}
_DELIMITERS = {"strong": "**", "em": "**", "del": "~~"}
_BOTH = (("strong", "em"), ("em", "strong"))
_EDGE_TILDE = re.compile(r"^~(?!/)|~$")
_CLOSING_HASH = re.compile(r"[A-Za-z0-9]#$")
# Pandoc escapes these, though they start a list only in its own dialect.
_COUNTED = re.compile(r"\(?\w+[.)]")
_URL_CHAR = r"[\w\-.~:/?#@!$&+,;=%]"
_BARE_URL = re.compile(
    rf"(?<![\w./@-])((?:https?://|ftp://|www\.)[A-Za-z0-9]"
    rf"(?:{_URL_CHAR}|\({_URL_CHAR}*\))*(?<![.,:;!?~_]))",
    re.ASCII,
)


class InlineWriter:
    """Turns the runs of a line into Pandoc inlines.

    `anchor` gives the slot, if any, for the names of a run.
    """

    def __init__(
        self, flavor: Flavor, anchor: Callable[[tuple[str, ...]], str]
    ) -> None:
        self.has_mathml = False
        self._flavor = flavor
        self._anchor = anchor
        self._runs: list[Run] = []
        self._place: Place = "paragraph"
        self._unpaired: str | None = None

    def write(self, runs: list[Run], place: Place) -> list[Node]:
        self._runs, self._place = runs, place
        self._unpaired = None
        return self._nest(0, len(runs), 0)

    def mathml(self, source: str, style: str) -> Node:
        self.has_mathml = True
        settings = attributes("mathml", source=source, style=style)
        return node("Span", (settings, ()))

    def _nest(self, start: int, stop: int, depth: int) -> list[Node]:
        """The inlines for runs that share their first `depth` marks."""
        runs = self._runs
        nodes: list[Node] = []
        at = start
        while at < stop:
            run, end = runs[at], at + 1
            own, names = run.marks[depth : depth + 1], run.names
            while own and end < stop and runs[end].marks[depth:][:1] == own:
                names += runs[end].names
                end += 1
            mark = own[0] if own else ""
            if names and not depth and (slot := self._anchor(names)):
                nodes.append(raw(slot))
            if not mark:
                self._leaf(at, nodes)
            elif mark == CODE:
                nodes.append(self._code(at, end))
            elif mark[0] == LINK:
                label = self._nest(at, end, depth + 1)
                link = (NO_ATTRIBUTES, label, (mark[1:], ""))
                nodes.append({"t": "Link", "c": link})
            elif mark in _EMPHASIS and self._is_delimited(at, end, depth):
                inner = self._nest(at, end, depth + 1)
                nodes.append({"t": _EMPHASIS[mark], "c": inner})
            else:
                inner = self._nest(at, end, depth + 1)
                nodes += (raw(f"<{mark}>"), *inner, raw(f"</{mark}>"))
            at = end
        return joined(nodes)

    def _leaf(self, at: int, nodes: list[Node]) -> None:
        run = self._runs[at]
        if run.kind == "text":
            self._text(at, nodes)
        elif run.kind == "break":
            nodes.append(raw("<br>"))
        elif run.kind == "html":
            nodes.append(raw(run.text))
        elif run.kind == "note":
            nodes.append(raw(f"[^{run.text}]"))
        elif run.kind == "image":
            alt = [raw(self._escape(run.text, in_link=True))]
            nodes.append(node("Image", (NO_ATTRIBUTES, alt, (run.target, ""))))
        else:
            self._math(at, nodes)

    def _math(self, at: int, nodes: list[Node]) -> None:
        runs = self._runs
        # GitHub takes dollars for math only between spaces or punctuation.
        if at and runs[at - 1].text[-1:] not in ("", " ", "("):
            nodes.append(raw(" "))
        if runs[at].kind == "mathml":
            nodes.append(self.mathml(runs[at].text, self._place))
        else:
            tex = escaping.safe_tex(runs[at].text, self._place == "cell")
            nodes.append(raw(f"${tex}$"))
        after = runs[at + 1] if at + 1 < len(runs) else None
        if after and after.kind == "text" and after.text[0] not in " .,;:)":
            nodes.append(raw(" "))

    def _text(self, at: int, nodes: list[Node]) -> None:
        run = self._runs[at]
        text = run.text
        if not escaping.needs_care(text):
            guarded = self._guard_ends(text, at)
            is_plain = guarded == text and (at or not _COUNTED.match(text))
            nodes.append({"t": "Str", "c": text} if is_plain else raw(guarded))
        elif run.is_linked:
            nodes.append(raw(self._guard_ends(self._escape(text, True), at)))
        else:
            self._text_with_addresses(at, nodes)

    def _text_with_addresses(self, at: int, nodes: list[Node]) -> None:
        """Escapes a run's text, and makes a link of each address in it."""
        pieces = _BARE_URL.split(self._runs[at].text)
        for index, piece in enumerate(pieces):
            if index % 2:
                nodes.append(self._bare_link(piece))
            elif piece:
                ends_run = index + 1 == len(pieces)
                is_last = ends_run and at + 1 == len(self._runs)
                escaped = self._escape(piece, is_last=is_last)
                if not ends_run and escaped.endswith("!"):
                    escaped = escaped[:-1] + escaping.entity("!")
                nodes.append(raw(self._guard_ends(escaped, at, index == 0)))

    def _bare_link(self, url: str) -> Node:
        full = f"http://{url}" if url.startswith("www.") else url
        label = [raw(self._escape(url, in_link=True))]
        target = (direct_destination(full), "")
        return node("Link", (NO_ATTRIBUTES, label, target))

    def _escape(
        self, text: str, in_link: bool = False, is_last: bool = False
    ) -> str:
        if self._unpaired is None:
            # An anchor escapes its heading without the line at hand. And
            # Obsidian's backslash hides nothing from a search.
            is_spared = self._place != "heading" and self._flavor == "portable"
            self._unpaired = _unpaired(self._runs) if is_spared else ""
        # Nothing follows the line's last bracket that could make it a link.
        end = " " * (is_last and text[-1] == "]" and self._place != "heading")
        escaped = escaping.escape_page_text(
            text + end, self._flavor, in_link, self._unpaired
        ).removesuffix(end)
        if self._place == "cell":
            # After a backslash, parsers disagree on what "\|" means.
            return escaped.replace("\\|", "\\&#124;").replace("|", "\\|")
        return escaped

    def _guard_ends(self, text: str, at: int, first: bool = True) -> str:
        """Escapes what is markup only beside this run's neighbours."""
        runs = self._runs
        if first and at == 0:
            if self._place == "paragraph" and not runs[0].marks:
                text = escaping.escape_line_start(text, self._flavor)
        elif first and text[0] in "(:" and runs[at - 1].kind == "note":
            text = escaping.entity(text[0]) + text[1:]
        if text[-1] == "!" and at + 1 < len(runs):
            after = runs[at + 1]
            if after.marks or after.kind == "note":
                return text[:-1] + escaping.entity("!")
        elif self._place == "heading" and _CLOSING_HASH.search(text):
            return text[:-1] + "\\#"
        return text

    def _code(self, start: int, stop: int) -> Node:
        runs = self._runs
        text = "".join([run.text for run in runs[start:stop]])
        if text == "," and start and runs[start - 1].marks[-1:] == (CODE,):
            # It only parts two links in a list of names.
            return {"t": "Str", "c": text}
        text = escaping.inert(text, self._flavor)
        if self._place == "cell" and "|" in text:
            return raw(f"<code>{escaping.escape_html(text)}</code>")
        if "`" not in text and text == text.strip():
            return raw(f"`{text}`")
        return {"t": "Code", "c": (NO_ATTRIBUTES, text)}

    def _is_delimited(self, start: int, stop: int, depth: int) -> bool:
        """Whether CommonMark's flanking rule lets delimiters mark this."""
        runs = self._runs
        before = runs[start - 1] if start else None
        after = runs[stop] if stop < len(runs) else None
        # Bold and italic on the same words share their delimiters.
        pair = runs[start].marks[depth : depth + 2]
        is_both = pair in _BOTH and all(
            run.marks[depth : depth + 2] == pair for run in runs[start:stop]
        )
        within = depth + 1 + is_both
        return _flanks(runs[start], before, depth, within, 0) and _flanks(
            runs[stop - 1], after, depth, within, -1
        )


def _unpaired(runs: list[Run]) -> str:
    """The delimiters that have nothing in the line to pair with."""
    line = "".join(
        run.text
        + "$$" * (run.kind in ("math", "mathml"))
        + "".join(_DELIMITERS.get(mark, "") for mark in run.marks)
        for run in runs
    )
    # GitHub looks past a tilde to judge the delimiter that it touches.
    touches = "**" in line and any(_EDGE_TILDE.search(r.text) for r in runs)
    marks = "$*_" if touches else "$*_~"
    return "".join(char for char in marks if line.count(char) == 1)


def _flanks(
    inner: Run, outer: Run | None, depth: int, within: int, end: int
) -> bool:
    """Whether a delimiter works at one `end` of `inner`, beside `outer`."""
    inside = _edge(inner, within, end)
    if outer is None or outer.marks[:depth] != inner.marks[:depth]:
        outside = " "
    else:
        outside = _edge(outer, depth, -1 - end)
    if inside.isspace() or not inside or not outside:
        return False
    return inside.isalnum() or outside.isspace() or _is_punctuation(outside)


def _edge(run: Run, depth: int, end: int) -> str:
    """The character written at one end of a run; "" for a delimiter."""
    if len(run.marks) > depth:
        return "" if run.marks[depth] in _EMPHASIS else "["
    if run.kind != "text":
        return "["
    char = run.text[end]
    is_url = char.isalnum() and ("://" in run.text or "www." in run.text)
    # An address becomes a link, so it may end in a letter or a bracket.
    return "\N{REPLACEMENT CHARACTER}" if is_url else char


def _is_punctuation(char: str) -> bool:
    if char.isascii():
        return not char.isalnum()
    return unicodedata.category(char)[0] == "P"
