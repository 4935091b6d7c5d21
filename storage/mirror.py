"""One mirror on disk: its folder, its database and the stores inside."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from storage.db.asset_store import AssetStore
from storage.db.catalog import Catalog
from storage.db.database import MetadataDB, database_path
from storage.db.editions import Editions
from storage.db.fingerprints import FingerprintStore
from storage.db.listings import ListingStore
from storage.db.manuals import ManualStore
from storage.db.meta import Meta
from storage.db.queue import CrawlQueue
from storage.db.sheets import SheetStore
from storage.db.sources import SourceStore
from storage.db.suspects import SuspectStore
from storage.db.templates import TemplateStore
from storage.navigation import PageInfo, SiteTree, build_tree
from storage.vault.hrefs import Hrefs, absolute
from storage.vault.writer import FileWriter
from utils.errors import Docs2VaultError
from utils.files import long_path, write_atomically
from utils.records.compiled import CompiledPage, Flavor
from utils.urls import page_key


class Mirror:
    """An open mirror: its folders, and the stores that use its database."""

    def __init__(self, root: Path, db: MetadataDB) -> None:
        self.root, self.db = root, db
        self.output, self.data = root / "output", root / "data"
        self.queue = CrawlQueue(db)
        self.sources = SourceStore(db)
        self.sheets = SheetStore(db)
        self.assets = AssetStore(self.data)
        self.catalog = Catalog(db, self.assets)
        self.listings = ListingStore(db)
        self.manuals = ManualStore(db)
        self.editions = Editions(db)
        self.fingerprints = FingerprintStore(db)
        self.suspects = SuspectStore(db)
        self.templates = TemplateStore(db)
        self.writer = FileWriter(root, db)

    @property
    def flavor(self) -> Flavor:
        return self.db.get_meta(Meta.FLAVOR) or "portable"

    @property
    def names(self) -> str:
        """Whether files are named by `urls` or by `titles`."""
        return str(self.db.get_meta(Meta.NAMES, "urls"))

    @property
    def language(self) -> str:
        """The commonest language among the pages."""
        language = self.db.value(
            "SELECT language FROM pages WHERE language != '' "
            "GROUP BY language ORDER BY count(*) DESC, language"
        )
        return language or ""

    def pages(self) -> list[PageInfo]:
        query = "SELECT key, url, path, title, profile FROM pages ORDER BY key"
        return [PageInfo(*row) for row in self.db.rows(query)]

    def compiled(self, key: str) -> CompiledPage:
        return self.catalog.compiled(key)

    def text(self, key: str) -> str:
        """A page's Markdown with absolute links, which no move changes."""
        return self.catalog.compiled(key).fill(absolute)

    def resolve(self, url: str) -> str | None:
        """The key of the mirrored page that a URL ends at."""
        target = self.catalog.locate(page_key(url))
        return target.key if target and target.is_page else None

    def tree(self) -> SiteTree:
        pages, manuals = self.pages(), self.manuals.by_page()
        for page in pages:
            page.release = manuals[page.key].release
        return build_tree(
            pages,
            self.sources.navigations(),
            lru_cache(maxsize=8192)(self.resolve),
            self.db.get_meta(Meta.START_URLS, []),
            self.language,
        )

    def dead_fragments(self) -> Iterator[tuple[str, str]]:
        """Each page's path with a URL whose fragment its target lacks."""
        hrefs = Hrefs(self.catalog)
        for page in self.pages():
            for reference in self.compiled(page.key).references:
                if hrefs.lacks_fragment(page.key, reference):
                    yield page.path, absolute(reference)


@contextmanager
def open_mirror(
    root: Path, *, writable: bool, create: bool = False
) -> Iterator[Mirror]:
    """Only one process at a time gets a mirror to write to."""
    root = long_path(root)
    path = database_path(root)
    if create and not path.exists():
        _keep_out_of_git(root / "data")
        _keep_out_of_git(root / "logs")
    elif not path.exists():
        raise Docs2VaultError(
            f"There is no mirror in {root.resolve()}. Start one, or name its "
            "folder with --dir."
        )
    if path.exists() and not path.stat().st_size:
        _refuse_emptied(root, create)
    with ExitStack() as stack:
        if writable:
            stack.enter_context(_locked(root))
        db = stack.enter_context(closing(MetadataDB(path, writable=writable)))
        yield Mirror(root, db)


def _keep_out_of_git(folder: Path) -> None:
    """What the user already has in the folder stays visible to git."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (file := folder / ".gitignore").exists():
        names = sorted(set(os.listdir(folder)) - {"lock"})
        lines = ["/*", *(f"!/{name}" for name in names), ""]
        write_atomically(file, [os.fsencode("\n".join(lines))])


def _refuse_emptied(root: Path, create: bool) -> None:
    """SQLite takes an empty file for a new database. Only a first run that
    was killed at once leaves one, and it has no vault yet."""
    if (root / "output" / "navigation_tree.json").exists():
        raise sqlite3.DatabaseError("the file is empty")
    if not create:
        raise Docs2VaultError(f"{database_path(root)} holds no mirror yet.")


def is_in_use(root: Path) -> bool:
    """Whether another run is writing to the mirror."""
    try:
        with suppress(OSError), _locked(root):
            pass
    except Docs2VaultError:
        return True
    return False


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        held = FileLock(root / "data" / "lock").acquire(timeout=0)
    except Timeout:
        raise Docs2VaultError(
            f"Another docs2vault is already running in {root.resolve()}."
        ) from None
    with held:
        yield
