"""The files under `logs/`, and warnings on the terminal."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
from loguru import logger

from utils.files import long_path, retry_if_locked
from utils.records import events
from utils.records.events import Event, EventBus
from utils.secrets import Secrets
from utils.terminal import escape_controls

if TYPE_CHECKING:
    from loguru import Record

T = TypeVar("T")

_LOG_BYTES = 10_000_000
_FILES = {"debug.log": "DEBUG", "crawler.log": "INFO", "errors.log": "WARNING"}
_FORMAT = "{time:YYYY-MM-DD HH:mm:ss.SSS} {level: <7} {message}"
_GOOD_OUTCOMES = ("saved", "unchanged", "index", "redirect", "read", "absent")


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
    def doRollover(self) -> None:
        try:
            super().doRollover()
        except PermissionError:
            # Windows cannot rename a file that a viewer has open.
            self.maxBytes += _LOG_BYTES


@contextmanager
def log_to_files(folder: Path, bus: EventBus) -> Iterator[None]:
    folder = long_path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, level in _FILES.items():
            opener = partial(
                _LogFile, folder / name, "a", _LOG_BYTES, 5, "utf-8"
            )
            if log := _open_unless_locked(opener):
                handler = logger.add(log, level=level, format=_FORMAT)
                stack.callback(logger.remove, handler)
        path = folder / "events.jsonl"
        if file := _open_unless_locked(lambda: path.open("ab", buffering=0)):
            stack.enter_context(file)

            def record(event: Event) -> None:
                file.write(_as_json(event))

            bus.subscribe(record)
        bus.subscribe(_log_event)
        yield


def _open_unless_locked(opener: Callable[[], T]) -> T | None:
    """Open a log file, or warn if a program such as Excel has locked it."""
    try:
        return retry_if_locked(opener)
    except PermissionError as error:
        logger.warning(
            "Cannot write {}: {}. This run goes on without that log.",
            error.filename,
            error.strerror,
        )
        return None


def _as_json(event: Event) -> bytes:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    line = json.dumps({"time": now, **msgspec.to_builtins(event)})
    return line.encode() + b"\n"


_files = logger.bind(files_only=True)


def _log_event(event: Event) -> None:
    match event:
        case (
            events.PageFinished()
            | events.AssetFinished()
            | events.IndexFinished()
        ):
            level = "INFO" if event.outcome in _GOOD_OUTCOMES else "WARNING"
            _files.log(
                level, "{} {} {}", event.outcome, event.url, event.message
            )
        case events.RunStarted() | events.RunFinished():
            _files.info("{}", event)
        case events.RetryScheduled() | events.StepFinished():
            _files.debug("{}", event)
