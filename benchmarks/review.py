"""Time the screens of `review` in Chromium, on a generated mirror."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.generated_site import GeneratedSite
from benchmarks.measurement import measure
from benchmarks.server import serving
from crawler.browser.chromium.executable import find_browser

_MAIN = Path(__file__).resolve().parents[1] / "main.py"
_PATIENCE_MS = 600_000


def _cpu_seconds() -> float:
    """Of the server, its converter and the browser."""
    children = psutil.Process().children(recursive=True)
    return sum(sum(child.cpu_times()[:4]) for child in children)


@contextmanager
def _timed(name: str) -> Iterator[None]:
    began, cpu = time.perf_counter(), _cpu_seconds()
    yield
    print(
        f"  {name:24}{time.perf_counter() - began:6.2f} s, "
        f"{_cpu_seconds() - cpu:6.2f} s of CPU"
    )


def _visit(tab: Page, address: str) -> None:
    original, markdown = map(tab.frame_locator, ("#original", "#rendered"))
    with _timed("the first screen"):
        tab.goto(address)
        tab.wait_for_selector("article")
    with _timed("a search"):
        tab.fill("#search", "m1/p50")
        tab.get_by_text("1 page found").wait_for()
    with _timed("a page"):
        tab.click(".pages a")
        markdown.locator("table").first.wait_for()
    original.locator("pre").first.click()
    with _timed("a correction's preview"):
        tab.keyboard.press("r")
        tab.wait_for_selector("#unsaved")
    with _timed("then its count of pages"):
        tab.wait_for_selector("#reach b")


def _benchmark(folder: Path, pages: int) -> None:
    if not (folder / "data").exists():
        with serving(GeneratedSite(pages), 0) as url:
            measure(url, "--dir", str(folder), "--render", "never")
    print(measure("status", "--dir", str(folder)).summary)
    command = [sys.executable, str(_MAIN), "review", "--no-open"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=find_browser(None)
        ) as browser,
    ):
        tab = browser.new_page(viewport={"width": 1366, "height": 700})
        tab.set_default_timeout(_PATIENCE_MS)
        with subprocess.Popen(
            [*command, "--dir", str(folder)],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        ) as server:
            try:
                with _timed("the command's start"):
                    assert server.stdout
                    address = server.stdout.readline().strip()
                _visit(tab, address)
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000, metavar="N")
    parser.add_argument("--keep", type=Path, help="a folder for the mirror")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _benchmark(Path(options.keep or scratch), options.pages)


main()
