"""Building a mirror with MkDocs, and opening the site in Chromium."""

import re
import subprocess
import sys
from contextlib import contextmanager

import cmarkgfm
import lxml.html
from cmarkgfm.cmark import Options
from playwright.sync_api import expect, sync_playwright

from crawler.browser.chromium.executable import find_browser
from tests.support.cli import environment

expect.set_options(timeout=30_000)


# What Obsidian does not show: the id at the end of a block.
BLOCK_ID = re.compile(r"(^| )\^[0-9a-f]{6,}$", re.M)


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def shown(markdown):
    """A page as GitHub's parser renders it."""
    body = BLOCK_ID.sub("", markdown.split("\n---\n", 1)[1])
    html = cmarkgfm.github_flavored_markdown_to_html(
        body, Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    )
    return lxml.html.fromstring(f"<div>{html}</div>")


def built(vault, *flags):
    vault.run("export", "mkdocs", *flags)
    project = vault.root / "exports/mkdocs"
    build = subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict"],
        cwd=project,
        capture_output=True,
        encoding="utf-8",
        env=environment(PYTHONUTF8="1"),
    )
    assert build.returncode == 0, build.stderr
    return project / "site"


@contextmanager
def opened(url):
    """Nothing is loaded that does not lie under `url`."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(None), env=environment()
        )
        page = browser.new_page(viewport={"width": 1300, "height": 500})
        page.route(lambda to: not to.startswith(url), lambda r: r.abort())
        yield page
        browser.close()
