"""The kept style sheets, and which of them each page was read with."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from storage.db.database import MetadataDB
from storage.db.packing import compress, digest_of
from utils.records.analysis import Source
from utils.records.tasks import TaskKind, Validators
from utils.urls import page_key


class KeptSheet(NamedTuple):
    """A stored style sheet. `source` is None if it could not be fetched."""

    source: Source | None
    validators: Validators | None = None

    @property
    def digest(self) -> str:
        return digest_of(self.source.body) if self.source else ""


class SheetStore:
    """Stores style sheets, and which of them each page was read with.

    A visit may not write to the database. So a sheet that a visit fetched is
    staged, and is written with the next result.
    """

    def __init__(self, db: MetadataDB) -> None:
        self._db = db
        self._staged: dict[str, KeptSheet] = {}

    def load(self, url: str) -> KeptSheet | None:
        """None for a sheet that was never asked for."""
        if url in self._staged:
            return self._staged[url]
        row = self._db.row(
            "SELECT found_at, content_type, body FROM style_sheets "
            "WHERE url = ?",
            url,
        )
        if row is None:
            return None
        found_at, content_type, body = row
        return KeptSheet(
            body and Source(found_at, zlib.decompress(body), content_type)
        )

    async def kept_source(self, url: str) -> Source | None:
        kept = self.load(url)
        return kept.source if kept else None

    def stage(self, url: str, sheet: KeptSheet) -> None:
        self._staged[url] = sheet

    def write_staged(self) -> None:
        while self._staged:
            url, (source, validators) = self._staged.popitem()
            self._db.run(
                "REPLACE INTO style_sheets VALUES (?, ?, ?, ?)",
                url,
                source.url if source else "",
                source.content_type if source else "",
                source and compress(source.body),
            )
            if source and validators:
                self._db.run(
                    "REPLACE INTO validators VALUES (?, ?, ?, ?, ?)",
                    page_key(source.url),
                    TaskKind.INDEX,
                    *validators,
                )

    def note_page(self, key: str, digests: Mapping[str, str]) -> None:
        if not digests:
            self._db.run("DELETE FROM page_sheets WHERE key = ?", key)
            return
        # The pages of a manual have the same set, which is stored once.
        members = json.dumps(digests)
        name = hashlib.sha256(members.encode()).digest()[:16]
        self._db.run(
            "INSERT OR IGNORE INTO sheet_sets VALUES (?, ?)", name, members
        )
        self._db.run("REPLACE INTO page_sheets VALUES (?, ?)", key, name)

    def of_page(self, key: str) -> dict[str, str]:
        """The digest of each sheet, as it was when the page was read."""
        members = self._db.value(
            "SELECT members FROM page_sheets JOIN sheet_sets USING (name) "
            "WHERE key = ?",
            key,
        )
        return dict(json.loads(members or "{}"))

    def drop_unused(self) -> None:
        """Delete the sheets that no page uses, such as an old release's.

        Do not call this while visits run, because their sheets belong to no
        stored page yet.
        """
        self._db.run(
            "DELETE FROM page_sheets "
            "WHERE key NOT IN (SELECT key FROM sources)"
        )
        self._db.run(
            "DELETE FROM sheet_sets "
            "WHERE name NOT IN (SELECT name FROM page_sheets)"
        )
        self._db.run(
            "DELETE FROM style_sheets WHERE url NOT IN "
            "(SELECT key FROM sheet_sets, json_each(members))"
        )
