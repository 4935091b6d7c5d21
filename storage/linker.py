"""Turns compiled pages into the vault's files, touching only what changed."""

import json
from functools import cached_property, partial

from storage.mirror import Mirror
from storage.naming.file_mover import FileMover
from storage.naming.namer import Namer
from storage.naming.obsidian_properties import update_places
from storage.shared.pulling import refuse_pull_during_run
from storage.shared.writing import write_records
from storage.vault.agents_note import AGENTS_NOTE
from storage.vault.front_matter import front_matter
from storage.vault.hrefs import Hrefs
from storage.vault.on_disk import digest_on_disk
from storage.vault.update_notes import UpdateNotes
from utils.files import read_chunks

_NAVIGATION_FILES = ("index.md", "SUMMARY.md", "navigation_tree.json")
# A change reaches the pages that link to the key or to its aliases (their
# links change) and what the key links to (anchors and assets are wanted).
_AFFECTED = """
WITH RECURSIVE
names (key) AS (
    SELECT key FROM relink WHERE spreads
    UNION SELECT aliases.key FROM names JOIN aliases ON target = names.key
),
targets (key) AS (
    SELECT key FROM relink
    UNION SELECT target FROM relink JOIN page_links ON page = key WHERE spreads
    UNION SELECT target FROM targets JOIN aliases USING (key)
)
SELECT key FROM targets
UNION SELECT page FROM names JOIN page_links ON target = names.key
"""


class Linker:
    """Fills in each page's links, and writes the files that changed.

    A run may be killed at any point, because the `relink` table, which lists
    the work, is cleared only after every file has been written.
    """

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._flavor = mirror.flavor
        self._hrefs = Hrefs(mirror.catalog, self._flavor)
        self._writer, self._namer = mirror.writer, Namer(mirror)

    def link(self) -> None:
        refuse_pull_during_run(self._mirror)
        self._write_files()
        write_records(self._mirror)

    def _write_files(self) -> None:
        self._writer.unwritten.clear()
        mover = FileMover(self._mirror)
        mover.finish()
        self._namer.follow_moved_files()
        self._writer.forget_resolved_conflicts()
        if self._lacks_navigation():
            self._mirror.catalog.touch_all()
        if not self._db.has("relink"):
            return
        self._namer.review_departed()
        files = self._update_navigation()
        mover.move_files()
        # Pages come first, because an edited page stays and keeps its images.
        for path in self._db.column(
            "SELECT path FROM retired_paths ORDER BY path LIKE 'assets/%'"
        ):
            self._withdraw(path, keep_copy=True)
        unwritten_keys = []
        for key in self._db.column(_AFFECTED):
            paths = (self._write_page(key), self._write_asset(key))
            if any(f"output/{p}" in self._writer.unwritten for p in paths):
                unwritten_keys.append(key)
        files["AGENTS.md"] = AGENTS_NOTE
        notes = UpdateNotes(self._db, self._mirror.catalog, self._flavor)
        files.update(notes.texts(self._mirror.output))
        for path, text in files.items():
            self._writer.write(f"output/{path}", text)
        with self._db.transaction():
            self._clear_work_except(unwritten_keys)
            self._mirror.sources.drop_unused_navigations()
        digests = self._db.column("SELECT digest FROM assets")
        self._mirror.assets.keep_only(set(digests))

    def _clear_work_except(self, keys: list[str]) -> None:
        """Leave only the files that could not be written for the next run."""
        unwritten = self._writer.unwritten
        self._db.delete("relink")
        # The empty key is for the files that belong to no page.
        for key in ["", *keys] if unwritten else ():
            self._mirror.catalog.touch_alone(key)
        for path in self._db.column("SELECT path FROM retired_paths"):
            if f"output/{path}" not in unwritten:
                self._db.delete("retired_paths", path=path)

    def _withdraw(self, path: str, *, keep_copy: bool) -> None:
        """Remove a file, unless it is an asset that the user's notes use."""
        if self._writer.ledger.digests(f"output/{path}") and not (
            path.startswith("assets/") and path in self._linked_by_user
        ):
            self._writer.withdraw(f"output/{path}", keep_copy=keep_copy)

    @cached_property
    def _linked_by_user(self) -> set[str]:
        from storage.naming.user_links import UserLinks

        return UserLinks(self._mirror).targets

    def _lacks_navigation(self) -> bool:
        """Whether a navigation file is gone, as when the vault was deleted."""
        output = self._mirror.output
        return not all((output / name).exists() for name in _NAVIGATION_FILES)

    def _update_navigation(self) -> dict[str, str]:
        tree = self._mirror.tree()
        self._namer.name_pages(tree)
        db = self._db
        with db.transaction():
            if self._flavor == "obsidian":
                update_places(self._mirror, tree)
            for key, old in list(db.rows("SELECT key, breadcrumb FROM pages")):
                new = json.dumps(tree.breadcrumb(key), ensure_ascii=False)
                if new != old:
                    db.update("pages", {"breadcrumb": new}, key=key)
                    self._mirror.catalog.touch_alone(key)
        manuals = self._mirror.manuals.all()
        editions = {e.front: e.edition for e in manuals if e.edition}
        return tree.files(self._flavor, editions)

    def _write_page(self, key: str) -> str | None:
        path = self._mirror.catalog.page_path(key)
        if path and not self._db.has("pulled_pages", key=key):
            self._writer.write(f"output/{path}", self.page_text(key))
        return path

    def page_text(self, key: str, hrefs: Hrefs | None = None) -> str:
        """The text of a page's file without the user's edits."""
        catalog, db = self._mirror.catalog, self._db
        url, path, title = catalog.page(key)
        head = front_matter(
            title=title,
            url=url,
            path=path,
            breadcrumb=json.loads(db.get("pages", "breadcrumb", key=key)),
            flavor=self._flavor,
            place=json.loads(db.get("page_places", "place", key=key) or "{}"),
        )
        names = set("\n".join(catalog.incoming(key)).split("\n"))
        body = catalog.compiled(key).fill(
            partial((hrefs or self._hrefs).of, key, path),
            self._hrefs.wanted_anchors(key, names),
        )
        return head + body

    def _write_asset(self, key: str) -> str | None:
        mirror = self._mirror
        if not (asset := mirror.catalog.asset(key)):
            return None
        path, digest = f"output/{asset[0]}", asset[1]
        if not mirror.catalog.is_linked(key):
            self._withdraw(asset[0], keep_copy=False)
        elif (kept := mirror.assets.path_of(digest)).exists():
            mirror.writer.write_known(path, digest, read_chunks(kept))
        elif digest_on_disk(mirror.root / path) != digest:
            # Our copy was deleted, so the next crawl fetches it again.
            mirror.sources.drop(key)
            mirror.queue.reopen(key)
        return asset[0]
