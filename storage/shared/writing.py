"""Writes the shared records.

They depend on the site's text alone. So a user's note changes no record, and
two people who update to the same release write the same records.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

import msgspec

from storage.db.catalog import body_of
from storage.db.meta import Meta
from storage.db.packing import digest_of, unpack_text
from storage.mirror import Mirror
from storage.shared.records import (
    FILE_LISTS,
    FOLDER,
    FORMAT,
    VAULT_FILE,
    FileRecord,
    VaultRecord,
    encode_vault,
    signature,
)
from storage.vault.line_hashes import line_hashes, wording_digest
from storage.vault.on_disk import text_on_disk
from utils.files import remove, write_atomically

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
_DECODER = msgspec.json.Decoder(FileRecord)
_HASHED = "SELECT json_extract(record, '$.digest'), rowid FROM shared_records"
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
_QUERIES = {
    "page": _PAGES,
    "departed": _DEPARTED,
    "asset": _ASSETS,
    "other": _OTHERS,
}


def write_records(mirror: Mirror) -> None:
    db, folder = mirror.db, mirror.output / FOLDER
    if not db.has_pages() and not folder.exists():
        return
    # Only the encoded lines are held, as the records take far more memory.
    lines, lists = {}, defaultdict(set)
    for record in own_records(mirror):
        group = digest_of(record.manual.encode())[:8] if record.manual else ""
        lists[FILE_LISTS.replace("*", group or record.kind)].add(record.name)
        lines[record.name] = msgspec.json.encode(record)
    with mirror.writer.noting_failure(f"output/{FOLDER}"):
        mirror.writer.refuse_links(f"output/{FOLDER}/{VAULT_FILE}")
        for file_name, names in lists.items():
            data = b"".join(lines[name] + b"\n\n" for name in sorted(names))
            _write_if_changed(folder / file_name, data)
        vault = encode_vault(own_vault_record(mirror))
        _write_if_changed(folder / VAULT_FILE, vault)
        for file in folder.glob(FILE_LISTS):
            if file.name not in lists:
                remove(file)
        note_as_seen(mirror, lines)


def _write_if_changed(file: Path, data: bytes) -> None:
    if text_on_disk(file) != data.decode():
        write_atomically(file, [data])


def note_as_seen(mirror: Mirror, lines: Mapping[str, bytes]) -> None:
    """Remember the records on disk, to tell later what a pull has changed."""
    db = mirror.db
    with db.transaction():
        for name in db.column("SELECT name FROM shared_records"):
            if name not in lines:
                db.delete("shared_records", name=name)
        for name, line in lines.items():
            if not db.has("shared_records", name=name, record=line.decode()):
                db.put("shared_records", name, line.decode())
        db.set_meta(Meta.RECORDS_SIGNATURE, signature(mirror.output))


def seen_records(mirror: Mirror) -> dict[str, FileRecord]:
    rows = mirror.db.rows("SELECT name, record FROM shared_records")
    return {name: _DECODER.decode(line) for name, line in rows}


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


def own_records(mirror: Mirror) -> Iterator[FileRecord]:
    """The records as this mirror's database gives them."""
    db = mirror.db
    hashed = dict(db.rows(_HASHED))
    for kind, query in _QUERIES.items():
        rows = db.rows(query)
        names = [column[0] for column in rows.description]
        for row in rows:
            fields = dict(zip(names, row, strict=True))
            fields["kind"] = kind
            if kind == "departed":
                fields["text"] = unpack_text(fields["text"])
            if kind != "asset" and fields["digest"]:
                rowid = hashed.get(fields["digest"])
                fields |= _hashes(mirror, fields["path"], rowid)
            # A name that the user chose may be one that is unsafe elsewhere.
            with suppress(msgspec.ValidationError):
                yield msgspec.convert(fields, FileRecord)


def _hashes(mirror: Mirror, path: str, rowid: int | None) -> dict[str, str]:
    """A record's `lines` and `wording`.

    They are copied from the stored record with this `rowid`, if there is one,
    as a clone may not have all of the text.
    """
    if rowid:
        line = mirror.db.get("shared_records", "record", rowid=rowid)
        known = _DECODER.decode(line)
        return {"lines": known.lines, "wording": known.wording}
    text = mirror.writer.ledger.text(f"output/{path}")
    wording = body_of(text) and wording_digest(body_of(text))
    return {"lines": text and line_hashes(text), "wording": wording}
