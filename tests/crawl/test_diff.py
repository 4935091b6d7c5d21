"""`diff` and `remove`, and two releases of one manual."""

import json
import shutil

import pytest

from storage.diff.sections import changed_sections
from tests.support.cli import PNG, Vault
from tests.support.server import links, page

SYSTEMS = "Db2 Oracle PostgreSQL Liberty WildFly Tomcat Jetty Payara".split()


def release(edition, folder):
    """The second one has a new version of each system, and a new page."""
    is_new = edition != "1.0"
    systems = "".join(
        f"<li>{name} は {n}.{n + is_new} で動作します</li>"
        for n, name in enumerate(SYSTEMS)
    )
    bodies = {
        "platform": ("稼動環境", f"<h2>製品</h2><ul>{systems}</ul>"),
        "setup": ("導入", f'<a href="https://x.example/{edition}">配布元</a>'),
        "terms": ("規約", "<p>どの版でも同じ文章です。</p>"),
        "plan": ("構成", "<p>全体の図です。</p><img src=plan.png alt=図>"),
    }
    if is_new:
        bodies["batch"] = ("バッチ", "<p>夜間に Db2 を整理します。</p>")
    bodies["index"] = ("手引き", links(*(f"{name}.html" for name in bodies)))
    head = "<link rel=stylesheet href=s.css><link rel=canonical href=/{}.html>"
    routes = {
        f"/{folder}/{name}.html": page(title, body, head.format(name))
        .replace("</title>", f" — 手引き {edition}</title>")
        .replace('lang="en"', 'lang="ja"')
        for name, (title, body) in bodies.items()
    }
    return routes | {f"/{folder}/plan.png": PNG + edition.encode()}


def changes(vault, *arguments):
    found = json.loads(vault.run("diff", "--json", *arguments))
    return {p["title"]: p for m in found["manuals"] for p in m["pages"]}


def test_the_last_update_and_two_mirrors_show_the_same(serve, vault, tmp_path):
    site = serve(routes=release("1.0", "kit") | release("2.0", "v2"))
    vault.run(site.url + "kit/")
    assert "No update" in vault.run("diff")
    old, new = Vault(tmp_path / "old"), Vault(tmp_path / "new")
    shutil.copytree(vault.root, old.root)
    new.run(site.url + "v2/")
    for each in (vault, new):
        (file,) = each.output.rglob("plan.md")
        file.write_text(file.read_text("utf-8") + "\nMINE\n", "utf-8")
    assert vault.run("status", "--annotated").strip().endswith("plan.md")
    site.routes |= release("2.0", "kit")
    vault.run("update", "--merge")
    site.log.clear()

    for found in (changes(vault), changes(new, old.root)):
        assert {title: each["change"] for title, each in found.items()} == {
            "手引き": "changed",
            "稼動環境": "changed",
            "構成": "changed",
            "バッチ": "added",
        }
        assert found["構成"]["files"] == ["plan.png"]
        assert not found["構成"]["sections"]
        (section,) = found["稼動環境"]["sections"]
        assert section["heading_path"] == ["製品"]
        assert len(section["lines"]) == len(SYSTEMS)
    assert set(changes(vault, "--about", "ｄｂ２")) == {"稼動環境", "バッチ"}
    printed = new.run("diff", "--about", "稼動環境", old.root)
    assert "(1.0 → 2.0)" in printed and "バッチ" not in printed
    assert "- Db2 は 0.0 で動作します\n+ Db2 は 0.1 で動作します" in printed
    assert "nothing" in vault.run("diff", "--only", "nothing", exit_code=2)
    clone = Vault(tmp_path / "clone")
    shutil.copytree(vault.output, clone.output)
    assert changes(clone) == changes(vault)
    assert changes(clone, old.root) == changes(vault, old.root)
    assert not site.log

    (note,) = vault.output.glob("updates/*.md")
    team, manual, _ = note.read_text("utf-8").split("\n## ")[1:]
    assert team.startswith("メモやリンクのあるページ") and "plan.md" in team
    assert manual.count("で動作します” →") == 6 and "ほか 2 件" in manual


def test_a_release_under_a_new_prefix_is_one_line(serve, vault):
    site = serve(routes=release("1.0", "kit/v1"))
    site.routes["/kit/"] = page("Kit", links("v1/"))
    vault.run(site.url + "kit/")
    site.routes = release("2.0", "kit/v2") | {
        "/kit/": page("Kit", links("v2/"))
    }
    vault.run("update")
    text = next(vault.output.glob("updates/*.md")).read_text("utf-8")
    assert text.count("/kit/v1/") == 1 and "版: 1.0 → 2.0" in text
    assert not any(each["old_url"] for each in changes(vault).values())


def test_two_releases_and_removing_one(serve, vault):
    site = serve(routes=release("1.0", "v1") | release("2.0", "v2"))
    vault.configure(exclude=["/nowhere/", "setup"])
    printed = vault.run(site.url + "v1/", site.url + "v2/", "--obsidian")
    assert "/nowhere/ matches no URL" in printed
    assert vault.run().count("matches no URL") == 1
    assert "2 manuals:\n  手引き (1.0): " in vault.run("status")
    assert "[手引き (2.0)]" in vault.run("search", "WildFly")
    assert len(list(vault.output.rglob("規約 (?.0).md"))) == 2
    (kept,) = vault.output.rglob("稼動環境 (1.0).md")
    kept.write_text(kept.read_text("utf-8") + "\nMINE\n", "utf-8")
    before = vault.files()

    vault.run("remove", "3.0", exit_code=2)
    site.log.clear()
    assert kept.name in vault.run("remove", "手引き (1.0)")
    assert not site.log
    for command in (["update"], ["update", "--quick"], ["rebuild"], ["check"]):
        vault.run(*command)
        left = [p for p in vault.output.rglob("*") if "(1.0)." in p.name]
        assert left == [kept]
    assert not [path for path in site.requested() if "/v1/" in path]
    assert len(list(vault.output.rglob("plan.png"))) == 1
    assert " 1 asset " in vault.run("status")

    vault.run("--only", "/v1/")
    assert vault.files().keys() >= before.keys()
    assert "MINE" in kept.read_text("utf-8")
    assert "left out" not in vault.run("status")


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("## B\n\nx\n\ny\n\n## A\n\n[one](b)\n\ntwo", []),
        (
            "## A\n\none\n\n## B\n\nx\n\ny\n\ntwo",
            [("A", "two", ""), ("B", "", "two")],
        ),
        (
            "## A\n\none\n\ntwo",
            [("B", "B", ""), ("B", "x", ""), ("B", "y", "")],
        ),
        (
            "## A\n\none\n\ntwo\n\n## 2. B\n\nw\n\nz",
            [("2. B", "B", "2. B"), ("2. B", "x", "w"), ("2. B", "y", "z")],
        ),
    ],
    ids=["swapped", "a line moves", "removed", "renumbered"],
)
def test_sections(new, expected):
    old = "## A\n\n[one](a)\n\ntwo\n\n## B\n\nx\n\ny"
    assert [
        (section.heading_path[-1], line.old, line.new)
        for section in changed_sections(old, new)
        for line in section.lines
    ] == expected
