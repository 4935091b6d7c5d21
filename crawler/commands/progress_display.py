"""The progress display: a bar on a terminal, plain lines in a pipe."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from utils.records.events import Event, EventBus, Progress
from utils.terminal import count, escape_controls, show

_LONGEST_TITLE = 60
_SECONDS_BETWEEN_LINES = 5


def describe(now: Progress) -> str:
    if now.manuals_found is not None:
        return f"Looking at the portal: {count(now.manuals_found, 'manual')}"
    pages = now.pages_done + now.pages_left
    assets = now.assets_done + now.assets_left
    left = "time left not known yet"
    if now.seconds_left is not None:
        minutes, seconds = divmod(now.seconds_left, 60)
        left = f"{minutes // 60}:{minutes % 60:02}:{seconds:02} left"
    text = (
        f"{now.pages_done:,} of {count(pages, 'page')}, "
        f"{now.assets_done:,} of {count(assets, 'image')}, "
        f"{now.failed} failed, {left}"
    )
    manual = escape_controls(" ".join(now.manual.split()))[:_LONGEST_TITLE]
    return f"{text}: {manual}" if manual else text


@contextmanager
def show_progress(bus: EventBus) -> Iterator[None]:
    if not sys.stderr.isatty():
        bus.subscribe(_ProgressLines().write)
        yield
        return
    from rich import console, progress

    display = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(bar_width=20),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True, highlight=False),
        transient=True,
        refresh_per_second=4,
    )
    bar = display.add_task("starting", total=None)

    def draw(now: Event) -> None:
        if isinstance(now, Progress):
            done, text = now.pages_done, describe(now)
            total = done + now.pages_left or None
            display.update(bar, description=text, completed=done, total=total)

    bus.subscribe(draw)
    with display:
        yield


class _ProgressLines:
    _due = 0.0

    def write(self, now: Event) -> None:
        if isinstance(now, Progress) and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            show(describe(now), sys.stderr)
