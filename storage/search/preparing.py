"""Turns files into the rows of the index, on several cores."""

import os
import signal
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import NamedTuple

from storage.db.packing import pack
from storage.search.reading import FileToRead, read_document
from storage.search.words import words
from utils.cores import usable_cores

# Fewer files are read before other processes would have started.
_MANY_FILES = 500
# One process writes the index, and cannot keep up with more readers.
_MOST_READERS = 3


class PreparedFile(NamedTuple):
    """A file as the index stores it. `columns` are its terms."""

    document: bytes
    columns: tuple[str, str, str]
    words: set[str]
    sections: int
    length: int
    source_url: str


def prepared(
    files: list[FileToRead],
) -> Generator[PreparedFile | None, None, None]:
    """One for each file, in order. A file that is gone gives None."""
    readers = min(usable_cores(), _MOST_READERS)
    if len(files) < _MANY_FILES or readers == 1:
        yield from map(_prepare, files)
        return
    pool = ProcessPoolExecutor(readers, get_context("spawn"), _end_with_parent)
    try:
        # The readers work one batch ahead, which bounds the memory.
        ready: Iterable[PreparedFile | None] = ()
        for start in range(0, len(files), _MANY_FILES):
            batch = files[start : start + _MANY_FILES]
            started = pool.map(_prepare, batch, chunksize=25)
            yield from ready
            ready = started
        yield from ready
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """The parent handles Ctrl+C, and no reader outlives a killed search."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()


def _prepare(file: FileToRead) -> PreparedFile | None:
    try:
        document = read_document(file)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    return PreparedFile(
        pack(document),
        document.columns(),
        set(words(f"{document.title} {document.text}".lower())),
        len(document.sections),
        sum(len(each.body.folded) for each in document.sections),
        document.source_url,
    )
