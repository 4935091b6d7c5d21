"""Turns the stored pages into the vault's files, and concludes an update."""

from collections.abc import Callable, Mapping

from crawler.commands.plan import Plan
from crawler.commands.unused_patterns import (
    describe_unused_patterns,
    remember_used_patterns,
)
from storage.copies.folding import fold_copies
from storage.db.meta import Meta
from storage.linker import Linker
from storage.mirror import Mirror
from storage.status import Status
from storage.update.changes import Changes
from storage.update.dropped_assets import forget_dropped_assets
from storage.update.note.keeper import NoteKeeper
from storage.update.report import write_refusal, write_report
from utils.records.tasks import TaskKind

Undo = Callable[[], None]


class VaultFinisher:
    """Writes the vault, and collects the messages for the end of the run."""

    def __init__(self, plan: Plan, mirror: Mirror, changes: Changes) -> None:
        self._plan, self._mirror, self._changes = plan, mirror, changes
        # What ended the run early, or went wrong beyond single URLs.
        self.problems: list[str] = []
        self.notes: list[str] = []

    def write_pages_so_far(self) -> None:
        """Write the vault while the crawl is still going on."""
        self._fold_copies()
        self._link()

    def finish(
        self,
        hosts_down: Mapping[str, str],
        undo: Undo | None,
        interrupted: bool,
    ) -> None:
        """Write the vault at the end of a run.

        `hosts_down` gives the reason for each host that could not be reached.
        `undo` puts the database back as it was before an update.
        """
        mirror, urls = self._mirror, self._plan.scope
        mirror.sheets.drop_unused()
        is_complete = not (
            self.problems
            or interrupted
            or mirror.queue.head(1, [TaskKind.PAGE, TaskKind.INDEX])
            # One host that is gone must not hold up the others for ever.
            or hosts_down.keys() >= urls.site_hosts
        )
        remember_used_patterns(mirror.db, urls)
        # With --only, a pattern may be meant for the other manuals.
        if is_complete and not self._plan.choice:
            self.notes += describe_unused_patterns(mirror.db, urls)
        for host, reason in hosts_down.items():
            self.problems.append(
                f"Cannot reach {host}: {reason}. Its queue is intact; run "
                "again to resume."
            )
        share = self._plan.config.limits.max_removed_share
        self._fold_copies()
        if is_complete and self._changes.awaits_report:
            self._changes.conclude(share)
            if undo and (gone := self._changes.too_many_gone(share)):
                undo()
                self.problems.append(write_refusal(mirror, gone))
                return
        if self._changes.lacks_pulled_pages():
            self._leave_pulled_pages(undo)
            return
        mirror.db.set_meta(Meta.IS_BEHIND, False)
        NoteKeeper(mirror).before_linking()
        self._link()
        self.notes += mirror.writer.notes()
        self._report_changes(share)
        self.problems += mirror.writer.problems()

    def _fold_copies(self) -> None:
        urls = self._plan.scope
        fold_copies(
            self._mirror,
            lambda url: urls.judge(url).in_scope,
            lambda url: urls.settings_for(url).always_save,
        )

    def _link(self) -> None:
        if self._changes.has_undecided_pages():
            self.notes.append(
                "The vault was not changed yet, because pages may have moved. "
                "Run `update` again to finish the update."
            )
            return
        self._mirror.writer.force = self._plan.arguments.force
        Linker(self._mirror).link()

    def _leave_pulled_pages(self, undo: Undo | None) -> None:
        message = (
            "The vault was not changed, because many of the pages that came "
            "through git have not been fetched yet. Run `update` again."
        )
        if self._changes.updating:
            self.notes.append(message)
            return
        summary = Status(self._mirror).summary()
        self.problems += [*summary[1:-1], message]
        if undo:
            undo()

    def _report_changes(self, max_removed_share: float) -> None:
        mirror, keeper = self._mirror, NoteKeeper(self._mirror)
        if (concluded := self._changes.concluded()) is None:
            return
        forget_dropped_assets(mirror)
        report = write_report(mirror, concluded, max_removed_share)
        self.notes.append(report.headline)
        self.notes += keeper.finish(concluded, report.file_name)
        self.problems += report.problems
