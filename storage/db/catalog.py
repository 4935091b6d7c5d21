"""The mirror's pages and assets, their aliases, and the links between them.

Every change is noted in the `relink` table, which tells the linker what a
run affected.
"""

import zlib
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import asdict, replace

from storage.db.asset_store import AssetStore
from storage.db.database import MetadataDB
from storage.db.departed import DepartedPage, PageHistory
from storage.db.doubts import DoubtStore
from storage.db.format_2 import StoredPage, with_chosen_edits
from storage.db.packing import pack, unpack
from storage.db.paths import PathMapper
from utils.records.analysis import Analysis
from utils.records.compiled import EMBEDDED, Anchor, CompiledPage, Reference
from utils.urls import page_key


class Target(NamedTuple):
    """A file of the vault. `fragment` is one that a redirect added."""

    key: str
    path: str
    is_page: bool
    fragment: str = ""


def target_key(page: str, reference: Reference) -> str:
    """The key of what a reference on the page with this key points at."""
    if reference.url.startswith(EMBEDDED):
        return _embedded_key(page, reference.url.removeprefix(EMBEDDED))
    return page_key(reference.url)


def _embedded_key(page: str, name: str) -> str:
    return f"{page.partition('/')[0]}/_embedded/{name}"


class Catalog:
    """Stores the pages and assets, and finds the file that a key ends at."""

    def __init__(self, db: MetadataDB, store: AssetStore) -> None:
        self._db, self._store = db, store
        self.paths = PathMapper(db)
        self.history = PageHistory(db)
        self.doubts = DoubtStore(db)

    def save_page(self, key: str, url: str, analysis: Analysis) -> str:
        """Store a converted page, and return its path."""
        page = analysis.compiled
        assert page is not None
        path = self.page_path(key) or self.url_path(key)
        self._db.run(
            "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, '[]')",
            key,
            url,
            path,
            page.title,
            analysis.profile,
            analysis.language,
            " | ".join(page.lost_text),
        )
        self._db.run(
            "REPLACE INTO compiled_pages VALUES (?, ?, ?)",
            key,
            pack(page.anchors),
            pack(replace(page, anchors=(), embedded={})),
        )
        self._db.run(
            "REPLACE INTO page_manuals VALUES (?, ?)",
            key,
            page_key(analysis.manual or url),
        )
        for name, data in page.embedded.items():
            self.save_asset(_embedded_key(key, name), self._store.add(data))
        self._db.run("DELETE FROM retired_paths WHERE path = ?", path)
        self._db.run("DELETE FROM pulled_pages WHERE key = ?", key)
        self._replace_links(key, page.references)
        self.doubts.replace(key, page.doubts)
        self.touch(key)
        return path

    def url_path(self, key: str) -> str:
        """The path that a page's address gives, wherever its file is."""
        return self.paths.page_path(key)

    def move_page(self, key: str, path: str) -> None:
        """Give a page a new path. Its file follows when the linker runs."""
        self._db.run(
            "INSERT OR IGNORE INTO former_paths SELECT pages.path, key "
            "FROM pages JOIN files ON files.path = 'output/' || pages.path "
            "WHERE key = ?",
            key,
        )
        self._db.run("UPDATE pages SET path = ? WHERE key = ?", path, key)
        self.touch(key)

    def name_page(self, key: str, path: str, named_by: str) -> None:
        """Set a page's path. The file at its old path is not the page's."""
        self._db.run("UPDATE pages SET path = ? WHERE key = ?", path, key)
        self._db.run("DELETE FROM page_names WHERE key = ?", key)
        if named_by:
            self._db.run("INSERT INTO page_names VALUES (?, ?)", key, named_by)
        self.touch(key)

    def hand_over_files(self, owners: Mapping[tuple[str, str], str]) -> None:
        """Give files to other pages. `owners` maps (key, path) to new key."""
        keys = {key: new for (key, _), new in owners.items() if key != new}
        if keys:
            earlier = self._db.rows("SELECT path, key FROM former_paths")
            self._db.run_many(
                "UPDATE former_paths SET key = ? WHERE path = ?",
                [(keys[key], path) for path, key in earlier if key in keys],
            )
        self._db.run_many(
            "INSERT OR IGNORE INTO former_paths VALUES (?, ?)",
            ((path, new) for (_, path), new in owners.items()),
        )

    def as_departed(self, key: str) -> DepartedPage:
        """A page with the text that we last wrote to its file, if any."""
        path, named_by, title, written = self._db.row(
            "SELECT pages.path, coalesce(named_by, ''), title, text "
            "FROM pages LEFT JOIN page_names USING (key) LEFT JOIN file_texts "
            "ON file_texts.path = 'output/' || pages.path WHERE key = ?",
            key,
        )
        text = zlib.decompress(written).decode() if written else ""
        body = text.partition("\n---\n\n")[2]
        return DepartedPage(key, path, named_by, title, body)

    def analysis(self, key: str) -> Analysis:
        """What `save_page` needs to store a page again."""
        profile, language, root = self._db.row(
            "SELECT profile, language, root FROM pages "
            "JOIN page_manuals USING (key) WHERE key = ?",
            key,
        )
        return Analysis(
            "page",
            profile,
            language,
            f"http://{root}",
            compiled=self.compiled(key),
        )

    def take_plain_name(self, key: str, copies: Container[str]) -> None:
        """Drop the hash from a page's name, unless its file was written."""
        path = self.page_path(key)
        query = "SELECT 1 FROM files WHERE path = 'output/' || ?"
        if path and not self._db.value(query, path):
            plain = self.paths.without_hash(key, path, copies)
            self._db.run("UPDATE pages SET path = ? WHERE key = ?", plain, key)
            self._db.run("DELETE FROM retired_paths WHERE path = ?", plain)

    def remove_page(self, key: str, *, may_return: bool = True) -> None:
        departed = may_return and self.page_path(key) and self.as_departed(key)
        if departed and departed.text:
            self.history.note_departure(departed)
        if self._db.run(
            "REPLACE INTO retired_paths SELECT path FROM pages WHERE key = ?",
            key,
        ):
            self._db.run("DELETE FROM pages WHERE key = ?", key)
            self._db.run("DELETE FROM compiled_pages WHERE key = ?", key)
            for table in (
                "page_manuals",
                "page_names",
                "page_places",
                "pulled_pages",
            ):
                self._db.run(f"DELETE FROM {table} WHERE key = ?", key)
            self._replace_links(key, ())
            self.doubts.replace(key, ())
        self.touch(key)

    def _replace_links(
        self, key: str, references: tuple[Reference, ...]
    ) -> None:
        fragments: dict[str, list[str]] = defaultdict(list)
        for reference in references:
            fragments[target_key(key, reference)].append(reference.fragment)
        # The old targets may lose an anchor, or the last link to them.
        self._db.run(
            "INSERT OR IGNORE INTO relink "
            "SELECT target, 0 FROM page_links WHERE page = ?",
            key,
        )
        self._db.run("DELETE FROM page_links WHERE page = ?", key)
        self._db.run_many(
            "INSERT INTO page_links VALUES (?, ?, ?)",
            (
                (key, target, "\n".join(filter(None, names)))
                for target, names in fragments.items()
            ),
        )

    def save_asset(
        self, key: str, digest: str, content_type: str = "", name: str = ""
    ) -> str:
        """Store an asset. `name` is the file name from the server, if any."""
        path, _ = self.asset(key) or (
            self.paths.asset_path(key, content_type, name),
            "",
        )
        self._db.run(
            "REPLACE INTO asset_types VALUES (?, ?)", key, content_type
        )
        self._db.run("REPLACE INTO assets VALUES (?, ?, ?)", key, path, digest)
        self._db.run("DELETE FROM retired_paths WHERE path = ?", path)
        self.touch(key)
        return path

    def remove_asset(self, key: str) -> bool:
        self._db.run(
            "REPLACE INTO retired_paths SELECT path FROM assets WHERE key = ?",
            key,
        )
        return bool(self._db.run("DELETE FROM assets WHERE key = ?", key))

    def set_alias(self, key: str, target: str, fragment: str = "") -> None:
        if key != target and self._alias(key) != (target, fragment):
            self.drop_alias(key)
            self._db.run(
                "INSERT INTO aliases VALUES (?, ?, ?)", key, target, fragment
            )
            self.touch(key)

    def drop_alias(self, key: str) -> None:
        if old := self._alias(key):
            self._db.run("INSERT OR IGNORE INTO relink VALUES (?, 0)", old[0])
            self._db.run("DELETE FROM aliases WHERE key = ?", key)
            self.touch(key)

    def _alias(self, key: str) -> tuple[str, str] | None:
        row: tuple[str, str] | None = self._db.row(
            "SELECT target, fragment FROM aliases WHERE key = ?", key
        )
        return row

    def touch(self, key: str) -> None:
        """Have the linker write a key's file, and the files linked with it."""
        self._db.run("REPLACE INTO relink VALUES (?, 1)", key)

    def touch_all(self) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO relink "
            "SELECT key, 0 FROM pages UNION ALL SELECT key, 0 FROM assets"
        )

    def page_path(self, key: str) -> str | None:
        path: str | None = self._db.value(
            "SELECT path FROM pages WHERE key = ?", key
        )
        return path

    def neighbour_of(self, key: str) -> str | None:
        """The URL of another page on the same host."""
        url: str | None = self._db.value(
            "SELECT url FROM pages WHERE key >= ?1 || '/' AND key < ?1 || '0' "
            "AND key != ?2 ORDER BY key",
            key.partition("/")[0],
            key,
        )
        return url

    def last_found_page(self, host: str) -> str | None:
        url: str | None = self._db.value(
            "SELECT pages.url FROM crawl_queue JOIN pages USING (key) "
            "WHERE key >= ?1 || '/' AND key < ?1 || '0' ORDER BY id DESC",
            host,
        )
        return url

    def asset(self, key: str) -> tuple[str, str] | None:
        """An asset's path and digest."""
        row: tuple[str, str] | None = self._db.row(
            "SELECT path, digest FROM assets WHERE key = ?", key
        )
        return row

    def media_type(self, key: str) -> str:
        query = "SELECT media_type FROM asset_types WHERE key = ?"
        return str(self._db.value(query, key) or "")

    def compiled(self, key: str) -> CompiledPage:
        query = "SELECT compiled FROM compiled_pages WHERE key = ?"
        stored = unpack(self._db.value(query, key), StoredPage)
        fields = asdict(with_chosen_edits(self._db, key, stored))
        del fields["proposal"]
        return replace(CompiledPage(**fields), anchors=self.anchors(key))

    def anchors(self, key: str) -> tuple[Anchor, ...]:
        query = "SELECT anchors FROM compiled_pages WHERE key = ?"
        return unpack(self._db.value(query, key), tuple[Anchor, ...])

    def locate(self, key: str) -> Target | None:
        """The file that a key ends at, after any redirects."""
        fragment, seen = "", set()
        while key not in seen:
            if path := self.page_path(key):
                return Target(key, path, True, fragment)
            if asset := self.asset(key):
                return Target(key, asset[0], False)
            if not (alias := self._alias(key)):
                break
            seen.add(key)
            key, fragment = alias[0], alias[1] or fragment
        return None

    def redirect_of(self, key: str) -> str | None:
        alias = self._alias(key)
        return alias and alias[0]

    def readers_of(self, key: str) -> list[str]:
        """The URLs of the pages that link straight to a key."""
        return self._db.column(
            "SELECT url FROM page_links JOIN pages ON key = page "
            "WHERE target = ?",
            key,
        )

    def incoming(self, key: str) -> Iterator[str]:
        """For each link to a key, the fragments that it uses, one per line."""
        for fragments, added in self._db.rows(
            "WITH RECURSIVE names (key, fragment) AS (VALUES (?, '') UNION "
            "SELECT aliases.key, aliases.fragment FROM names "
            "JOIN aliases ON aliases.target = names.key) "
            "SELECT fragments, fragment FROM names "
            "JOIN page_links ON page_links.target = names.key",
            key,
        ):
            yield f"{fragments}\n{added}" if added else fragments
