"""Ctrl-C and SIGTERM: the first asks the run to stop, the second stops it."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class InterruptHandler:
    """Turns Ctrl-C and SIGTERM into an orderly stop of the crawl."""

    def __init__(self) -> None:
        self.requested = False
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def handled(self) -> Iterator[None]:
        before = [signal.signal(each, self._on_signal) for each in _SIGNALS]
        try:
            yield
        finally:
            for each, handler in zip(_SIGNALS, before, strict=True):
                signal.signal(each, handler)

    async def cancellable(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` until it ends or a stop is requested."""
        self._task = asyncio.create_task(work)
        if self.requested:
            self._task.cancel()
        try:
            with suppress(asyncio.CancelledError):
                await self._task
        finally:
            self._task = None

    def _on_signal(self, *_: object) -> None:
        if self.requested:
            raise KeyboardInterrupt
        self.requested = True
        if self._task:
            self._task.get_loop().call_soon_threadsafe(self._task.cancel)
