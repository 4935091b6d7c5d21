"""Finds the pages whose files the user renamed or moved."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from storage.mirror import Mirror
from storage.navigation import PageInfo
from storage.vault.on_disk import list_files, text_on_disk

_WRITTEN = """
SELECT key, page.path FROM (
    SELECT key, path FROM departed_pages UNION ALL SELECT key, path FROM pages
) AS page JOIN files ON files.path = 'output/' || page.path
"""


class MovedFile(NamedTuple):
    """The file of the page with this key, which the user has moved."""

    key: str
    old_path: str
    path: str


def moved_files(mirror: Mirror) -> list[MovedFile]:
    missing = {
        path: key
        for key, path in mirror.db.rows(_WRITTEN)
        if not os.path.lexists(mirror.output / path)
    }
    if not missing:
        return []
    # A file that stood beside the page's own file is a copy or a note.
    known = set(mirror.db.column("SELECT path FROM user_files"))
    by_url = defaultdict(list)
    for path, url, text in files_with_source_url(mirror):
        if path not in known:
            by_url[url].append((path, text))
    candidates = []
    for old_path, key in missing.items() if by_url else ():
        base = mirror.writer.ledger.text(f"output/{old_path}")
        for path, text in by_url[source_url(base)]:
            if share := _share_kept(base, text):
                candidates.append((-share, MovedFile(key, old_path, path)))
    found, taken = [], set[str]()
    for _, moved in sorted(candidates):
        if taken.isdisjoint(moved):
            found.append(moved)
            taken.update(moved)
    return found


def pages_on_disk(mirror: Mirror) -> dict[str, PageInfo]:
    """Each page by the path of its file, wherever the user has moved it."""
    moved = {each.key: each.path for each in moved_files(mirror)}
    return {moved.get(page.key, page.path): page for page in mirror.pages()}


def remember_user_files(mirror: Mirror) -> None:
    """Call this when every moved page has been followed."""
    with mirror.db.transaction():
        mirror.db.delete("user_files")
        for path, _ in _unknown_files(mirror):
            mirror.db.put("user_files", path)


def files_with_source_url(mirror: Mirror) -> Iterator[tuple[str, str, str]]:
    """The path, `source_url` and text of each file that we did not write."""
    for path, file in _unknown_files(mirror):
        text = text_on_disk(file)
        if url := source_url(text):
            yield path, url, text


def source_url(text: str) -> str:
    from storage.vault.merge.properties import Properties

    return str(Properties.take(text)[0].values.get("source_url", ""))


def _unknown_files(mirror: Mirror) -> Iterator[tuple[str, Path]]:
    ours = set(mirror.db.column("SELECT path FROM files"))
    for path, file in list_files(mirror.output):
        # A name that is not valid Unicode cannot be stored.
        is_storable = path.encode(errors="replace").decode() == path
        is_ours = f"output/{path}" in ours
        if path.endswith(".md") and is_storable and not is_ours:
            yield path, file


def _share_kept(base: str, text: str) -> float:
    """How much of our page a file holds, or zero if it is not that page.

    A note may cite the page and quote it. The page itself also has most of
    our properties, and our title or its heading.
    """
    from storage.vault.merge.properties import Properties
    from storage.vault.merge.relinking import without_destinations

    (head, body), (own_head, own_body) = map(Properties.take, (base, text))
    lines, own_lines = (
        [line for line in without_destinations(each).split("\n") if line]
        for each in (body, own_body)
    )
    kept = len(set(lines) & set(own_lines)) / max(len(set(lines)), 1)
    names = head.values.keys() - {"source_url"}
    has_title = own_head.values.get("title") == head.values.get("title") or (
        bool(lines) and lines[0] in own_lines
    )
    has_properties = 2 * len(names & own_head.values.keys()) > len(names)
    return kept if kept >= 0.5 and has_title and has_properties else 0
