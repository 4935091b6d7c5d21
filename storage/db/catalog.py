"""The mirror's pages and assets, their aliases, and the links between them.

Every change is noted in the `relink` table, which tells the linker what a
run affected.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from storage.db.asset_store import AssetStore
from storage.db.database import MetadataDB
from storage.db.departed import DepartedPage, PageHistory
from storage.db.doubts import DoubtStore
from storage.db.format_2 import read_stored_page
from storage.db.packing import pack, unpack, unpack_text
from storage.db.paths import PathMapper
from storage.db.priorities import UNDER
from utils.records.analysis import Analysis
from utils.records.compiled import EMBEDDED, Anchor, CompiledPage, Reference
from utils.urls import page_key


class Target(NamedTuple):
    """A file of the vault. `fragment` is one that a redirect added."""

    key: str
    path: str
    is_page: bool
    fragment: str = ""


class PageRow(NamedTuple):
    """A page's address, path and title. All are empty for an unknown page."""

    url: str = ""
    path: str = ""
    title: str = ""


def body_of(text: str) -> str:
    """A page that we wrote, without its front matter."""
    return text.partition("\n---\n\n")[2]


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
        db, page = self._db, analysis.compiled
        assert page is not None
        path = self.page_path(key) or self.url_path(key)
        kind = (analysis.profile, analysis.language)
        lost_text = " | ".join(page.lost_text)
        db.put("pages", key, url, path, page.title, *kind, lost_text, "[]")
        rest = replace(page, anchors=(), embedded={})
        db.put("compiled_pages", key, pack(page.anchors), pack(rest))
        db.put("page_manuals", key, page_key(analysis.manual or url))
        for name, data in page.embedded.items():
            self.save_asset(_embedded_key(key, name), self._store.add(data))
        db.delete("retired_paths", path=path)
        db.delete("pulled_pages", key=key)
        self._replace_links(key, page.references)
        self.doubts.replace(key, page.doubts)
        self.touch(key)
        return path

    def url_path(self, key: str) -> str:
        """The path that a page's address gives, wherever its file is."""
        return self.paths.page_path(key)

    def move_page(self, key: str, path: str) -> None:
        """Give a page a new path. Its file follows when the linker runs."""
        if self._is_written(old_path := self.page(key).path):
            self._db.add("former_paths", old_path, key)
        self._db.update("pages", {"path": path}, key=key)
        self.touch(key)

    def _is_written(self, path: str) -> bool:
        return self._db.has("files", path=f"output/{path}")

    def name_page(self, key: str, path: str = "", named_by: str = "") -> None:
        """Set a page's path, by default to the one that its address gives.

        The file at its old path is not the page's.
        """
        self._db.update("pages", {"path": path or self.url_path(key)}, key=key)
        self._db.delete("page_names", key=key)
        if named_by:
            self._db.put("page_names", key, named_by)
        self.touch(key)

    def hand_over_files(self, owners: Mapping[tuple[str, str], str]) -> None:
        """Give files to other pages. `owners` maps (key, path) to new key."""
        heirs = {key: new for (key, _), new in owners.items() if key != new}
        if heirs:
            for path, key in list(self._db.rows("SELECT * FROM former_paths")):
                self._db.put("former_paths", path, heirs.get(key, key))
        for (_, path), new in owners.items():
            self._db.add("former_paths", path, new)

    def as_departed(self, key: str) -> DepartedPage:
        """A page with the text that we last wrote to its file, if any."""
        _, path, title = self.page(key)
        named_by = self._db.get("page_names", "named_by", key=key) or ""
        written = self._db.get("file_texts", "text", path=f"output/{path}")
        body = body_of(unpack_text(written))
        return DepartedPage(key, path, named_by, title, body)

    def analysis(self, key: str) -> Analysis:
        """What `save_page` needs to store a page again."""
        db, page = self._db, self.compiled(key)
        profile, language = db.get_row("pages", "profile, language", key=key)
        manual = "http://" + db.get("page_manuals", "root", key=key)
        return Analysis("page", profile, language, manual, compiled=page)

    def take_plain_name(self, key: str, copies: Container[str]) -> None:
        """Drop the hash from a page's name, unless its file was written."""
        if (path := self.page_path(key)) and not self._is_written(path):
            plain = self.paths.without_hash(key, path, copies)
            self._db.update("pages", {"path": plain}, key=key)
            self._db.delete("retired_paths", path=plain)

    def remove_page(self, key: str, *, may_return: bool = True) -> None:
        if path := self.page_path(key):
            if may_return and (departed := self.as_departed(key)).text:
                self.history.note_departure(departed)
            self._db.put("retired_paths", path)
            self._db.delete("pages", "compiled_pages", "page_manuals", key=key)
            self._db.delete("page_names", "page_places", key=key)
            self._db.delete("pulled_pages", "doubts", key=key)
            self._replace_links(key, ())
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
        self._db.delete("page_links", page=key)
        rows = [
            (key, target, "\n".join(filter(None, names)))
            for target, names in fragments.items()
        ]
        self._db.run_many("INSERT INTO page_links VALUES (?, ?, ?)", rows)

    def save_asset(
        self, key: str, digest: str, content_type: str = "", name: str = ""
    ) -> str:
        """Store an asset. `name` is the file name from the server, if any."""
        known: str | None = self._db.get("assets", "path", key=key)
        path = known or self.paths.asset_path(key, content_type, name)
        self._db.put("asset_types", key, content_type)
        self._db.put("assets", key, path, digest)
        self._db.delete("retired_paths", path=path)
        self.touch(key)
        return path

    def remove_asset(self, key: str) -> bool:
        if asset := self.asset(key):
            self._db.put("retired_paths", asset[0])
        return bool(self._db.delete("assets", key=key))

    def set_alias(self, key: str, target: str, fragment: str = "") -> None:
        if key != target and self._alias(key) != (target, fragment):
            self.drop_alias(key)
            self._db.put("aliases", key, target, fragment)
            self.touch(key)

    def drop_alias(self, key: str) -> None:
        if target := self.redirect_of(key):
            self.touch_alone(target)
            self._db.delete("aliases", key=key)
            self.touch(key)

    def _alias(self, key: str) -> tuple[str, str] | None:
        return self._db.get_row("aliases", "target, fragment", key=key) or None

    def touch(self, key: str) -> None:
        """Have the linker write a key's file, and the files linked with it."""
        self._db.put("relink", key, True)

    def touch_alone(self, key: str) -> None:
        """Have the linker write a key's file, and no other."""
        self._db.add("relink", key, False)

    def touch_all(self) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO relink "
            "SELECT key, 0 FROM pages UNION ALL SELECT key, 0 FROM assets"
        )

    def page_path(self, key: str) -> str | None:
        return self._db.get("pages", "path", key=key) or None

    def page(self, key: str | None) -> PageRow:
        row = self._db.get_row("pages", "url, path, title", key=key)
        return PageRow(*row or ())

    def page_count(self) -> int:
        return int(self._db.get("pages", "count(*)"))

    def paths_named_by(self, named_by: str) -> dict[str, str]:
        """The path of each page that was named in this way, by its key."""
        query = "SELECT key, path FROM pages JOIN page_names USING (key)"
        return dict(self._db.rows(f"{query} WHERE named_by = ?", named_by))

    def neighbour_of(self, key: str) -> str | None:
        """The URL of another page on the same host."""
        query = f"SELECT url FROM pages WHERE {UNDER} AND key != ?2"
        host = key.partition("/")[0] + "/"
        return self._db.value(f"{query} ORDER BY key", host, key) or None

    def last_found_page(self, host: str) -> str | None:
        query = "SELECT pages.url FROM crawl_queue JOIN pages USING (key)"
        query += f" WHERE {UNDER} ORDER BY id DESC"
        return self._db.value(query, f"{host}/") or None

    def asset(self, key: str) -> tuple[str, str] | None:
        """An asset's path and digest."""
        return self._db.get_row("assets", "path, digest", key=key) or None

    def media_type(self, key: str) -> str:
        return self._db.get("asset_types", "media_type", key=key) or ""

    def compiled(self, key: str) -> CompiledPage:
        stored = self._db.get("compiled_pages", "compiled", key=key)
        page = read_stored_page(self._db, key, stored)
        return replace(page, anchors=self.anchors(key))

    def anchors(self, key: str) -> tuple[Anchor, ...]:
        stored = self._db.get("compiled_pages", "anchors", key=key)
        return unpack(stored, tuple[Anchor, ...])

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
        return self._db.get("aliases", "target", key=key) or None

    def is_linked(self, key: str) -> bool:
        """Whether any page links to a key, or to an alias of it."""
        return next(self.incoming(key), None) is not None

    def readers_of(self, key: str) -> list[str]:
        """The URLs of the pages that link straight to a key."""
        query = "SELECT url FROM page_links JOIN pages ON key = page"
        return self._db.column(f"{query} WHERE target = ?", key)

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
