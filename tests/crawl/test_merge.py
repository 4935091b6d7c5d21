"""The user writes in the vault, and still gets every update."""

import errno
import shutil

import pytest

from storage.linker import Linker
from storage.mirror import open_mirror
from storage.vault import writer as writer_module
from tests.formats.store import ADDRESS
from tests.support.cli import PNG, PROJECT, SAMPLE_SITE
from tests.support.server import links, page, redirect

SVG = b"<svg xmlns='http://www.w3.org/2000/svg'>\n</svg>\n"
NOTE = "\n> [!TIP]\n> My note. #mine\n"


def topic(name, port=80, more=""):
    return page(name, f"<p>Use port {port}.</p><p>The end.</p>{more}")


@pytest.fixture
def site(serve, vault):
    images = "<img src=p.png alt=P><img src=s.svg alt=S>"
    routes = {f"/{name}.html": topic(name) for name in "abcd"}
    routes["/"] = page("Home", links(*routes) + images)
    site = serve(routes=routes | {"/p.png": PNG, "/s.svg": SVG})
    vault.run(site.url)
    return site


def edit(path, old="The end.\n", new="The end.\n" + NOTE):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    return path.read_bytes()


def test_edits_and_updates_go_together(site, vault):
    pages = vault.pages()
    before = edit(pages["a.md"])
    edit(pages["b.md"], "port 80", "port 8080")
    edit(pages["c.md"])
    pages["d.md"].write_text("")
    site.routes |= {f"/{name}.html": topic(name, 443) for name in "abd"}
    assert "--merge" in vault.run("update", "--no-merge")
    assert pages["a.md"].read_bytes() == before

    site.routes["/c.html"] = redirect("/new/c.html", 301)
    site.routes["/new/c.html"] = topic("c")
    printed = vault.run("update", "--merge")
    assert "Use port 443.\n\nThe end.\n" + NOTE in vault.text("a.md")
    assert "port 443.\n\n> [!WARNING]" in vault.text("b.md")
    assert "> Use port 8080." in vault.text("b.md")
    assert NOTE in vault.text("new/c.md")
    assert "Use port 443.\n\nThe end." in vault.text("d.md")
    assert not pages["c.md"].exists()
    (backup,) = (vault.root / "data/replaced").rglob("a.md")
    assert backup.read_bytes() == before
    assert vault.report()["conflicts"] == []
    for said in (printed, vault.run("status")):
        assert "1 merged, with your version in a call-out" in said
        assert "/b.md" in said
    vault.run("check")

    merged = vault.files()
    vault.run("rebuild")
    assert vault.files() == merged
    pages["b.md"].write_text(vault.text("b.md").partition("> [!W")[0])
    assert "call-out" not in vault.run("status")
    assert "no longer holds “The end.”" in vault.run("check", exit_code=1)

    site.routes["/a.html"] = topic("a", 444)
    vault.run("update")
    assert "Use port 444.\n\nThe end.\n" + NOTE in vault.text("a.md")
    vault.run("rebuild", "--force")
    assert NOTE not in vault.text("a.md")


def test_other_line_ends_and_a_respelling_are_no_edit(site, vault):
    edit(vault.pages()["b.md"], 'title: "b"', "title: b")
    for name, data in vault.files().items():
        if not name.endswith(".png"):
            (vault.output / name).write_bytes(data.replace(b"\n", b"\r\n"))
    untouched = vault.pages()["c.md"].read_bytes()
    site.routes |= {f"/{name}.html": topic(name, 443) for name in "ab"}
    site.routes["/s.svg"] = SVG * 2
    assert "left as you had them" not in vault.run("update")
    assert "443" in vault.text("a.md")
    assert "443" in vault.text("b.md")
    assert next(vault.output.rglob("s.svg")).read_bytes() == SVG * 2
    assert vault.pages()["c.md"].read_bytes() == untouched


def test_a_page_that_the_user_moved_is_followed(site, vault):
    old, new = vault.pages()["a.md"], vault.output / "Mine/R&D notes.md"
    edit(old)
    new.parent.mkdir()
    old.rename(new)
    citing = new.with_name("Cites.md")
    citing.write_text(f"---\nsource_url: {site.url}b.html\n---\nMine.\n")
    vault.pages()["b.md"].unlink()
    edit(vault.pages()["index.md"], "(a.md)", "(R&D%20notes.md)")
    site.routes |= {f"/{name}.html": topic(name, 443) for name in "ab"}
    vault.run("update", "--merge")
    assert "Use port 443.\n\nThe end.\n" + NOTE in new.read_text()
    assert not old.exists()
    assert "443" not in citing.read_text()
    assert "443" in vault.text("b.md")
    assert "(../../Mine/R&D%20notes.md)" in vault.text("index.md")
    assert "WARNING" not in vault.text("index.md")
    vault.run("check")


def test_edits_outlive_the_address_of_their_page(site, vault):
    site.routes["/b.html"] = topic(
        "b", more=links("a.html") + "<img src=b.png>"
    )
    site.routes["/b.png"] = PNG + b"b"
    vault.run("update", "--merge")
    for name in ("a.md", "b.md"):
        edit(vault.pages()[name])
    site.routes["/"] = page("Home", links("new.html", "c.html", "d.html"))
    site.routes["/new.html"] = topic("a", 443)
    for gone in ("/a.html", "/b.html", "/b.png"):
        del site.routes[gone]
    assert "b.png" not in vault.run("update")
    assert "Use port 443.\n\nThe end.\n" + NOTE in vault.text("new.md")
    assert "a.md" not in vault.pages()
    assert NOTE in vault.text("b.md")
    assert list(vault.output.rglob("b.png"))
    vault.run("check")


@pytest.mark.parametrize("names", ["urls", "titles"])
def test_a_site_that_moves_and_changes_at_once(names, serve, vault):
    def release(folder, port):
        routes = {
            f"/{folder}/{part}/{name}.html": topic(name, port, f"<p>{part}!")
            for part in ("install", "operate")
            for name in "ab"
        }
        return routes | {"/": page("Home", links(*routes))}

    site = serve(routes=release("v1", 80))
    vault.run(site.url, "--merge", "--names", names)
    files = sorted(vault.output.rglob("a*.md"))
    for file in files:
        edit(file, "The end.\n", f"The end.\n\nMine in {file.name}.\n")
    own = files[0].rename(vault.output / "My own name.md")
    site.routes = release("v2", 443)
    assert "0 added, 5 changed, 4 moved, 0 removed" in vault.run("update")
    (other,) = vault.output.glob("markdown/**/a*.md")
    assert (other == files[1]) == (names == "titles")
    for file, part in ((own, "install"), (other, "operate")):
        for words in ("port 443", "Mine in", f"/v2/{part}/a.html"):
            assert words in file.read_text()
    (note,) = vault.output.glob("updates/*.md")
    assert "“80” → “443”, on 4 pages" in note.read_text("utf-8")
    vault.run("check")


def test_edits_from_format_1_are_merged(serve, vault):
    shutil.unpack_archive(PROJECT / "tests/formats/1.tar.xz", vault.root)
    pages = vault.pages()
    for path in pages.values():
        path.write_bytes(path.read_bytes() + NOTE.encode())
    site = serve(SAMPLE_SITE)
    vault.env["http_proxy"] = site.url
    front = (SAMPLE_SITE / "index.html").read_text("utf-8")
    site.routes["/index.html"] = front.replace("</h1>", "</h1><p>News.</p>", 1)
    printed = vault.run("update", "--merge", "--render", "never")
    assert "the new version is" not in printed
    assert "call-out" not in printed
    assert all(NOTE in path.read_text("utf-8") for path in pages.values())
    assert "News." in vault.text("index.md")
    assert ADDRESS in vault.text("index.md")


@pytest.mark.parametrize("was_written", [False, True])
def test_a_merge_that_is_cut_off_is_made_once(was_written, vault, monkeypatch):
    def write_and_die(target, chunks):
        if was_written:
            target.write_bytes(b"".join(chunks))
        raise KeyboardInterrupt

    path, file = "output/a.md", vault.output / "a.md"
    with open_mirror(vault.root, writable=True, create=True) as mirror:
        mirror.db.set_meta("merge", True)
        mirror.writer.write(path, "Use port 80.\n\nThe end.\n")
        edit(file, "80", "8080")
        new = "Use port 443.\n\nThe end.\n\nNew.\n"
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(writer_module, "write_atomically", write_and_die)
            mirror.writer.write(path, new)
        edit(file)
        mirror.writer.write(path, new)
    for once in ("443", "8080", "WARNING", "My note.", "New."):
        assert file.read_text().count(once) == 1


def test_a_file_that_cannot_be_written_stops_no_other(
    site, vault, monkeypatch
):
    def write(target, chunks, write=writer_module.write_atomically):
        if target == held:
            raise PermissionError(errno.EACCES, "Held open")
        write(target, chunks)

    held = vault.pages()["a.md"]
    monkeypatch.setattr(writer_module, "write_atomically", write)
    with open_mirror(vault.root, writable=True) as mirror:
        mirror.db.set_meta("flavor", "obsidian")
        mirror.catalog.touch_all()
        Linker(mirror).link()
        (problem,) = mirror.writer.problems()
        assert mirror.db.column("SELECT key FROM relink") == [
            "",
            f"{site.host}/a.html",
        ]
    assert f"Cannot write {held}: Held open" in problem
    assert "aliases" not in vault.text("a.md")
    assert "aliases" in vault.text("b.md")
    vault.run()
    assert "aliases" in vault.text("a.md")
