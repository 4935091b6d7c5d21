"""Gathering the evidence for walls, as results are committed."""

from crawler.scope import URLManager
from crawler.visit.results import LoadedPage, Result
from crawler.visit.walls import ONE_TEXT, PutBack, is_wall, newcomer
from storage.mirror import Mirror
from storage.update.changes import Changes
from utils.records.events import Event, PageFinished, RetryScheduled
from utils.records.tasks import Cause, Task, TaskKind
from utils.urls import page_key

_FETCHING = (TaskKind.PAGE, TaskKind.ASSET)


class WallRecorder:
    def __init__(self, mirror: Mirror, urls: URLManager) -> None:
        self._mirror, self._urls = mirror, urls
        self._walls, self._catalog = mirror.walls, mirror.catalog
        self._changes = Changes(mirror)
        self._asked_again: set[str] = set()

    def hold_back(
        self, task: Task, result: Result | Exception
    ) -> Event | None:
        """What to tell, if the result is not to be committed."""
        if isinstance(result, PutBack):
            self._walls.note(task.key, result.sighting)
            self._walls.put_back(task.key)
            return RetryScheduled(task.url, 1, 0, str(result))
        if task.kind in _FETCHING:
            self._walls.end_wait(task.key)
        if not (isinstance(result, LoadedPage) and self._is_new_wall(result)):
            return None
        if task.kind not in _FETCHING or task.key in self._asked_again:
            cause = Cause.WALL if task.kind in _FETCHING else None
            self._mirror.queue.finish(task, cause, ONE_TEXT)
            return PageFinished(task.url, Cause.WALL.value, message=ONE_TEXT)
        # Its next visit knows the wall, and may sign in to get past it.
        self._asked_again.add(task.key)
        self._mirror.queue.reopen(task.key)
        return RetryScheduled(task.url, 1, 0, ONE_TEXT)

    def _is_new_wall(self, loaded: LoadedPage) -> bool:
        url = loaded.kept.fetched.url
        if (
            self._catalog.page_path(page_key(url))
            or self._mirror.fingerprints.folded_page(page_key(url))
            or self._urls.settings_for(url).always_save
        ):
            return False
        if is_wall(self._walls, loaded):
            return True
        sighting = newcomer(loaded)
        if not (sighting and self._walls.note(page_key(url), sighting)):
            return False
        for key in self._walls.take_sighted(sighting):
            self._take_back(key)
        return True

    def _take_back(self, key: str) -> None:
        """A page that was stored before its text was known for a wall."""
        if kept := self._mirror.sources.load(key):
            self._changes.before_withdrawing(
                key, kept.fetched.url, is_new=not self._catalog.page_path(key)
            )
            self._catalog.remove_page(key)
            self._catalog.drop_alias(key)
            self._mirror.sources.drop(key)
            self._mirror.queue.reopen(key)
