"""What the user wrote in the vault is theirs."""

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
    assert "you edited it" in vault.run("update")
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
    assert "it is not ours" in vault.run("update", "--force")
    assert mine.read_text() == "Mine."


def test_deleted_files_come_back_on_rebuild(site, vault):
    before = vault.files()
    vault.pages()["a.md"].unlink()
    next(vault.output.rglob("p.png")).unlink()
    (vault.output / "SUMMARY.md").unlink()
    vault.run("rebuild")
    assert vault.files() == before
