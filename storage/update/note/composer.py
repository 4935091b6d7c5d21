"""The text of an update's note: the team's pages, what needs attention, what
changed on many pages, and then each manual."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest

from storage.authorship import Authorship
from storage.check import Finding
from storage.diff.records import ManualChange, PageChange, SiteChanges
from storage.diff.view import editions_of
from storage.mirror import Mirror
from storage.naming.user_links import UserLinks
from storage.update.note.edits import Edit, edits_of, recurring
from storage.update.note.wording import Wording, code
from storage.update.records import Change
from utils.escaping import escape
from utils.records.compiled import CompiledPage
from utils.urls import page_key

# The note quotes the team's pages, and so many of the most changed others.
_QUOTED_PAGES = 60
_QUOTES, _QUOTES_FOR_THE_TEAM = 6, 20
_SECTIONS, _EXAMPLES = 6, 5
_CONFLICTS = {
    "edited": "{file}: you edited it, so it is still at the old release.",
    "foreign": "{file}: a file of yours has this name.",
    "withdrawn": "{file}: you edited it, and the mirror no longer has it.",
}
_NOT_UPDATED = {
    "held": "These seem to be gone from the site, and were kept: {pages}",
    "unchecked": "These could not be checked, and stay as they were: {pages}",
}


class NoteComposer:
    """Writes the note of one update. Whatever it leaves out, it counts."""

    def __init__(
        self, mirror: Mirror, report: Sequence[Change], changes: SiteChanges
    ) -> None:
        self._mirror, self._report, self._changes = mirror, report, changes
        self._wording = Wording(mirror)
        self._say = self._wording.say
        self._pages = [page for each in changes.manuals for page in each.pages]
        self._edits = {
            page.url: list(edits_of(page))
            for page in self._pages
            if page.sections
        }
        self._recurring = recurring(self._edits.items())
        self._quoted = set(nlargest(_QUOTED_PAGES, self._pages, self._size))
        authorship, linked = Authorship(mirror), UserLinks(mirror).targets
        self._of_team = dict.fromkeys(
            page
            for page in self._pages
            if page.path in linked or authorship.is_annotated(page.path)
        )

    def compose(
        self, name: str, report_file: str, broken: Sequence[Finding]
    ) -> CompiledPage:
        """`broken` are the user's links that the update broke."""
        say, wording = self._say, self._wording
        lines = ["# " + say("Update of {day}", day=name[:10]), ""]
        lines += [self._totals(), "", say("`diff` shows every change.")]
        for heading, items in (
            ("Pages that you annotated or link to", self._team_entries()),
            ("Needs your attention", self._attention(broken)),
            ("On many pages", self._recurring_entries()),
        ):
            if listed := wording.listed(list(items)):
                lines += ["", f"## {say(heading)}", "", *listed]
        for manual in sorted(
            self._changes.manuals,
            key=lambda e: (-sum(map(self._size, e.pages)), -len(e.pages)),
        ):
            lines += ["", f"## {escape(manual.name)}", *self._manual(manual)]
        return wording.compile([*lines, *self._ending(name, report_file)])

    def _own_edits(self, page: PageChange) -> list[Edit]:
        edits = self._edits.get(page.url, ()) if page.sections else ()
        return [each for each in edits if each.words not in self._recurring]

    def _size(self, page: PageChange) -> int:
        return sum(each.size for each in self._own_edits(page))

    def _totals(self) -> str:
        numbers: Counter[tuple[str, str]] = Counter(
            ("page", page.change) for page in self._pages
        )
        numbers.update(
            ("asset", e.change) for e in self._report if e.kind == "asset"
        )
        parts = [
            self._say(f"{{n}} {change}", n=self._wording.count(number, kind))
            for kind in ("page", "asset")
            for change in ("added", "changed", "moved", "removed")
            if (number := numbers[kind, change])
        ]
        if not parts:
            return self._say("No page's text changed.")
        return self._say("{totals}.", totals=self._say(", ").join(parts))

    def _team_entries(self) -> Iterator[str]:
        for page in self._of_team:
            edits = self._edits[page.url] if page.sections else []
            yield self._entry(page, edits, _QUOTES_FOR_THE_TEAM)

    def _attention(self, broken: Sequence[Finding]) -> Iterator[str]:
        say, wording = self._say, self._wording
        conflicts = self._mirror.writer.conflicts
        for change, sentence in _NOT_UPDATED.items():
            if urls := [e.url for e in self._report if e.change == change]:
                yield say(sentence, pages=wording.some_pages(urls, _EXAMPLES))
        for path in conflicts.with_call_outs():
            yield say(
                "{file}: you and the site changed the same lines. Your "
                "version is in a call-out; delete that when you are done.",
                file=wording.file(path),
            )
        for each in broken:
            yield say(
                "{file}, line {line}: your link {link} no longer leads "
                "anywhere.",
                file=wording.file(each.file),
                line=each.line,
                link=code(each.link),
            )
        for page in filter(self._has_shrunk, self._pages):
            # Its title may be gone too, so the path says which page it was.
            yield say(
                "{page} ({path}) lost most of its text. Check that the site "
                "meant it.",
                page=wording.page(page.url),
                path=code(page.path),
            )
        for path, reason in conflicts.all():
            yield say(_CONFLICTS[reason], file=wording.file(path))

    def _has_shrunk(self, page: PageChange) -> bool:
        lines = (line for each in page.sections for line in each.lines)
        lost = sum(len(each.old) - len(each.new) for each in lines)
        return lost > 0 and lost > len(
            self._mirror.compiled(page_key(page.url)).markdown
        )

    def _recurring_entries(self) -> Iterator[str]:
        wording = self._wording
        for words, urls in self._recurring.items():
            yield self._say(
                "{edit}, on {n}: {pages}",
                edit=wording.edit(words),
                n=wording.count(len(urls), "page"),
                pages=wording.some_pages(urls, 3),
            )

    def _manual(self, manual: ManualChange) -> Iterator[str]:
        if editions := editions_of(manual):
            yield ""
            yield self._say("Edition: {names}", names=escape(editions))
        items = [
            self._say(
                "The pages under {old} are now under {new}.",
                old=code(move.old),
                new=code(move.new),
            )
            for move in manual.moved_folders
        ]
        pages = [page for page in manual.pages if page not in self._of_team]
        worded = sorted(
            filter(self._size, pages), key=self._size, reverse=True
        )
        others = [page for page in pages if not self._size(page)]
        items += [
            self._entry(page, [], 0)
            for page in others
            if page.change != "changed" or page.old_url
        ]
        quoted = [
            self._entry(e, self._own_edits(e), _QUOTES * (e in self._quoted))
            for e in worded
        ]
        quoted += [
            self._entry(page, [], 0)
            for page in others
            if page.files and not page.old_url
        ]
        lines = self._wording.listed(items) + self._wording.listed(quoted)
        if lines or manual.pages:
            yield ""
            yield from lines or [self._say("Its changes are listed above.")]

    def _entry(self, page: PageChange, edits: list[Edit], quotes: int) -> str:
        say, wording = self._say, self._wording
        if page.change == "removed":
            name = f"{escape(page.title)} ({code(page.path)})"
            return say("Removed: {page}", page=name)
        if page.change == "added":
            return say("New: {page}", page=wording.page(page.url))
        line = f"**{wording.page(page.url)}**"
        sections = list(
            dict.fromkeys(
                (each.section.heading_path[-1], each.section.anchor)
                for each in edits
                if each.section.anchor
            )
        )
        if links := [
            wording.link(heading, page.url, anchor)
            for heading, anchor in sections[:_SECTIONS]
        ]:
            line += ": " + wording.with_rest(links, len(sections))
        details = []
        if page.old_url:
            details.append(say("Moved from {url}", url=code(page.old_url)))
        if files := list(map(code, page.files[:_EXAMPLES])):
            names = wording.with_rest(files, len(page.files))
            details.append(say("Replaced: {files}", files=names))
        different = list({each.lines: each for each in edits}.values())
        largest = nlargest(quotes, different, key=lambda each: each.size)
        details += [wording.edit(e.lines) for e in different if e in largest]
        if more := len(different) - len(largest):
            rest = say("And {n:,} more.", n=more)
            details.append(rest if largest else wording.count(more, "change"))
        return "\n    - ".join([line, *details])

    def _ending(self, name: str, report_file: str) -> Iterator[str]:
        """The pages whose words are as before, and where to find more."""
        say = self._say
        yield from ("", f"## {say('Details')}", "")
        if urls := [
            each.url
            for each in self._report
            if each.diff and each.url not in self._edits
        ]:
            yield "- " + say(
                "Changed only in links or layout: {pages}",
                pages=self._wording.some_pages(urls, 10),
            )
        report = code(f"data/reports/{report_file}")
        yield "- " + say("The full report is {path}.", path=report)
        if (self._mirror.writer.backups.previous / name).exists():
            previous = code(f"data/previous/{name}/")
            yield "- " + say("What was replaced is in {path}.", path=previous)
