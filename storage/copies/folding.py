"""Takes copies out of the catalog, and puts back those that are none now."""

from collections import defaultdict
from collections.abc import Callable

from storage.copies.finder import SEVERAL, CopyFinder
from storage.db.fingerprints import FingerprintedPage
from storage.mirror import Mirror
from storage.update.changes import Changes


def fold_copies(
    mirror: Mirror,
    is_in_scope: Callable[[str], bool],
    is_always_saved: Callable[[str], bool],
) -> None:
    """Folds each copy into its original, and restores former copies.

    A copy keeps its source and its compiled page, since its original may
    change or leave. Both functions take a URL.
    """
    catalog, store = mirror.catalog, mirror.fingerprints
    changes = Changes(mirror)
    leaving = changes.leaving()
    if not (leaving or mirror.db.has("relink")):
        return

    def fold(copy: FingerprintedPage, original: str) -> None:
        if not copy.is_folded:
            is_new = copy.original is not None
            changes.before_withdrawing(copy.key, copy.url, is_new=is_new)
            store.set_folded_page(copy.key, catalog.analysis(copy.key))
            catalog.remove_page(copy.key)
        if original == SEVERAL:
            catalog.drop_alias(copy.key)
        else:
            catalog.set_alias(copy.key, original)

    def restore(copy: FingerprintedPage) -> None:
        catalog.drop_alias(copy.key)
        page = store.folded_page(copy.key)
        if page is None or page.compiled is None:
            return
        if is_in_scope(copy.url):
            changes.before_saving_page(copy.key, copy.url, page.compiled)
            catalog.save_page(copy.key, copy.url, page)
            store.set_folded_page(copy.key, None)
        else:
            mirror.sources.drop(copy.key)

    pages = [page for page in store.known() if page.key not in leaving]
    originals = CopyFinder(mirror, pages, is_always_saved).find()
    by_original = defaultdict(list)
    with mirror.db.transaction():
        for page in pages:
            original = originals.get(page.key)
            if original is not None:
                fold(page, original)
                by_original[original].append(page.key)
            elif page.original is not None:
                restore(page)
            if original != page.original:
                store.set_original(page.key, original)
        for key, copies in by_original.items():
            catalog.take_plain_name(key, copies)
