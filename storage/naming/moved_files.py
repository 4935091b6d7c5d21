"""Finds the pages whose files the user renamed or moved."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from storage.mirror import Mirror
from storage.vault.on_disk import as_text, list_files
from utils.files import read_bytes

_WRITTEN = """
SELECT key, url, pages.path FROM pages
JOIN files ON files.path = 'output/' || pages.path
"""


def moved_files(mirror: Mirror) -> dict[str, str]:
    """For each page whose file is elsewhere in the vault, the path there."""
    missing = {
        url: (key, path)
        for key, url, path in mirror.db.rows(_WRITTEN)
        if not os.path.lexists(mirror.output / path)
    }
    if not missing:
        return {}
    # A file that stood beside the page's own file is a copy or a note.
    known = set(mirror.db.column("SELECT path FROM user_files"))
    candidates: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for path, url, text in files_with_source_url(mirror):
        if url in missing and path not in known:
            key, old_path = missing[url]
            base = mirror.writer.ledger.text(f"output/{old_path}") or ""
            if share := _share_kept(base, text):
                candidates[key].append((-share, path))
    return {key: min(found)[1] for key, found in candidates.items()}


def remember_user_files(mirror: Mirror) -> None:
    """Call this when every moved page has been followed."""
    paths = [(path,) for path, _ in _unknown_files(mirror)]
    with mirror.db.transaction():
        mirror.db.run("DELETE FROM user_files")
        mirror.db.run_many("REPLACE INTO user_files VALUES (?)", paths)


def files_with_source_url(mirror: Mirror) -> Iterator[tuple[str, str, str]]:
    """The path, `source_url` and text of each file that we did not write."""
    from storage.vault.merge.properties import Properties

    for path, file in _unknown_files(mirror):
        try:
            text = as_text(read_bytes(file)) or ""
        except OSError:
            continue
        if url := Properties.take(text)[0].values.get("source_url"):
            yield path, str(url), text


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
