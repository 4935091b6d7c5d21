"""A mirror that any release stored opens whole, and can be updated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from storage.db.database import APPLICATION_ID, FORMAT_VERSION
from tests.formats.store import ADDRESS
from tests.support.cli import SAMPLE_SITE, Vault
from tests.support.server import links, page


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_mirror(version, serve, vault):
    archive = Path(__file__).with_name(f"{version}.tar.xz")
    shutil.unpack_archive(archive, vault.root)
    stored = vault.files()
    site = serve(SAMPLE_SITE)
    vault.env["http_proxy"] = site.url

    assert f"{len(vault.pages())} pages" in vault.run("status")
    vault.run("check")
    vault.run()
    assert vault.files() == stored
    clone = Vault(vault.root.with_name("clone"))
    shutil.copytree(vault.output, clone.output)
    assert f"{len(vault.pages())} pages" in clone.run("status")
    assert "left as you had them" not in vault.run("rebuild")
    assert vault.files().keys() >= stored.keys()
    assert site.log == []

    front = (SAMPLE_SITE / "index.html").read_text("utf-8")
    site.routes["/index.html"] = front.replace(
        "</h1>", "</h1>" + links("new.html"), 1
    )
    site.routes["/new.html"] = page("New")
    vault.run("update", "--render", "never")
    assert [each["url"] for each in vault.report()["added"]] == [
        ADDRESS + "new.html"
    ]
    vault.run("check")


def test_an_index_htm_that_format_2_stored_as_its_folder(serve, vault):
    routes = {
        "/": page("Home", links("a/index.htm")),
        "/a/index.htm": page("Part", links("../")),
    }
    site = serve(routes=routes)
    vault.run(site.url)
    stored, folder = vault.files(), f"{site.host}/a/"
    path = vault.root / "data/metadata.db"
    with closing(sqlite3.connect(path)) as db:
        script = "\n".join(db.iterdump())
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            script.replace(f"'{folder}index.htm'", f"'{folder}'")
            + f"PRAGMA application_id = {APPLICATION_ID};"
            + "PRAGMA user_version = 2;"
        )
    vault.run("update")
    assert vault.files() == stored
    assert vault.query("SELECT key FROM pages WHERE title = 'Part'") == [
        (folder + "index.htm",)
    ]
