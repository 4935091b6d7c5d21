"""The pool of worker processes, each replaced when it dies or hangs."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from loguru import logger
from msgspec.structs import replace

from crawler.errors import Declined
from crawler.workers.process import LENGTH, frame
from utils.config.settings import Limits
from utils.errors import PageError, TransientError
from utils.files import stderr_tail
from utils.records.analysis import (
    Analysis,
    ExtractOptions,
    Listing,
    ManualContext,
    SheetsNeeded,
    Source,
)
from utils.records.tasks import Cause
from utils.records.template import ManualTemplate

Analyze = Callable[[Source], Awaitable[Analysis]]
FindTemplates = Callable[[str], dict[str, ManualTemplate]]
FindSheet = Callable[[str], Awaitable[Source | None]]

_MOST_WORKERS = 8
# A worker is slow to start, so one is added only when this many jobs wait.
_BACKLOG = 6
# A site with a page of this many bytes will soon need a second worker.
_LARGE_PAGE = 8000
# A page keeps its worker this long while its style sheets load. Otherwise each
# waiting page would be parsed only to ask for the same sheets.
_SECONDS_TO_HOLD_A_WORKER = 0.2
_ROOT = str(Path(__file__).resolve().parents[2])
_PROGRAM = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from crawler.workers.process import main; main()"
)


async def _no_sheet(url: str) -> None:
    return None


class _Worker:
    """One worker process, which starts when it is first needed."""

    def __init__(self, plugins: object, seconds_for_a_job: float) -> None:
        self._plugins, self._seconds = plugins, seconds_for_a_job
        self._process: asyncio.subprocess.Process | None = None
        self._errors: IO[bytes] | None = None

    async def start(self) -> asyncio.subprocess.Process:
        if self._process is None:
            self._errors = TemporaryFile()  # noqa: SIM115
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _PROGRAM, _ROOT),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                limit=1 << 22,
                # A process group of its own ignores Ctrl-C, and can be killed
                # with its Pandoc.
                start_new_session=True,
                creationflags=getattr(
                    subprocess, "CREATE_NEW_PROCESS_GROUP", 0
                ),
            )
            assert self._process.stdin
            self._process.stdin.write(frame(self._plugins))
        return self._process

    async def run(self, *job: object) -> Any:
        """Call the method of `JobRunner` that the first argument names."""
        try:
            async with asyncio.timeout(self._seconds):
                reply = await self._ask(job)
        except BaseException as error:
            said = stderr_tail(self._errors)
            await self.stop()
            if isinstance(error, TimeoutError):
                raise TransientError(
                    "not converted within limits.convert_seconds "
                    f"({self._seconds:g} s)"
                ) from None
            if isinstance(error, asyncio.IncompleteReadError):
                raise TransientError(
                    f"the converter process died{said}"
                ) from None
            raise
        if isinstance(reply, Exception):
            for note in getattr(reply, "__notes__", ()):
                logger.debug("{}", note)
            raise reply
        return reply

    async def _ask(self, job: tuple[object, ...]) -> Any:
        process = await self.start()
        assert process.stdin and process.stdout
        process.stdin.write(frame(job))
        head = await process.stdout.readexactly(LENGTH.size)
        reply = await process.stdout.readexactly(LENGTH.unpack(head)[0])
        return pickle.loads(reply)

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(process.pid, signal.SIGKILL)
                else:
                    process.kill()
            await process.communicate()
        if self._errors:
            self._errors.close()


class Workers:
    """The pool of processes that parse and convert pages."""

    def __init__(
        self,
        limits: Limits,
        plugins: object,
        count: int,
        options_for: Callable[[str], ExtractOptions],
    ) -> None:
        self._templates_for: FindTemplates = lambda url: {}
        self._limits, self._options_for = limits, options_for
        self._plugins, self._most = plugins, min(count, _MOST_WORKERS)
        self._all = [_Worker(plugins, limits.convert_seconds)]
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        self._idle.put_nowait(self._all[0])
        # Only the first job in this line asks for a worker, so an urgent job
        # that skips the line waits for one other job at most.
        self._waiting_line = asyncio.Lock()
        self._jobs = 0
        self._find_sheet: FindSheet = _no_sheet
        self._generation = 0

    def take_sheets_from(self, find: FindSheet) -> None:
        """The workers forget those that came from anywhere else."""
        self._find_sheet, self._generation = find, self._generation + 1

    def take_templates_from(self, find: FindTemplates) -> None:
        """Until this is called, each page is read as if it stood alone."""
        self._templates_for = find

    async def start(self) -> None:
        await self._all[0].start()

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._all))

    async def analyze(
        self,
        source: Source,
        *,
        explain: bool = False,
        options: ExtractOptions | None = None,
        known_extraction: int = 0,
    ) -> Analysis:
        """`options` stand in for those that the settings give the page."""
        options = options or self._options_for(source.url)
        options = replace(options, explain=explain)
        sheets: dict[str, Source | None] = {}
        if len(source.body) > _LARGE_PAGE and len(self._all) == 1:
            await self._add_worker()
        while True:
            async with self._free_worker() as worker:
                # A template may have been learnt while the job was waiting.
                templates = self._templates_for(source.url)
                context = ManualContext(templates, known_extraction)
                job = (source, options, context, sheets, self._generation)
                while True:
                    try:
                        analysis: Analysis = await worker.run("analyze", *job)
                        return analysis
                    except SheetsNeeded as needed:
                        urls = needed.args
                    try:
                        async with asyncio.timeout(_SECONDS_TO_HOLD_A_WORKER):
                            sheets |= await self._find_sheets(urls)
                    except TimeoutError:
                        break
            sheets |= await self._find_sheets(urls)

    async def _find_sheets(
        self, urls: Sequence[str]
    ) -> dict[str, Source | None]:
        found = await asyncio.gather(*map(self._find_sheet, urls))
        return dict(zip(urls, found, strict=True))

    async def learn(
        self, sources: list[Source], fronts: set[str]
    ) -> ManualTemplate:
        """The template of some pages. `fronts` are keys of front pages.

        It is learnt ahead of the waiting pages, so that they can use it.
        """
        pages = [(each, self._options_for(each.url)) for each in sources]
        async with self._free_worker(is_urgent=True) as worker:
            template: ManualTemplate = await worker.run("learn", pages, fronts)
        return template

    async def read_index(self, reader: str, source: Source) -> Listing:
        limit = self._limits.max_page_bytes
        try:
            async with self._free_worker() as worker:
                found: Listing = await worker.run(
                    "read_index", reader, source, limit
                )
        except PageError as error:
            raise Declined(
                Cause.UNREADABLE, f"not a readable {reader} file: {error}"
            ) from None
        return found

    @asynccontextmanager
    async def _free_worker(
        self, *, is_urgent: bool = False
    ) -> AsyncIterator[_Worker]:
        if self._jobs >= _BACKLOG:
            await self._add_worker()
        self._jobs += 1
        try:
            async with nullcontext() if is_urgent else self._waiting_line:
                worker = await self._idle.get()
            try:
                yield worker
            finally:
                self._idle.put_nowait(worker)
        finally:
            self._jobs -= 1

    async def _add_worker(self) -> None:
        if len(self._all) < self._most:
            worker = _Worker(self._plugins, self._limits.convert_seconds)
            self._all.append(worker)
            await worker.start()
            self._idle.put_nowait(worker)
