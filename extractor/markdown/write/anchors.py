"""Names a page's link targets in the way that each flavour can reach them."""

import re
import unicodedata
from collections import Counter

from extractor.markdown.model import CODE, HeadingBlock, plain_text
from utils.escaping import escape_page_text
from utils.records.compiled import Flavor

Names = tuple[str, ...]

# What Obsidian leaves out when it compares a link with a heading.
_SEPARATORS = re.compile(r"[\s!-&(-,./:-@\[-^`{-~]+")
_NOT_IN_LINKS = re.compile(r"(?:[\s#|^:\[\]\\]|%%)+")
_NOT_IN_SLUGS = re.compile(r"[^\w -]")
_NUMBERED = re.compile(r"(id|index-|i)\d+")


def _dotted(text: str) -> str:
    return _SEPARATORS.sub(".", text).strip(".").lower()


def _source_text(title: HeadingBlock, flavor: Flavor) -> str:
    """A heading's Markdown, with a space for each delimiter."""
    return " ".join(
        run.text if CODE in run.marks else escape_page_text(run.text, flavor)
        for run in title.runs
        if run.kind == "text"
    )


def heading_paths(titles: list[HeadingBlock]) -> dict[int, str]:
    """The shortest `Parent#Child` that leads Obsidian to each heading.

    For each part of a path it takes the next heading that has the part's
    text and lies deeper than the heading before.
    """
    paths: dict[int, str] = {}
    latest: dict[str, dict[int, int]] = {}
    # Each open heading: its place, level and path, if it has one.
    parents: list[tuple[int, int, str]] = []
    for at, title in enumerate(titles):
        text = _NOT_IN_LINKS.sub(" ", _source_text(title, "obsidian")).strip()
        key = _dotted(text)
        while parents and parents[-1][1] >= title.level:
            parents.pop()
        twins = latest.setdefault(key, {})
        path = ""
        if key and _is_literal(title):
            path = "" if twins else text
            for place, level, parent in reversed(parents):
                rivals = (n for deep, n in twins.items() if deep > level)
                if not path and parent and max(rivals, default=-1) < place:
                    path = f"{parent}#{text}"
        twins[title.level] = at
        parents.append((at, title.level, path))
        paths[id(title)] = path
    return paths


def _is_literal(title: HeadingBlock) -> bool:
    """Whether its Markdown holds no tag or address beside its text."""
    return all(
        run.kind == "text"
        and run.marks in ((), (CODE,))
        and (bool(run.marks) or not re.search(r"://|www\.", run.text))
        for run in title.runs
    )


class Fragments:
    """Gives each target of a portable page a fragment of its own."""

    def __init__(self, titles: list[HeadingBlock]) -> None:
        # Renderers give every heading an id too, which must not be shadowed.
        self._owners: dict[str, HeadingBlock | None] = {}
        self._tries: Counter[str] = Counter()
        seen: Counter[str] = Counter()
        for title in titles:
            text = plain_text(title.runs).lower()
            slug = _NOT_IN_SLUGS.sub("", text).replace(" ", "-")
            numbered = f"{slug}-{seen[slug]}" if seen[slug] else slug
            self._owners.setdefault(numbered, title)
            seen[slug] += 1
        # The fragment of each heading, by the `id` of its block.
        self.of_headings = {
            id(title): self._unique(_source_text(title, "portable"), title)
            for title in titles
        }

    def named(self, names: Names) -> str:
        """A new fragment, after the first name that is more than a number."""
        telling = (name for name in names if not _NUMBERED.fullmatch(name))
        return self._unique(next(telling, names[0]), None)

    def _unique(self, text: str, title: HeadingBlock | None) -> str:
        # Python-Markdown takes an apostrophe for the start of a link's title.
        stem = _dotted(text.replace("'", ""))[:120].rstrip(".") or "section"
        stem = "".join(c for c in stem if unicodedata.category(c)[0] != "C")
        while True:
            tries = self._tries[stem]
            self._tries[stem] += 1
            fragment = f"{stem}-{tries}" if tries else stem
            is_own = title is not None and self._owners.get(fragment) is title
            if is_own or fragment not in self._owners:
                self._owners[fragment] = None
                return fragment
