"""`search WORDS`: the best sections of the vault, for people and programs."""

import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing

from crawler.commands.arguments import Arguments
from storage.mirror import Mirror, open_mirror
from storage.search import hits as results
from storage.search.hits import Hit
from storage.search.index import SearchIndex, index_path
from utils.errors import Docs2VaultError
from utils.files import remove
from utils.terminal import as_json, count, show
from utils.text import storable

_LIMIT = 10
_JSON_LIMIT = 1000


def search(arguments: Arguments) -> int:
    limit = arguments.limit or (_JSON_LIMIT if arguments.json else _LIMIT)
    typed = storable(" ".join(arguments.operands))
    with open_mirror(arguments.dir, writable=False) as mirror:
        urls = _urls_in(mirror, arguments.only) if arguments.only else None
        hits, has_more = _search(mirror, typed, limit, urls)
    if hits and all(hit.partial for hit in hits):
        show(
            f"No page has every word of “{typed}”. The results match only "
            "a part of the query, and the closest come first.",
            sys.stderr,
        )
    if arguments.json:
        show(as_json([hit._asdict() for hit in hits]))
    else:
        entries = (_entry(mirror, hit) for hit in hits)
        show("\n\n".join(entries) or f"No page holds {typed}.")
    if has_more:
        show("More pages hold these words; --limit N shows them.", sys.stderr)
    return 0


def _urls_in(mirror: Mirror, texts: Sequence[str]) -> set[str]:
    """The pages of the manuals that `--only` names."""
    chosen, manuals = mirror.manuals.matching(texts), mirror.manuals.by_page()
    roots = {manual.root for manual in chosen}
    return {p.url for p in mirror.pages() if manuals[p.key].root in roots}


def _search(
    mirror: Mirror, typed: str, limit: int, urls: set[str] | None
) -> tuple[list[Hit], bool]:
    def attempt() -> tuple[list[Hit], bool]:
        with closing(SearchIndex(mirror)) as index:
            index.refresh(_show_progress)
            if urls is not None:
                index.restrict_to(urls)
            return results.search(mirror, index, typed, limit)

    path = index_path(mirror)
    try:
        return attempt()
    except sqlite3.OperationalError as error:
        raise Docs2VaultError(f"Cannot use {path}: {error}.") from None
    except sqlite3.DatabaseError:
        # It is damaged, and holds nothing that the files do not.
        remove(path)
        return attempt()


def _show_progress(done: int, files: int) -> None:
    """One line that is written over on a terminal, and many in a pipe."""
    text = f"Indexing {count(files, 'file')} for search: {done / files:.0%}"
    end = "\r" if sys.stderr.isatty() and done < files else "\n"
    print(text, end=end, file=sys.stderr, flush=True)


def _entry(mirror: Mirror, hit: Hit) -> str:
    trail = " > ".join(filter(None, hit.heading_path)) or hit.title
    if hit.manual:
        edition = "" if hit.edition in hit.manual else f", {hit.edition}"
        trail += f" [{hit.manual}{edition}]"
    trail += " (your note)" * hit.by_user
    trail += " (partial match)" * hit.partial
    return f"{mirror.output / hit.path}:{hit.line}: {trail}\n    {hit.excerpt}"
