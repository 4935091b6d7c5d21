"""The manuals of a mirror: the pages that one build of a generator made."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from storage.db.database import Store
from storage.db.meta import Meta
from utils.errors import ConfigError
from utils.records.manuals import FoundManual, ManualChoice, RemovedManual
from utils.terminal import joined

# A page that format 1 stored belongs to its host, until it is read again.
_PAGES = """(
    SELECT key, url, title, coalesce(root, substr(key, 1, instr(key, '/')))
    AS root FROM pages LEFT JOIN page_manuals USING (key)
)"""

# Least for a manual's front page: the one that its root redirects to, or else
# the topmost, and by its name among those.
_RANK = """printf(
    '%d%03d%d%05d%s',
    key IS NOT (SELECT target FROM aliases AS a WHERE a.key = root),
    length(key) - length(replace(key, '/', '')),
    NOT (key LIKE '%/' OR key LIKE '%/overview-summary.html'
        OR key LIKE '%/default.htm%' OR key LIKE '%/index.%'),
    length(key),
    key
)"""


# The value of a column that most pages of each manual have. Pages without
# one count too, since a single page may name any number as its edition.
_COMMONEST = f"""
SELECT root, coalesce({{0}}, '') AS found FROM {_PAGES}
LEFT JOIN (SELECT key, language FROM pages) USING (key)
LEFT JOIN page_editions USING (key)
GROUP BY root, found ORDER BY root, count(*), found = '', found
"""


class Manual(NamedTuple):
    """A manual in the mirror.

    `root` is the key of its folder, and `front` the key of its front page.
    `edition` and `language` are empty if they are not known. `name` is the
    title to show: no other manual of the mirror has the same name. `release`
    tells it from other releases of the same manual, if the mirror has any.
    """

    root: str
    front: str
    url: str
    title: str
    pages: int
    edition: str = ""
    language: str = ""
    name: str = ""
    release: str = ""


class ManualStore(Store):
    """Reads the mirror's manuals, and stores the choice that --only made."""

    def root_of(self, key: str) -> str:
        return self._db.get(_PAGES, "root", key=key) or ""

    def editions(self) -> dict[str, str]:
        """The edition of each manual that has one, by its root."""
        found = dict(self._db.rows(_COMMONEST.format("edition")))
        return {root: name for root, name in found.items() if name}

    def keys_in(self, root: str) -> list[str]:
        query = "SELECT key FROM page_manuals WHERE root = ?"
        return self._db.column(query, root)

    def title_of(self, root: str) -> str:
        """The title of a manual's front page, or else its root."""
        # SQLite takes the title from the row that has the minimum.
        tables = "page_manuals JOIN pages USING (key)"
        return self._db.get(tables, f"title, min({_RANK})", root=root) or root

    def choice(self) -> ManualChoice | None:
        """What --only chose in the last run."""
        if not (stored := self._db.get_meta(Meta.CHOICE)):
            return None
        texts, manuals = stored
        return ManualChoice(texts, map(FoundManual._make, manuals))

    def link_labels(self) -> dict[str, str]:
        """The text of the portal's link to each manual, if it is known."""
        choice = self.choice()
        return {m.root: m.label for m in choice.manuals} if choice else {}

    def remember(self, choice: ManualChoice | None) -> None:
        stored = choice and (choice.texts, choice.manuals)
        self._db.set_meta(Meta.CHOICE, stored)

    def removed(self) -> list[RemovedManual]:
        stored = self._db.get_meta(Meta.REMOVED, [])
        return list(map(RemovedManual._make, stored))

    def set_removed(self, manuals: Iterable[RemovedManual]) -> None:
        self._db.set_meta(Meta.REMOVED, list(manuals))

    def all(self) -> list[Manual]:
        # SQLite takes the other columns from the row that has the minimum.
        rows = self._db.rows(
            f"SELECT root, key, url, title, count(*), min({_RANK}) "
            f"FROM {_PAGES} GROUP BY root ORDER BY root"
        )
        editions = dict(self._db.rows(_COMMONEST.format("edition")))
        languages = dict(self._db.rows(_COMMONEST.format("language")))
        return _with_names(
            Manual(root, key, url, title, n, editions[root], languages[root])
            for root, key, url, title, n, _ in rows
        )

    def matching(self, texts: Sequence[str]) -> list[Manual]:
        """The mirrored manuals that `--only` with these texts names."""
        manuals, labels = self.all(), self.link_labels()
        candidates = [
            FoundManual(m.root, m.url, m.name, labels.get(m.root, ""))
            for m in manuals
        ]
        for text in texts:
            if not any(each.matches(text) for each in candidates):
                names = ", ".join(each.name for each in manuals[:5])
                raise ConfigError(
                    f"No mirrored manual has {text!r} in its title or "
                    f"address. `status` shows the manuals, such as {names}."
                )
        chosen = ManualChoice(texts, candidates).chosen
        return [each for each in manuals if each.root in chosen]

    def by_page(self) -> dict[str, Manual]:
        """The manual of each page, by the page's key. This reads every page's
        row, so call it once and keep the result."""
        manuals = {each.root: each for each in self.all()}
        rows = self._db.rows(f"SELECT key, root FROM {_PAGES}")
        return {key: manuals[root] for key, root in rows}


def _with_names(manuals: Iterable[Manual]) -> list[Manual]:
    """Manuals of one title are told apart by edition, language or folder."""
    namesakes = defaultdict(list)
    for manual in manuals:
        namesakes[manual.title.replace(manual.edition, "")].append(manual)
    named = []
    for group in namesakes.values():
        for manual, label in zip(group, _labels(group), strict=True):
            name = manual.title or label or manual.root
            if label not in name or (label and label != manual.edition):
                name += f" ({label})"
            named.append(manual._replace(name=name, release=label))
    return sorted(named)


def _labels(group: list[Manual]) -> list[str]:
    editions = [each.edition for each in group]
    languages = [each.language for each in group]
    steps = zip_longest(*(e.root.split("/") for e in group), fillvalue="")
    differing = [step for step in steps if len(set(step)) > 1]
    folders = ["/".join(filter(None, e)) for e in zip(*differing, strict=True)]
    both = list(map(joined, editions, languages))
    for labels in ([""] * len(group), editions, languages, both):
        if len(set(labels)) == len(group):
            return labels
    return folders
