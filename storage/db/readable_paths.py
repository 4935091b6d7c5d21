"""Readable names for addresses that are escaped in a legacy encoding."""

import re
from urllib.parse import unquote_to_bytes

from w3lib.encoding import html_to_unicode

from storage.db.database import MetadataDB
from storage.db.sources import SourceStore
from utils.legacy_names import best_reading
from utils.urls import page_key

# In a key, only a byte that is not UTF-8 is still escaped like this.
_NOT_UTF8 = re.compile("%[89A-F][0-9A-F]")


def readable_path(db: MetadataDB, key: str, path: str) -> str:
    """Turn `%90%DD%92%E8.html` in the path of a key into `設定.html`.

    The page that links to the address, and the page at the address, tell
    which encoding is meant.
    """
    if not _NOT_UTF8.search(path):
        return path
    query = "SELECT found_on FROM discovery_sources WHERE key = ?"
    keys = [*map(page_key, filter(None, db.column(query, key))), key]
    pages = [
        html_to_unicode(kept.fetched.content_type, kept.fetched.body)
        for kept in map(SourceStore(db).load, keys)
        if kept
    ]
    likely = next((name for name, _ in pages if "utf" not in name), "")
    text = "".join(page for _, page in pages)
    names = (
        best_reading([unquote_to_bytes(name)], lambda: text, likely)[0]
        for name in path.split("/")
    )
    return "/".join(name.replace("/", "_") for name in names)
