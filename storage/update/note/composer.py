"""The text of an update's note: the team's pages, what needs attention, what
changed on many pages, and then each manual."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice

from storage.authorship import Authorship
from storage.check import Finding
from storage.diff.records import ManualChange, PageChange, SiteChanges
from storage.diff.view import FOLDER_MOVED, editions_of
from storage.mirror import Mirror
from storage.naming.user_links import UserLinks
from storage.update.note.edits import Edit, edits_of, recurring
from storage.update.note.wording import Wording, code
from storage.update.records import APPLIED, Change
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


class NoteComposer(Wording):
    """Writes the note of one update. Whatever it leaves out, it counts."""

    def __init__(
        self, mirror: Mirror, report: Sequence[Change], changes: SiteChanges
    ) -> None:
        super().__init__(mirror)
        self._report, self._changes = report, changes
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
        """The note. `broken` are the user's links that the update broke."""
        lines = ["# " + self.say("Update of {day}", day=name[:10]), ""]
        lines += [self._totals(), "", self.say("`diff` shows every change.")]
        of_team = [
            self._entry(page, self._all_edits(page), _QUOTES_FOR_THE_TEAM)
            for page in self._of_team
        ]
        for heading, items in (
            ("Pages that you annotated or link to", of_team),
            ("Needs your attention", self._attention(broken)),
            ("On many pages", self._recurring_entries()),
        ):
            if listed := self.listed(list(items)):
                lines += ["", f"## {self.say(heading)}", "", *listed]
        for manual in sorted(
            self._changes.manuals,
            key=lambda e: (-sum(map(self._size, e.pages)), -len(e.pages)),
        ):
            lines += ["", f"## {escape(manual.name)}", *self._manual(manual)]
        return self.compile([*lines, *self._ending(name, report_file)])

    def _all_edits(self, page: PageChange) -> list[Edit]:
        return self._edits[page.url] if page.sections else []

    def _own_edits(self, page: PageChange) -> list[Edit]:
        """The edits of a page that are not listed under "On many pages"."""
        edits = self._all_edits(page)
        return [each for each in edits if each.words not in self._recurring]

    def _size(self, page: PageChange) -> int:
        return sum(each.size for each in self._own_edits(page))

    def _totals(self) -> str:
        pages: list[str] = [page.change for page in self._pages]
        assets = [each.change for each in self._report if each.kind == "asset"]
        parts = [
            self.say(f"{{n}} {change}", n=self.count(number, kind))
            for kind, changes in (("page", pages), ("asset", assets))
            for change in APPLIED
            if (number := changes.count(change))
        ]
        if not parts:
            return self.say("No page's text changed.")
        return self.say("{totals}.", totals=self.say(", ").join(parts))

    def _attention(self, broken: Sequence[Finding]) -> Iterator[str]:
        conflicts = self._mirror.writer.conflicts
        for change, sentence in _NOT_UPDATED.items():
            if urls := [e.url for e in self._report if e.change == change]:
                yield self.say(
                    sentence, pages=self.some_pages(urls, _EXAMPLES)
                )
        for path in conflicts.with_call_outs():
            yield self.say(
                "{file}: you and the site changed the same lines. Your "
                "version is in a call-out; delete that when you are done.",
                file=self.file(path),
            )
        for each in broken:
            yield self.say(
                "{file}, line {line}: your link {link} no longer leads "
                "anywhere.",
                file=self.file(each.file),
                line=each.line,
                link=code(each.link),
            )
        for page in filter(self._has_shrunk, self._pages):
            # Its title may be gone too, so the path says which page it was.
            yield self.say(
                "{page} ({path}) lost most of its text. Check that the site "
                "meant it.",
                page=self.page(page.url),
                path=code(page.path),
            )
        for path, reason in conflicts.all():
            yield self.say(_CONFLICTS[reason], file=self.file(path))

    def _has_shrunk(self, page: PageChange) -> bool:
        lines = (line for each in page.sections for line in each.lines)
        lost = sum(len(each.old) - len(each.new) for each in lines)
        key = page_key(page.url)
        return lost > 0 and lost > len(self._mirror.compiled(key).markdown)

    def _recurring_entries(self) -> Iterator[str]:
        for words, urls in self._recurring.items():
            yield self.say(
                "{edit}, on {n}: {pages}",
                edit=self.edit(words),
                n=self.count(len(urls), "page"),
                pages=self.some_pages(urls, 3),
            )

    def _manual(self, manual: ManualChange) -> Iterator[str]:
        if editions := editions_of(manual):
            yield "\n" + self.say("Edition: {names}", names=escape(editions))
        items = [
            self.say(FOLDER_MOVED, old=code(move.old), new=code(move.new))
            for move in manual.moved_folders
        ]
        pages = [page for page in manual.pages if page not in self._of_team]
        quoted = []
        for page in sorted(pages, key=self._size, reverse=True):
            if self._size(page):
                quotes = _QUOTES if page in self._quoted else 0
                quoted.append(self._entry(page, self._own_edits(page), quotes))
            elif page.change != "changed" or page.old_url:
                items.append(self._entry(page, [], 0))
            elif page.files:
                quoted.append(self._entry(page, [], 0))
        lines = self.listed(items) + self.listed(quoted)
        if lines or manual.pages:
            yield ""
            yield from lines or [self.say("Its changes are listed above.")]

    def _entry(self, page: PageChange, edits: list[Edit], quotes: int) -> str:
        if page.change == "removed":
            name = f"{escape(page.title)} ({code(page.path)})"
            return self.say("Removed: {page}", page=name)
        if page.change == "added":
            return self.say("New: {page}", page=self.page(page.url))
        line = f"**{self.page(page.url)}**"
        sections = {e.section.anchor: e.section.heading_path for e in edits}
        sections.pop("", None)
        if links := [
            self.link(sections[anchor][-1], page.url, anchor)
            for anchor in islice(sections, _SECTIONS)
        ]:
            line += ": " + self.with_rest(links, len(sections))
        details = []
        if page.old_url:
            details.append(
                self.say("Moved from {url}", url=code(page.old_url))
            )
        if files := list(map(code, page.files[:_EXAMPLES])):
            names = self.with_rest(files, len(page.files))
            details.append(self.say("Replaced: {files}", files=names))
        different = list({each.lines: each for each in edits}.values())
        largest = nlargest(quotes, different, key=lambda each: each.size)
        details += [self.edit(e.lines) for e in different if e in largest]
        if more := len(different) - len(largest):
            rest = self.say("And {n:,} more.", n=more)
            details.append(rest if largest else self.count(more, "change"))
        return "\n    - ".join([line, *details])

    def _ending(self, name: str, report_file: str) -> Iterator[str]:
        """The pages whose words are as before, and where to find more."""
        yield from ("", f"## {self.say('Details')}", "")
        changed = (each.url for each in self._report if each.diff)
        if urls := [url for url in changed if url not in self._edits]:
            yield "- " + self.say(
                "Changed only in links or layout: {pages}",
                pages=self.some_pages(urls, 10),
            )
        report = code(f"data/reports/{report_file}")
        yield "- " + self.say("The full report is {path}.", path=report)
        if (self._mirror.writer.backups.previous / name).exists():
            previous = code(f"data/previous/{name}/")
            yield "- " + self.say(
                "What was replaced is in {path}.", path=previous
            )
