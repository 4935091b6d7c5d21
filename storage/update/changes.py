"""Records the changes that an update finds, and applies removals last."""

from collections.abc import Iterator

from storage.db.meta import Meta
from storage.mirror import Mirror
from storage.naming.namer import Namer
from storage.update.quick import QuickUpdate
from storage.update.records import LEFT, Change, NotedChange, is_large_share
from storage.vault.hrefs import absolute
from storage.vault.line_hashes import with_links_of, wording_digest
from utils.records.compiled import CompiledPage
from utils.records.tasks import Cause
from utils.urls import page_key

_ACCOUNTED_FOR = (Cause.MISSING, Cause.INCOMPLETE, Cause.SKIPPED)


class Changes:
    """Records an update's changes, and then decides which pages moved."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog = mirror.catalog
        self.quick = QuickUpdate(mirror)

    @property
    def updating(self) -> bool:
        return bool(self._db.get_meta(Meta.UPDATING))

    @property
    def awaits_report(self) -> bool:
        return self.updating or self._db.has("changes")

    def begin_update(self, *, quick: bool = False) -> None:
        """Queue the URLs again, or go on with an update that was cut short."""
        if self.updating:
            if not quick:
                self.quick.give_up()
            return
        self._db.set_meta(Meta.UPDATING, True)
        if quick:
            self.quick.begin()
        else:
            self._mirror.queue.revisit_all()
            # Their scripts may have changed, though no page has.
            self._mirror.sources.forget_static_groups()

    def before_saving_page(
        self, key: str, url: str, new: CompiledPage
    ) -> None:
        """Record that a page is new, or that its text is about to change."""
        self.page_stays(key)
        if not self.updating:
            return
        if not self._catalog.page_path(key):
            self._db.add("changes", key, "page", "added", url, "")
            return
        old_text, new_text = self._mirror.text(key), new.fill(absolute)
        wording = self._db.get("pulled_pages", "wording", key=key)
        if wording is not None or self._db.get_meta(Meta.IS_BEHIND):
            # Git tells what the pages said, but not where their links led.
            if wording == wording_digest(new_text):
                return
            old_text = with_links_of(new_text, old_text)
        if old_text != new_text:
            self._db.add("changes", key, "page", "changed", url, old_text)

    def lacks_pulled_pages(self) -> bool:
        """Whether too many pages that came through git are still unfetched.

        The navigation and the links cannot be made without them.
        """
        if not self._db.get_meta(Meta.IS_BEHIND):
            return False
        lacking = self._db.value(
            "SELECT count(*) FROM pulled_pages WHERE key NOT IN "
            "(SELECT key FROM failures WHERE cause = ?)",
            Cause.SKIPPED,
        )
        total = self._catalog.page_count()
        return self.updating or is_large_share(lacking, total, 0.2)

    def before_saving_asset(self, key: str, url: str, digest: str) -> None:
        old = self._catalog.asset(key)
        if self.updating and (not old or old[1] != digest):
            change = "changed" if old else "added"
            self._db.add("changes", key, "asset", change, url, "")

    def page_stays(self, key: str) -> None:
        """Cancel the removal of a page that the site has after all."""
        if self._db.get("changes", "change", key=key) in (*LEFT, "folded"):
            self._db.delete("changes", key=key)

    def page_left(
        self,
        key: str,
        url: str,
        *,
        redirects: bool,
        is_temporary: bool = False,
    ) -> None:
        """Record that a page's URL now redirects, or is missing."""
        if self._catalog.page_path(key):
            moved = "diverted" if is_temporary else "moved"
            change = moved if redirects else "gone"
            self._db.put("changes", key, "page", change, url, "")
        elif self._mirror.fingerprints.folded_page(key):
            self._mirror.sources.drop(key)
            if not redirects:
                self._catalog.drop_alias(key)

    def leaving(self) -> set[str]:
        """The keys of the pages that are missing or redirect now."""
        query = "SELECT key FROM changes WHERE change IN (?, ?, ?)"
        return set(self._db.column(query, *LEFT))

    def has_undecided_pages(self) -> bool:
        """Whether an unfinished update may yet find that pages have changed
        places. Writing them now could put a note on the wrong page."""
        if not self.updating:
            return False
        from storage.update.identity import is_clearly_the_same

        may_return = self._db.has("departed_pages")
        for key, change, old_text in self._db.rows(
            "SELECT key, change, old_text FROM changes "
            "JOIN pages USING (key) WHERE kind = 'page'"
        ):
            if change == "changed":
                if not is_clearly_the_same(old_text, self._mirror.text(key)):
                    return True
            elif change != "added" or may_return:
                return True
        return False

    def before_withdrawing(self, key: str, url: str, *, is_new: bool) -> None:
        """Record that a page proved to be a copy, or a wall."""
        query = "DELETE FROM changes WHERE key = ? RETURNING change"
        is_new |= self._db.column(query, key) == ["added"]
        if self.updating and not is_new:
            path = self._catalog.page(key).path
            self._db.add("changes", key, "page", "folded", url, path)

    def conclude(self, max_removed_share: float) -> None:
        """End the update. Its changes are kept until they are reported."""
        with self._db.transaction():
            earlier = self.concluded() or []
            changes = self._decide(max_removed_share)
            if self.updating:
                changes += self._not_checked()
            self._db.set_meta(Meta.CONCLUDED, earlier + changes)
            self._db.delete("changes")
            self._db.set_meta(Meta.UPDATING, False)

    def concluded(self) -> list[Change] | None:
        """The changes of an update that has ended but is not reported yet."""
        stored = self._db.get_meta(Meta.CONCLUDED)
        if stored is None:
            return None
        return [self._with_current_paths(Change(*each)) for each in stored]

    def _with_current_paths(self, change: Change) -> Change:
        """The linker may have renamed the file since the change was noted."""
        path = self._catalog.page_path(page_key(change.new_url or change.url))
        if not path or change.change == "removed":
            return change
        if change.new_url:
            return change._replace(new_path=path)
        return change._replace(path=path)

    def too_many_gone(self, max_removed_share: float) -> list[Change]:
        """The pages that seem gone, if they are too many to be believed."""
        changes = self.concluded() or []
        gone = [each for each in changes if each.change == "held"]
        added = sum(each[:2] == ("added", "page") for each in changes)
        total = self._catalog.page_count() - added
        is_refused = is_large_share(len(gone), total, max_removed_share)
        return gone if is_refused else []

    def _decide(self, max_removed_share: float) -> list[Change]:
        """Pair the old pages with the new ones, and remove those that have
        left, unless too many seem to have."""
        rows = self._db.rows("SELECT * FROM changes ORDER BY key")
        noted = list(map(NotedChange._make, rows))
        if not noted:
            return []
        # Imported on demand, with all that compares texts.
        from storage.update.outcome import Outcome

        # Once a page is removed, its file can no longer be looked for.
        Namer(self._mirror).follow_moved_files()
        return Outcome(self._mirror, noted).apply(max_removed_share)

    def _not_checked(self) -> Iterator[Change]:
        """The pages that gave no answer, and the manuals only sampled."""
        for url, path, cause in self._db.rows(
            "SELECT pages.url, path, cause FROM pages "
            "JOIN failures USING (key) WHERE kind = 'page' ORDER BY key"
        ):
            if cause not in _ACCOUNTED_FOR:
                yield Change("unchecked", "page", url, path)
        for manual in self.quick.end():
            path = self._catalog.page(manual.front).path
            yield Change("skipped", "manual", manual.url, path)
