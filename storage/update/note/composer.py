"""The note's text: what needs attention, what recurs, then each manual."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest

from storage.check import Finding
from storage.db.manuals import Manual
from storage.mirror import Mirror
from storage.navigation.folders import above, folder_of
from storage.update.changes import Change
from storage.update.note.news import changed_sections, sift
from storage.update.note.wording import (
    Wording,
    code,
    listed,
    tell_edit,
    tell_swap,
    with_rest,
)
from storage.vault.hrefs import absolute
from storage.vault.plain_text.lines import plain_line
from utils.escaping import escape
from utils.records.compiled import CompiledPage
from utils.terminal import count
from utils.urls import page_key

# So many of the most changed pages are quoted from, and so much of each.
_QUOTED_PAGES, _QUOTES = 40, 3
_SECTIONS, _EXAMPLES = 6, 5
_LEFT = {
    "edited": "you edited it, so it is still at the old release",
    "foreign": "a file of yours has this name",
    "withdrawn": "you edited it, and the mirror no longer has it",
}
_NOT_UPDATED = {
    "held": "Seem to be gone from the site, and were kept",
    "unchecked": "Could not be checked, and stay as they were",
}


class Composer:
    def __init__(self, mirror: Mirror, changes: Sequence[Change]) -> None:
        self._mirror, self._changes = mirror, changes
        self._wording = Wording(mirror)
        self._news = sift([each for each in changes if each.diff])
        self._sizes = {
            url: sum(edit.size for edit in edits)
            for url, edits in self._news.edits.items()
        }
        self._quoted = nlargest(
            _QUOTED_PAGES, self._sizes, key=self._sizes.__getitem__
        )

    def compose(
        self,
        opening: list[str],
        broken: Sequence[Finding],
        old_editions: Mapping[str, str],
    ) -> CompiledPage:
        lines = opening
        for heading, items in (
            ("Needs your attention", list(self._attention(broken))),
            ("On many pages", list(self._recurring())),
        ):
            lines += ["", f"## {heading}", "", *listed(items)] if items else []
        editions = self._mirror.editions.of_manuals()
        for manual, changes in self._by_manual():
            old = old_editions.get(manual.root, "")
            new = editions[manual.root].name if manual.root in editions else ""
            body = list(self._manual(changes))
            if new and new != old:
                shown = " → ".join(map(escape, filter(None, (old, new))))
                body[:0] = ["", f"Edition: {shown}"]
            if changes or (old and body):
                lines += ["", f"## {escape(manual.title)}"]
                lines += body or ["", "Only changes that are told above."]
        return self._wording.compile(lines)

    def _attention(self, broken: Sequence[Finding]) -> Iterator[str]:
        wording, conflicts = self._wording, self._mirror.writer.conflicts
        for change, headline in _NOT_UPDATED.items():
            if found := [c for c in self._changes if c.change == change]:
                yield f"{headline}: {wording.some_pages(found, _EXAMPLES)}."
        for path in conflicts.with_call_outs():
            yield (
                f"{wording.file(path)}: you and the site changed the same "
                "lines. Your version is in a call-out; delete that when done."
            )
        for each in broken:
            yield (
                f"{wording.file(each.file)}, line {each.line}: your link "
                f"{code(each.link)} no longer leads anywhere."
            )
        for page in filter(self._has_shrunk, self._changes):
            # Its title may be gone too, so the path says which page it was.
            yield (
                f"{wording.page(page.url)} ({code(page.path)}) lost most "
                "of its text. See that the site meant it."
            )
        for path, reason in conflicts.all():
            yield f"{wording.file(path)}: {_LEFT[reason]}."

    def _has_shrunk(self, change: Change) -> bool:
        """A block page in the place of one page is too few for a wall."""
        edits = self._news.edits.get(change.url, ())
        if change.change != "changed" or not edits:
            return False
        page = self._mirror.compiled(page_key(change.url))
        left = sum(len(plain_line(x)) for x in page.fill(absolute).split("\n"))
        return sum(len(each.old) - len(each.new) for each in edits) > left

    def _recurring(self) -> Iterator[str]:
        some_pages = self._wording.some_pages
        for swap, pages in self._news.recurring.items():
            told = tell_swap(swap)
            where = f"{count(len(pages), 'page')}: {some_pages(pages, 3)}"
            yield f"{told[0].upper()}{told[1:]}, on {where}"

    def _by_manual(self) -> list[tuple[Manual, list[Change]]]:
        """With the most changed first."""
        manuals = {each.root: each for each in self._mirror.manuals.all()}
        grouped: dict[str, list[Change]] = {root: [] for root in manuals}
        for change in self._page_changes():
            key = page_key(change.new_url or change.url)
            root = self._mirror.manuals.root_of(key) or folder_of(key)
            while root and root not in manuals:
                root = above(root)
            grouped.setdefault(root, []).append(change)
        others = Manual("", "", "", "Other pages", 0)
        return sorted(
            ((manuals.get(root, others), c) for root, c in grouped.items()),
            key=lambda group: (
                -sum(self._sizes.get(each.url, 0) for each in group[1]),
                -len(group[1]),
            ),
        )

    def _page_changes(self) -> Iterator[Change]:
        """An asset that was replaced counts for the pages that show it."""
        showing: set[str] = set()
        for change in self._changes:
            if change.kind == "page" and change.change not in _NOT_UPDATED:
                yield change
            elif change[:2] == ("changed", "asset"):
                key = page_key(change.url)
                showing.update(self._mirror.catalog.readers_of(key))
        yield from (Change("pictured", "page", u, "") for u in sorted(showing))

    def _manual(self, changes: Sequence[Change]) -> Iterator[str]:
        wording = self._wording
        by_kind = defaultdict(list)
        for change in changes:
            by_kind[change.change].append(change)
        urls = {each.url for each in by_kind["changed"]}
        items = [
            *(f"New: {wording.page(c.url)}" for c in by_kind["added"]),
            *(
                f"Removed: {escape(c.title)} ({code(c.path)})"
                for c in by_kind["removed"]
            ),
            *(
                f"Moved: {wording.page(c.new_url)}, from {code(c.url)}"
                for c in by_kind["moved"]
            ),
        ]
        worded = sorted(
            urls & self._sizes.keys(), key=lambda u: (-self._sizes[u], u)
        )
        lines = listed(items) + listed(list(map(self._changed, worded)))
        for headline, pages in (
            ("Images or downloads replaced", by_kind["pictured"]),
            (
                "Changed only in links or layout",
                [
                    each
                    for each in by_kind["changed"]
                    if each.url in self._news.slight
                ],
            ),
        ):
            if pages:
                lines.append(f"- {headline}: {wording.some_pages(pages, 10)}")
        yield from ["", *lines] if lines else ()

    def _changed(self, url: str) -> str:
        edits = self._news.edits[url]
        page = self._mirror.compiled(page_key(url))
        sections = changed_sections(page, edits)
        links = [
            self._wording.link(text, url, name)
            for name, text in sections[:_SECTIONS]
        ]
        line = f"**{self._wording.page(url)}**"
        if links:
            line += ": " + with_rest(links, len(sections))
        # A new heading shows again in the page's own list of contents.
        headings = {text for _, text in sections}
        telling = [e for e in edits if e.old or e.new not in headings]
        quotes = list(dict.fromkeys(map(tell_edit, telling[: 3 * _QUOTES])))
        most = _QUOTES if url in self._quoted else 0
        return "\n    - ".join([line, *quotes[:most]])
