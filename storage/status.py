"""What a mirror holds and lacks, in words: the run's summary and `status`."""

from collections.abc import Iterator

from storage.db.meta import Meta
from storage.incomplete import describe_gaps
from storage.manual_lines import manual_lines
from storage.manual_warnings import ManualPages
from storage.mirror import Mirror
from utils.records.tasks import Cause
from utils.records.template import Drop
from utils.terminal import count

_HEADLINES = {
    Cause.FAILED: "failed (run again with --retry-failed to try again)",
    Cause.LOGIN: "behind a login (sign in with `login URL`)",
    Cause.WALL: "answered with a bot check or a block page",
    Cause.INCOMPLETE: "saved without something that its scripts load",
    Cause.NO_BROWSER: "waiting for a browser",
    Cause.LIMIT: "over a limit in the settings",
    Cause.UNREADABLE: "unreadable",
    Cause.SOFT_404: "dropped as not-found pages",
    Cause.MISSING: "missing on the site",
    Cause.FORBIDDEN: "forbidden by the site",
    Cause.UNREACHABLE: "on other hosts that did not answer",
    Cause.REFUSED: "refused as unsafe",
    Cause.ROBOTS: "forbidden by robots.txt",
    Cause.OUTSIDE: "redirected out of scope",
    Cause.SKIPPED: "skipped by the settings",
}
_CONFLICTS = {
    "edited": "you edited it; the new version is {ours}",
    "foreign": "docs2vault did not write this file; its own version is {ours}",
    "withdrawn": "you edited it; the mirror no longer has it",
}
_ADVICE = {
    Cause.LOGIN: " Sign in with `login URL`.",
    Cause.OUTSIDE: " If you want that site, use it as the start URL.",
}
_EXAMPLES = 3
_LONGEST_LIST = 12
_OFFER = " (--merge brings in the site's changes and keeps your edits)"
_FAILURES = """
SELECT substr(url, 1, 300), message FROM failures WHERE cause = ? ORDER BY key
"""


def describe_conflicts(mirror: Mirror) -> list[str]:
    conflicts = mirror.writer.conflicts
    return [
        f"{path}: "
        + _CONFLICTS[reason].format(ours=conflicts.path_of_ours(path))
        + (_why_unmerged(mirror, path) if reason == "edited" else "")
        for path, reason in conflicts.all()
    ]


def _why_unmerged(mirror: Mirror, path: str) -> str:
    is_page = path.startswith("output/") and path.endswith(".md")
    if not (is_page and mirror.writer.merges):
        return ""
    if mirror.writer.ledger.text(path):
        return ". It cannot be merged until it is saved as UTF-8"
    return ". It cannot be merged, as the version that you edited is unknown"


def _describe_failures(
    failures: list[tuple[str, str]], limit: int | None, hint: str
) -> list[str]:
    """A line for each URL, or for a long list, a count for each message."""
    if limit is None or len(failures) <= limit:
        return [f"  {url}: {message}" for url, message in failures]
    by_message: dict[str, list[str]] = {}
    for url, message in failures:
        by_message.setdefault(message, []).append(url)
    groups = sorted(by_message.items(), key=lambda group: -len(group[1]))
    lines = []
    for message, urls in groups[:limit]:
        if len(urls) <= _EXAMPLES and len(groups) > 1:
            lines += [f"  {url}: {message}" for url in urls]
        else:
            lines.append(f"  {len(urls):,} URLs: {message}. For example:")
            lines += [f"    {url}" for url in urls[:_EXAMPLES]]
    return [*lines, hint]


def _describe_drops(name: str, drops: list[Drop]) -> str:
    texts = list(dict.fromkeys(d.example[:40] or d.selector for d in drops))
    shown = ", ".join(f"“{text}”" for text in texts[:_EXAMPLES])
    more = f" and {len(texts) - _EXAMPLES} more" * (len(texts) > _EXAMPLES)
    return " ".join(f"{name}: {shown}{more}".split())


class Status:
    """Describes what a mirror holds, what it lacks, and why."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self.pages = mirror.catalog.page_count()
        self.assets: int = self._db.value("SELECT count(*) FROM assets")
        self.counts = mirror.queue.counts()

    def summary(self) -> list[str]:
        return self._lines(_EXAMPLES, "  ... `status` shows more")

    def details(self, *, lists_all: bool = False) -> list[str]:
        limit = None if lists_all else _LONGEST_LIST
        lines = self._lines(limit, "  ... `status --all` lists them all")
        lines[1:1] = manual_lines(self._mirror)
        if self._db.get_meta(Meta.UPDATING):
            lines.append("An update is under way; `update` resumes it.")
        return lines

    def why_empty(self) -> str:
        failure = self._db.row(
            "SELECT failures.url, message, cause FROM failures "
            "JOIN crawl_queue USING (key, kind) WHERE kind = 'page' "
            "ORDER BY id"
        )
        if failure is None and self._mirror.manuals.removed():
            return "Every manual was removed. To bring one back, use --only."
        if failure is None:
            return "Nothing could be mirrored: no page with content was found."
        url, message, cause = failure
        advice = _ADVICE.get(cause, "")
        return f"Nothing could be mirrored. {url}: {message}.{advice}"

    def _lines(self, limit: int | None, hint: str) -> list[str]:
        """`limit` is the length above which a list is shortened."""
        done, queued, failed = self.counts
        lines = [
            f"{count(self.pages, 'page')} and {count(self.assets, 'asset')} "
            f"({done:,} URLs done, {queued:,} queued, {failed:,} failed)"
        ]
        for cause, headline in _HEADLINES.items():
            if failures := self._db.rows(_FAILURES, cause).fetchall():
                lines.append(f"{len(failures):,} {headline}:")
                lines += _describe_failures(failures, limit, hint)
        for headline, items in self._reports():
            if items:
                lines.append(f"{len(items):,} {headline}:")
                lines += [f"  {item}" for item in items[:limit]]
                if limit and len(items) > limit:
                    lines.append(hint)
        lines += describe_gaps(self._mirror, self.pages)
        return [*lines, f"Vault: {self._mirror.output.resolve()}"]

    def _reports(self) -> Iterator[tuple[str, list[str]]]:
        manuals = ManualPages(self._mirror)
        warnings, drops = manuals.all_warnings(), manuals.all_drops()
        noun = "template" if len(drops) == 1 else "templates"
        yield f"{noun} learnt; these blocks are removed (see `check`)", [
            _describe_drops(manual.name, each)
            for manual, each in drops.items()
        ]
        noun = "warning" if len(warnings) == 1 else "warnings"
        headline = f"{noun} that a manual looks wrong (see `review`)"
        yield headline, list(map(str, warnings))
        yield "left out as copies (always_save keeps one)", [
            f"{url[:300]}: a copy of {original[:300] or 'several pages'}"
            for url, original in self._mirror.fingerprints.copies()
        ]
        yield "lost text in conversion", [
            f"{path}: {text[:200]!r}"
            for path, text in self._db.rows(
                "SELECT path, lost_text FROM pages WHERE lost_text != ''"
            )
        ]
        yield "left out as doubts (`check` says how to keep them)", [
            f"{path}: {doubt.text!r}"
            for path, doubt in self._mirror.catalog.doubts.all()
        ]
        writer = self._mirror.writer
        call_outs = writer.conflicts.with_call_outs()
        yield "merged, with your version in a call-out", call_outs
        offers = not writer.merges and any(
            reason == "edited" and writer.ledger.text(path)
            for path, reason in writer.conflicts.all()
        )
        headline = "left as you had them" + _OFFER * offers
        yield headline, describe_conflicts(self._mirror)
