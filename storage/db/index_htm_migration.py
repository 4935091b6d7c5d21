"""Formats 1 and 2 gave `a/index.htm` the key of its folder, `a/`."""

import sqlite3

from utils.urls import page_key

_KEY_COLUMNS = """
SELECT tables.name, columns.name
FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
WHERE tables.type = 'table' AND (
    columns.name IN ('key', 'target', 'original', 'owner')
    OR (tables.name, columns.name) = ('page_links', 'page')
)"""


def give_index_htm_its_own_key(db: sqlite3.Connection) -> None:
    """Each page keeps its file, and links to either address still reach it."""
    db.execute(
        "INSERT OR IGNORE INTO aliases SELECT key || 'index.htm', key, '' "
        "FROM pages WHERE key LIKE '%/' AND url NOT GLOB '*/index.htm'"
    )
    columns = db.execute(_KEY_COLUMNS).fetchall()
    for old, url in db.execute(
        "SELECT key, coalesce(sources.url, crawl_queue.url) AS address "
        "FROM crawl_queue LEFT JOIN sources USING (key) "
        "WHERE address GLOB '*/index.htm*' GROUP BY key"
    ).fetchall():
        if (new := page_key(url)) == old:
            continue
        for table, column in columns:
            update = f"UPDATE OR IGNORE {table} SET {column} = ?"
            db.execute(f"{update} WHERE {column} = ?", (new, old))
        db.execute("UPDATE crawl_queue SET url = ? WHERE key = ?", (url, new))
        db.execute(
            "INSERT OR IGNORE INTO aliases VALUES (?, ?, '')", (old, new)
        )
