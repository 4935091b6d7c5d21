"""Compares the releases that two mirrors hold."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator

from storage.db.catalog import target_key
from storage.db.manuals import Manual
from storage.diff.grouping import by_manual
from storage.diff.records import PageChange, SiteChanges
from storage.diff.sections import changed_sections
from storage.mirror import Mirror
from storage.navigation import PageInfo
from storage.vault.hrefs import absolute
from utils.pairing import PageText, pair_pages


def compare_mirrors(old: Mirror, new: Mirror) -> SiteChanges:
    """The stored pages are compared, so nobody's notes are in the result."""
    olds, news = ({p.key: p for p in each.pages()} for each in (old, new))
    pairs = pair_pages(_texts(old), _texts(new))
    paired = set(pairs.values())
    pages = [
        PageChange("added", page.title, page.url, page.path)
        for key, page in news.items()
        if key not in paired
    ]
    for key, page in olds.items():
        if key not in pairs:
            pages.append(
                PageChange("removed", page.title, page.url, page.path)
            )
        elif change := _compare(old, page, new, news[pairs[key]]):
            pages.append(change)

    # A manual has become the one that most of its pages are in now.
    old_manuals, new_manuals = old.manuals.by_page(), new.manuals.by_page()
    votes: dict[Manual, Counter[Manual]] = defaultdict(Counter)
    for before, after in pairs.items():
        votes[old_manuals[before]][new_manuals[after]] += 1
    heirs = {each: found.most_common(1)[0][0] for each, found in votes.items()}
    editions = {heir.root: each.edition for each, heir in heirs.items()}
    homes = {key: heirs.get(each, each) for key, each in old_manuals.items()}
    return SiteChanges("", by_manual(new, pages, editions, homes))


def text_of(mirror: Mirror, key: str) -> str:
    return mirror.compiled(key).fill(absolute)


def _texts(mirror: Mirror) -> Iterator[PageText]:
    for page in mirror.pages():
        yield PageText(page.key, page.title, text_of(mirror, page.key))


def _compare(
    old: Mirror, before: PageInfo, new: Mirror, page: PageInfo
) -> PageChange | None:
    sections = changed_sections(
        text_of(old, before.key), text_of(new, page.key)
    )
    had, has = _files(old, before.key), _files(new, page.key)
    files = tuple(
        name for name in has if had.get(name, has[name]) != has[name]
    )
    old_url = before.url if before.key != page.key else ""
    if not (sections or files or old_url):
        return None
    return PageChange(
        "changed" if sections or files else "moved",
        *(page.title, page.url, page.path, old_url, sections, files),
    )


def _files(mirror: Mirror, key: str) -> dict[str, str]:
    """The digest of each image and download of a page, by its file's name."""
    targets = (target_key(key, e) for e in mirror.compiled(key).references)
    return {
        posixpath.basename(target): asset[1]
        for target in targets
        if (asset := mirror.catalog.asset(target))
    }
