"""`data/metadata.db`: the connection, its transactions and its format."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from storage.db.index_htm_migration import give_index_htm_its_own_key
from storage.db.meta import Meta
from utils.errors import Docs2VaultError
from utils.files import is_on_network

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"d2vt")
_open = partial(
    sqlite3.connect, isolation_level=None, cached_statements=256, timeout=60
)


def database_path(root: Path) -> Path:
    return root / "data" / "metadata.db"


def _schema() -> str:
    return Path(__file__).with_name("schema.sql").read_text("utf-8")


def _connect(path: Path | None, writable: bool) -> sqlite3.Connection:
    connection: sqlite3.Connection = _open(path or ":memory:")
    if path and not writable:
        try:
            connection.execute("PRAGMA schema_version")
        except sqlite3.OperationalError:
            connection.close()
            # A read-only copy has no room for WAL's files, and needs none.
            log = Path(f"{path}-wal")
            if log.exists() and log.stat().st_size:
                raise
            uri = f"file:{quote(str(path))}?immutable=1"
            connection = _open(uri, uri=True)
    return connection


class MetadataDB:
    """The connection to a mirror's database, with helpers for queries."""

    def __init__(self, path: Path | None, *, writable: bool = True) -> None:
        """With no path, the database is new and lives in memory."""
        self.path = path
        self.connection = _connect(path, writable)
        try:
            self._prepare(writable)
        except BaseException:
            self.close()
            raise

    def _prepare(self, writable: bool) -> None:
        is_new = not self.has("sqlite_schema")
        if is_new and not writable:
            raise Docs2VaultError(f"{self.path} holds no mirror yet.")
        is_old = not is_new and self._checked_format() < FORMAT_VERSION
        if not writable:
            if is_old:
                self._add_missing_tables(temporary=True)
            self.run("PRAGMA query_only = ON")
            return
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        if self.path and is_on_network(self.path):
            # WAL needs shared memory, which a network drive does not give.
            self.run("PRAGMA journal_mode = TRUNCATE")
        else:
            self.run("PRAGMA journal_mode = WAL")
            self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA wal_autocheckpoint = 8000")
        self.run("PRAGMA cache_size = -16000")
        if is_new:
            self.connection.executescript(
                f"BEGIN; {_schema()} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )
        elif is_old:
            with self.transaction():
                self._add_missing_tables(temporary=False)
                give_index_htm_its_own_key(self.connection)
                self.set_meta(Meta.PAGES_ARE_STALE, True)
                if not self.has("relink"):
                    # Earlier formats kept these after a write had succeeded.
                    self.run("UPDATE files SET previous = ''")
                self.run(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _add_missing_tables(self, *, temporary: bool) -> None:
        """A later format only adds tables, and fields at the end of records.

        A command that only reads gets empty ones, and changes no file.
        """
        known = self.column("SELECT name FROM sqlite_schema")
        with closing(sqlite3.connect(":memory:")) as model:
            model.executescript(_schema())
            query = "SELECT type, name, sql FROM sqlite_schema"
            for kind, name, sql in model.execute(f"{query} WHERE sql NOTNULL"):
                if name not in known and not temporary:
                    self.run(sql)
                elif name not in known and kind == "table":
                    self.run(sql.replace("CREATE", "CREATE TEMP", 1))

    def _checked_format(self) -> int:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise Docs2VaultError(
                f"{self.path} is another program's database, and was left "
                "as it is. Choose another folder with --dir."
            )
        version: int = self.value("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise Docs2VaultError(
                f"{self.path} comes from a newer docs2vault (format "
                f"{version}; this one reads {FORMAT_VERSION}), and was left "
                "as it is. Upgrade docs2vault."
            )
        return version

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A transaction. If one is already open, this becomes part of it."""
        if self.connection.in_transaction:
            yield
            return
        with self.connection:
            self.run("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def rolled_back_transaction(self) -> Iterator[None]:
        """A transaction whose changes are always undone at its end."""
        self.run("SAVEPOINT undo")
        try:
            yield
        finally:
            # A full disk ends the transaction by itself.
            if self.connection.in_transaction:
                self.run("ROLLBACK TO undo")
                self.run("RELEASE undo")

    def run(self, sql: str, *parameters: object) -> int:
        """Execute a statement and count the rows that it changed."""
        return self.connection.execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

    def rows(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def row(self, sql: str, *parameters: object) -> Any:
        """The first row, or None."""
        return self.rows(sql, *parameters).fetchone()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first value of the first row, or None."""
        row = self.row(sql, *parameters)
        return row and row[0]

    # The next methods stand for the simplest statements. `where` gives the
    # value that each named column must have. None matches no row, not even
    # one with NULL. Tables and columns are SQL, and must never be a site's or
    # a user's text.

    def get_row(self, table: str, columns: str, /, **where: object) -> Any:
        """Some columns of the first row that matches, or None."""
        query = f"SELECT {columns} FROM {table}{_where(*where)}"
        return self.row(query, *where.values())

    def get(self, table: str, column: str, /, **where: object) -> Any:
        """One column of the first row that matches, or None."""
        row = self.get_row(table, column, **where)
        return row and row[0]

    def has(self, table: str, /, **where: object) -> bool:
        return self.get_row(table, "1", **where) is not None

    def put(self, table: str, *row: object) -> None:
        """Insert a whole row, in place of any row that has its key."""
        self.run(f"REPLACE INTO {table} VALUES ({marks(len(row))})", *row)

    def add(self, table: str, *row: object) -> None:
        """Insert a whole row, unless a row has its key already."""
        values = marks(len(row))
        self.run(f"INSERT OR IGNORE INTO {table} VALUES ({values})", *row)

    def update(
        self, table: str, values: Mapping[str, object], /, **where: object
    ) -> None:
        columns = ", ".join(f"{name} = ?" for name in values)
        statement = f"UPDATE {table} SET {columns}{_where(*where)}"
        self.run(statement, *values.values(), *where.values())

    def delete(self, *tables: str, **where: object) -> int:
        """Delete the matching rows of each table, and count them."""
        return sum(
            self.run(f"DELETE FROM {table}{_where(*where)}", *where.values())
            for table in tables
        )

    def has_pages(self) -> bool:
        return self.has("pages")

    def get_meta(self, name: Meta, default: Any = None) -> Any:
        stored = self.get("meta", "value", name=name)
        return default if stored is None else json.loads(stored)

    def set_meta(self, name: Meta, value: object) -> None:
        self.put("meta", name, json.dumps(value))


class Store:
    """The base of the classes that each look after a group of tables."""

    def __init__(self, db: MetadataDB) -> None:
        self._db = db


def marks(count: int) -> str:
    """The placeholders for a list of values in a statement."""
    return ", ".join("?" * count)


@cache
def _where(*columns: str) -> str:
    conditions = " AND ".join(f"{name} = ?" for name in columns)
    return conditions and f" WHERE {conditions}"


def describe_database_error(error: sqlite3.DatabaseError, path: Path) -> str:
    if isinstance(error, sqlite3.OperationalError):
        return (
            f"Cannot use {path}: {error}. Nothing is lost: fix the cause "
            "and run again."
        )
    return (
        f"{path} is damaged ({error}), and was left as it is. Restore it "
        "from a backup, or crawl again into a new folder."
    )
