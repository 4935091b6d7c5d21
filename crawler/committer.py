"""Writes the result of one visit to the database.

The caller holds a transaction, so a page and the URLs found on it are stored
together.
"""

from crawler.context import RunContext
from crawler.discovery import Discovery
from crawler.errors import Declined, HostDown, NoBrowser
from crawler.verification_planner import VerificationPlanner
from crawler.visit.answers.recorder import SuspectRecorder
from crawler.visit.results import (
    Download,
    Finished,
    IndexRead,
    LoadedPage,
    Trail,
    Unchanged,
    Visit,
)
from storage.copies.fingerprints import fingerprint_page, normalised_digest
from storage.db.sources import KeptSource
from storage.mirror import Mirror
from storage.update.changes import Changes
from utils.records.events import (
    AssetFinished,
    Event,
    IndexFinished,
    PageFinished,
)
from utils.records.navigation import Navigation
from utils.records.tasks import WATCHED, Cause, Task, TaskKind, Validators
from utils.urls import page_key

_LAST_COPY_KEPT = ". The last copy was kept; always_save takes the new one"
_ABSENT = (
    Cause.MISSING,
    Cause.SOFT_404,
    Cause.FORBIDDEN,
    Cause.ROBOTS,
    Cause.LOGIN,
    Cause.OUTSIDE,
)


class Committer:
    """Stores the result of a visit, and marks its task as finished."""

    def __init__(
        self, context: RunContext, mirror: Mirror, discovery: Discovery
    ) -> None:
        self._context, self._queue = context, mirror.queue
        self._catalog, self._sources = mirror.catalog, mirror.sources
        self._assets, self._editions = mirror.assets, mirror.editions
        self._sheets, self._changes = mirror.sheets, Changes(mirror)
        self._fingerprints = mirror.fingerprints
        self._suspects = SuspectRecorder(mirror, context.urls)
        self._discovery = discovery
        self.verifications = VerificationPlanner(context, mirror)
        self.hosts_down: dict[str, str] = {}
        self._templates = mirror.templates
        # The manual of each stored page. TemplateKeeper reads and empties it.
        self.new_pages_in: list[str] = []
        # A new template can change a page that the site has left alone.
        self.reports_reconversions = False

    def commit(self, task: Task, visit: Visit) -> tuple[Event, Task | None]:
        """Store a visit. Return its event, and the task of its final URL."""
        self._sheets.write_staged()
        result = visit.result
        if held := self._suspects.hold_back(task, result):
            return held, None
        if task.kind is TaskKind.PAGE:
            self._keep_if_refused(task, visit)
        if isinstance(result, Exception):
            return self._commit_failure(task, result), None
        end = self._commit_trail(task, visit.trail)
        if end is None or isinstance(result, Finished):
            self._queue.finish(task)
            is_check = task.kind is TaskKind.VERIFY
            return _event(task, "unchanged" if is_check else "redirect"), None
        self._queue.finish(end)
        if isinstance(result, LoadedPage):
            return self._commit_page(end, result), end
        if isinstance(result, Download):
            return self._commit_download(end, result), end
        if isinstance(result, IndexRead):
            return self._commit_index(end, result), end
        return self._commit_unchanged(end, result), end

    def _keep_if_refused(self, task: Task, visit: Visit) -> None:
        """Store a refused page, so that `rebuild` can judge it again."""
        self._sources.drop_refused(task.key)
        page = visit.trail.page
        is_own = page_key(visit.trail.end) == task.key and not task.is_guess
        if page and is_own and isinstance(visit.result, Exception):
            self._sources.keep_refused(task.key, page.kept, page.analysis.kind)

    def _commit_trail(self, task: Task, trail: Trail) -> Task | None:
        """Store the redirects of a visit.

        Return the task for the final address, or None if that address is
        already done.
        """
        end = task._replace(key=page_key(trail.end), url=trail.end)
        if task.kind in (TaskKind.PAGE, TaskKind.ASSET):
            for url in trail.urls[:-1]:
                if (key := page_key(url)) != end.key:
                    self._catalog.set_alias(key, end.key, trail.fragment)
                    self._changes.page_left(
                        key,
                        url,
                        redirects=True,
                        is_temporary=trail.is_temporary,
                    )
                    if self._catalog.remove_asset(key):
                        self._sources.drop(key)
            self._catalog.drop_alias(end.key)
        if end.key != task.key:
            self._discovery.from_redirect(task, end)
            self._queue.finish(task)
            is_done = self._queue.state_of(end.key, end.kind) == "done"
            if is_done and self._catalog.locate(end.key):
                return None
            self._queue.add(end)
        return end

    def _commit_page(self, task: Task, loaded: LoadedPage) -> Event:
        key, analysis = task.key, loaded.analysis
        url = loaded.kept.fetched.url
        was_refused = self._sources.drop_refused(key)
        if was_refused:
            self._queue.finish(self._queue.origin_of(task))
        if was_refused or task.kind is not TaskKind.REBUILD:
            self._sources.keep(key, loaded.kept)
            self._set_validators(task, loaded.validators)
        group = loaded.plain.script_group
        self._sources.describe(key, group, analysis.navigation)
        self._sheets.note_page(key, loaded.plain.sheets | analysis.sheets)
        path = ""
        if analysis.compiled:
            if task.kind is not TaskKind.REBUILD or self.reports_reconversions:
                self._changes.before_saving_page(key, url, analysis.compiled)
            if task.kind is not TaskKind.REBUILD:
                self._editions.note_fetch(key)
            self._editions.note_edition(key, analysis.edition)
            path = self._catalog.save_page(key, url, analysis)
        else:
            self._catalog.remove_page(key)
        self._fingerprints.note(
            key,
            normalised_digest(url, loaded.plain),
            fingerprint_page(key, url, analysis),
        )
        self._note_conversion(key, loaded)
        parent = self._queue.origin_of(task)
        self.verifications.plan_for_page(parent, loaded, task.kind)
        if loaded.shortfall:
            self._queue.finish(parent, Cause.INCOMPLETE, loaded.shortfall)
        outcome = "saved" if path else "index"
        return PageFinished(
            url, outcome, path, loaded.is_drawn, loaded.shortfall
        )

    def _note_conversion(self, key: str, loaded: LoadedPage) -> None:
        context, url = self._context, loaded.kept.fetched.url
        may_be_sampled = bool(loaded.analysis.compiled) and (
            context.urls.settings_for(url).learn_template
        )
        manual = self._templates.note_page(
            key,
            loaded.kept,
            loaded.is_drawn,
            loaded.analysis,
            context.settings_fingerprint(url),
            may_be_sampled,
        )
        if may_be_sampled:
            self.new_pages_in.append(manual)

    def _commit_download(self, task: Task, download: Download) -> Event:
        if self._catalog.page_path(task.key):
            wrong = f"it is no longer HTML but {download.media_type}"
            refusal = Declined(Cause.UNREADABLE, wrong)
            return self._commit_failure(task, refusal)
        digest = download.validators.digest
        self._assets.adopt(download.file, digest)
        self._changes.before_saving_asset(task.key, task.url, digest)
        path = self._catalog.save_asset(
            task.key, digest, download.media_type, download.name
        )
        self._set_validators(task, download.validators)
        return AssetFinished(task.url, "saved", path)

    def _commit_index(self, task: Task, read: IndexRead) -> Event:
        if read.body:
            kept = KeptSource(read.body.source)
            self._sources.keep(task.key, kept, task.role)
            self._set_validators(task, read.body.validators)
        return IndexFinished(task.url, "read")

    def _commit_unchanged(self, task: Task, unchanged: Unchanged) -> Event:
        self._set_validators(task, unchanged.validators)
        self._changes.page_stays(task.key)
        self.verifications.plan_for_unchanged_page(task)
        target = self._catalog.locate(task.key)
        if target and target.is_page:
            self._editions.note_fetch(target.key)
        return _event(task, "unchanged", path=target.path if target else "")

    def _set_validators(self, task: Task, new: Validators | None) -> None:
        if new:
            self._sources.set_validators(task.key, task.kind, new)

    def _commit_failure(self, task: Task, error: Exception) -> Event:
        message = self._context.secrets.redact(str(error))
        if isinstance(error, NoBrowser):
            cause = Cause.NO_BROWSER
            self._queue.defer(task, cause, "not yet checked in a browser")
        elif isinstance(error, HostDown):
            cause = Cause.UNREACHABLE
            if error.url:
                # Otherwise one page could end every run at the same place.
                self._queue.lower_priority(page_key(error.url))
            if error.host in self._context.urls.site_hosts:
                self.hosts_down.setdefault(error.host, message)
                self._queue.defer(task)
                self._queue.defer_host(error.host)
            else:
                self._queue.defer(task, cause, message)
        else:
            cause = (
                error.cause if isinstance(error, Declined) else Cause.FAILED
            )
            if cause is Cause.MISSING and task.kind is not TaskKind.VERIFY:
                self._changes.page_left(task.key, task.url, redirects=False)
            if cause is Cause.WALL and self._catalog.locate(task.key):
                cause, message = Cause.FAILED, message + _LAST_COPY_KEPT
            if cause is Cause.MISSING and task.kind is TaskKind.INDEX:
                self._forget_index(task)
            if task.role == WATCHED or (task.is_guess and cause in _ABSENT):
                self._queue.finish(task)
                return _event(task, "absent")
            self._queue.finish(task, cause, message)
        return _event(task, cause.value, message=message)

    def _forget_index(self, index: Task) -> None:
        """Forget a contents file that the site no longer has."""
        if self._sources.validators(index.key, index.kind):
            self._sources.describe(index.key, "", Navigation())
            # So that the file is read again, even if it returns unchanged.
            self._set_validators(index, Validators("", "", ""))
            self._catalog.touch(index.key)


def _event(
    task: Task, outcome: str, path: str = "", message: str = ""
) -> Event:
    if task.kind is TaskKind.ASSET:
        return AssetFinished(task.url, outcome, path, message)
    if task.kind is TaskKind.INDEX:
        return IndexFinished(task.url, outcome, message)
    return PageFinished(task.url, outcome, path, message=message)
