"""The first screen: each manual, its warnings, and the pages to look at."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import unquote

from msgspec.structs import asdict

from storage.db.manuals import Manual
from storage.db.progress import CrawlProgress
from storage.manual_lines import describe
from storage.manual_warnings import ManualPages, ManualWarning
from storage.mirror import Mirror
from utils.terminal import count
from utils.text import folded

Json = dict[str, Any]

_MOST_SUSPECTS = 4
_MOST_LAYOUTS = 4
_MOST_FOUND = 200
_WARNING_REASONS = {
    "shared-title": "Shares its title with other pages",
    "repeated-block": "Holds a block that nearly all pages repeat",
    "no-headings": "Is long, and has no heading",
}


class Overview:
    """The manuals and pages that a mirror held when this was created."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, db = mirror, mirror.db
        self.pages = ManualPages(mirror)
        self.urls = dict(db.rows("SELECT key, url FROM pages"))
        self._lost = set(
            db.column("SELECT key FROM pages WHERE lost_text > ''")
        )
        self._doubts = dict(db.rows("SELECT key, text FROM doubts"))
        self._layouts = dict(db.rows("SELECT key, layout FROM conversions"))
        self._sizes = dict(
            db.rows("SELECT key, length(compiled) FROM compiled_pages")
        )

    def manuals(self) -> list[Json]:
        roots = {manual.root for manual in self.pages.keys}
        counts = CrawlProgress(self._mirror.db).by_manual(roots)
        drops = self.pages.all_drops()
        return [
            self._manual(manual, describe(counts[manual.root]))
            | {"drops": [asdict(each) for each in drops.get(manual, ())]}
            for manual in sorted(self.pages.keys)
        ]

    def search(self, words: str, root: str) -> Json:
        """The pages with all the words in their title or address."""
        wanted, titles = list(map(folded, words.split())), self.pages.titles
        keys = [
            key
            for key, manual in sorted(self.pages.manual_of.items())
            if root in ("", manual.root)
            and (text := folded(f"{titles[key]} {unquote(self.urls[key])}"))
            and all(folded(unquote(word)) in text for word in wanted)
        ]
        pages = [
            self.page(key, self.pages.manual_of[key].name)
            for key in keys[:_MOST_FOUND]
        ]
        return {"total": len(keys), "pages": pages}

    def page(self, key: str, reason: str = "") -> Json:
        return {
            "key": key,
            "title": self.pages.titles[key],
            "url": unquote(self.urls[key]),
            "reason": reason,
        }

    def _manual(self, manual: Manual, state: str) -> Json:
        warnings = list(self.pages.warnings(manual))
        picks: dict[str, str] = {}
        suspects = islice(self._suspects(manual, warnings), _MOST_SUSPECTS)
        for key, reason in (*suspects, *self._examples(manual)):
            picks.setdefault(key, reason)
        return {
            "root": manual.root,
            "name": manual.name,
            "edition": manual.edition,
            "url": manual.url,
            "state": state,
            "warnings": [each.reason for each in warnings],
            "picks": [self.page(*pick) for pick in picks.items()],
        }

    def _suspects(
        self, manual: Manual, warnings: list[ManualWarning]
    ) -> Iterator[tuple[str, str]]:
        keys, titles = self.pages.keys[manual], self.pages.titles
        for warning in warnings:
            key = min(warning.pages[:2], key=manual.front.__eq__)
            yield key, _WARNING_REASONS[warning.kind]
        for key in islice((k for k in keys if k in self._lost), 2):
            yield key, "Lost text in conversion"
        for key in islice((k for k in keys if k in self._doubts), 2):
            yield key, f"May lack “{self._doubts[key][:40]}”"
        for key in keys:
            # In an API reference, `Cache.html` is rightly titled "Cache".
            if titles[key] in ("Untitled", _file_stem(key).lower()):
                yield key, "Has no title but its file's name"
                break

    def _examples(self, manual: Manual) -> Iterator[tuple[str, str]]:
        keys = self.pages.keys[manual]
        layouts = defaultdict(list)
        for key in keys:
            layouts[self._layouts.get(key)].append(key)
        groups = sorted(layouts.values(), key=len, reverse=True)
        for at, group in enumerate(groups[:_MOST_LAYOUTS], 1):
            # The front page is seldom like the others.
            key = min(group[:2], key=manual.front.__eq__)
            reason = f"Layout {at} of {len(groups)}" if groups[1:] else ""
            pages = count(len(group), "page")
            yield key, f"{reason}, on {pages}" if reason else "A typical page"
        yield min(keys, key=self._sizes.__getitem__), "The shortest page"
        yield max(keys, key=self._sizes.__getitem__), "The longest page"


def _file_stem(key: str) -> str:
    return key.rpartition("/")[2].partition(".")[0]
