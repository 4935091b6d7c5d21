"""Images and downloads that a release dropped, and no page shows."""

from storage.mirror import Mirror

_TABLES = ("crawl_queue", "failures", "validators")


def forget_dropped_assets(mirror: Mirror, *, all_unused: bool = False) -> None:
    """They are not missing, and are found anew if a page shows them again.

    With `all_unused`, that includes those which the site still serves.
    """
    db, source = mirror.db, "crawl_queue" if all_unused else "failures"
    with db.transaction():
        for key in db.column(f"SELECT key FROM {source} WHERE kind = 'asset'"):
            if next(mirror.catalog.incoming(key), None) is not None:
                continue
            for table in _TABLES:
                query = f"DELETE FROM {table} WHERE key = ? AND kind = 'asset'"
                db.run(query, key)
            db.run(
                "DELETE FROM assets WHERE key = ? "
                "AND 'output/' || path NOT IN (SELECT path FROM files)",
                key,
            )
