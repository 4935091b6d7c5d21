"""Keeps each page's path in step with the mirror's naming, and the user's."""

from storage.db.departed import DepartedPage
from storage.db.meta import Meta
from storage.mirror import Mirror
from storage.naming.file_mover import spare_path
from storage.naming.moved_files import moved_files, remember_user_files
from storage.naming.titles import title_paths
from storage.navigation import SiteTree

_DISPLACED = """
SELECT departed_pages.key, path FROM departed_pages JOIN pages USING (path)
WHERE pages.key NOT IN (SELECT key FROM page_names WHERE named_by = 'redirect')
"""


class Namer:
    """Gives each page the path of its file.

    A name from a title is fixed once the crawl has found every page. From
    then on it stays, as the user's links depend on it.
    """

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog, self._writer = mirror.catalog, mirror.writer

    def choose(self, names: str | None, *, afresh: bool) -> None:
        """Apply --names. With `afresh`, the titles are read again too."""
        if names and (afresh or names != self._mirror.names):
            self._db.set_meta(Meta.NAMES, names)
            self._db.delete("page_names", named_by="title")
            self._catalog.touch_all()

    def follow_moved_files(self) -> None:
        """Give each page whose file the user moved that file's new path."""
        for key, old, path in moved_files(self._mirror):
            with self._db.transaction():
                self._writer.ledger.copy(f"output/{old}", f"output/{path}")
                self._catalog.hand_over_files({(key, old): key})
                self._catalog.paths.reserve(path, key)
                if self._catalog.page_path(key) == old:
                    self._catalog.name_page(key, path, "user")
                name = {"path": path, "named_by": "user"}
                self._db.update("departed_pages", name, path=old)
                self._catalog.touch(key)
        remember_user_files(self._mirror)

    def review_departed(self) -> None:
        """Give a page that is back its file, and forget the departed pages
        in which the user has no part."""
        if not (departed := self._catalog.history.departed()):
            return
        from storage.naming.user_links import UserLinks

        links = UserLinks(self._mirror)
        lent = self._catalog.paths_named_by("redirect").values()
        with self._db.transaction():
            for page in departed:
                if self._catalog.page_path(page.key):
                    self._welcome_back(page)
                    continue
                self._db.put("retired_paths", page.path)
                if not (
                    page.named_by == "user"
                    or page.path in lent
                    or self._writer.is_edited(f"output/{page.path}")
                    or page.path in links.targets
                ):
                    self._catalog.history.forget(page.key)

    def _welcome_back(self, page: DepartedPage) -> None:
        self._catalog.history.forget(page.key)
        if page.named_by:
            self._catalog.name_page(page.key, page.path, page.named_by)
        else:
            self._catalog.hand_over_files({page[:2]: page.key})

    def name_pages(self, tree: SiteTree) -> None:
        """Give each page its path, in the catalog and in `tree`."""
        with self._db.transaction():
            if self._db.get_meta(Meta.NAMES) is not None:
                self._rename(tree)
            for key, path in self._db.rows(_DISPLACED).fetchall():
                self._make_way(key, path)
            self._db.run(
                "DELETE FROM retired_paths "
                "WHERE path IN (SELECT path FROM pages)"
            )

    def _make_way(self, key: str, path: str) -> None:
        """Move a departed page off a path that a different page now has."""
        spare = spare_path(self._mirror, path, "removed")
        self._catalog.hand_over_files({(key, path): key})
        self._db.update("departed_pages", {"path": spare}, key=key)
        self._db.put("retired_paths", spare)

    def _rename(self, tree: SiteTree) -> None:
        pinned = self._catalog.paths_named_by("user")
        pinned |= self._catalog.paths_named_by("redirect")
        # Such a page could not be written again under another name.
        pinned |= self._db.rows(
            "SELECT key, path FROM pages JOIN pulled_pages USING (key)"
        )
        if not (self._writer.merges or self._writer.force):
            pinned |= self._edited_and_not_fixed(tree)
        paths = self._paths(tree, pinned) | pinned
        for page in tree.pages():
            if page.path != paths[page.key]:
                page.path = paths[page.key]
                self._catalog.move_page(page.key, page.path)
        if self._mirror.names == "titles" and self._has_all_pages():
            for key in paths.keys() - pinned.keys():
                self._db.add("page_names", key, "title")

    def _paths(
        self, tree: SiteTree, occupied: dict[str, str]
    ) -> dict[str, str]:
        if self._mirror.names == "titles":
            fixed = self._catalog.paths_named_by("title")
            departed = self._db.rows("SELECT key, path FROM departed_pages")
            return title_paths(tree, fixed, dict(departed) | occupied)
        return {p.key: self._catalog.url_path(p.key) for p in tree.pages()}

    def _edited_and_not_fixed(self, tree: SiteTree) -> dict[str, str]:
        """The paths of the edited pages, which must stay if nothing is merged.

        Only the files that may be about to move are read.
        """
        fixed = set(self._db.column("SELECT key FROM page_names"))
        # The file at such a path belongs to another page.
        leaving = set(self._db.column("SELECT path FROM former_paths"))
        wanted = self._paths(tree, {}) if self._mirror.names == "urls" else {}
        return {
            page.key: page.path
            for page in tree.pages()
            if page.key not in fixed
            and page.path not in leaving
            and wanted.get(page.key) != page.path
            and self._writer.is_edited(f"output/{page.path}")
        }

    def _has_all_pages(self) -> bool:
        return not self._db.value(
            "SELECT 1 FROM crawl_queue WHERE state NOT IN ('failed', 'done') "
            "AND kind IN ('page', 'rebuild')"
        )
