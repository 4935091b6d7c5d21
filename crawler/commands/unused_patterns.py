"""Finds the patterns in the config that match no URL, and so do nothing."""

from crawler.scope import URLManager
from storage.db.database import MetadataDB
from storage.db.meta import Meta


def remember_used_patterns(db: MetadataDB, urls: URLManager) -> None:
    """An excluded URL is not stored, so a later run may not meet it again."""
    used = urls.used_patterns.union(db.get_meta(Meta.USED_PATTERNS, []))
    db.set_meta(Meta.USED_PATTERNS, sorted(used))


def assume_patterns_are_used(db: MetadataDB, urls: URLManager) -> None:
    """For a mirror that was crawled without keeping count of them."""
    if db.has_pages() and db.get_meta(Meta.USED_PATTERNS) is None:
        urls.used_patterns.update(urls.patterns())


def describe_unused_patterns(db: MetadataDB, urls: URLManager) -> list[str]:
    """A pattern that is newer than the crawl is tried on the known URLs."""
    used = db.get_meta(Meta.USED_PATTERNS, [])
    unused = [each for each in urls.patterns() if each not in used]
    for url in db.column("SELECT url FROM crawl_queue") if unused else ():
        urls.first_match(unused, url)
    remember_used_patterns(db, urls)
    return [
        f"The {urls.patterns()[each]} pattern {each} matches no URL that was "
        "found. Check its spelling in the config."
        for each in unused
        if each not in urls.used_patterns
    ]
