"""What is new in a release, told in one note."""

import pytest

from extractor.dom.parsing import parse_html
from extractor.survey.edition import edition_of
from tests.support.cli import PNG
from tests.support.server import Reply, links, page

NAMES = "abcdefghij"


def topic(name, version, more="", heading="Setup"):
    body = (
        f"<p>Needs runtime {version} or later.</p><h2 id=s>{heading}</h2>"
        f"<p>Set it up.</p><h2 id=u>Usage</h2><p>Use it.</p>{more}"
    )
    return page(name, body).replace("</title>", f" — Kit {version}</title>")


def notes(vault):
    return sorted(vault.output.glob("updates/*.md"))


@pytest.mark.parametrize("flavor", ["portable", "obsidian"])
def test_a_release(flavor, serve, vault):
    routes = {f"/{name}.html": topic(name, "1.0") for name in NAMES}
    routes["/"] = page("Home", links(*routes))
    routes["/a.html"] = topic("a", "1.0", "<img src=old.png alt=Old>")
    site = serve(routes=routes | {"/old.png": PNG})
    vault.run(site.url, "--flavor", flavor)
    assert (vault.output / "index.md").read_text().count("1.0") == 1
    assert "1.0, fetched 20" in vault.run("status")
    (vault.output / "Mine.md").write_text(
        "[[A#Usage|it]] [[b#Setup]] ![[old.png]] `[[code]]`\n\n[[c]] [[Plan]]"
    )
    printed = vault.run("check", exit_code=1)
    assert "Mine.md:3: dead link: [[Plan]]" in printed
    assert "1 fault" in printed
    before = vault.files()

    site.routes |= {f"/{name}.html": topic(name, "2.0") for name in NAMES}
    site.routes |= {
        "/b.html": topic("b", "2.0", heading="Start"),
        "/c.html": Reply(status=404),
        "/d.html": topic("d", "2.0", "<p>A [[long]] new &lt;b&gt; text.</p>"),
        "/old.png": Reply(status=404),
    }
    assert "old.png" not in vault.run("update")
    (note,) = notes(vault)
    team, attention, recurring, manual, _ = note.read_text().split("\n## ")[1:]
    assert "b.md#" in team and "Removed: c" in team and "d.md" not in team
    for link in ("[[b#Setup]]", "[[c]]"):
        assert link in attention
    assert "Plan" not in attention and "old.png" not in attention
    assert "“1.0” → “2.0”, on 9 pages" in recurring
    assert "Edition: 1.0 → 2.0" in manual
    assert "d.md#usage" in manual.lower()
    assert "e.md" not in manual
    previous = vault.root / "data/previous" / note.stem / "output"
    for name, data in before.items():
        now = previous / name if (previous / name).exists() else None
        assert (now or vault.output / name).read_bytes() == data

    vault.run("update")
    assert notes(vault) == [note]
    (vault.output / "Mine.md").unlink()
    site.routes["/d.html"] = Reply(status=404)
    vault.run("update", "--names", "titles")
    assert f"({site.url}d.html)" in note.read_text()
    vault.run("check")


def test_namesakes_and_a_page_that_lost_its_text(serve, vault):
    steps = "".join(f"<p>Turn knob {name} to the left.</p>" for name in NAMES)
    site = serve(
        routes={
            "/": page("Home", links("web/", "batch/")),
            "/web/": page("Web", links("more.html")),
            "/web/more.html": page("More", steps),
            "/batch/": page("Batch", links("more.html")),
            "/batch/more.html": page("More", "<p>Runs at night.</p>"),
        }
    )
    vault.run(site.url)
    site.routes["/web/more.html"] = page("More", "<p>This was removed.</p>")
    site.routes["/batch/more.html"] = page("More", "<p>Runs at dawn.</p>")
    vault.run("update")
    attention, manual, _ = notes(vault)[0].read_text().split("\n## ")[1:]
    assert "web/more.md`) lost most of its text" in attention
    assert "[More (Web)]" in attention
    assert "Batch" not in attention
    assert "[More (Batch)]" in manual


@pytest.mark.parametrize(
    ("title", "body", "edition"),
    [
        ("3.1. 制限 — ガイド 第7版 2023-10-01 Kumo", "", "第7版 2023-10-01"),
        ("1.2. Setup — Kit (5.x) 5.9.0.RELEASE docs", "", "5.9.0.RELEASE"),
        ("Shelf (Depot 3.12.0 API)", "", "3.12.0"),
        ("Kit | Moving to 2.0", "<h1>Moving to 2.0</h1>", ""),
        ("1.5.1 Setup", "<p>Version 4.0</p>", ""),
        ("Setup", "<header>Kit <b>Version 4.0</b></header>", "4.0"),
        ("Setup", "<div class=version> 0.9.1 </div>", "0.9.1"),
    ],
)
def test_the_edition_that_a_page_names(title, body, edition):
    document = parse_html(f"<title>{title}</title><body>{body}", 100)
    assert edition_of(document) == edition
