"""Mirrors each small site in cases/ and holds it to its case.yaml.

cases/README.md describes the keys.
"""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import yaml

from tests.conversion.rendering import render
from tests.support.server import Reply

CASES = sorted((Path(__file__).parent / "cases").glob("*/case.yaml"))


def routes_of(case, site):
    return {
        unquote(path): Reply(
            (site / route["file"]).read_bytes() if "file" in route else b"",
            route.get("status", 200),
            {"Content-Type": "text/html", **route.get("headers", {})},
        )
        for path, route in case.get("routes", {}).items()
    }


def address(url):
    """The same for each spelling of a page's path and query."""
    parts = urlsplit(url)
    return unquote(parts.path).removesuffix("index.html"), parts.query


def single_spaced(text):
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


class Page:
    def __init__(self, path):
        self.path = path.resolve()
        text = path.read_text(encoding="utf-8")
        _, head, self.markdown = re.split(r"(?m)^---\n", text, maxsplit=2)
        self.front_matter = yaml.safe_load(head)
        self.body = render(self.markdown)

    def local_files(self, xpath, **variables):
        targets = map(urlsplit, self.body.xpath(xpath, **variables))
        return [
            (self.path.parent / unquote(t.path or self.path.name)).resolve()
            for t in targets
            if not t.scheme
        ]


def check_content(page, expected):
    text = single_spaced("".join(page.body.itertext()))
    listings = [
        "".join(pre.itertext()).rstrip("\n") for pre in page.body.iter("pre")
    ]
    for words in expected.pop("text", ()):
        assert single_spaced(words) in text
    for words in expected.pop("no_text", ()):
        assert single_spaced(words) not in text
    for code in expected.pop("code", ()):
        assert code.rstrip("\n") in listings
    for xpath in expected.pop("xpath", ()):
        assert page.body.xpath(xpath), (xpath, page.markdown)
    for pattern in expected.pop("markdown", ()):
        assert re.search(pattern, page.markdown)
    for key, value in expected.pop("front_matter", {}).items():
        assert page.front_matter[key] == value


def check_references(page, expected, pages):
    for label, target in expected.pop("links", {}).items():
        assert pages[address(target)].path in page.local_files(
            "//a[normalize-space() = $label]/@href", label=label
        ), (label, page.markdown)
    if "images" in expected:
        images = [f for f in page.local_files("//img/@src") if f.is_file()]
        assert len(images) == expected.pop("images"), page.markdown


@pytest.mark.parametrize("file", CASES, ids=lambda file: file.parent.name)
def test_case(file, serve, vault):
    case = yaml.safe_load(file.read_text(encoding="utf-8"))
    folder = file.with_name("site")
    site = serve(folder, routes_of(case, folder))

    vault.run(site.url + case.get("start", "index.html"))

    mirrored = [Page(path) for path in vault.pages().values()]
    pages = {address(p.front_matter["source_url"]): p for p in mirrored}
    assert len(mirrored) == case.get("pages", len(pages))
    assert set(case.get("never_requested", ())).isdisjoint(site.requested())
    for expected in case["expect"]:
        page = pages[address(expected.pop("page"))]
        check_content(page, expected)
        check_references(page, expected, pages)
        assert not expected, "these keys mean nothing"
