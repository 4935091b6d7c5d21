"""Turns files into the rows of the index, on several cores."""

import os
import signal
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread

from storage.authorship import Authorship
from storage.db.packing import pack
from storage.mirror import Mirror
from storage.search.document import PreparedFile
from storage.search.reading import read_document
from storage.search.words import words
from storage.vault.parser import read_text
from storage.vault.update_notes import is_update_note
from utils.cores import usable_cores

# In these files and in update notes, only the user's lines are searched. Our
# lines repeat the pages' titles, or quote text that the site no longer has.
_OUR_FILES = ("AGENTS.md", "SUMMARY.md", "index.md")
# Fewer files are read before other processes would have started.
_MANY_FILES = 500
# One process writes the index, and cannot keep up with more readers.
_MOST_READERS = 3


def prepared(
    mirror: Mirror, paths: Iterable[str]
) -> Generator[PreparedFile | None, None, None]:
    """One for each path, in order. A file that is gone gives None."""
    authorship, files = Authorship(mirror), []
    for path in paths:
        file, only_lines = mirror.output / path, None
        if (path in _OUR_FILES or is_update_note(path)) and file.is_file():
            only_lines = authorship.user_lines(path, read_text(file))
        files.append((file, only_lines))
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


def _prepare(file: tuple[Path, set[int] | None]) -> PreparedFile | None:
    try:
        document = read_document(*file)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    length = sum(len(each.body.folded) for each in document.sections)
    return PreparedFile(
        pack(document),
        document.columns(),
        set(words(f"{document.title} {document.text}".lower())),
        (len(document.sections), length, document.source_url),
    )
