"""Each page is saved once, and pages that only look alike all stay."""

import os
import re
import time

import pytest

from tests.support.cli import PNG, Vault
from tests.support.server import Reply, links, page, serving

HTML = {"Content-Type": "text/html"}


def canonical(address):
    return f'<link rel="canonical" href="{address}">'


def chapter(name, level=1):
    text = "".join(
        f"<p>Step {n} of {name} is done by hand, and takes a while.</p>"
        for n in range(3)
    )
    return f"<h{level}>{name}</h{level}>{text}"


def document(body, head="", menu=""):
    menu = menu and f"<nav>{links(*menu.split())}</nav>"
    return Reply(
        f"<html><head>{head}</head><body>{menu}<main>{body}</main></body></html>",
        headers=HTML,
    )


BOOK = "<h1>Book</h1>" + "".join(chapter(n, 2) for n in ("One", "Two", "Six"))
# Each copy is linked ahead of its original.
COPIES = {
    "/one.html?from=home": (document(chapter("One")), "one.md"),
    "/print/one.html": (
        document(chapter("One") + "<p>Printed on 2 May.</p>"),
        "one.md",
    ),
    "/two.html?print=1": (document(chapter("Two")), "two.md"),
    "/guide": (
        document(chapter("Guide"), canonical("/guide/")),
        "guide/index.md",
    ),
    "/latest/a.html": (
        document(chapter("A") + links("b.html"), canonical("/v2/a.html")),
        "v2/a.md",
    ),
}
UNSAVED = {
    "/everything.html": document(BOOK),
    "/print.html": document("<p>The printable view.</p>" + BOOK),
    "/search.html": document("<h1>Search</h1><div id=results></div>"),
    "/search.php?q=step": document(chapter("Hits") + links("one.html")),
    "/shell.html": document("Top <iframe src=one.html></iframe>"),
}
PAGES = {
    "/one.html": document(chapter("One")),
    "/two.html": document(chapter("Two")),
    "/six.html": document(chapter("Six")),
    "/guide/": document(chapter("Guide"), canonical("/guide/")),
    "/v2/a.html": document(chapter("A") + links("b.html")),
    "/v2/b.html": document(chapter("B"), canonical("/")),
    "/latest/b.html": document(chapter("Newer B"), canonical("/v2/b.html")),
    "/v1/a.html": document(
        chapter("A") + "<p>Only in 1.0.</p>" + links("/v2/b.html"),
        canonical("/v2/a.html"),
    ),
    "/x/links.html": document(chapter("Links") + links("more.zip")),
    "/y/links.html": document(chapter("Links") + links("more.zip")),
    "/x/image.html": document(chapter("Image") + "<img src=p.png alt=P>"),
    "/y/image.html": document(chapter("Image") + "<img src=p.png alt=P>"),
    "/x/legal.html": document(chapter("Legal"), menu="links.html image.html"),
    "/y/legal.html": document(chapter("Legal"), menu="links.html image.html"),
    "/x/equals.html": document(chapter("equals"), "<title>X.equals</title>"),
    "/y/equals.html": document(chapter("equals"), "<title>Y.equals</title>"),
    "/print/only.html": document(chapter("Only printed")),
    "/print/six.html": document(chapter("Six").replace("Step 2", "Step 9")),
    "/print/two.html": document(chapter("Two") + "<p>No job prints.</p>"),
    "/print/all.html": document(BOOK + "<p>Open port 9100.</p>"),
    "/summary.html": document(BOOK.replace("<h2>", "<p>Log in.</p><h2>", 1)),
    "/print/more.html": document(BOOK + "<h2>Last</h2><p>Only here.</p>"),
}
STEPS = [
    f"<li>Stop the {name} node.</li>" for name in ("first", "last", "new")
]
YAML = "<pre>pool:\n{}size: 5</pre>"
# The same address as `/steps.html`, with a query.
VARIANTS = {
    "order": [STEPS[1], STEPS[0], STEPS[2], YAML.format("  ")],
    "shorter": STEPS,
    "repeat": [*STEPS, YAML.format("  "), "<p>Stop the first node.</p>"],
    "indent": [*STEPS, YAML.format("")],
    "symbol": [*STEPS, YAML.format("  "), "<p>×</p>"],
}
PAGES["/steps.html"] = document(
    chapter("Steps") + "<ul>" + "".join(STEPS) + YAML.format("  ")
)
LATER = {"/uno.html": document(chapter("One"))}


def routes():
    found = {path: reply for path, (reply, _) in COPIES.items()}
    found |= UNSAVED | PAGES | LATER
    for name, parts in VARIANTS.items():
        body = chapter("Steps") + "<ul>" + "".join(parts)
        found[f"/steps.html?{name}"] = document(body)
    images = {"/x/p.png": PNG, "/y/p.png": PNG + b"y"}
    return found | images | {"/": page("Home", links(*found))}


def file_of(path):
    return re.sub(r"/$", "/index.html", path)[1:].replace(".html", ".md")


@pytest.fixture(scope="module")
def site():
    with serving(routes=routes()) as site:
        yield site


@pytest.fixture(scope="module")
def mirrored(site, tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("copies") / "m")
    vault.run(site.url)
    return vault


def test_the_pages_stay_and_nothing_else(mirrored):
    variants = {name for name in mirrored.pages() if "steps__" in name}
    assert len(variants) == len(VARIANTS)
    others = set(mirrored.pages()) - variants
    assert others == {"index.md", *map(file_of, PAGES)}
    mirrored.run("check")


def test_links_to_a_copy_lead_to_its_original(mirrored, site):
    home = mirrored.text("index.md")
    for path, (_, original) in COPIES.items():
        assert f"[to {path}]({original})" in home
    assert "[to /uno.html](one.md)" in home
    assert f"({site.url}everything.html)" in home
    printed = mirrored.run("status")
    assert f"/uno.html: a copy of {site.url}one.html" in printed
    assert "/print.html: a copy of several pages" in printed


def test_the_same_vault_however_the_crawl_went(mirrored, site, vault):
    vault.configure(concurrency=1)
    for pages in (3, 6):
        vault.run(site.url, "--max-pages", pages)
    vault.run(site.url)
    assert vault.files() == mirrored.files()
    for command in ("rebuild", "update"):
        vault.run(command)
        assert vault.files() == mirrored.files()
    assert not any(vault.report()[k] for k in ("added", "moved", "removed"))


def test_copies_follow_their_originals(serve, vault):
    names = ("a", "a2", "b", "b2", "c", "c2", "d", "d2", "e")
    site = serve(routes={f"/{n}": document(chapter(n[0])) for n in names})
    site.routes["/d2"] = document(chapter("Other"))
    site.routes["/"] = page("Home", links(*names))
    vault.run(site.url)
    assert set(vault.pages()) == {
        "index.md",
        "e.md",
        "a.md",
        "b.md",
        "c.md",
        "d.md",
        "d2.md",
    }

    del site.routes["/a"], site.routes["/c2"]
    site.routes["/b"] = document(chapter("b") + "<p>More.</p>")
    site.routes["/d2"] = site.routes["/e"] = site.routes["/d"]
    edited = vault.pages()["e.md"]
    edited.write_text(vault.text("e.md") + "My note.\n", "utf-8")
    vault.run("update")
    assert set(vault.pages()) == {
        "index.md",
        "e.md",
        "a2.md",
        "b.md",
        "b2.md",
        "c.md",
        "d.md",
    }
    moved = [each["new_path"][-5:] for each in vault.report()["moved"]]
    assert moved == ["a2.md", "/d.md", "/d.md"]
    assert edited.read_text("utf-8").endswith("My note.\n")
    assert list((vault.root / "data/removed").rglob("d2.md"))
    assert f"({site.url}c2)" in vault.text("index.md")

    vault.configure(always_save=True)
    vault.run("rebuild")
    assert "d2.md" in vault.pages()


@pytest.mark.parametrize("form", [";jsessionid={}", "?sid={}"])
def test_session_ids_are_no_part_of_an_address(form, serve, vault):
    def servlet(request):
        name = re.split("[;?]", request.path)[0]
        if name not in ("/", "/a", "/b"):
            return False
        session = form.format(os.urandom(16).hex())
        body = links("a", "b").replace('">', f'{session}">')
        return Reply(page(name, body), 200, HTML)

    site = serve()
    site.intercept = servlet
    vault.run(site.url + "?utm_source=mail")
    before = vault.files()
    vault.run("update")
    assert vault.files() == before
    assert set(vault.pages()) == {"index.md", "a.md", "b.md"}
    assert not any("=" in path for path in site.requested())


def test_a_session_id_that_lasts_for_a_run(serve, vault):
    def servlet(request):
        body = links(*(f"{name}?sid={site.session}" for name in "abc"))
        return page(request.route_path, body)

    site = serve(routes=dict.fromkeys(("/", "/a", "/b", "/c"), servlet))
    for command in (site.url, "update"):
        site.session = os.urandom(16).hex()
        vault.run(command)
        assert set(vault.pages()) == {"index.md", "a.md", "b.md", "c.md"}


def test_one_page_for_every_address_whatever_it_echoes(serve, vault):
    def front(request):
        stamp = f"<p>Served at {time.time():.6f}.</p><!-- {os.urandom(4)} -->"
        return page("Home", links("guide/", "api/") + stamp)

    vault.run(serve(routes={"*": front}).url, "--max-pages", 20)
    assert set(vault.pages()) == {"index.md"}
