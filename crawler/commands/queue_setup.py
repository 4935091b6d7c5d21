"""Prepares the queue at the start of a crawl, an update or a rebuild."""

from crawler.commands.disk_sources import pages_on_disk
from crawler.commands.plan import Plan
from crawler.commands.unused_patterns import assume_patterns_are_used
from crawler.discovery import Discovery
from storage.db.meta import Meta
from storage.mirror import Mirror
from storage.naming.namer import Namer
from storage.removal import ManualRemoval
from storage.update.changes import Changes
from storage.update.note.keeper import NoteKeeper
from storage.update.old_formats import keep_old_bases, remember_withdrawn_pages
from utils.records.tasks import Cause, Task, TaskKind
from utils.urls import page_key

# A URL that was left out for one of these causes may be wanted now.
_SET_BY_CONFIG = (Cause.SKIPPED, Cause.OUTSIDE, Cause.ROBOTS, Cause.REFUSED)


class QueueSetup:
    """Stores a run's settings, and queues the tasks that they call for."""

    def __init__(
        self,
        plan: Plan,
        mirror: Mirror,
        changes: Changes,
        discovery: Discovery,
    ) -> None:
        self._arguments, self._plan = plan.arguments, plan
        self._context, self._mirror = plan.context, mirror
        self._changes, self._discovery = changes, discovery

    def prepare(self, *, rebuild_all: bool, has_session: bool) -> None:
        """The caller holds a transaction."""
        mirror, arguments = self._mirror, self._arguments
        keep_old_bases(mirror)
        remember_withdrawn_pages(mirror)
        self._plan.remember(mirror.db)
        self._choose_names_and_merging()
        mirror.db.set_meta(Meta.START_URLS, self._context.urls.start_urls)
        mirror.queue.recover()
        settings_changed = self._apply_settings()
        is_stale = self._must_convert_old_pages(settings_changed)
        if is_stale or rebuild_all:
            mirror.templates.forget_results()
            mirror.queue.rebuild_all()
            mirror.db.set_meta(Meta.PAGES_ARE_STALE, False)
        elif settings_changed:
            self._queue_affected_pages()
        mirror.db.set_meta(Meta.READ_WITH, self._plan.read_with)
        if arguments.force or rebuild_all:
            mirror.catalog.touch_all()
        if arguments.retry_failed:
            mirror.queue.retry(set(Cause) - {Cause.LIMIT})
        if has_session:
            mirror.queue.retry([Cause.LOGIN])
        if arguments.command == "update":
            # Reading all of a source on disk costs no request. And an earlier
            # release did not fetch every index that is probed.
            quick = arguments.quick and not (self._plan.disk or is_stale)
            self._changes.begin_update(quick=quick)
            NoteKeeper(mirror).begin()
        self._queue_chosen_manuals()

    def _choose_names_and_merging(self) -> None:
        mirror, arguments = self._mirror, self._arguments
        afresh = arguments.command == "rebuild"
        Namer(mirror).choose(arguments.names, afresh=afresh)
        remembered = mirror.db.get_meta(Meta.MERGE)
        merges = remembered is not False
        merges = merges if arguments.merge is None else arguments.merge
        mirror.db.set_meta(Meta.MERGE, merges)
        if merges and not remembered and mirror.writer.conflicts.all():
            mirror.catalog.touch_all()

    def _apply_settings(self) -> bool:
        """Apply the scope and the limits. True if the settings are new."""
        db, queue = self._mirror.db, self._mirror.queue
        fingerprint = self._plan.fingerprint
        changed: bool = (
            db.get_meta(Meta.FINGERPRINT, fingerprint) != fingerprint
        )
        db.set_meta(Meta.FINGERPRINT, fingerprint)
        if changed:
            queue.forget([Cause.LIMIT])
            queue.retry(_SET_BY_CONFIG)
            self._drop_excluded()
            db.set_meta(Meta.MANUAL_SIZES, None)
        else:
            assume_patterns_are_used(db, self._context.urls)
            if db.get_meta(Meta.IS_BEHIND):
                # The pulled pages were chosen by someone else's settings.
                self._drop_excluded()
        return changed

    def _drop_excluded(self) -> None:
        """Remove the pages that an exclude pattern now matches.

        A page that is merely outside the new start URLs stays, because the
        user may just have moved on to the next manual.
        """
        mirror, urls = self._mirror, self._context.urls
        mirror.queue.drop_failed_starts(set(map(page_key, urls.start_urls)))
        for page in mirror.pages():
            in_scope, reason = urls.judge(page.url)
            if not in_scope and urls.excluded_by(page.url):
                mirror.catalog.remove_page(page.key)
                mirror.sources.drop(page.key)
                task = Task(TaskKind.PAGE, page.key, page.url)
                mirror.queue.finish(task, Cause.SKIPPED, reason)

    def _must_convert_old_pages(self, settings_changed: bool) -> bool:
        """Whether to convert again what an earlier release converted.

        A vault never mixes the pages of two releases. But a finished mirror
        stays as it is until a run has to convert some page.
        """
        return bool(self._mirror.db.get_meta(Meta.PAGES_ARE_STALE)) and (
            settings_changed
            or self._arguments.command == "update"
            or bool(self._mirror.queue.head(1, [TaskKind.PAGE]))
        )

    def _queue_affected_pages(self) -> None:
        """Queue the stored pages that the changed settings affect.

        A wider scope needs the links of every page. Other changes need only
        the pages whose own settings differ.
        """
        mirror, now = self._mirror, self._plan.read_with
        before = mirror.db.get_meta(Meta.READ_WITH, {})
        mirror.templates.set_needs_review(True)
        if before.get("plugins") != now["plugins"]:
            mirror.templates.forget_results()
            mirror.queue.rebuild_all()
        elif before["scope"] != now["scope"] or (
            set(before["excludes"]) - set(now["excludes"])
        ):
            mirror.queue.rebuild_all()
        else:
            mirror.queue.rebuild(
                key
                for key, url, settings in mirror.templates.settings_of_pages()
                if settings != self._context.settings_fingerprint(url)
            )

    def _queue_chosen_manuals(self) -> None:
        plan, discovery = self._plan, self._discovery
        if plan.choice:
            self._mirror.queue.narrow_to(plan.choice)
        removal = ManualRemoval(self._mirror)
        removal.bring_back(plan.returning)
        removal.close_tasks()
        discovery.seed()
        discovery.seed_pages(each.url for each in plan.returning)
        if self._arguments.command != "rebuild":
            # A page on disk is mirrored even if no link leads to it.
            discovery.seed_pages(pages_on_disk(self._context), "file")
