"""Decides which page is which after an update, so that each file follows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from storage.db.departed import REPLACED, DepartedPage
from storage.mirror import Mirror
from storage.vault.merge.relinking import without_destinations
from storage.vault.plain_text.lines import plain_line
from utils.pairing import PageText, pair_pages
from utils.roots import root_of
from utils.text import fingerprint, folded, share_in

_DEPARTED = "departed:"
_MOST_NEIGHBOURS = 40
# With this share of its lines and its title, a page needs no pairing.
_CLEARLY_THE_SAME = 0.9


def is_clearly_the_same(old_text: str, new_text: str) -> bool:
    old, new = _lines(old_text), _lines(new_text)
    return heading_of(old_text) == heading_of(new_text) and (
        share_in(old, new) >= _CLEARLY_THE_SAME
    )


class IdentityMatcher:
    """Pairs old pages with new ones, and gives each new page its file.

    `changed` has the old text of each changed page. `left` are the pages that
    are gone or redirect, and `temporary` those of them whose redirect is
    temporary. All are still in the catalog.
    """

    def __init__(
        self,
        mirror: Mirror,
        changed: Mapping[str, str],
        added: Collection[str],
        left: Collection[str],
        temporary: Collection[str],
    ) -> None:
        self._mirror, self._db = mirror, mirror.db
        self._catalog, self._history = mirror.catalog, mirror.catalog.history
        self._added, self._left, self._temporary = added, left, temporary
        self._changed = {
            key: text
            for key, text in changed.items()
            if not is_clearly_the_same(text, self._mirror.text(key))
        }
        # The paths that pages hold while a temporary redirect leads to them.
        lent = self._catalog.paths_named_by("redirect")
        self._lent = {path: key for key, path in lent.items()}
        self._departed = {
            _DEPARTED + page.key: page
            for page in self._history.departed()
            if page.path not in self._lent or page.key in added
        }
        # The update in which each page that finds no pair had arrived.
        self._arrivals: dict[str, int] = {}

    def match(self) -> tuple[dict[str, str], set[str]]:
        """What became of the pages that the update changed or lost, by key.

        The first result has the new key of each page that is still there, or
        whose text went into a page that was there before. The second has the
        pages whose address now gives a different page.
        """
        old_ids = [*self._changed, *self._left, *self._departed]
        new_keys = sorted([*self._changed, *self._added])
        pairs = pair_pages(
            map(self._old, old_ids),
            map(self._page, new_keys),
            redirects=self._redirects(),
            neighbours=self._neighbours(new_keys),
        )
        self._arrivals = {
            old: self._history.arrival(self._address(old))
            for old in old_ids
            if old not in pairs
        }
        self._history.note_arrivals(
            sorted(set(new_keys) - set(pairs.values())),
            {self._address(a): b for a, b in pairs.items() if a != b},
        )
        absorbed = {
            old: key
            for old, arrival in self._arrivals.items()
            if (key := self._redirect_target(old) or self._twin(old, arrival))
        }
        replaced = self._changed.keys() - pairs.keys() - absorbed.keys()
        self._hand_over_files(pairs, absorbed, replaced)
        successors = {
            old: key
            for old, key in (pairs | absorbed).items()
            if old not in self._departed
        }
        return successors, replaced

    def _address(self, old: str) -> str:
        """The key of an old page. A departed page's id has a prefix, because
        a present page may have the same key."""
        return self._departed[old].key if old in self._departed else old

    def _page(self, key: str, text: str = "") -> PageText:
        """A page of the catalog, with its present text or with another."""
        text = text or self._mirror.text(key)
        title = heading_of(text) or self._catalog.page(key).title
        return PageText(key, title, text)

    def _old(self, old: str) -> PageText:
        if page := self._departed.get(old):
            title = heading_of(page.text) or page.title
            return PageText(page.key, title, page.text, old)
        return self._page(old, self._changed.get(old, ""))

    def _redirects(self) -> dict[str, str]:
        keys = [*self._left, *(page.key for page in self._departed.values())]
        return {
            key: target
            for key in keys
            if key not in self._temporary
            and (target := self._catalog.redirect_of(key))
        }

    def _neighbours(self, new_keys: list[str]) -> Iterator[str]:
        """Other pages that stand next to the new ones in the site."""
        found: set[str] = set()
        busy = {*new_keys, *self._left}
        for key in new_keys[:: len(new_keys) // _MOST_NEIGHBOURS + 1]:
            for side in ("> ? ORDER BY key", "< ? ORDER BY key DESC"):
                query = f"SELECT key FROM pages WHERE key {side} LIMIT 5"
                found.update(self._db.column(query, key))
        return map(self._mirror.text, sorted(found - busy))

    def _redirect_target(self, old: str) -> str | None:
        """The page that a page redirects to, if its text went there."""
        key = self._address(old)
        target = self._catalog.redirect_of(key)
        stays = target not in self._left and self._catalog.page(target).path
        if key in self._temporary or not (target and stays):
            return None
        page, new = self._old(old), self._page(target)
        is_within = share_in(_lines(page.text), _lines(new.text)) >= 0.5
        # A page that now repeats another page did not move there.
        has_title = key in self._left and page.title == new.title
        is_same = is_within or has_title or pair_pages([page], [new])
        return target if is_same else None

    def _twin(self, old: str, arrival: int) -> str | None:
        """The page that a page has become in two steps: for a while, the site
        had both. Pages that came together, or that belong to two manuals
        which both go on, are different pages."""
        page = self._old(old)
        root = root_of(page.address.removeprefix(REPLACED), self._manuals)
        keys = [
            key
            for key, other_root in self._by_title.get(folded(page.title), ())
            if key != old
            and self._history.arrival(key) != arrival
            and root in (other_root, "")
        ]
        if not 0 < len(keys) <= _MOST_NEIGHBOURS:
            return None
        return pair_pages(
            [page], map(self._page, keys), neighbours=self._neighbours(keys)
        ).get(old)

    @cached_property
    def _by_title(self) -> dict[str, list[tuple[str, str]]]:
        """The key and the manual of each page that stays."""
        found = defaultdict(list)
        for key, title, root in self._db.rows(
            "SELECT key, title, root FROM pages JOIN page_manuals USING (key)"
        ):
            if key not in self._left:
                found[folded(title)].append((key, root))
        return found

    @cached_property
    def _manuals(self) -> set[str]:
        """The roots of the manuals that go on."""
        return {root for each in self._by_title.values() for _, root in each}

    def _hand_over_files(
        self,
        pairs: dict[str, str],
        absorbed: dict[str, str],
        replaced: set[str],
    ) -> None:
        """Give each old page's file to the key that has this page now.

        All is read before anything changes, as pages may change places.
        """
        moving = {old: new for old, new in pairs.items() if old != new}
        files = {
            old: self._departed.get(old) or self._catalog.as_departed(old)
            for old in (*moving, *absorbed, *replaced)
        }
        owners = moving | absorbed
        for old in replaced:
            owners[old] = self._depart(old, files[old], self._changed[old])
        for old, page in self._departed.items():
            if old in owners:
                self._history.forget(page.key)
            elif self._catalog.page_path(page.key):
                self._history.forget(page.key)
                self._depart(old, page, page.text)
        self._catalog.hand_over_files(
            {files[old][:2]: new for old, new in owners.items()}
        )
        kept = {new for old, new in pairs.items() if old == new}
        for key in {*self._changed, *pairs.values()} - kept:
            self._catalog.name_page(key)
        for old, new in moving.items():
            self._pass_on_name(files[old], new, old in self._temporary)
        for old, new in absorbed.items():
            self._share_name(files[old], new)
            self._catalog.touch(new)

    def _share_name(self, old: DepartedPage, key: str) -> None:
        """Of two files of one page, the one with the better name stays."""
        page = self._catalog.as_departed(key)
        is_better = old.named_by == "user" or (
            old.named_by == "title" and len(old.path) < len(page.path)
        )
        if is_better and old.title == page.title and page.named_by != "user":
            self._catalog.move_page(key, old.path)
            self._catalog.name_page(key, old.path, old.named_by)

    def _depart(self, old: str, page: DepartedPage, text: str) -> str:
        """Remember a page whose address gives a different page now.

        Return the key under which it is remembered.
        """
        key = f"{REPLACED}{page.key}#{fingerprint(page.path, text)}"
        self._history.set_arrival(key, self._arrivals[old])
        self._history.note_departure(
            page._replace(key=key, title=heading_of(text), text=text)
        )
        return key

    def _pass_on_name(self, old: DepartedPage, key: str, lent: bool) -> None:
        """A name that does not come from the address stays with the page.

        A temporary redirect is no move, so the file stays where it is.
        """
        named_by = "redirect" if lent else old.named_by
        if lent:
            self._history.note_departure(old)
        if holder := self._lent.get(old.path):
            self._catalog.name_page(holder)
        if named_by:
            self._catalog.name_page(key, old.path, named_by)


def _lines(text: str) -> set[str]:
    lines = without_destinations(text).split("\n")
    return {line for line in lines if line and not line.startswith("# ")}


def heading_of(text: str) -> str:
    lines = text.split("\n", 10)[:10]
    return plain_line(next((x for x in lines if x.startswith("# ")), ""))
