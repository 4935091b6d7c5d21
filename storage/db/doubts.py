"""Text that was left out of pages, though nothing shows it to be chrome."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from storage.db.database import MetadataDB
from utils.records.compiled import Doubt

# So many pages do not share a removed text by chance.
_MANY_PAGES = 10
_DIGITS = re.compile(r"\d+")


class DoubtStore:
    """The doubts of each page, as its conversion reported them."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db

    def replace(self, key: str, doubts: Iterable[Doubt]) -> None:
        self._db.run("DELETE FROM doubts WHERE key = ?", key)
        self._db.run_many(
            "INSERT INTO doubts VALUES (?, ?, ?, ?, ?)",
            (
                (key, at, d.rule, d.text, d.setting)
                for at, d in enumerate(doubts)
            ),
        )

    def all(self) -> Iterator[tuple[str, Doubt]]:
        """Each doubt with its page's path, except texts that a
        manual repeats.
        """
        query = "SELECT root, count(*) FROM page_manuals GROUP BY root"
        sizes = dict(self._db.rows(query))
        found = [
            (path, (root, _DIGITS.sub("0", text.replace(title, ""))), doubt)
            for path, root, title, rule, text, setting in self._db.rows(
                "SELECT path, root, title, rule, text, setting FROM doubts "
                "JOIN pages USING (key) JOIN page_manuals USING (key) "
                "ORDER BY path, place"
            )
            for doubt in [Doubt(rule, text, setting)]
        ]
        counts = Counter(text for _, text in {each[:2] for each in found})
        for path, text, doubt in found:
            enough = max(2, min(_MANY_PAGES, sizes[text[0]] / 20))
            if counts[text] < enough:
                yield path, doubt
