"""Narrows the changes to what the user asked about, and words them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from storage.diff.records import (
    ManualChange,
    PageChange,
    SectionChange,
    SiteChanges,
)
from storage.mirror import Mirror
from storage.vault.plain_text.lines import plain_lines
from utils.terminal import count
from utils.text import folded
from utils.urls import page_key

FOLDER_MOVED = "The pages under {old} are now under {new}."


def about(
    changes: SiteChanges, words: Sequence[str], mirrors: Sequence[Mirror]
) -> SiteChanges:
    """Keep what has every word in its title, headings or changed lines.

    The text of a page that was added or removed is read from `mirrors`.
    """

    def matches(*texts: str) -> bool:
        text = folded("\0".join(texts))
        return all(folded(word) in text for word in words)

    def narrowed(page: PageChange) -> PageChange | None:
        if matches(page.title, *page.files, _whole_text(page, mirrors)):
            return page
        sections = tuple(
            e for e in page.sections if matches(page.title, *_texts(e))
        )
        return replace(page, sections=sections, files=()) if sections else None

    manuals = tuple(
        replace(manual, pages=pages, moved_folders=())
        for manual in changes.manuals
        if (pages := tuple(filter(None, map(narrowed, manual.pages))))
    )
    return replace(changes, manuals=manuals)


def _texts(section: SectionChange) -> list[str]:
    lines = (text for each in section.lines for text in (each.old, each.new))
    return [*section.heading_path, *lines]


def _whole_text(page: PageChange, mirrors: Sequence[Mirror]) -> str:
    key = page_key(page.url)
    for mirror in mirrors if page.change in ("added", "removed") else ():
        if mirror.catalog.page_path(key):
            return "\n".join(plain_lines(mirror.text(key)).lines)
    return ""


def describe(changes: SiteChanges) -> Iterator[str]:
    """The lines for the terminal."""
    for manual in changes.manuals:
        yield from _manual_lines(manual)
        yield ""
    numbers = Counter(p.change for each in changes.manuals for p in each.pages)
    totals = [
        f"{count(n, 'page')} {kind}" for kind, n in sorted(numbers.items())
    ]
    yield ", ".join(totals or ["No page changed"]) + "."


def editions_of(manual: ManualChange) -> str:
    """The old and the new edition, if they differ."""
    if manual.edition in ("", manual.old_edition):
        return ""
    return " → ".join(filter(None, (manual.old_edition, manual.edition)))


def _manual_lines(manual: ManualChange) -> Iterator[str]:
    editions = editions_of(manual)
    yield f"# {manual.name}" + (f" ({editions})" if editions else "")
    for move in manual.moved_folders:
        yield FOLDER_MOVED.format(old=move.old, new=move.new)
    for page in manual.pages:
        yield f"\n## {page.title} ({page.change}): {page.path}"
        if page.old_url:
            yield f"It was at {page.old_url}."
        if page.files:
            yield f"Replaced: {', '.join(page.files)}"
        for section in page.sections:
            if section.heading_path:
                state = f" ({section.change})" * (section.change != "changed")
                yield f"### {' > '.join(section.heading_path)}{state}"
            for line in section.lines:
                if line.old:
                    yield f"- {line.old}"
                if line.new:
                    yield f"+ {line.new}"
