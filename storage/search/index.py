"""`data/search.db`, which follows the files under `output/`.

It is made from them alone, so it may be deleted at any time.
"""

import os
import sqlite3
import string
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from storage.db.packing import unpack
from storage.mirror import Mirror
from storage.search.document import Document, IndexedSection, PreparedFile
from storage.search.words import RULES, pairs_for_prefix_search, stem, words
from utils.files import is_writable
from utils.version import VERSION

# A section's name is one term, whatever punctuation it has.
_TOKENIZER = "ascii tokenchars '{}'".format(
    string.punctuation.replace("'", "''").replace('"', '""')
)
_SCHEMA = (
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, "
    "state TEXT, sections INTEGER, length INTEGER, source_url TEXT)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, document BLOB)",
    "CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE VIRTUAL TABLE terms USING fts5(title, headings, text, "
    f"content='', tokenize=\"{_TOKENIZER}\")",
    # Fewer and larger pieces are written, and fewer have to be merged.
    "INSERT INTO terms (terms, rank) VALUES ('hashsize', 32000000)",
    "INSERT INTO terms (terms, rank) VALUES ('automerge', 16)",
    "CREATE VIRTUAL TABLE term_counts USING fts5vocab(terms, row)",
)
_DOCUMENTS = "files JOIN documents USING (id)"
_WRITE_TERMS = (
    "INSERT INTO terms (terms, rowid, title, headings, text) "
    "VALUES (?, ?, ?, ?, ?)"
)
# Each release makes its own index, as a row is deleted by its terms.
_FORMAT = (VERSION, _SCHEMA, RULES, IndexedSection.__struct_fields__)
_STAMP = zlib.crc32(repr(_FORMAT).encode()) >> 1
# A part of more words than this is too common to narrow a search.
_MOST_LONGER_WORDS = 500
# An interrupted build goes on from its last batch.
_BATCH = 1000
_MANY_FILES = 200
_WAIT_SECONDS = 120


def index_path(mirror: Mirror) -> Path:
    return mirror.data / "search.db"


class SearchIndex:
    """The full-text index. It finds candidates, and `ranking` orders them."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        # A read-only copy is indexed anew each time, in a temporary file.
        path = index_path(mirror) if is_writable(index_path(mirror)) else ""
        self._db = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)
        self._allowed: set[int] | None = None

    def close(self) -> None:
        self._db.close()

    def refresh(self, progress: Callable[[int, int], None]) -> None:
        """Read the files that have changed.

        If they are many, `progress` is told how many are done, of how many.
        """
        if not self._is_ours():
            self._create()
        on_disk = dict(_states(self._mirror.output))
        known = self._db.execute("SELECT path, state FROM files")
        stale = sorted({path for path, _ in on_disk.items() ^ set(known)})
        if not stale:
            return
        # Imported late: most searches have no file to parse.
        from storage.search.preparing import prepared

        with closing(prepared(self._mirror, map(os.fsdecode, stale))) as rows:
            for start in range(0, len(stale), _BATCH):
                if len(stale) > _MANY_FILES:
                    progress(start, len(stale))
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE")
                    batch = stale[start : start + _BATCH]
                    self._replace(zip(batch, rows, strict=False), on_disk)
        if len(stale) > _MANY_FILES:
            progress(len(stale), len(stale))

    def restrict_to(self, urls: Container[str]) -> None:
        """From now on, find only the files with one of these source URLs."""
        rows = self._db.execute("SELECT id, source_url FROM files")
        self._allowed = {number for number, url in rows if url in urls}

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Another search cannot change the index while this one reads."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    def document(self, number: int) -> tuple[str, Document]:
        """The path and the content of a file that was found."""
        query = f"SELECT path, document FROM {_DOCUMENTS} WHERE id = ?"
        path, packed = self._db.execute(query, [number]).fetchone()
        return os.fsdecode(path), unpack(packed, Document)

    def totals(self) -> list[float]:
        """The number of all files, sections and characters."""
        query = "SELECT count(*), total(sections), total(length) FROM files"
        return list(self._db.execute(query).fetchone())

    def occurrences(self, term: str) -> int:
        query = "SELECT total(cnt) FROM term_counts WHERE term BETWEEN ? AND ?"
        last = term + "\uffff" * _is_single(term)
        return int(self._db.execute(query, (term, last)).fetchone()[0])

    def with_terms(self, terms: Iterable[str], joint: str) -> list[int]:
        """The numbers of the files with the terms, the likeliest first.

        `joint` is AND for files with every term, and OR for those with any.
        """
        return self._matching(f" {joint} ".join(map(_sought, terms)))

    def that_may_hold(self, folded: str) -> list[int]:
        """All files that may have each word of it, even inside another."""
        conditions = [*map(_sought, pairs_for_prefix_search(folded))]
        for word in words(folded):
            longer = self._db.execute(
                "SELECT word FROM words WHERE instr(word, ?) LIMIT ?",
                (word, _MOST_LONGER_WORDS),
            ).fetchall()
            if len(longer) < _MOST_LONGER_WORDS:
                terms = {stem(word), *(stem(each) for (each,) in longer)}
                conditions.append(f"({' OR '.join(map(_sought, terms))})")
        if conditions:
            return self._matching(" AND ".join(conditions))
        return self._numbers("SELECT id FROM files ORDER BY path")

    def _matching(self, query: str) -> list[int]:
        sql = "SELECT rowid FROM terms(?) ORDER BY bm25(terms, 10, 4, 1)"
        return self._numbers(sql, query) if query else []

    def _numbers(self, sql: str, *parameters: str) -> list[int]:
        allowed, rows = self._allowed, self._db.execute(sql, parameters)
        return [n for (n,) in rows if allowed is None or n in allowed]

    def _is_ours(self) -> bool:
        (stamp,) = self._db.execute("PRAGMA user_version").fetchone()
        return bool(stamp == _STAMP)

    def _create(self) -> None:
        run = self._db.execute
        with self._db:
            run("BEGIN IMMEDIATE")
            if self._is_ours():
                return  # Another search was quicker.
            # A virtual table takes its own tables with it, so it goes first.
            for (table,) in run(
                "SELECT name FROM sqlite_master WHERE type = 'table' "
                "ORDER BY rootpage"
            ).fetchall():
                run(f"DROP TABLE IF EXISTS {_quoted(table)}")
            for statement in _SCHEMA:
                run(statement)
            run(f"PRAGMA user_version = {_STAMP}")

    def _replace(
        self,
        files: Iterable[tuple[bytes, PreparedFile | None]],
        states: dict[bytes, str],
    ) -> None:
        run = self._db.execute
        # A word that no file has any longer stays, and finds nothing.
        new_words: set[str] = set()
        for path, file in files:
            self._remove(path)
            if not file or path not in states:
                continue
            number = run(
                "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)",
                (path, states[path], *file.summary),
            ).lastrowid
            run("INSERT INTO documents VALUES (?, ?)", (number, file.document))
            run(_WRITE_TERMS, (None, number, *file.columns))
            new_words |= file.words
        query = "INSERT OR IGNORE INTO words VALUES (?)"
        self._db.executemany(query, zip(sorted(new_words)))

    def _remove(self, path: bytes) -> None:
        run = self._db.execute
        query = f"SELECT id, document FROM {_DOCUMENTS} WHERE path = ?"
        if row := run(query, [path]).fetchone():
            columns = unpack(row[1], Document).columns()
            run(_WRITE_TERMS, ("delete", row[0], *columns))
            run("DELETE FROM files WHERE id = ?", row[:1])
            run("DELETE FROM documents WHERE id = ?", row[:1])


def _is_single(term: str) -> bool:
    """A single kanji is found through the pairs that start with it."""
    return len(term) == 1 and not words(term)


def _sought(term: str) -> str:
    return _quoted(term) + "*" * _is_single(term)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _states(output: Path) -> Iterator[tuple[bytes, str]]:
    """Each Markdown file, with something that changes when it does.

    A name is in bytes, as one from an archive may be in any encoding.
    """
    folders = [(str(output), "")] if output.is_dir() else []
    while folders:
        folder, prefix = folders.pop()
        for entry in os.scandir(folder):
            path = prefix + entry.name
            if entry.name[0] == ".":
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append((entry.path, path + "/"))
            elif path.endswith(".md") and entry.is_file():
                stat = entry.stat()
                yield os.fsencode(path), f"{stat.st_mtime_ns} {stat.st_size}"
