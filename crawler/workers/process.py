"""A worker process: analyses pages and reads site indexes, one at a time.

Each message on standard input and output is a length and a pickle. The first
one in names the plugins.
"""

import gc
import os
import pickle
import queue
import signal
import struct
import sys
import threading
import traceback
from typing import Any

from utils.errors import PageError, TransientError
from utils.records.analysis import (
    Analysis,
    ExtractOptions,
    ManualContext,
    SheetsNeeded,
    Source,
)
from utils.records.template import ManualTemplate

LENGTH = struct.Struct("!Q")


def frame(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


class JobRunner:
    """The jobs that a worker can run, with its own plugins and Pandoc."""

    def __init__(self, listed: list[tuple[str, dict[str, Any]]]) -> None:
        from crawler.plugins.registry import find_plugin, make_registry
        from extractor.analyzer import PageAnalyzer
        from extractor.converter import MarkdownConverter
        from extractor.styles.library import SheetLibrary

        plugins = []
        for name, raw in listed:
            plugin = find_plugin(name)
            assert plugin, "the main process has loaded it"
            model = plugin.Settings
            plugins.append(plugin(model and model.model_validate(raw)))
        self._registry = make_registry(plugins)
        converter = MarkdownConverter(self._registry.rewrites)
        converter.start()
        self._sheets = SheetLibrary(asks=True)
        self._analyzer = PageAnalyzer(
            self._registry.profiles, converter, self._sheets
        )

    def analyze(
        self,
        source: Source,
        options: ExtractOptions,
        context: ManualContext,
        sheets: dict[str, Source | None],
        generation: int,
    ) -> Analysis:
        self._sheets.add(sheets, generation)
        return self._analyzer.analyze(source, options, context)

    def learn(
        self, pages: list[tuple[Source, ExtractOptions]], fronts: set[str]
    ) -> ManualTemplate:
        return self._analyzer.learn(pages, fronts)

    def read_index(self, reader: str, source: Source, limit: int) -> Any:
        return self._registry.discovery_sources[reader].read(source, limit)


def _receive(inbox: queue.SimpleQueue[bytes]) -> None:
    """The input ends when the run does, however it ends. This thread then
    takes the worker and its Pandoc down, even in the middle of a page."""
    stream = sys.stdin.buffer
    while len(head := stream.read(LENGTH.size)) == LENGTH.size:
        inbox.put(stream.read(LENGTH.unpack(head)[0]))
    if hasattr(os, "killpg"):
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _as_page_error(error: Exception) -> Exception:
    if isinstance(error, PageError | TransientError | SheetsNeeded):
        return error
    reported = PageError(f"{type(error).__name__}: {error}")
    reported.add_note(traceback.format_exc())
    return reported


def main() -> None:
    # Imports and pages make many objects and few cycles.
    gc.disable()
    gc.set_threshold(50_000)
    # Whatever a plugin prints must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(inbox,), daemon=True).start()
    listed = pickle.loads(inbox.get())
    jobs: JobRunner | Exception
    try:
        jobs = JobRunner(listed)
    except Exception as error:
        jobs = _as_page_error(error)
    gc.freeze()
    gc.enable()
    while True:
        name, *arguments = pickle.loads(inbox.get())
        try:
            if isinstance(jobs, Exception):
                raise jobs
            reply = frame(getattr(jobs, name)(*arguments))
        except Exception as error:
            reply = frame(_as_page_error(error))
        replies.write(reply)
        replies.flush()
