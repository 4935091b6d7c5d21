"""The phrases and links of a note. A site's text is always escaped."""

from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from storage.diff.records import LineChange
from storage.mirror import Mirror
from storage.naming.same_titles import qualifiers
from utils.escaping import code_span, escape, one_line
from utils.labels import label
from utils.records.compiled import CompiledPage, Reference, slot
from utils.urls import page_key

_LONGEST_QUOTE = 160
_CONTEXT = 25
_LONGEST_LIST = 60


class Wording:
    """Words a note in the vault's language, and collects its links."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._language = mirror, mirror.language
        self._qualifiers = qualifiers(mirror.tree())
        self._references: list[Reference] = []

    def say(self, english: str, **values: object) -> str:
        return label(english, self._language, **values)

    def count(self, number: int, noun: str) -> str:
        plural = "" if number == 1 else "s"
        return self.say(f"{{n:,}} {noun}{{s}}", n=number, s=plural)

    def compile(self, lines: Sequence[str]) -> CompiledPage:
        markdown = "\n".join(lines).strip("\n") + "\n"
        return CompiledPage("", markdown, tuple(self._references))

    def link(self, text: str, url: str, section: str = "") -> str:
        self._references.append(Reference(url, section))
        return f"[{escape(text)}]({slot('r', len(self._references) - 1)})"

    def page(self, url: str) -> str:
        key = page_key(url)
        title = self._mirror.catalog.page(key).title
        if title and (qualifier := self._qualifiers.get(key)):
            title += f" ({qualifier})"
        return self.link(title or url, url)

    def some_pages(self, urls: Sequence[str], most: int) -> str:
        return self.with_rest(list(map(self.page, urls[:most])), len(urls))

    def file(self, path: str) -> str:
        name = path.removeprefix("output/")
        url = self._mirror.db.get("pages", "url", path=name)
        return self.page(url) if url else code(path)

    def with_rest(self, shown: Sequence[str], total: int) -> str:
        text, more = ", ".join(shown), total - len(shown)
        if not more:
            return text
        return self.say("{items} and {n:,} more", items=text, n=more)

    def listed(self, items: Sequence[str]) -> list[str]:
        """A list that says so if it is cut."""
        lines = [f"- {item}" for item in items[:_LONGEST_LIST]]
        if more := len(items) - len(lines):
            lines.append("- " + self.say("And {n:,} more.", n=more))
        return lines

    def edit(self, lines: LineChange) -> str:
        """Both sides, from a little before the place where they differ."""
        old, new = lines.old, lines.new
        ahead = Prefix.similarity(old, new)
        behind = Postfix.similarity(old[ahead:], new[ahead:])
        start = ahead - _CONTEXT if ahead > 2 * _CONTEXT else 0
        spare = max(behind - _CONTEXT, 0)
        old, new = (
            "…" * bool(start) + x[start : len(x) - spare] + "…" * bool(spare)
            for x in (old, new)
        )
        if old and new:
            return f"{_quote(old)} → {_quote(new)}"
        told = "Added {text}" if new else "Removed {text}"
        return self.say(told, text=_quote(old or new))


def code(text: str) -> str:
    return code_span(one_line(text))


def _quote(text: str) -> str:
    text = text[:_LONGEST_QUOTE] + "…" * (len(text) > _LONGEST_QUOTE)
    # Escapes would make the note hard to read as it is written.
    return f"“{text}”" if escape(text) == text else code(text)
