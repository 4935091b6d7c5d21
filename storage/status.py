"""What a mirror holds and lacks, in words: the run's summary and `status`."""

from collections.abc import Iterator

from storage.db.meta import Meta
from storage.incomplete import describe_gaps
from storage.manual_lines import manual_lines
from storage.mirror import Mirror
from utils.records.tasks import Cause
from utils.terminal import count

_HEADLINES = {
    Cause.FAILED: "failed (--retry-failed queues them again)",
    Cause.LOGIN: "behind a login (see `login URL`)",
    Cause.WALL: "behind a bot check, a block page or another wall",
    Cause.INCOMPLETE: "rendered without something they load",
    Cause.NO_BROWSER: "waiting for a browser",
    Cause.LIMIT: "past a limit",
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
    "foreign": "it is not ours; our version is {ours}",
    "withdrawn": "you edited it; the mirror no longer has it",
}
_ADVICE = {
    Cause.LOGIN: " Sign in with `login URL`.",
    Cause.OUTSIDE: " If that is the site you want, start from there.",
}
_EXAMPLES = 3
_OFFER = " (--merge brings in the site's changes and keeps your edits)"


def describe_conflicts(mirror: Mirror) -> list[str]:
    return [
        f"{path}: "
        + _CONFLICTS[reason].format(ours=mirror.writer.conflict_path(path))
        + (_why_unmerged(mirror, path) if reason == "edited" else "")
        for path, reason in mirror.writer.conflicts.all()
    ]


def _why_unmerged(mirror: Mirror, path: str) -> str:
    is_page = path.startswith("output/") and path.endswith(".md")
    if not (is_page and mirror.writer.merges):
        return ""
    if mirror.writer.ledger.text(path):
        return ". It cannot be merged until it is saved as UTF-8"
    return ". It cannot be merged, as the version that you edited is unknown"


class Status:
    """Describes what a mirror holds, what it lacks, and why."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self.pages: int = self._db.value("SELECT count(*) FROM pages")
        self.assets: int = self._db.value("SELECT count(*) FROM assets")
        self.counts = mirror.queue.counts()

    def summary(self) -> list[str]:
        return self._lines(_EXAMPLES)

    def details(self) -> list[str]:
        lines = self._lines(None)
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
        if failure is None:
            return "Nothing could be mirrored: no page with content was found."
        url, message, cause = failure
        advice = _ADVICE.get(cause, "")
        return f"Nothing could be mirrored. {url}: {message}.{advice}"

    def _lines(self, most: int | None) -> list[str]:
        done, queued, failed = self.counts
        lines = [
            f"{count(self.pages, 'page')} and {count(self.assets, 'asset')} "
            f"({done:,} URLs done, {queued:,} queued, {failed:,} failed)"
        ]
        for headline, items in self._reports():
            if items:
                lines.append(f"{len(items):,} {headline}:")
                lines += [f"  {item}" for item in items[:most]]
                if most and len(items) > most:
                    lines.append("  ... `status` lists them all")
        lines += describe_gaps(self._mirror, self.pages)
        return [*lines, f"Vault: {self._mirror.output.resolve()}"]

    def _reports(self) -> Iterator[tuple[str, list[str]]]:
        by_cause: dict[str, list[str]] = {}
        for cause, url, message in self._db.rows(
            "SELECT cause, url, message FROM failures ORDER BY key"
        ):
            by_cause.setdefault(cause, []).append(f"{url[:300]}: {message}")
        for cause, headline in _HEADLINES.items():
            yield headline, by_cause.get(cause, [])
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
            for path, doubt in self._mirror.catalog.evidence.doubts()
        ]
        writer = self._mirror.writer
        yield "merged, with your version in a call-out", (
            writer.conflicts.with_call_outs()
        )
        offers = not writer.merges and any(
            reason == "edited" and writer.ledger.text(path)
            for path, reason in writer.conflicts.all()
        )
        yield "left as you had them" + _OFFER * offers, describe_conflicts(
            self._mirror
        )
