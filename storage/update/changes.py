"""What an update has seen change, and the removals that wait for its end."""

import difflib
from collections import Counter
from typing import NamedTuple

from storage.db.meta import Meta
from storage.mirror import Mirror
from storage.naming.namer import Namer
from storage.update.quick import QuickUpdate
from storage.vault.hrefs import absolute
from utils.records.compiled import CompiledPage
from utils.records.tasks import Cause
from utils.url_noise import without_noise
from utils.urls import page_key

# So few pages gone at once are no sign of an outage, even on a small site.
_ALWAYS_BELIEVED = 2
_ACCOUNTED_FOR = (Cause.MISSING, Cause.INCOMPLETE, Cause.SKIPPED)


class Change(NamedTuple):
    """`change` is added, changed, moved, removed, held (seems removed),
    unchecked (the site gave no usable answer), or skipped (a whole manual)."""

    change: str
    kind: str
    url: str
    path: str
    new_url: str = ""
    new_path: str = ""
    diff: str = ""
    title: str = ""


class _Noted(NamedTuple):
    key: str
    kind: str
    change: str
    url: str
    old_text: str


def _text_of(page: CompiledPage) -> str:
    return page.fill(absolute)


def is_large_share(pages: int, total: int, share: float) -> bool:
    return pages > share * total and (
        pages > _ALWAYS_BELIEVED or pages >= total
    )


class Changes:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog = mirror.catalog
        self.quick = QuickUpdate(mirror)

    @property
    def updating(self) -> bool:
        return bool(self._db.get_meta(Meta.UPDATING))

    @property
    def awaits_report(self) -> bool:
        return self.updating or bool(self._db.value("SELECT 1 FROM changes"))

    def begin_update(self, *, quick: bool = False) -> None:
        """An update that was cut short goes on where it stopped."""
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
        self.page_stays(key)
        if not self.updating:
            return
        if not self._catalog.page_path(key):
            self._note(key, "page", "added", url)
        elif (old := _text_of(self._catalog.compiled(key))) != _text_of(new):
            self._note(key, "page", "changed", url, old)

    def before_saving_asset(self, key: str, url: str, digest: str) -> None:
        old = self._catalog.asset(key)
        if self.updating and (not old or old[1] != digest):
            self._note(key, "asset", "changed" if old else "added", url)

    def page_stays(self, key: str) -> None:
        self._db.run(
            "DELETE FROM changes WHERE key = ? "
            "AND change IN ('gone', 'moved', 'folded')",
            key,
        )

    def page_left(self, key: str, url: str, *, redirects: bool) -> None:
        if self._catalog.page_path(key):
            self._db.run("DELETE FROM changes WHERE key = ?", key)
            self._note(key, "page", "moved" if redirects else "gone", url)
        elif self._mirror.fingerprints.folded_page(key):
            self._mirror.sources.drop(key)
            if not redirects:
                self._catalog.drop_alias(key)

    def leaving(self) -> set[str]:
        query = "SELECT key FROM changes WHERE change IN ('gone', 'moved')"
        return set(self._db.column(query))

    def before_withdrawing(self, key: str, url: str, *, is_new: bool) -> None:
        """For a page that proves to be a copy, or a wall."""
        query = "DELETE FROM changes WHERE key = ? RETURNING change"
        is_new |= self._db.column(query, key) == ["added"]
        if self.updating and not is_new:
            path = self._catalog.page_path(key) or ""
            self._note(key, "page", "folded", url, path)

    def _note(
        self, key: str, kind: str, change: str, url: str, old_text: str = ""
    ) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?)",
            *_Noted(key, kind, change, url, old_text),
        )

    def conclude(self, max_removed_share: float) -> None:
        """End the update. Its changes are kept until they are reported."""
        with self._db.transaction():
            earlier = self.concluded() or []
            changes = self._settle(max_removed_share)
            if self.updating:
                changes += self._unchecked() + self._skipped()
            self._db.set_meta(Meta.CONCLUDED, earlier + changes)
            self._db.run("DELETE FROM changes")
            self._db.set_meta(Meta.UPDATING, False)

    def concluded(self) -> list[Change] | None:
        stored = self._db.get_meta(Meta.CONCLUDED)
        if stored is None:
            return None
        return [self._with_paths_of_now(Change(*each)) for each in stored]

    def _with_paths_of_now(self, change: Change) -> Change:
        """The linker names a page after its title, or follows its file."""
        path = self._catalog.page_path(page_key(change.new_url or change.url))
        if not path:
            return change
        if change.new_url:
            return change._replace(new_path=path)
        return change._replace(path=path)

    def too_many_gone(self, max_removed_share: float) -> list[Change]:
        """The pages that seem gone, if they are too many to be believed."""
        changes = self.concluded() or []
        gone = [each for each in changes if each.change == "held"]
        added = sum(each[:2] == ("added", "page") for each in changes)
        total = self._db.value("SELECT count(*) FROM pages") - added
        is_refused = is_large_share(len(gone), total, max_removed_share)
        return gone if is_refused else []

    def forget_concluded(self) -> None:
        self._db.set_meta(Meta.CONCLUDED, None)

    def _settle(self, max_removed_share: float) -> list[Change]:
        """Remove the pages that have left, unless too many seem to have."""
        rows = self._db.rows("SELECT * FROM changes ORDER BY key")
        noted = list(map(_Noted._make, rows))
        left = [each for each in noted if each.change in ("gone", "moved")]
        added = {each.key for each in noted if each.change == "added"}
        successors = self._successors(left, added)
        # Many pages sent to one address have not moved: they are gone.
        arrivals = Counter(successors.values())
        renamed = {
            key
            for key, new in successors.items()
            if (new in added and arrivals[new] == 1)
            or new == without_noise(key)
        }
        lost = len(left) - len(renamed)
        total = self._db.value("SELECT count(*) FROM pages") - len(added)
        hold = is_large_share(lost, total, max_removed_share)
        changes = [
            self._describe(each)
            for each in noted
            if each.change == "changed"
            or (each.change == "added" and (hold or each.key not in arrivals))
        ]
        if left and not hold:
            namer = Namer(self._mirror)
            # Once a page is removed, its file can no longer be looked for.
            namer.follow_moved_files()
            for key in sorted(renamed):
                changes += self._changes_on_moving(key, successors[key])
                namer.hand_over(key, successors[key])
        changes += [
            self._leave(each, successors.get(each.key), hold) for each in left
        ]
        changes += [self._folded(e) for e in noted if e.change == "folded"]
        return [c for c in changes if c.diff or c[:2] != ("changed", "page")]

    def _skipped(self) -> list[Change]:
        path_of = self._catalog.page_path
        return [
            Change("skipped", "manual", each.url, path_of(each.front) or "")
            for each in self.quick.end()
        ]

    def _unchecked(self) -> list[Change]:
        rows = self._db.rows(
            "SELECT pages.url, path, cause FROM pages "
            "JOIN failures USING (key) WHERE kind = 'page' ORDER BY key"
        )
        return [
            Change("unchecked", "page", url, path)
            for url, path, cause in rows
            if cause not in _ACCOUNTED_FOR
        ]

    def _successors(
        self, left: list[_Noted], added: set[str]
    ) -> dict[str, str]:
        """Where each page went: by its redirect, or by its words."""
        path_of, found = self._catalog.page_path, {}
        for each in left:
            new = self._catalog.redirect_of(each.key)
            if each.change == "moved" and new and path_of(new):
                found[each.key] = new
        gone = [e.key for e in left if e.change == "gone" and path_of(e.key)]
        if gone:
            # Imported on demand, with all that compares texts.
            from storage.update.heirs import heirs

            free = list(filter(path_of, added - set(found.values())))
            found |= heirs(self._mirror, gone, free)
        return found

    def _changes_on_moving(self, key: str, new: str) -> list[Change]:
        old = self._catalog.compiled(key)
        if old.markdown == self._catalog.compiled(new).markdown:
            return []
        url = self._db.value("SELECT url FROM pages WHERE key = ?", new)
        noted = _Noted(new, "page", "changed", url, _text_of(old))
        return [self._describe(noted)]

    def _describe(self, noted: _Noted) -> Change:
        target = self._catalog.locate(noted.key)
        path, diff = target.path if target else "", ""
        if target and noted.old_text:
            new_text = _text_of(self._catalog.compiled(target.key))
            diff = "\n".join(
                difflib.unified_diff(
                    noted.old_text.split("\n"),
                    new_text.split("\n"),
                    *("before", "after"),
                    lineterm="",
                )
            )
        return Change(noted.change, noted.kind, noted.url, path, diff=diff)

    def _folded(self, noted: _Noted) -> Change:
        """Its `old_text` is the path that it had."""
        query = "SELECT url, path FROM pages WHERE key = ?"
        original = self._db.row(query, self._catalog.redirect_of(noted.key))
        change = "moved" if original else "removed"
        return Change(
            change, "page", noted.url, noted.old_text, *original or ()
        )

    def _leave(self, noted: _Noted, new: str | None, hold: bool) -> Change:
        path = self._catalog.page_path(noted.key) or ""
        if hold:
            self._catalog.drop_alias(noted.key)
            return Change("held", "page", noted.url, path)
        query = "SELECT title FROM pages WHERE key = ?"
        title = self._db.value(query, noted.key)
        self._catalog.remove_page(noted.key)
        self._mirror.sources.drop(noted.key)
        query = "SELECT url, path FROM pages WHERE key = ?"
        if successor := self._db.row(query, new):
            return Change("moved", "page", noted.url, path, *successor)
        return Change("removed", "page", noted.url, path, title=title)
