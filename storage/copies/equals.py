"""Which of several pages with the same content stays, and which are copies.

One text in two places of a site, such as the same notice in two manuals, is
two pages. Something must tie their addresses.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from enum import IntEnum

from storage.copies.fingerprints import whole_text_digest
from storage.db.fingerprints import FingerprintedPage
from storage.mirror import Mirror
from utils.urls import page_key

_PRINT = re.compile(
    r"(?<![a-z])print(able|view|page|all|version|er[-_]?friendly)?(?![a-z])"
    r"|印刷",
    re.IGNORECASE,
)
_SPELLING = re.compile(
    r"(/(index|default))?(\.([sx]?html?|php|jsp|aspx?))?/*$", re.IGNORECASE
)


class _ListedBy(IntEnum):
    """The strongest kind of list on the site that names a page."""

    NOTHING = 0
    MENU = 1
    CONTENTS = 2


def copies_among(
    equals: list[FingerprintedPage], mirror: Mirror, stored: Container[str]
) -> Iterator[tuple[FingerprintedPage, str]]:
    """Each copy with its original's key. `stored` are all pages' keys."""
    keys = {page.key for page in equals}
    named = {page.fingerprint.canonical for page in equals}
    listed: dict[str, _ListedBy] = defaultdict(lambda: _ListedBy.NOTHING)
    for key in keys:
        listed[_route(key)] = max(listed[_route(key)], _listed_by(mirror, key))

    def rank(page: FingerprintedPage) -> tuple[int, ...]:
        return (
            page.key not in named,
            _route(page.key) != _route(page.key, whole=True),
            is_for_printing(page.key),
            -listed[_route(page.key)],
            page.found,
        )

    are_rendered = all(mirror.sources.rendering_of(key)[0] for key in keys)
    keepers: dict[object, str] = {}
    for page in sorted(equals, key=rank):
        kept = mirror.sources.load(page.key)
        assert kept, "a page is known only while its source is kept"
        source = kept.best if are_rendered else kept.fetched
        words = whole_text_digest(source.body)
        places = [(links, words) for links in page.fingerprint.surroundings]
        ties: list[object] = [page.key]
        canonical = page.fingerprint.canonical
        if canonical in keys or (canonical and canonical not in stored):
            ties.append(canonical)
        ties.append(("route", _route(page.key)))
        # Two entries of a table of contents are two places.
        if listed[_route(page.key)] is not _ListedBy.CONTENTS:
            ties += places
        if original := next(filter(None, map(keepers.get, ties)), None):
            yield page, original
        for tie in (*ties, *places):
            keepers.setdefault(tie, original or page.key)


def _listed_by(mirror: Mirror, key: str) -> _ListedBy:
    """A sitemap names every address, and says nothing by naming one."""
    query = "SELECT source, found_on FROM discovery_sources WHERE key = ?"
    found = dict(mirror.db.rows(query, key))
    if any(
        mirror.db.has("sources", key=page_key(url), reader=source)
        for source, url in found.items()
        if url and source != "sitemap"
    ):
        return _ListedBy.CONTENTS
    return _ListedBy.MENU if "navigation" in found else _ListedBy.NOTHING


def is_for_printing(key: str) -> bool:
    """A hint only: the content must bear it out."""
    return bool(_PRINT.search(key, key.index("/")))


def _route(key: str, *, whole: bool = False) -> str:
    """The same for `/Guide`, `/guide/` and `/guide.html?from=home`."""
    path = key.partition("/")[2]
    if not whole:
        path = re.split("[?#;]", path)[0]
    return _SPELLING.sub("", "/" + re.sub("/+", "/", path)).casefold()
