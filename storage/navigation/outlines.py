"""Join the contents files of each manual into one tree."""

from collections.abc import Iterator, Sequence

from utils.records.navigation import NavEntry, walk
from utils.urls import is_web, page_key, resolve

# Far past any real tree, and short of Python's stack.
_MAX_DEPTH = 50


class OutlineJoiner:
    """Joins the contents files of each manual into one tree."""

    def __init__(self) -> None:
        self._files: dict[str, list[NavEntry]] = {}
        self._named: dict[tuple[str, str], NavEntry] = {}
        self._referred: set[str] = set()

    def add(self, url: str, entries: Sequence[NavEntry]) -> None:
        key = page_key(url)
        self._files[key] = []
        for entry in entries:
            absolute = self._absolute(url, entry)
            if entry.name:
                self._named[key, entry.name] = absolute
            else:
                self._files[key].append(absolute)

    def _absolute(self, base: str, entry: NavEntry) -> NavEntry:
        more = _address(base, entry.more)
        if more:
            self._referred.add(page_key(more.partition("#")[0]))
        # The page's own title is better than one in an unknown encoding.
        title = "" if "\ufffd" in entry.title else entry.title
        return NavEntry(
            " ".join(title.split()),
            _address(base, entry.url),
            tuple(self._absolute(base, each) for each in entry.children),
            more,
        )

    def trees(self) -> Iterator[tuple[str, list[NavEntry]]]:
        """Each tree with the key of its first file, which uses them up."""
        # Files that refer to each other in a circle have no first one.
        keys = sorted(self._files, key=lambda k: (k in self._referred, len(k)))
        for key in keys:
            tree = self._joined(self._files.pop(key, ()), 0)
            # Prefer an entry with a title, and then one for the whole page.
            entries = list(walk(tree))
            entries.sort(key=lambda each: (not each.title, "#" in each.url))
            best = {e.url.partition("#")[0]: id(e) for e in reversed(entries)}
            if tree:
                yield key, _once(tree, set(best.values()))

    def _joined(
        self, entries: Sequence[NavEntry], depth: int
    ) -> list[NavEntry]:
        joined = []
        for entry in entries if depth < _MAX_DEPTH else ():
            below = list(entry.children)
            file, _, name = entry.more.partition("#")
            if name:
                entry = self._named.get((page_key(file), name), entry)
            elif file:
                below += self._files.pop(page_key(file), ())
            children = self._joined(below, depth + 1)
            # A book may open with a page that it lists as well.
            listed = any(each.url == entry.url for each in walk(children))
            url = "" if listed else entry.url
            joined.append(NavEntry(entry.title, url, tuple(children)))
        return joined


def _address(base: str, href: str) -> str:
    url = href and resolve(base, href)
    return url if url and is_web(url) else ""


def _once(entries: Sequence[NavEntry], best: set[int]) -> list[NavEntry]:
    """List each page once. Its other entries are dropped or are captions."""
    kept = []
    for entry in entries:
        children = _once(entry.children, best)
        page = entry.url.partition("#")[0] if id(entry) in best else ""
        if page or (entry.title and children):
            kept.append(NavEntry(entry.title, page, tuple(children)))
        else:
            kept += children
    return kept
