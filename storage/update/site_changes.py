"""Turns the entries of an update's report into changes by page and section."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from storage.diff.grouping import by_manual
from storage.diff.mirrors import text_of
from storage.diff.records import PageChange, SiteChanges
from storage.diff.sections import changed_sections
from storage.mirror import Mirror
from storage.update.records import Change
from utils.roots import root_of
from utils.urls import page_key

_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


def site_changes(
    mirror: Mirror, changes: Sequence[Change], old_editions: Mapping[str, str]
) -> SiteChanges:
    """`old_editions` go by the roots that the manuals had before."""
    pages, editions = [], dict(old_editions)
    diffs, old_urls, files = {}, {}, defaultdict(list)
    for each in changes:
        match each.kind, each.change:
            case "page", "added":
                title = _row(mirror, each.url)[0]
                pages.append(PageChange("added", title, each.url, each.path))
            case "page", "removed":
                pages.append(
                    PageChange("removed", each.title, each.url, each.path)
                )
            case "page", "changed":
                diffs[each.url] = each.diff
            case "page", "moved" if each.new_url in old_urls:
                # It was joined to a page that another page has become.
                pages.append(_moved(mirror, each))
            case "page", "moved":
                old_urls[each.new_url] = each.url
                root = mirror.manuals.root_of(page_key(each.new_url))
                old_root = root_of(page_key(each.url), old_editions)
                editions.setdefault(root, old_editions.get(old_root, ""))
            case "asset", "changed":
                key = page_key(each.url)
                for url in mirror.catalog.readers_of(key):
                    files[url].append(posixpath.basename(key))
    for url in {*diffs, *old_urls, *files}:
        title, path = _row(mirror, url)
        new = text_of(mirror, page_key(url)) if path and url in diffs else ""
        sections = changed_sections(new and _before(new, diffs[url]), new)
        names, old_url = tuple(files[url]), old_urls.get(url, "")
        if sections or names or old_url:
            pages.append(
                PageChange(
                    "changed" if sections or names else "moved",
                    *(title, url, path, old_url, sections, names),
                )
            )
    time = datetime.now(UTC).isoformat(timespec="seconds")
    return SiteChanges(time, by_manual(mirror, pages, editions))


def _moved(mirror: Mirror, change: Change) -> PageChange:
    title, path = _row(mirror, change.new_url)
    return PageChange("moved", title, change.new_url, path, change.url)


def _row(mirror: Mirror, url: str) -> tuple[str, str]:
    query = "SELECT title, path FROM pages WHERE key = ?"
    return mirror.db.row(query, page_key(url)) or ("", "")


def _before(text: str, diff: str) -> str:
    """The text that a unified diff has turned into `text`."""
    lines, old, at = text.split("\n"), [], 0
    for line in diff.split("\n")[2:]:
        if hunk := _HUNK.match(line):
            start = max(int(hunk[1]) - 1, 0)
            old += lines[at:start]
            at = start
            continue
        if not line.startswith("+"):
            old.append(line[1:])
        at += not line.startswith("-")
    return "\n".join(old + lines[at:])
