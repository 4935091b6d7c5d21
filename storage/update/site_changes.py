"""Turns the entries of an update's report into changes by page and section."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from storage.diff.grouping import by_manual
from storage.diff.mirrors import page_change
from storage.diff.records import PageChange, SiteChanges
from storage.mirror import Mirror
from storage.update.records import Change
from utils.roots import root_of
from utils.urls import page_key

_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


def site_changes(
    mirror: Mirror, changes: Sequence[Change], old_editions: Mapping[str, str]
) -> SiteChanges:
    """`old_editions` go by the roots that the manuals had before."""
    catalog, pages, editions = mirror.catalog, [], dict(old_editions)
    diffs, old_urls, files = {}, {}, defaultdict(list)
    for each in changes:
        url, key = each.url, page_key(each.new_url or each.url)
        _, path, title = catalog.page(key)
        match each.kind, each.change:
            case "page", "added":
                pages.append(PageChange("added", title, url, each.path))
            case "page", "removed":
                pages.append(PageChange("removed", each.title, url, each.path))
            case "page", "changed":
                diffs[url] = each.diff
            case "page", "moved" if each.new_url in old_urls:
                # It was joined to a page that another page has become.
                joined = PageChange("moved", title, each.new_url, path, url)
                pages.append(joined)
            case "page", "moved":
                old_urls[each.new_url] = url
                old_root = root_of(page_key(url), old_editions)
                edition = old_editions.get(old_root, "")
                editions.setdefault(mirror.manuals.root_of(key), edition)
            case "asset", "changed":
                for reader in catalog.readers_of(key):
                    files[reader].append(posixpath.basename(key))
    for url in {*diffs, *old_urls, *files}:
        page = catalog.page(page_key(url))._replace(url=url)
        new = mirror.text(page_key(url)) if page.path and url in diffs else ""
        old, old_url = new and _before(new, diffs[url]), old_urls.get(url, "")
        if change := page_change(page, old_url, old, new, files[url]):
            pages.append(change)
    time = datetime.now(UTC).isoformat(timespec="seconds")
    return SiteChanges(time, by_manual(mirror, pages, editions))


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
