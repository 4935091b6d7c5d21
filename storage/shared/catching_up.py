"""Takes in the shared records after a `git clone` or a `git pull`.

A page that came this way has its file, but no kept source. It is listed in
`pulled_pages`, and the linker leaves its file alone until it is fetched.
"""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from urllib.parse import unquote

import msgspec

from storage.db.catalog import body_of
from storage.db.departed import DepartedPage
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.db.paths import valid_name
from storage.mirror import Mirror
from storage.naming.moved_files import files_with_source_url
from storage.shared.records import ABSENT_SOURCES, FileRecord, VaultRecord
from storage.shared.writing import (
    SHARED_META,
    note_as_seen,
    own_records,
    own_vault_record,
    seen_records,
)
from storage.vault.line_hashes import UNKNOWN, placeholders
from storage.vault.merge.recovery import recover_from_file
from storage.vault.on_disk import as_text
from storage.vault.your_version import has_call_out
from utils.files import read_bytes
from utils.records.analysis import Analysis
from utils.records.compiled import CompiledPage, Reference
from utils.records.tasks import Task, TaskKind
from utils.urls import page_key

_ASSET_LINK = re.compile(r'(?:\]\(|(?:src|href)=")([^\s()"]*assets/[^\s()"]+)')
_PLACEHOLDER = re.compile(f"^{UNKNOWN}.*\n?|[\ufdd0\ufdd1]", re.MULTILINE)


class CatchUp:
    """Makes the database agree with the records that have changed on disk.

    No file of the vault is written.
    """

    def __init__(
        self, mirror: Mirror, vault: VaultRecord, files: dict[str, FileRecord]
    ) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog, self._ledger = mirror.catalog, mirror.writer.ledger
        self._vault, self._records = vault, files

    def run(self) -> None:
        mirror, db = self._mirror, self._db
        seen = seen_records(mirror)
        own = {record.name: record for record in own_records(mirror)}
        lines = {n: msgspec.json.encode(r) for n, r in self._records.items()}
        pulled = [
            record
            for name, record in self._records.items()
            if record not in (seen.get(name), own.get(name))
        ]
        keys = {record.key for record in pulled} - {""}
        # A record that is merely missing must not cost a page its file.
        gone = [
            record
            for name, record in own.items()
            if (name in seen or not seen)
            and name not in self._records
            and (record.key in keys or not self._has_file(record))
        ]
        if not (pulled or gone or self._vault != own_vault_record(mirror)):
            note_as_seen(mirror, lines)
            return
        bases = {record.name: self._base(record) for record in pulled}
        with db.transaction():
            is_clone = not db.has_pages()
            self._take_settings(self._vault)
            for record in (*gone, *pulled):
                self._forget(record)
            # Of two names that clash, the one without a hash came first.
            for record in sorted(pulled, key=lambda r: "__" in r.path):
                self._take(record, bases[record.name])
            self._take_editions()
            if pulled or gone:
                db.set_meta(Meta.IS_BEHIND, True)
                # An unfinished update starts again, from what was pulled.
                db.set_meta(Meta.UPDATING, False)
            if is_clone:
                db.set_meta(Meta.IS_CLONE, True)
                db.set_meta(Meta.HAS_BASES, True)
            note_as_seen(mirror, lines)

    def _has_file(self, record: FileRecord) -> bool:
        return (self._mirror.output / record.path).exists()

    def _take_settings(self, vault: VaultRecord) -> None:
        db, own = self._db, own_vault_record(self._mirror)
        if db.get_meta(Meta.OWN_URLS) is None:
            db.set_meta(Meta.OWN_URLS, own.urls)
        fields = msgspec.structs.asdict(vault)
        for name, meta in SHARED_META.items():
            is_new = name != "names" and not db.has_pages()
            if is_new or fields[name] != getattr(own, name):
                db.set_meta(meta, msgspec.to_builtins(fields[name]))
        # This machine's copy of a source may be of the release before.
        paths = db.get_meta(Meta.DISK_SOURCES, {})
        for host, name in vault.sources.items():
            if own.sources.get(host) != name:
                paths[host] = f"{ABSENT_SOURCES}/{valid_name(name, '')}"
        db.set_meta(Meta.DISK_SOURCES, paths)

    def _take_editions(self) -> None:
        own = self._mirror.manuals.editions()
        for root, edition in self._vault.editions.items():
            if own.get(root) != edition:
                for key in self._mirror.manuals.keys_in(root):
                    self._mirror.editions.note_edition(key, edition)

    def _base(self, record: FileRecord) -> str:
        """What we wrote, as far as the file still has its lines."""
        base = placeholders(record.lines)
        if not base:
            return ""
        file = self._mirror.output / record.path
        texts = [self._ledger.text(f"output/{record.path}"), record.text]
        if file.is_file() and not file.is_symlink():
            text = as_text(read_bytes(file)) or ""
            if digest_of(text.encode()) == record.digest:
                return text
            texts.insert(0, text)
        else:
            texts += self._moved_texts[record.url]
        for text in texts:
            base = recover_from_file(base, text)
        return base

    @cached_property
    def _moved_texts(self) -> dict[str, list[str]]:
        """A colleague may have renamed a file since the last run."""
        texts = defaultdict(list)
        for _, url, text in files_with_source_url(self._mirror):
            texts[url].append(text)
            # The record of a departed page has no URL.
            texts[""].append(text)
        return texts

    def _forget(self, record: FileRecord) -> None:
        """Drop what the database has under a record's key or path."""
        db, path = self._db, f"output/{record.path}"
        self._catalog.history.forget(record.key)
        keys = [record.key]
        if record.digest or not self._has_file(record):
            keys.append(self._keys_before.get(record.path, ""))
            self._ledger.forget(path)
            self._mirror.writer.conflicts.clear(path)
        for key in filter(None, keys):
            self._catalog.remove_page(key, may_return=False)
            self._catalog.remove_asset(key)
            self._catalog.drop_alias(key)
            self._mirror.sources.drop(key)
            db.delete("changes", "former_paths", "failures", key=key)
        db.delete("retired_paths", path=record.path)

    @cached_property
    def _keys_before(self) -> dict[str, str]:
        pages = dict(self._db.rows("SELECT path, key FROM pages"))
        return pages | dict(self._db.rows("SELECT path, key FROM assets"))

    def _take(self, record: FileRecord, base: str) -> None:
        key, path, catalog = record.key, record.path, self._catalog
        file, writer = f"output/{path}", self._mirror.writer
        if record.digest:
            self._ledger.expect(file, record.digest, "", base)
        if record.kind in ("page", "departed"):
            catalog.history.set_arrival(key, record.arrival)
        if record.kind == "page":
            self._take_page(record, _PLACEHOLDER.sub("", body_of(base)))
        elif record.kind == "asset":
            catalog.paths.reserve(path, key)
            self._db.put("assets", key, path, record.digest)
            catalog.save_asset(key, record.digest, record.media_type)
        elif record.kind == "departed":
            page = (key, path, record.named_by, record.title, record.text)
            catalog.history.note_departure(DepartedPage(*page))
        if base and writer.is_edited(file):
            if has_call_out(self._mirror.root / file):
                writer.conflicts.note_call_outs(file)
            if record.kind != "page" and (key or "/" in path):
                writer.conflicts.note(file, "withdrawn")

    def _take_page(self, record: FileRecord, text: str) -> None:
        key, catalog = record.key, self._catalog
        page = CompiledPage(record.title, text, self._assets_in(record, text))
        manual = f"http://{record.manual or key.partition('/')[0] + '/'}"
        analysis = Analysis(
            "page", record.profile, record.language, manual, compiled=page
        )
        catalog.save_page(key, record.url, analysis)
        catalog.name_page(key, record.path, record.named_by)
        catalog.paths.reserve(record.path, key)
        self._db.put("pulled_pages", key, record.wording)
        # The start pages lead to most pages, but not to those that the site
        # no longer links to.
        is_start = key in map(page_key, self._vault.start_urls)
        task = Task(TaskKind.PAGE, key, record.url, depth=int(not is_start))
        self._mirror.queue.add(task)
        self._mirror.queue.finish(task)

    def _assets_in(self, page: FileRecord, text: str) -> tuple[Reference, ...]:
        """The assets that a page uses, which must stay as long as it does."""
        paths = (
            posixpath.normpath(f"/{page.path}/../{unquote(link)}")
            for link in _ASSET_LINK.findall(text)
        )
        assets = filter(None, map(self._records.get, paths))
        return tuple(
            Reference(f"http://{each.key}", kind="image")
            for each in assets
            if each.kind == "asset"
        )
