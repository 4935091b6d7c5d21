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
        mirror, labels = self._mirror, self._mirror.manuals.link_labels()
        roots = sorted({*labels, *(e.root for e in mirror.manuals.all())})
        removed = []
        for each in manuals:
            root, label = each.root, labels.get(each.root, "")
            inner = [r for r in roots if r != root and r.startswith(root)]
            removed.append(
                RemovedManual(root, each.url, each.name, label, inner)
            )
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
        for key, kind in self._tasks_of(self._mirror.manuals.removed()):
            self._mirror.queue.set_state(key, kind, "done")
            self._db.delete("failures", key=key, kind=kind)

    def bring_back(self, manuals: Sequence[RemovedManual]) -> None:
        if not manuals:
            return
        for key, kind in self._tasks_of(manuals):
            self._mirror.queue.set_state(key, kind, "pending")
        store = self._mirror.manuals
        store.set_removed(e for e in store.removed() if e not in manuals)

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
