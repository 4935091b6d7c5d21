"""Stores the evidence about walls, as results are committed in order."""

from crawler.scope import URLManager
from crawler.visit.answers.walls import (
    SAME_TEXT,
    Postponed,
    Wall,
    last_copy,
    suspect_new_page,
)
from crawler.visit.results import LoadedPage, Result
from storage.mirror import Mirror
from storage.update.changes import Changes
from utils.records.events import Event, PageFinished, RetryScheduled
from utils.records.tasks import Cause, Task, TaskKind
from utils.urls import page_key

_FETCHING = (TaskKind.PAGE, TaskKind.ASSET)
# So many new pages with one text are a wall. A few may well be one page.
_NEW_PAGES_OF_A_WALL = 5


class SuspectRecorder:
    """Writes down suspect answers, since a visit may only read the mirror."""

    def __init__(self, mirror: Mirror, urls: URLManager) -> None:
        self._mirror, self._urls = mirror, urls
        self._suspects, self._catalog = mirror.suspects, mirror.catalog
        self._changes = Changes(mirror)
        self._asked_again: set[str] = set()

    def hold_back(
        self, task: Task, result: Result | Exception
    ) -> Event | None:
        """The event to publish, if the result is not to be committed."""
        if task.kind in _FETCHING:
            self._suspects.end_postponement(task.key)
            if isinstance(result, Wall) and result.suspect:
                self._suspects.note(task.key, result.suspect)
            elif not isinstance(result, Exception):
                self._suspects.forget(task.key)
        if isinstance(result, Postponed):
            self._suspects.postpone(task.key)
            return RetryScheduled(task.url, 1, 0, str(result))
        if not (isinstance(result, LoadedPage) and self._is_new_wall(result)):
            return None
        if task.kind not in _FETCHING or task.key in self._asked_again:
            cause = Cause.WALL if task.kind in _FETCHING else None
            self._mirror.queue.finish(task, cause, SAME_TEXT)
            return PageFinished(task.url, Cause.WALL.value, message=SAME_TEXT)
        # Its next visit knows the wall, and may sign in to get past it.
        self._asked_again.add(task.key)
        self._mirror.queue.reopen(task.key)
        return RetryScheduled(task.url, 1, 0, SAME_TEXT)

    def _is_new_wall(self, loaded: LoadedPage) -> bool:
        url, suspects = loaded.kept.fetched.url, self._suspects
        suspect = suspect_new_page(loaded)
        if (
            suspect is None
            or last_copy(self._mirror, page_key(url))
            or self._urls.settings_for(url).always_save
        ):
            return False
        if suspects.is_wall(suspect.text):
            return True
        suspects.note(page_key(url), suspect)
        if suspects.pages_replaced_by(suspect.text) < _NEW_PAGES_OF_A_WALL:
            return False
        for key in suspects.declare_wall(suspect.text):
            self._take_back(key)
        return True

    def _take_back(self, key: str) -> None:
        """Remove a page that was stored before its text proved a wall."""
        if kept := self._mirror.sources.load(key):
            self._changes.before_withdrawing(
                key, kept.fetched.url, is_new=not self._catalog.page_path(key)
            )
            self._catalog.remove_page(key)
            self._catalog.drop_alias(key)
            self._mirror.sources.drop(key)
            self._mirror.queue.reopen(key)
