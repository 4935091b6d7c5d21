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
        columns = "found_at, body, content_type"
        if not (row := self._db.get_row("style_sheets", columns, url=url)):
            return None
        found_at, body, content_type = row
        source = body and Source(found_at, zlib.decompress(body), content_type)
        return KeptSheet(source)

    async def kept_source(self, url: str) -> Source | None:
        kept = self.load(url)
        return kept.source if kept else None

    def stage(self, url: str, sheet: KeptSheet) -> None:
        self._staged[url] = sheet

    def write_staged(self) -> None:
        db = self._db
        while self._staged:
            url, (source, validators) = self._staged.popitem()
            if source is None:
                db.put("style_sheets", url, "", "", None)
                continue
            body, key = compress(source.body), page_key(source.url)
            db.put("style_sheets", url, source.url, source.content_type, body)
            if validators:
                db.put("validators", key, TaskKind.INDEX, *validators)

    def note_page(self, key: str, digests: Mapping[str, str]) -> None:
        if not digests:
            self._db.delete("page_sheets", key=key)
            return
        # The pages of a manual have the same set, which is stored once.
        members = json.dumps(digests)
        name = hashlib.sha256(members.encode()).digest()[:16]
        self._db.add("sheet_sets", name, members)
        self._db.put("page_sheets", key, name)

    def of_page(self, key: str) -> dict[str, str]:
        """The digest of each sheet, as it was when the page was read."""
        name = self._db.get("page_sheets", "name", key=key)
        members = self._db.get("sheet_sets", "members", name=name)
        return dict(json.loads(members or "{}"))

    def drop_unused(self) -> None:
        """Delete the sheets that no page uses, such as an old release's.

        Do not call this while visits run, because their sheets belong to no
        stored page yet.
        """
        for table, column, in_use in (
            ("page_sheets", "key", "key FROM sources"),
            ("sheet_sets", "name", "name FROM page_sheets"),
            ("style_sheets", "url", "key FROM sheet_sets, json_each(members)"),
        ):
            unused = f"{column} NOT IN (SELECT {in_use})"
            self._db.run(f"DELETE FROM {table} WHERE {unused}")
