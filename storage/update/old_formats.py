"""What older formats did not store: merge bases, and departed pages."""

import re
from functools import cache

from storage.db.catalog import body_of
from storage.db.departed import REPLACED, DepartedPage
from storage.db.meta import Meta
from storage.db.packing import digest_of
from storage.linker import Linker
from storage.mirror import Mirror
from storage.naming.moved_files import source_url
from storage.vault.hrefs import Hrefs
from storage.vault.on_disk import text_on_disk
from utils.records.compiled import Reference
from utils.urls import page_key

_LACKING = """
SELECT files.path, digest, key FROM files
LEFT JOIN pages ON pages.path = substr(files.path, length('output/') + 1)
WHERE files.path LIKE 'output/%.md'
AND files.path NOT IN (SELECT path FROM file_texts)
"""
_DESTINATION = re.compile(r"\]\(.*\)$", re.MULTILINE)


def _encode(destination: re.Match[str]) -> str:
    """Format 1 wrote `&` in a link as `%26`, and wrote no `./`."""
    return destination[0].replace("&", "%26").replace("](./", "](")


class _OldHrefs(Hrefs):
    def of(self, key: str, path: str, reference: Reference) -> str:
        href = super().of(key, path, reference)
        return href if "://" in href else href.replace("&", "%26")


def remember_withdrawn_pages(mirror: Mirror) -> None:
    """Give each edited page that an earlier release withdrew its identity."""
    known = mirror.db.column("SELECT path FROM departed_pages")
    for name in sorted(mirror.writer.conflicts.withdrawn().difference(known)):
        text = mirror.writer.ledger.text(f"output/{name}")
        if url := source_url(text):
            key = page_key(url)
            if mirror.catalog.page_path(key):
                key = f"{REPLACED}{key}#output/{name}"
            named_by = "title" if mirror.names == "titles" else ""
            page = DepartedPage(key, name, named_by, "", body_of(text))
            mirror.catalog.history.note_departure(page)


def keep_old_bases(mirror: Mirror) -> None:
    """Once, while the stored pages are still those that the files came from.

    A text is taken only if it has the digest of what was written.
    """
    if mirror.db.get_meta(Meta.HAS_BASES):
        return
    linker, hrefs = Linker(mirror), _OldHrefs(mirror.catalog)
    navigation = cache(lambda: mirror.tree().files(mirror.flavor))
    for path, digest, key in mirror.db.rows(_LACKING).fetchall():
        text = text_on_disk(mirror.root / path)
        if digest_of(text.encode()) != digest:
            name = path.removeprefix("output/")
            text = (
                linker.page_text(key, hrefs)
                if key
                else _DESTINATION.sub(_encode, navigation().get(name, ""))
            )
        if digest_of(text.encode()) == digest:
            mirror.writer.ledger.keep_text(path, text)
    mirror.db.set_meta(Meta.HAS_BASES, True)
