"""Takes manuals out of a mirror, keeps them out, and brings them back."""

from collections.abc import Iterable, Sequence

from storage.db.manuals import Manual
from storage.mirror import Mirror
from utils.records.manuals import RemovedManual, is_removed


class ManualRemoval:
    """A removed manual's URLs stay in the queue as done, so that all of them
    are asked for when it is brought back, even those that nothing links to."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db

    def remove(self, manuals: Iterable[Manual]) -> list[str]:
        """Return the paths of the pages. Manuals inside their folders stay."""
        mirror, choice = self._mirror, self._mirror.manuals.choice()
        labels = {e.root: e.label for e in choice.manuals} if choice else {}
        roots = sorted({*labels, *(e.root for e in mirror.manuals.all())})
        removed = [
            RemovedManual(
                each.root,
                each.url,
                each.name,
                labels.get(each.root, ""),
                [
                    r
                    for r in roots
                    if r != each.root and r.startswith(each.root)
                ],
            )
            for each in manuals
        ]
        mirror.manuals.set_removed([*mirror.manuals.removed(), *removed])
        paths = []
        for page in mirror.pages():
            if is_removed(page.key, removed):
                paths.append(page.path)
                mirror.catalog.remove_page(page.key, may_return=True)
        for key, _ in self._tasks_of(removed):
            mirror.sources.drop(key)
            mirror.sources.drop_refused(key)
            mirror.catalog.drop_alias(key)
        self.close_tasks()
        return paths

    def close_tasks(self) -> None:
        """An update queues every URL again, also those of removed manuals."""
        tasks = self._tasks_of(self._mirror.manuals.removed())
        self._set_state("done", tasks)
        self._db.run_many(
            "DELETE FROM failures WHERE key = ? AND kind = ?", tasks
        )

    def bring_back(self, manuals: Sequence[RemovedManual]) -> None:
        if not manuals:
            return
        self._set_state("pending", self._tasks_of(manuals))
        removed = self._mirror.manuals.removed()
        self._mirror.manuals.set_removed(
            e for e in removed if e not in manuals
        )

    def _tasks_of(
        self, manuals: Sequence[RemovedManual]
    ) -> list[tuple[str, str]]:
        """Images are not among them, as another manual may show them too."""
        query = (
            "SELECT key, kind FROM crawl_queue "
            "WHERE kind != 'asset' AND role != 'robots'"
        )
        rows = self._db.rows(query) if manuals else ()
        return [(key, kind) for key, kind in rows if is_removed(key, manuals)]

    def _set_state(self, state: str, tasks: list[tuple[str, str]]) -> None:
        self._db.run_many(
            "UPDATE crawl_queue SET state = ?, deferred = 0 "
            "WHERE key = ? AND kind = ?",
            ((state, *task) for task in tasks),
        )
