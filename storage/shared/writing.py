"""Writes the shared records. They depend on the site's text alone, so that a
note changes none, and two people who update to one release write the same."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

import msgspec

from storage.db.catalog import body_of
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.mirror import Mirror
from storage.shared.records import (
    FILE_LISTS,
    FOLDER,
    FORMAT,
    VAULT_FILE,
    FileRecord,
    VaultRecord,
    encode_file,
    encode_vault,
    signature,
)
from storage.vault.line_hashes import line_hashes, wording_digest
from storage.vault.on_disk import as_text
from utils.files import read_bytes, remove, write_atomically

# The fields of the vault's record that are stored as they are.
SHARED_META = {
    "urls": Meta.URLS,
    "start_urls": Meta.START_URLS,
    "start_folders": Meta.START_FOLDERS,
    "uses_config_sites": Meta.USES_CONFIG_SITES,
    "flavor": Meta.FLAVOR,
    "names": Meta.NAMES,
    "merge": Meta.MERGE,
    "only": Meta.ONLY,
    "choice": Meta.CHOICE,
    "removed": Meta.REMOVED,
    "settings": Meta.SHARED_SETTINGS,
}
_PAGES = """
SELECT pages.path, key, url, title, coalesce(root, '') AS manual, language,
    profile, coalesce(named_by, '') AS named_by,
    coalesce(update_number, 0) AS arrival, digest
FROM pages JOIN files ON files.path = 'output/' || pages.path
LEFT JOIN page_manuals USING (key) LEFT JOIN page_names USING (key)
LEFT JOIN page_arrivals USING (key)
"""
_DEPARTED = """
SELECT departed.path, key, title, named_by, text,
    coalesce(update_number, 0) AS arrival, coalesce(digest, '') AS digest
FROM departed_pages AS departed LEFT JOIN page_arrivals USING (key)
LEFT JOIN files
ON files.path = 'output/' || departed.path
AND departed.path NOT IN (SELECT path FROM pages)
"""
_ASSETS = """
SELECT assets.path, key, coalesce(media_type, '') AS media_type, files.digest
FROM assets JOIN files ON files.path = 'output/' || assets.path
LEFT JOIN asset_types USING (key)
"""
_OTHERS = """
SELECT substr(path, length('output/') + 1) AS path, digest FROM files
WHERE (path GLOB 'output/*.md' OR path = 'output/navigation_tree.json')
AND substr(path, length('output/') + 1) NOT IN (
    SELECT path FROM pages UNION SELECT path FROM departed_pages
    UNION SELECT path FROM update_notes
)
"""


def write_records(mirror: Mirror) -> None:
    db, folder = mirror.db, mirror.output / FOLDER
    if not db.has_pages() and not folder.exists():
        return
    records = own_records(mirror)
    lists = defaultdict(list)
    for _, record in sorted(records.items()):
        group = digest_of(record.manual.encode())[:8] if record.manual else ""
        name = FILE_LISTS.replace("*", group or record.kind)
        lists[name].append(encode_file(record) + "\n\n")
    texts = {name: "".join(lines) for name, lines in lists.items()}
    texts[VAULT_FILE] = encode_vault(own_vault_record(mirror)).decode()
    with mirror.writer.noting_failure(f"output/{FOLDER}"):
        mirror.writer.refuse_links(f"output/{FOLDER}/{VAULT_FILE}")
        for name, text in texts.items():
            old = None
            with suppress(FileNotFoundError):
                old = as_text(read_bytes(folder / name))
            if old != text:
                write_atomically(folder / name, [text.encode()])
        for file in folder.glob(FILE_LISTS):
            if file.name not in texts:
                remove(file)
        note_as_seen(mirror, records)


def note_as_seen(mirror: Mirror, records: dict[str, FileRecord]) -> None:
    """Remember the records on disk, to tell later what a pull has changed."""
    db, seen = mirror.db, seen_records(mirror)
    with db.transaction():
        db.run_many(
            "DELETE FROM shared_records WHERE name = ?",
            ((name,) for name in seen.keys() - records.keys()),
        )
        db.run_many(
            "REPLACE INTO shared_records VALUES (?, ?)",
            (
                (name, encode_file(record))
                for name, record in records.items()
                if seen.get(name) != record
            ),
        )
        db.set_meta(Meta.RECORDS_SIGNATURE, signature(mirror.output))


def seen_records(mirror: Mirror) -> dict[str, FileRecord]:
    return {
        name: msgspec.json.decode(line, type=FileRecord)
        for name, line in mirror.db.rows("SELECT * FROM shared_records")
    }


def own_vault_record(mirror: Mirror) -> VaultRecord:
    db = mirror.db
    fields = {name: db.get_meta(meta) for name, meta in SHARED_META.items()}
    sources = db.get_meta(Meta.DISK_SOURCES, {})
    fields |= {
        "format": FORMAT,
        "sources": {host: PurePath(p).name for host, p in sources.items()},
        "editions": mirror.manuals.editions(),
    }
    given = {name: each for name, each in fields.items() if each is not None}
    return msgspec.convert(given, VaultRecord)


def own_records(mirror: Mirror) -> dict[str, FileRecord]:
    """The records as this mirror's database gives them, by name."""
    hashed = {each.digest: each for each in seen_records(mirror).values()}
    records = {}
    for record in _without_lines(mirror):
        if record.kind != "asset" and record.digest:
            if known := hashed.get(record.digest):
                lines, wording = known.lines, known.wording
            else:
                text = mirror.writer.ledger.text(f"output/{record.path}") or ""
                lines = text and line_hashes(text)
                wording = body_of(text) and wording_digest(body_of(text))
            record = msgspec.structs.replace(
                record, lines=lines, wording=wording
            )
        records[record.name] = record
    return records


def _without_lines(mirror: Mirror) -> Iterator[FileRecord]:
    for kind, query in (
        ("page", _PAGES),
        ("departed", _DEPARTED),
        ("asset", _ASSETS),
        ("other", _OTHERS),
    ):
        rows = mirror.db.rows(query)
        names = [column[0] for column in rows.description]
        for row in rows.fetchall():
            fields = dict(zip(names, row, strict=True))
            fields["kind"] = kind
            if kind == "departed":
                fields["text"] = zlib.decompress(fields["text"]).decode()
            # A name that the user chose may be one that is unsafe elsewhere.
            with suppress(msgspec.ValidationError):
                yield msgspec.convert(fields, FileRecord)
