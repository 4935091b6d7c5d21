"""Images and downloads that a release dropped, and no page shows."""

from storage.mirror import Mirror

_TABLES = ("crawl_queue", "failures", "validators")


def forget_dropped_assets(mirror: Mirror, *, all_unused: bool = False) -> None:
    """Forget the assets that the site dropped and that no page shows.

    They are not reported as missing, and are found again if a page shows them.
    With `all_unused`, assets that the site still serves are forgotten too.
    """
    db, source = mirror.db, "crawl_queue" if all_unused else "failures"
    with db.transaction():
        for key in db.column(f"SELECT key FROM {source} WHERE kind = 'asset'"):
            if not mirror.catalog.is_linked(key):
                db.delete(*_TABLES, key=key, kind="asset")
                path = db.get("assets", "path", key=key)
                if not db.has("files", path=f"output/{path}"):
                    db.delete("assets", key=key)
