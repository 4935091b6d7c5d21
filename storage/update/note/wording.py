"""The pieces that a note is written with. A site's words stay words."""

from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from storage.mirror import Mirror
from storage.naming.namesakes import qualifiers
from storage.update.changes import Change
from storage.update.note.edits import Edit, Swap
from utils.escaping import code_span, escape, one_line
from utils.records.compiled import CompiledPage, Reference, slot
from utils.urls import page_key

_QUOTED = 160
_CONTEXT = 25
_MOST_LINES = 60


class Wording:
    """Collects the references of the links that it gives."""

    def __init__(self, mirror: Mirror) -> None:
        self._db = mirror.db
        self._qualifiers = qualifiers(mirror.tree())
        self._references: list[Reference] = []

    def compile(self, lines: Sequence[str]) -> CompiledPage:
        markdown = "\n".join(lines).strip("\n") + "\n"
        return CompiledPage("", markdown, tuple(self._references))

    def link(self, text: str, url: str, section: str = "") -> str:
        self._references.append(Reference(url, section))
        return f"[{escape(text)}]({slot('r', len(self._references) - 1)})"

    def page(self, url: str) -> str:
        key = page_key(url)
        title = self._db.value("SELECT title FROM pages WHERE key = ?", key)
        if title and (qualifier := self._qualifiers.get(key)):
            title += f" ({qualifier})"
        return self.link(title or url, url)

    def some_pages(self, changes: Sequence[Change], most: int) -> str:
        links = [self.page(change.url) for change in changes[:most]]
        return with_rest(links, len(changes))

    def file(self, path: str) -> str:
        query = "SELECT url FROM pages WHERE path = ?"
        url = self._db.value(query, path.removeprefix("output/"))
        return self.page(url) if url else code(path)


def code(text: str) -> str:
    return code_span(one_line(text))


def with_rest(shown: Sequence[str], total: int) -> str:
    more = total - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def listed(items: Sequence[str]) -> list[str]:
    """A list, cut where the report does better."""
    lines = [f"- {item}" for item in items[:_MOST_LINES]]
    if more := len(items) - len(lines):
        lines.append(f"- And {more:,} more, which the full report lists.")
    return lines


def tell_swap(swap: Swap) -> str:
    told = _tell(swap.old, swap.new)
    return f"In links: {told}" if swap.in_link else told


def tell_edit(edit: Edit) -> str:
    """Both sides, from a little ahead of where they part."""
    old, new = edit.old, edit.new
    ahead = Prefix.similarity(old, new)
    behind = Postfix.similarity(old[ahead:], new[ahead:])
    start, spare = max(ahead - _CONTEXT, 0), max(behind - _CONTEXT, 0)
    return _tell(
        *(
            "…" * bool(start) + x[start : len(x) - spare] + "…" * bool(spare)
            for x in (old, new)
        )
    )


def _tell(old: str, new: str) -> str:
    if old and new:
        return f"{_quote(old)} → {_quote(new)}"
    return f"added {_quote(new)}" if new else f"removed {_quote(old)}"


def _quote(text: str) -> str:
    text = text[:_QUOTED] + "…" * (len(text) > _QUOTED)
    # Escapes would make the note hard to read as it is written.
    return f"“{text}”" if escape(text) == text else code(text)
