"""Text that was left out of pages, though nothing shows it to be chrome."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from storage.db.database import Store
from utils.records.compiled import Doubt

# So many pages do not share a removed text by chance.
_MANY_PAGES = 10
_DIGITS = re.compile(r"\d+")


class DoubtStore(Store):
    """The doubts of each page, as its conversion reported them."""

    def replace(self, key: str, doubts: Iterable[Doubt]) -> None:
        self._db.delete("doubts", key=key)
        for at, each in enumerate(doubts):
            self._db.put("doubts", key, at, each.rule, each.text, each.setting)

    def all(self) -> Iterator[tuple[str, Doubt]]:
        """Each doubt with its page's path, unless its manual repeats it."""
        query = "SELECT root, count(*) FROM page_manuals GROUP BY root"
        sizes = dict(self._db.rows(query))
        found, paths = [], defaultdict(set)
        for path, root, title, rule, text, setting in self._db.rows(
            "SELECT path, root, title, rule, text, setting FROM doubts "
            "JOIN pages USING (key) JOIN page_manuals USING (key) "
            "ORDER BY path, place"
        ):
            shape = _DIGITS.sub("0", text.replace(title, ""))
            paths[root, shape].add(path)
            found.append((path, root, shape, Doubt(rule, text, setting)))
        for path, root, shape, doubt in found:
            enough = max(2, min(_MANY_PAGES, sizes[root] / 20))
            if len(paths[root, shape]) < enough:
                yield path, doubt
