"""Compares the releases that two mirrors hold."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from storage.db.catalog import PageRow, target_key
from storage.db.manuals import Manual
from storage.diff.grouping import by_manual
from storage.diff.records import PageChange, SiteChanges
from storage.diff.sections import changed_sections
from storage.mirror import Mirror
from utils.pairing import PageText, pair_pages


def compare_mirrors(old: Mirror, new: Mirror) -> SiteChanges:
    """The stored pages are compared, so nobody's notes are in the result."""
    pairs = pair_pages(_texts(old), _texts(new))
    paired = set(pairs.values())
    pages = [
        PageChange("added", page.title, page.url, page.path)
        for page in new.pages()
        if page.key not in paired
    ]
    for was in old.pages():
        if was.key not in pairs:
            pages.append(PageChange("removed", was.title, was.url, was.path))
        elif change := _compare(old, was.key, new, pairs[was.key]):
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


def _texts(mirror: Mirror) -> Iterator[PageText]:
    for page in mirror.pages():
        yield PageText(page.key, page.title, mirror.text(page.key))


def _compare(
    old: Mirror, before: str, new: Mirror, key: str
) -> PageChange | None:
    """Compare the page that had the key `before` with what it has become."""
    texts = (old.text(before), new.text(key))
    had, has = _files(old, before), _files(new, key)
    files = [name for name in has if had.get(name, has[name]) != has[name]]
    old_url = old.catalog.page(before).url if before != key else ""
    return page_change(new.catalog.page(key), old_url, *texts, files)


def page_change(
    page: PageRow, old_url: str, old: str, new: str, files: Sequence[str]
) -> PageChange | None:
    """The change of a page from the `old` text to the `new`, if it has any."""
    url, path, title = page
    if (sections := changed_sections(old, new)) or files:
        details = (old_url, sections, tuple(files))
        return PageChange("changed", title, url, path, *details)
    return PageChange("moved", title, url, path, old_url) if old_url else None


def _files(mirror: Mirror, key: str) -> dict[str, str]:
    """The digest of each image and download of a page, by its file's name."""
    targets = (target_key(key, e) for e in mirror.compiled(key).references)
    return {
        posixpath.basename(target): asset[1]
        for target in targets
        if (asset := mirror.catalog.asset(target))
    }
