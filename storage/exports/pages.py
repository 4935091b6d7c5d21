"""The pages and assets of an export, made from the database.

Without `--with-notes` no file of the vault is read, so no note can get out.
"""

from datetime import datetime
from html import escape
from urllib.parse import urlsplit

from storage.db.meta import Meta
from storage.exports.folder import ExportFolder
from storage.exports.notes.team_notes import TeamNotes
from storage.exports.project import Note, Project
from storage.linker import Linker
from storage.mirror import Mirror
from storage.navigation import Node, PageInfo, SiteTree
from storage.vault.own_contents import without_own_contents
from utils.files import read_chunks
from utils.labels import label


class PageExporter:
    """Writes the pages. It changes the catalog, which is then rolled back."""

    def __init__(
        self,
        mirror: Mirror,
        folder: ExportFolder,
        language: str,
        notes: TeamNotes | None,
        *,
        is_site: bool,
    ) -> None:
        self._mirror, self._folder, self._notes = mirror, folder, notes
        self._language, self._is_site = language, is_site
        self._docs = "docs/" if is_site else ""
        self._manuals = mirror.manuals.by_page()
        self._annotated: dict[str, tuple[str, list[Note]]] = {}
        self.warnings: list[str] = []

    def run(self) -> Project:
        mirror, catalog = self._mirror, self._mirror.catalog
        # The names in the vault may be the user's own.
        for page in mirror.pages():
            if (path := catalog.url_path(page.key)) != page.path:
                catalog.move_page(page.key, path)
        roots = mirror.tree().roots
        # A caption over a single entry is of no use.
        while len(roots) == len(roots[0].children) == 1 and not roots[0].page:
            roots = roots[0].children
        tree = SiteTree(roots, self._language)
        if home := self._home_page(tree):
            catalog.move_page(home.key, "index.md")
            home.path = "index.md"
        if self._notes:
            self._notes.prepare(self._language)
        linker = Linker(mirror)
        for page in tree.pages():
            self._write_page(linker, page, page.path)
        if home:
            # Links from elsewhere may lead to the page's usual address.
            catalog.move_page(home.key, path := catalog.url_path(home.key))
            self._write_page(linker, home, path)
        else:
            menu = tree.files("portable")["index.md"]
            self._write("index.md", self._with_notes("", "index.md", menu))
        self._write_assets()
        if self._notes:
            self._write_own_files(self._notes, tree)
        return Project(
            mirror,
            self._folder.root,
            self._docs,
            tree,
            self._language,
            self._folder.write,
            self._annotated,
        )

    def _home_page(self, tree: SiteTree) -> PageInfo | None:
        """A site with a single manual opens at that manual's front page."""
        manuals = {manual.root for manual in self._manuals.values()}
        is_single = len(tree.roots) == len(manuals) == 1
        return tree.roots[0].page if self._is_site and is_single else None

    def _write(self, path: str, text: str) -> None:
        self._folder.write(self._docs + path, text)

    def _write_page(self, linker: Linker, page: PageInfo, path: str) -> None:
        text = linker.page_text(page.key)
        if self._is_site:
            text = without_own_contents(text)
        text = self._with_notes(page.key, path, text)
        self._write(path, text + self._footer(page) if self._is_site else text)

    def _with_notes(self, key: str, path: str, text: str) -> str:
        if not self._notes:
            return text
        annotated, notes = self._notes.add_to(key, path, text)
        if notes:
            self._annotated[key] = (text, notes)
        return annotated

    def _write_own_files(self, notes: TeamNotes, tree: SiteTree) -> None:
        """The user's pages get a last section, with the vault's folders."""
        section = Node(label("Team notes", self._language))
        folders = {"": section}
        for path, page in notes.pages.items():
            parent, folder = section, ""
            for name in path.split("/")[:-1]:
                if (folder := f"{folder}/{name}") not in folders:
                    parent.children.append(
                        folders.setdefault(folder, Node(name))
                    )
                parent = folders[folder]
            parent.children.append(Node(page.title, page))
        if section.children:
            roots = tree.roots
            (roots[0].children if len(roots) == 1 else roots).append(section)
        for page, text in notes.own_pages():
            self._write(page.path, text)
        for path, file in notes.attachments.items():
            self._folder.write(self._docs + path, read_chunks(file))
        self.warnings += dict.fromkeys(notes.warnings)

    def _write_assets(self) -> None:
        mirror = self._mirror
        query = "SELECT key, path, digest FROM assets"
        for key, path, digest in mirror.db.rows(query).fetchall():
            if next(mirror.catalog.incoming(key), None) is None:
                continue
            if (kept := mirror.assets.path_of(digest)).exists():
                chunks = read_chunks(kept)
                self._folder.write_known(self._docs + path, digest, chunks)
            else:
                self.warnings.append(
                    f"{path} was left out, because {kept} is missing. To "
                    "fetch it again, run `rebuild` and then the crawl."
                )

    def _footer(self, page: PageInfo) -> str:
        """In HTML, which every site generator passes on as it is."""
        mirror, language = self._mirror, self._language
        facts = []
        # The address of a source on disk leads nowhere.
        on_disk = mirror.db.get_meta(Meta.DISK_SOURCES, {})
        if urlsplit(page.url).hostname not in on_disk:
            words = label("Original page", language)
            facts.append(f'<a href="{escape(page.url)}">{words}</a>')
        if edition := self._manuals[page.key].edition:
            words = label("Edition: {name}", language, name=edition)
            facts.append(escape(words))
        query = "SELECT fetched FROM page_editions WHERE key = ?"
        if fetched := mirror.db.value(query, page.key):
            day = datetime.fromisoformat(fetched).astimezone().date()
            facts.append(label("Copied on {day}", language, day=day))
        notice = " ".join(mirror.compiled(page.key).copyright.split())
        text = "<br>".join(filter(None, (" · ".join(facts), escape(notice))))
        return text and f'\n<footer class="original">{text}</footer>\n'
