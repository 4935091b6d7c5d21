"""The end of an update: which pages have moved, and which are removed."""

from collections import Counter
from collections.abc import Iterator

from storage.mirror import Mirror
from storage.update.identity import IdentityMatcher, heading_of
from storage.update.records import LEFT, Change, NotedChange, is_large_share
from storage.update.unified_diff import unified_diff
from storage.vault.merge.relinking import without_destinations
from utils.records.tasks import Cause, Task, TaskKind
from utils.url_noise import without_noise


class Outcome:
    """Applies what an update noted to the catalog, and words it as changes."""

    def __init__(self, mirror: Mirror, noted: list[NotedChange]) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog, self._noted = mirror.catalog, noted
        self._pages = {
            each.key: each
            for each in noted
            if each.kind == "page" and self._catalog.page_path(each.key)
        }
        self._paths = {k: self._catalog.page(k).path for k in self._pages}
        self._added, self._left = self._with("added"), self._with(*LEFT)
        self._temporary = set(filter(self._is_temporary, self._left))
        changed = {k: self._pages[k].old_text for k in self._with("changed")}
        self._successors, self._replaced = IdentityMatcher(
            mirror, changed, self._added, self._left, self._temporary
        ).match()

    def _with(self, *changes: str) -> set[str]:
        return {k for k, each in self._pages.items() if each.change in changes}

    def _is_temporary(self, key: str) -> bool:
        """A site that links to a page's new address has moved the page,
        whatever status its redirect has."""
        target = self._catalog.redirect_of(key)
        return self._pages[key].change == "diverted" and not (
            target in self._added and self._is_linked(target)
        )

    def _is_linked(self, key: str) -> bool:
        query = "SELECT 1 FROM page_links WHERE target = ?1 AND page != ?1"
        return bool(self._db.value(query, key))

    def apply(self, max_removed_share: float) -> list[Change]:
        """Remove the pages that left, and return the report's entries."""
        arrived = set(self._successors.values())
        for key in self._temporary - self._successors.keys():
            self._keep_diverted(key, arrived)
        lost = self._left - self._successors.keys()
        targets = {key: self._catalog.redirect_of(key) for key in lost}
        # Many pages sent to one address have not moved: they are gone.
        arrivals = Counter(targets.values())
        gone = [
            key
            for key, new in targets.items()
            if not (new in self._added and arrivals[new] == 1)
            and new != without_noise(key)
        ]
        total = self._catalog.page_count() - len(self._added)
        hold = is_large_share(len(gone), total, max_removed_share)
        if not hold:
            arrived.update(filter(None, arrivals))
        changes: list[Change] = []
        for noted in self._noted:
            changes += self._entries(noted, arrived)
        for key in sorted(self._left):
            changes += self._leave(key, hold and key in lost)
        return [c for c in changes if c.diff or c[:2] != ("changed", "page")]

    def _keep_diverted(self, key: str, arrived: set[str]) -> None:
        """A temporary redirect to another text costs the page nothing, and
        the text is not saved unless the site links to it."""
        target, url = self._catalog.redirect_of(key), self._pages[key].url
        self._left.remove(key)
        self._catalog.drop_alias(key)
        self._mirror.queue.finish(
            Task(TaskKind.PAGE, key, url),
            Cause.UNREADABLE,
            f"it redirects for now to a different page, {target}. The last "
            "copy was kept",
        )
        if target in self._added - arrived and not self._is_linked(target):
            self._added.remove(target)
            self._catalog.remove_page(target)
            self._mirror.sources.drop(target)
            self._db.delete("crawl_queue", key=target)

    def _entries(
        self, noted: NotedChange, arrived: set[str]
    ) -> Iterator[Change]:
        """`arrived` are the keys that a page from before has now."""
        key, new = noted.key, self._successors.get(noted.key)
        if noted.change == "folded":
            # Its `old_text` is the path that it had.
            yield self._departure(noted, noted.old_text, "")
        elif noted.kind == "asset":
            # A file that no page shows is not in the vault.
            if self._catalog.is_linked(key):
                yield self._describe(noted)
        elif key in self._added:
            if key not in arrived:
                yield self._describe(noted)
        elif new and new != key:
            yield from self._moved(noted, new)
            if noted.change == "changed" and key not in arrived:
                path = self._catalog.page(key).path
                yield Change("added", "page", noted.url, path)
        elif key in self._replaced and key in arrived:
            path = self._paths[key]
            title = heading_of(noted.old_text) or self._catalog.page(key).title
            yield Change("removed", "page", noted.url, path, title=title)
        elif noted.change == "changed":
            yield self._describe(noted)

    def _moved(self, noted: NotedChange, new: str) -> Iterator[Change]:
        url, path, _ = self._catalog.page(new)
        old_text = noted.old_text or self._mirror.text(noted.key)
        new_text = self._mirror.text(new)
        if without_destinations(old_text) != without_destinations(new_text):
            diff = unified_diff(old_text, new_text)
            yield Change("changed", "page", url, path, diff=diff)
        if noted.key not in self._temporary:
            old_path = self._paths[noted.key]
            yield Change("moved", "page", noted.url, old_path, url, path)

    def _describe(self, noted: NotedChange) -> Change:
        target = self._catalog.locate(noted.key)
        path, diff = target.path if target else "", ""
        if target and noted.old_text:
            diff = unified_diff(noted.old_text, self._mirror.text(target.key))
        return Change(noted.change, noted.kind, noted.url, path, diff=diff)

    def _departure(self, noted: NotedChange, path: str, title: str) -> Change:
        """A page has moved if it redirects to a page, and else is removed."""
        new = self._catalog.page(self._catalog.redirect_of(noted.key))
        if new.url:
            return Change("moved", "page", noted.url, path, new.url, new.path)
        return Change("removed", "page", noted.url, path, title=title)

    def _leave(self, key: str, hold: bool) -> Iterator[Change]:
        """Remove a page that left, or with `hold` only report it."""
        noted, path = self._pages[key], self._paths[key]
        if hold:
            self._catalog.drop_alias(key)
            yield Change("held", "page", noted.url, path)
            return
        if key not in self._successors:
            yield self._departure(noted, path, self._catalog.page(key).title)
        self._catalog.remove_page(key, may_return=key not in self._successors)
        self._mirror.sources.drop(key)
