"""The time and memory of one command, with its child processes."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_MAIN = Path(__file__).resolve().parents[1] / "main.py"
_SECONDS_BETWEEN_SAMPLES = 0.5
_MB = 1_000_000


class MemorySample(NamedTuple):
    """The memory in use at one moment, in resident megabytes.

    `browser` is 0 while no browser runs.
    """

    main: float
    without_browser: float
    browser: float
    browser_id: int


class Measurement(NamedTuple):
    """The time, the memory samples and the output of one run."""

    seconds: float
    samples: list[MemorySample]
    summary: str


def measure(*arguments: str) -> Measurement:
    samples: list[MemorySample] = []
    ended = threading.Event()

    def watch(process: psutil.Process) -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                samples.append(_sample(process))

    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, _MAIN, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as run:
        threading.Thread(target=watch, args=[psutil.Process(run.pid)]).start()
        try:
            printed, errors = run.communicate()
        finally:
            ended.set()
    seconds = time.perf_counter() - began
    if run.returncode:
        sys.exit(f"The run exited with {run.returncode}:\n{printed}{errors}")
    return Measurement(seconds, samples, printed.partition("\n")[0])


def _sample(main: psutil.Process) -> MemorySample:
    own = others = main.memory_info().rss
    browser, browser_ids = 0, []
    for child in main.children(recursive=True):
        if "chrom" in child.name().lower() or "edge" in child.name().lower():
            browser += child.memory_info().rss
            browser_ids.append(child.pid)
        else:
            others += child.memory_info().rss
    return MemorySample(
        own / _MB, others / _MB, browser / _MB, min(browser_ids, default=0)
    )
