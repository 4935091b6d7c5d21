"""Follows an update from its beginning to its note."""

from datetime import UTC, datetime, timedelta

from storage.check import Finding
from storage.db.meta import Meta
from storage.mirror import Mirror
from storage.update.records import APPLIED, Change
from storage.vault.update_notes import FOLDER, UpdateNotes

_OF_THIS_UPDATE = (
    Meta.CONCLUDED,
    Meta.UPDATE_NAME,
    Meta.EDITIONS_BEFORE,
    Meta.DEAD_LINKS_BEFORE,
)


class NoteKeeper:
    """Writes the note and the changes of an update when it ends.

    What it remembers is stored, since an update may take several runs.
    """

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db

    def begin(self) -> None:
        if self._db.get_meta(Meta.UPDATE_NAME):
            return
        time = datetime.now(UTC)
        taken = self._db.column("SELECT path FROM update_notes")
        while _path(name := f"{time:%Y-%m-%d-%H%M%S}") in taken:
            time += timedelta(seconds=1)
        self._db.set_meta(Meta.UPDATE_NAME, name)
        self._db.set_meta(
            Meta.EDITIONS_BEFORE, self._mirror.manuals.editions()
        )

    def before_linking(self) -> None:
        """Remember the user's dead links, which the update did not break."""
        db = self._db
        is_due = db.get_meta(Meta.UPDATE_NAME) and db.has("relink")
        if is_due and db.get_meta(Meta.DEAD_LINKS_BEFORE) is None:
            dead = _dead_links_of_user(self._mirror)
            links = [(each.file, each.link) for each in dead]
            db.set_meta(Meta.DEAD_LINKS_BEFORE, links)

    def finish(self, changes: list[Change], report: str) -> list[str]:
        """Write the note if anything changed, and forget the update.

        `report` is the name of the report's file. The result is lines for the
        run's summary.
        """
        self.begin()
        name, lines = self._db.get_meta(Meta.UPDATE_NAME), []
        before = self._db.get_meta(Meta.EDITIONS_BEFORE)
        editions = self._mirror.manuals.editions()
        has_new_edition = any(
            before.get(root, new) != new for root, new in editions.items()
        )
        if has_new_edition or any(each.change in APPLIED for each in changes):
            self._write(name, changes, report)
            lines.append(f"What is new: {self._mirror.output / _path(name)}")
        backups = self._mirror.writer.backups
        if (backups.previous / name).exists():
            lines.append(f"What it replaced is in {backups.previous / name}")
        backups.drop_old_updates()
        with self._db.transaction():
            for each in _OF_THIS_UPDATE:
                self._db.set_meta(each, None)
        return lines

    def _write(self, name: str, changes: list[Change], report: str) -> None:
        # Imported on demand, with all that compares texts.
        from storage.diff.history import save_changes
        from storage.update.note.composer import NoteComposer
        from storage.update.site_changes import site_changes

        mirror, broken = self._mirror, []
        if (stored := self._db.get_meta(Meta.DEAD_LINKS_BEFORE)) is not None:
            known, dead = set(map(tuple, stored)), _dead_links_of_user(mirror)
            broken = [f for f in dead if (f.file, f.link) not in known]
        editions = self._db.get_meta(Meta.EDITIONS_BEFORE)
        on_site = site_changes(mirror, changes, editions)
        save_changes(mirror, name, on_site)
        composer = NoteComposer(mirror, changes, on_site)
        path, note = _path(name), composer.compose(name, report, broken)
        notes = UpdateNotes(self._db, mirror.catalog, mirror.flavor)
        mirror.writer.write(f"output/{path}", notes.add(path, note))


def _path(name: str) -> str:
    return f"{FOLDER}/{name}.md"


def _dead_links_of_user(mirror: Mirror) -> list[Finding]:
    # Imported on demand, so that a crawl loads no Markdown parser.
    from storage.check.files import VaultChecker

    return sorted(VaultChecker(mirror).dead_links_of_user())
