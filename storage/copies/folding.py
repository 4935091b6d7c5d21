"""Takes copies out of the catalog, and puts back those that are none now."""

from collections import defaultdict
from collections.abc import Callable

from storage.copies.finder import SEVERAL, CopyFinder
from storage.copies.loader import CandidateLoader
from storage.db.fingerprints import FingerprintedPage
from storage.mirror import Mirror
from storage.update.changes import Changes


class CopyFolder:
    """Folds each copy into its original, and restores former copies.

    A copy keeps its source and its compiled page, since its original may
    change or leave. Both functions take a URL.
    """

    def __init__(
        self,
        mirror: Mirror,
        is_in_scope: Callable[[str], bool],
        is_always_saved: Callable[[str], bool],
    ) -> None:
        self._mirror, self._catalog = mirror, mirror.catalog
        self._store, self._changes = mirror.fingerprints, Changes(mirror)
        self._is_in_scope, self._is_always_saved = is_in_scope, is_always_saved

    def fold_copies(self) -> None:
        db = self._mirror.db
        leaving = self._changes.leaving()
        if not (leaving or db.value("SELECT 1 FROM relink")):
            return
        pages = [p for p in self._store.known() if p.key not in leaving]
        originals = CopyFinder(
            pages, CandidateLoader(self._mirror), self._is_always_saved
        ).find()
        by_original = defaultdict(list)
        with db.transaction():
            for page in pages:
                original = originals.get(page.key)
                if original is None and page.original is not None:
                    self._restore(page)
                elif original is not None:
                    self._fold(page, original)
                    by_original[original].append(page.key)
                if original != page.original:
                    self._store.set_original(page.key, original)
            for key, copies in by_original.items():
                self._catalog.take_plain_name(key, copies)

    def _fold(self, copy: FingerprintedPage, original: str) -> None:
        if not copy.is_folded:
            self._changes.before_withdrawing(
                copy.key, copy.url, is_new=copy.original is not None
            )
            self._store.set_folded_page(
                copy.key, self._catalog.analysis(copy.key)
            )
            self._catalog.remove_page(copy.key)
        if original == SEVERAL:
            self._catalog.drop_alias(copy.key)
        else:
            self._catalog.set_alias(copy.key, original)

    def _restore(self, copy: FingerprintedPage) -> None:
        self._catalog.drop_alias(copy.key)
        page = self._store.folded_page(copy.key)
        if page is None or page.compiled is None:
            return
        if self._is_in_scope(copy.url):
            self._changes.before_saving_page(copy.key, copy.url, page.compiled)
            self._catalog.save_page(copy.key, copy.url, page)
            self._store.set_folded_page(copy.key, None)
        else:
            self._mirror.sources.drop(copy.key)
