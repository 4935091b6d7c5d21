"""`--obsidian`: files named by title, and properties that place a page."""

import pytest
import yaml

from storage.naming.titles import title_paths
from storage.navigation import Node, PageInfo, SiteTree
from tests.support.cli import Vault
from tests.support.server import links, page, serving

ROUTES = {
    "/": page("Guide", links("web/", "batch/")),
    "/web/": page("Web", links("more.html", "qa.html#q")),
    "/web/more.html": page("機能詳細"),
    "/web/qa.html": page("Q&amp;A: a/b?", "<h2 id=q>R&amp;D</h2><p>Yes.</p>"),
    "/batch/": page("Batch", links("more.html")),
    "/batch/more.html": page("機能詳細", "<p>Other words.</p>"),
}
WEB_MORE = "markdown/Guide/Web/機能詳細 (Web).md"


@pytest.fixture(scope="module")
def site():
    with serving(routes=dict(ROUTES)) as site:
        yield site


@pytest.fixture(scope="module")
def titled(site, tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("titled") / "mirror")
    vault.run(site.url, "--obsidian")
    return vault


def test_names_and_properties(titled):
    files = titled.files()
    assert {name for name in files if name.startswith("markdown/")} == {
        "markdown/Guide.md",
        "markdown/Guide/Web.md",
        WEB_MORE,
        "markdown/Guide/Web/Q&A_ a_b_.md",
        "markdown/Guide/Batch.md",
        "markdown/Guide/Batch/機能詳細 (Batch).md",
    }
    fields = next(yaml.safe_load_all(files[WEB_MORE]))
    assert fields["aliases"] == ["機能詳細", "機能詳細 (Web)"]
    assert fields["manual"] == "[[../../Guide|Guide]]"
    assert fields["parent"] == fields["previous"] == "[[../Web|Web]]"
    assert fields["next"] == "[[./Q&A_ a_b_|Q&A: a/b?]]"
    assert b"(./Web/Q&A_%20a_b_.md#R&D)" in files["markdown/Guide/Web.md"]
    assert not any(b"%26" in data for data in files.values())
    titled.run("check")


def test_a_crawl_in_parts_gives_the_same_names(site, titled, vault):
    vault.run(site.url, "--obsidian", "--max-pages", "4")
    vault.run()
    assert vault.files() == titled.files()
    assert not (vault.root / "data/removed").exists()


def test_names_stay_until_asked_for_and_notes_go_with_them(site, vault):
    vault.run(site.url)
    by_url = vault.files()
    edited = vault.pages()["web/more.md"]
    edited.write_bytes(edited.read_bytes() + b"\nMy note.\n")
    vault.run("rebuild", "--names", "titles", "--no-merge")
    assert edited.exists(), "with --no-merge it is not touched"
    vault.run("rebuild", "--merge")
    assert b"My note." in vault.files()[WEB_MORE]
    assert not edited.exists()

    site.routes["/web/more.html"] = ROUTES["/web/more.html"].replace(
        ">機能詳細<", ">Details<"
    )
    vault.run("update")
    site.routes.update(ROUTES)
    assert b"# Details" in vault.files()[WEB_MORE]
    assert vault.report()["changed"][0]["path"] == WEB_MORE
    vault.run("rebuild", "--names", "titles")
    assert b"My note." in vault.files()["markdown/Guide/Web/Details.md"]
    vault.run("rebuild", "--names", "urls")
    assert by_url.keys() <= vault.files().keys()
    assert b"My note." in edited.read_bytes()
    vault.run("check")


def test_any_titles_give_safe_names_of_their_own():
    titles = ["a", "A", "a", "", "..", "CON", "index", "x.md", "x", "長" * 300]
    node = Node("end")
    for depth in range(8):
        children = [
            Node(t, PageInfo(f"h/{depth}/{n}", "", "", t), [Node("c")])
            for n, t in enumerate(titles)
        ]
        children[-1].children = [node]
        node = Node("長" * 300, None, children)
    paths = list(title_paths(SiteTree([node])).values())
    names = {path.rpartition("/")[2].lower() for path in paths}
    assert len(names) == 8 * len(titles)
    assert max(map(len, paths)) < 210
    parts = {part.lower() for path in paths for part in path.split("/")}
    assert not parts & {"", "..", "con", "con.md", "index.md", "x.md.md"}
