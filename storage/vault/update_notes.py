"""The notes under `output/updates/`, whose links must outlast later updates.

A note is stored as a compiled page. It asks no page for an anchor, so that a
page's file is the same with or without it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from storage.db.catalog import Catalog
from storage.db.database import MetadataDB
from storage.db.packing import pack, unpack
from storage.vault.hrefs import Hrefs, absolute, encode_fragment
from storage.vault.slugs import github_slugs
from utils.escaping import encode_path
from utils.records.compiled import CompiledPage, Flavor, Reference
from utils.urls import page_key

FOLDER = "updates"
_PLAIN = re.compile(r"[^#|^:\[\]\\]+")


def is_update_note(path: str) -> bool:
    """Whether a path under `output/` is named as we name a note."""
    return bool(re.fullmatch(rf"{FOLDER}/\d{{4}}-\d\d-\d\d-\d{{6}}\.md", path))


class UpdateNotes:
    """Stores the update notes, and fills in their links."""

    def __init__(
        self, db: MetadataDB, catalog: Catalog, flavor: Flavor
    ) -> None:
        self._db, self._catalog, self._flavor = db, catalog, flavor
        self._hrefs = Hrefs(catalog)
        self._fragments = lru_cache(maxsize=1024)(self._read_fragments)

    def add(self, path: str, note: CompiledPage) -> str:
        self._db.put("update_notes", path, pack(note))
        return note.fill(self._href)

    def texts(self, output: Path) -> Iterator[tuple[str, str]]:
        """Each path with its text now. A note that was deleted stays so."""
        for path, note in list(self._db.rows("SELECT * FROM update_notes")):
            if (output / path).exists():
                yield path, unpack(note, CompiledPage).fill(self._href)

    def _href(self, reference: Reference) -> str:
        target = self._hrefs.locate(page_key(reference.url))
        if target is None:
            return absolute(Reference(reference.url))
        href = "../" + encode_path(target.path)
        if target.is_page and reference.fragment:
            fragment = self._fragments(target.key).get(reference.fragment)
            href += "#" + encode_fragment(fragment) if fragment else ""
        return href

    def _read_fragments(self, key: str) -> dict[str, str]:
        page = self._catalog.compiled(key)
        names = list(github_slugs(heading.text for heading in page.headings))
        if self._flavor != "obsidian":
            return {name: name for name in names}
        fragments = {}
        lines = {
            line.lstrip("#").strip()
            for line in page.markdown.split("\n")
            if line.startswith("#")
        }
        for name, heading in zip(names, page.headings, strict=True):
            anchor = self._hrefs.anchor(key, heading.source_fragment)
            if anchor and not anchor[1].startswith("^"):
                fragments[name] = anchor[1]
            elif heading.text in lines and _PLAIN.fullmatch(heading.text):
                fragments[name] = heading.text
            lines.discard(heading.text)
        return fragments
