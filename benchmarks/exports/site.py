"""An exported MkDocs site: building it, and searching it in Chromium."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Page, sync_playwright

from benchmarks.server import from_folder, serving
from crawler.browser.chromium.executable import find_browser

MAIN = str(Path(__file__).resolve().parents[2] / "main.py")


class Cost(NamedTuple):
    """The time and the peak memory of one command."""

    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return "{:7.2f} s, {:7.2f} s of CPU, {:5.0f} MB".format(*self)


def run(*arguments: str | Path) -> Cost:
    """Run Python. The system tells its peak memory, so none is missed."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        assert process.stderr
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed:\n{errors}")
    return Cost(
        time.perf_counter() - began,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1000,
    )


def export(mirror: Path, project: Path) -> Cost:
    return run(MAIN, "export", "mkdocs", "--to", project, "--dir", mirror)


def build(project: Path) -> Cost:
    config = project / "mkdocs.yml"
    return run("-m", "mkdocs", "build", "--strict", "-f", config)


class SearchUser:
    """A reader who uses the exported site's search in a browser."""

    def __init__(self, page: Page, url: str, sizes: list[int]) -> None:
        self._page, self._url, self._sizes = page, url, sizes

    def arrive(self) -> None:
        self._page.goto(self._url)
        self._sizes.clear()

    @property
    def bytes_loaded(self) -> int:
        """Since arriving, and with no compression."""
        return sum(self._sizes)

    def search(self, words: str) -> list[str]:
        """The paths of the pages that are shown, in order."""
        page = self._page
        page.keyboard.press("/")
        page.keyboard.insert_text(words)
        page.wait_for_selector(
            ".md-search [aria-busy=false]", state="attached"
        )
        links = page.eval_on_selector_all(
            ".md-search-result__link", "all => all.map((a) => a.href)"
        )
        page.keyboard.press("Escape")
        return [unquote(urlsplit(link).path[1:]) for link in links]


@contextmanager
def visiting(site: Path) -> Iterator[SearchUser]:
    read = from_folder(site)
    sizes: list[int] = []

    def counted(path: str) -> bytes | None:
        body = read(path)
        sizes.append(len(body or b""))
        return body

    with serving(counted, 0) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(None)
        )
        page = browser.new_page()
        # Routing turns the cache off too, so each arrival is a first one.
        page.route(lambda to: not to.startswith(url), lambda r: r.abort())
        yield SearchUser(page, url, sizes)
        browser.close()
