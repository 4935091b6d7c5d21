"""`update`: only what changed, and never a worse copy."""

import pytest

from tests.support.cli import PNG
from tests.support.server import Reply, links, page, redirect

NAMES = "abcdefghij"
SIGN_IN = (
    "<html><head><title>Sign in</title></head><body><form method=post>"
    "<input name=user><input type=password name=pass>"
    "<button>Sign in</button></form></body></html>"
)


def with_header(html, edition):
    return html.replace("<body>", f"<body><header>Edition {edition}</header>")


@pytest.fixture
def site(serve, vault):
    routes = {f"/{n}.html": with_header(page(f"Topic {n}"), 1) for n in NAMES}
    routes["/index.html"] = page(
        "Home",
        links(*(f"{n}.html" for n in NAMES)) + '<img src="p.png" alt="Plan">',
    )
    routes["/p.png"] = PNG
    site = serve(routes=routes)
    vault.run(site.url)
    site.log.clear()
    return site


def rewritten_by_update(vault, **options):
    def times():
        files = (p for p in vault.output.rglob("*") if p.is_file())
        return {path: path.stat().st_mtime_ns for path in files}

    before = times()
    vault.run("update", **options)
    return {
        "the note" if path.parent.name == "updates" else path.name
        for path, time in times().items()
        # The records for git, which are in hidden folders, change too.
        if before.get(path) != time and not path.parent.name.startswith(".")
    }


def names(entries):
    return [entry["url"].rpartition("/")[2] for entry in entries]


def test_one_changed_page_is_the_one_file_rewritten(site, vault):
    site.routes["/a.html"] = page("Topic a", "<p>Now with ``` more.</p>")
    assert rewritten_by_update(vault) == {"a.md", "the note"}
    assert [s.path for s in site.log if s.status == 200] == ["/a.html"]
    (changed,) = vault.report()["changed"]
    assert "+Now with" in changed["diff"]
    (report,) = (vault.root / "data/reports").glob("*.md")
    assert changed["diff"] in report.read_text("utf-8")


def test_a_new_edition_line_rewrites_no_page(site, vault):
    site.etags = False
    for name in NAMES[:6]:
        site.routes[f"/{name}.html"] = with_header(page(f"Topic {name}"), 2)
    assert rewritten_by_update(vault) == {"index.md", "the note"}
    assert vault.report()["changed"] == []
    assert (vault.output / "index.md").read_text().count("Edition 2") == 1


def test_last_modified_is_sent_back_where_there_is_no_etag(serve, vault):
    date = "Tue, 01 Dec 2026 10:00:00 GMT"

    def dated(request):
        if request.headers["If-Modified-Since"] == date:
            return Reply(status=304)
        return Reply(page("Home"), headers={"Last-Modified": date})

    site = serve(routes={"/": dated})
    site.etags = False
    vault.run(site.url)
    assert rewritten_by_update(vault) == set()
    assert [s.status for s in site.log if s.path == "/"] == [200, 304]


def test_added_moved_and_removed_pages_and_a_new_image(site, vault):
    site.routes |= {
        "/a.html": page("Topic a", links("new.html")),
        "/new.html": page("New"),
        "/b.html": redirect("/moved/b.html", 301),
        "/moved/b.html": page("Topic b"),
        "/c.html": Reply(status=410),
        "/p.png": PNG + b"2",
    }
    vault.run("update")
    report = vault.report()
    assert names(report["added"]) == ["new.html"]
    assert names(report["changed"]) == ["a.html", "p.png"]
    assert report["moved"][0]["new_path"].endswith("/moved/b.md")
    assert names(report["removed"]) == ["c.html"]
    assert not {"b.md", "c.md"} & set(vault.pages())
    assert list((vault.root / "data/removed").rglob("c.md"))
    home = vault.text("index.md")
    assert "(moved/b.md)" in home
    assert f"({site.url}c.html)" in home
    assert next(vault.output.rglob("p.png")).read_bytes() == PNG + b"2"
    vault.run("check")

    site.routes["/c.html"] = page("Topic c")
    vault.run("update")
    assert "(c.md)" in vault.text("index.md")


def test_a_bad_answer_never_replaces_the_last_good_copy(site, vault):
    before = vault.files()
    site.routes |= {
        "/a.html": Reply(status=500),
        "/b.html": SIGN_IN,
        "/c.html": "<title>Down for maintenance</title>"
        "<h1>Down for maintenance</h1><p>Please try again later.</p>",
        "/d.html": "",
        "/e.html": Reply(status=403),
        "/f.html": redirect("/login?next=f"),
        "/login": SIGN_IN,
        "/p.png": Reply(SIGN_IN, headers={"Content-Type": "text/html"}),
    }
    vault.run("update", exit_code=1)
    assert vault.files() == before
    assert set(vault.failures()) >= {f"/{n}.html" for n in "abcdef"}


@pytest.mark.parametrize(
    "answer",
    [
        Reply(status=404),
        page("Wir sind gleich zurück"),
        redirect("/pause.html"),
    ],
    ids=["404", "a notice in unknown words", "a redirect to a notice"],
)
def test_a_site_that_seems_gone_is_kept(answer, site, vault):
    before = vault.files()
    site.routes.clear()
    site.routes |= {"*": answer, "/pause.html": page("Pause")}
    site.routes["/robots.txt"] = Reply(status=404)
    vault.configure(limits={"outage_seconds": 0})
    printed = vault.run("update", exit_code=1)
    after = vault.files()
    pages = [name for name in before if name.startswith("markdown/")]
    assert {n: after[n] for n in pages} == {n: before[n] for n in pages}
    reasons = ("max_removed_share", "every address", "could not be checked")
    assert any(reason in printed for reason in reasons)


def test_an_update_resumes(site, vault):
    for name in NAMES:
        site.routes[f"/{name}.html"] = page(f"Topic {name}", "<p>More.</p>")
    vault.run("update", "--max-pages", "4")
    assert "under way" in vault.run("status")
    vault.run("update")
    assert len(vault.report()["changed"]) == len(NAMES)
    bodies = [seen.path for seen in site.log if seen.status == 200]
    assert sorted(bodies) == [f"/{name}.html" for name in NAMES]


def test_a_rendered_page_follows_its_data_but_not_its_faults(serve, vault):
    script = (
        "<p id=live></p><script src=never.js></script><script>"
        "fetch('data.txt').then(r => r.ok ? r.text() : 'Could not load it.')"
        ".then(t => live.textContent = t)</script>"
    )
    site = serve(routes={"/": page("Home", script), "/data.txt": "First."})
    site.routes["/never.js"] = Reply(status=403)
    assert "rendered without" in vault.run(site.url)
    site.routes["/data.txt"] = "Second."
    vault.run("update")
    assert "Second." in vault.text("index.md")

    del site.routes["/data.txt"]
    assert "data.txt" in vault.run("update", exit_code=1)
    site.routes["/"] += "<!-- a new shell -->"
    vault.run("update", "--render", "never", exit_code=1)
    assert "Second." in vault.text("index.md")
