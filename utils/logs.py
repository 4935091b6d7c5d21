"""The files under `logs/`, and warnings on the terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec
from loguru import logger

from utils.files import long_path, retry_if_locked
from utils.records import events
from utils.records.events import Event, EventBus
from utils.secrets import Secrets
from utils.terminal import escape_controls

if TYPE_CHECKING:
    from loguru import Record

_LOG_BYTES = 10_000_000
_FILES = {"debug.log": "DEBUG", "crawler.log": "INFO", "errors.log": "WARNING"}
_FORMAT = "{time:YYYY-MM-DD HH:mm:ss.SSS} {level: <7} {message}"
_GOOD_OUTCOMES = ("saved", "unchanged", "index", "redirect", "read", "absent")
_FINISHED = (events.PageFinished, events.AssetFinished, events.IndexFinished)


def log_to_terminal(secrets: Secrets) -> None:
    def clean(record: "Record") -> None:
        record["message"] = escape_controls(secrets.redact(record["message"]))

    logger.remove()
    logger.configure(patcher=clean)
    logger.add(
        # Looked up at each write, since the progress bar swaps the stream.
        lambda line: print(line, end="", file=sys.stderr, flush=True),
        level="WARNING",
        format="{message}",
        filter=lambda record: "files_only" not in record["extra"],
    )


class _LogFile(RotatingFileHandler):
    """A log file that is renamed when it is full.

    It has `write`, so loguru uses it as a stream. That is several times faster
    than using it as a handler.
    """

    def write(self, line: str) -> None:
        if self.stream and self.stream.tell() + len(line) >= self.maxBytes:
            try:
                self.doRollover()
            except PermissionError:
                # Windows cannot rename a file that a viewer has open.
                self.maxBytes += _LOG_BYTES
        # A rollover that fails, for whatever reason, leaves the file closed.
        self.stream = self.stream or self._open()
        self.stream.write(line)


@contextmanager
def log_to_files(folder: Path, bus: EventBus) -> Iterator[None]:
    folder = long_path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, level in _FILES.items():
            opener = partial(
                _LogFile, folder / name, "a", _LOG_BYTES, 5, "utf-8"
            )
            with _unless_locked():
                log = stack.enter_context(closing(retry_if_locked(opener)))
                sink = logger.add(log, level=level, format=_FORMAT)
                stack.callback(logger.remove, sink)
        path = folder / "events.jsonl"
        with _unless_locked():
            file = retry_if_locked(lambda: path.open("ab", buffering=0))
            bus.subscribe(partial(_write_event, stack.enter_context(file)))
        bus.subscribe(_log_event)
        yield


@contextmanager
def _unless_locked() -> Iterator[None]:
    """Warn about a log file that a program such as Excel has locked."""
    try:
        yield
    except PermissionError as error:
        logger.warning(
            "Cannot write {}: {}. This run goes on without that log.",
            error.filename,
            error.strerror,
        )


def _write_event(file: IO[bytes], event: Event) -> None:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    line = json.dumps({"time": now, **msgspec.to_builtins(event)})
    file.write(line.encode() + b"\n")


_files = logger.bind(files_only=True)


def _log_event(event: Event) -> None:
    if isinstance(event, _FINISHED):
        level = "INFO" if event.outcome in _GOOD_OUTCOMES else "WARNING"
        _files.log(level, "{} {} {}", event.outcome, event.url, event.message)
    elif isinstance(event, events.RunStarted | events.RunFinished):
        _files.info("{}", event)
    elif isinstance(event, events.RetryScheduled | events.StepFinished):
        _files.debug("{}", event)
