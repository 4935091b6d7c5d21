"""What the user wrote in the vault is theirs."""

import shutil

import pytest

from tests.support.cli import PNG
from tests.support.server import Reply, links, page


@pytest.fixture
def site(serve, vault):
    home = page("Home", links("a.html", "b.html") + "<img src=p.png alt=P>")
    site = serve(
        routes={
            "/": home,
            "/a.html": page("A"),
            "/b.html": page("B"),
            "/p.png": PNG,
        }
    )
    vault.run(site.url)
    return site


def add_note(path):
    path.write_text(path.read_text("utf-8") + "\nMy note.\n", "utf-8")
    return path.read_bytes()


def test_an_edited_file_stays_until_force(site, vault):
    path = vault.pages()["a.md"]
    edited = add_note(path)
    site.routes["/a.html"] = page("A", "<p>Changed.</p>")
    assert "you edited it" in vault.run("update", "--no-merge")
    (conflict,) = vault.report()["conflicts"]
    ours = vault.root / conflict["ours"]
    assert "Changed." in ours.read_text("utf-8")
    vault.run("rebuild", "--flavor", "obsidian")
    assert path.read_bytes() == edited

    vault.run("rebuild", "--force")
    assert "Changed." in path.read_text("utf-8")
    assert not ours.exists()
    (backup,) = (vault.root / "data/replaced").rglob("a.md")
    assert backup.read_bytes() == edited


def test_an_edited_file_outlives_its_page(site, vault):
    path = vault.pages()["a.md"]
    edited = add_note(path)
    site.routes["/a.html"] = Reply(status=404)
    assert "the mirror no longer has it" in vault.run("update")
    assert path.read_bytes() == edited


def test_a_file_we_did_not_write_is_never_touched(site, vault):
    mine = vault.pages()["a.md"].with_name("c.md")
    mine.write_text("Mine.")
    site.routes["/a.html"] = page("A", links("c.html"))
    site.routes["/c.html"] = page("C")
    assert "did not write this file" in vault.run("update", "--force")
    assert mine.read_text() == "Mine."


def test_deleted_files_come_back_on_rebuild(site, vault):
    before = vault.files()
    vault.pages()["a.md"].unlink()
    next(vault.output.rglob("p.png")).unlink()
    (vault.output / "SUMMARY.md").unlink()
    vault.run("rebuild")
    assert vault.files() == before


def test_a_deleted_vault_or_store_comes_back(site, vault):
    before = vault.files()
    shutil.rmtree(vault.output)
    shutil.rmtree(vault.root / "data/assets")
    assert "1 queued" in vault.run()
    vault.run()
    assert vault.files() == before


def test_the_users_own_data_folder_is_safe(site, vault):
    mine = [vault.root / "data" / n for n in ("incoming/1", "assets/a/b.png")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("Mine.")
    vault.run("rebuild")
    assert all(path.exists() for path in mine)


def test_each_forced_run_keeps_its_own_backup(site, vault):
    for _ in range(2):
        add_note(vault.pages()["a.md"])
        assert "data/replaced" in vault.run("rebuild", "--force")
    assert len(list((vault.root / "data/replaced").rglob("a.md"))) == 2


def test_deleting_the_unwanted_file_settles_a_conflict(site, vault):
    for name in ("a.md", "b.md"):
        add_note(vault.pages()[name])
    site.routes |= {"/a.html": page("A", "New."), "/b.html": Reply(status=404)}
    assert "2 left as you had them" in vault.run("update", "--no-merge")
    next((vault.root / "data/conflicts").rglob("a.md")).unlink()
    vault.pages()["b.md"].unlink()
    assert "left as you had them" not in vault.run("update")
    assert "My note." in vault.text("a.md")
