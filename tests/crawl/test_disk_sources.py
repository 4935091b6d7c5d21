"""A folder, an archive or one page in the place of a site."""

import os
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import pytest

from crawler.disk.hosts import host_for
from crawler.disk.source import DiskSource
from extractor.generators import BUILTIN_PROFILES
from tests.support.cli import PNG, Vault
from tests.support.server import links, page
from utils.config.settings import Limits
from utils.errors import ConfigError


class JapaneseMember(zipfile.ZipInfo):
    """As Japanese Windows stores a name: in CP932, with no flag."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp932"), self.flag_bits


needs_links = pytest.mark.skipif(os.name == "nt", reason="makes symlinks")


def write_zip(path, members, member=zipfile.ZipInfo):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(member(name), data, zipfile.ZIP_DEFLATED)
    return path


def write_folder(path, members):
    for name, data in members.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data if data is PNG else data.encode())
    return path


def open_source(path, **limits):
    return DiskSource(path, Limits(**limits), ())


def pages_of(source):
    return dict(source.pages(BUILTIN_PROFILES))


MANUAL = {
    "index.html": page("Home", links("表/ソース.html#x", "Guide", "book.pdf")),
    "表/ソース.html": page("Source", "<img src=../IMG/p.PNG alt=P><hr id=x>"),
    "guide/default.htm": page("Guide"),
    "lone #1 100%.html": page("Lone"),
    "img/p.png": PNG,
    "book.pdf": "%PDF-1.4",
}


def test_a_zip_gives_what_its_folder_gives_and_follows_releases(tmp_path):
    folder = Vault(tmp_path / "from-folder")
    folder.run(write_folder(tmp_path / "kumo", MANUAL).as_uri())
    assert set(folder.pages()) == {
        "index.md",
        "表/ソース.md",
        "guide/default.md",
        "lone _231 100_25.md",
    }
    assert 'source_url: "http://kumo.localhost/"' in folder.text("index.md")
    assert "assets/kumo.localhost/img/p.png" in folder.text("表/ソース.md")
    assert "assets/kumo.localhost/book.pdf" in folder.files()
    assert not any(bytes(tmp_path) in data for data in folder.files().values())

    def release(number, members):
        wrapped = {f"kumo-{number}/{n}": data for n, data in members.items()}
        wrapped["README.txt"] = "Unpack me."
        path = tmp_path / f"kumo-{number}.zip"
        return write_zip(path, wrapped, JapaneseMember)

    vault = Vault(tmp_path / "from-zip")
    vault.run(old := release("1.0", MANUAL))
    assert vault.files() == folder.files()

    with vault.pages()["guide/default.md"].open("a") as file:
        file.write("\nMy own note.\n")
    old.unlink()
    assert "update PATH" in vault.run("update", exit_code=2)
    members = MANUAL | {"index.html": page("Home 2"), "new.html": page("New")}
    del members["lone #1 100%.html"]
    printed = vault.run("update", release("2.0", members))
    assert "1 added, 1 changed, 0 moved, 1 removed" in printed
    assert "My own note." in vault.text("guide/default.md")


def test_files_beside_the_pages_folder_change_no_address(tmp_path):
    names = ["v2/html/a.html", "v2/html/p.png", "v2/img/q.png", "news.pdf"]
    members = dict.fromkeys(names, PNG)
    source = open_source(write_zip(tmp_path / "a.zip", members))
    assert list(pages_of(source)) == ["/a.html"]
    assert source.find("/img/q.png") == ("img/q.png", True)
    assert source.find("/news.pdf") == ("news.pdf", True)
    assert source.find("/html/a.html") == ("a.html", False)
    members["v2/p.png"] = b"another picture"
    source = open_source(write_zip(tmp_path / "b.zip", members))
    assert list(pages_of(source)) == ["/html/a.html"]


@needs_links
def test_nothing_outside_the_source_is_read(serve, vault, tmp_path):
    site = serve(routes={"/p.png": PNG})
    secret = write_folder(tmp_path / "out", {"s.html": page("Top secret")})
    ways = ("../out/s.html", "..%2fout%2fs.html", "link.html", "in/s.html")
    body = links(*ways, (secret / "s.html").as_uri())
    body += f"<img src={site.url}p.png alt=P>"
    source = write_folder(tmp_path / "docs", {"a.html": page("A", body)})
    (source / "link.html").symlink_to(secret / "s.html")
    (source / "in").symlink_to(secret)
    os.mkfifo(source / "pipe.html")
    assert "leads out of the source" in vault.run(source)
    assert set(vault.pages()) == {"a.md"}
    assert site.log == []
    assert "either web sites or" in vault.run(site.url, exit_code=2)


@pytest.mark.skipif(os.name == "nt", reason="it names a share there")
def test_a_file_url_may_have_a_fourth_slash(vault, tmp_path):
    source = write_folder(tmp_path / "docs", {"a.html": page("A")})
    assert "1 manual" in vault.run("list", f"file:///{source}")


def test_list_refuses_a_bad_archive_at_once(vault, tmp_path):
    (tmp_path / "bad.zip").write_text("junk")
    [line] = vault.run("list", tmp_path / "bad.zip", exit_code=2).splitlines()
    assert "is not a folder" in line


def test_members_that_point_elsewhere_are_left_out(tmp_path):
    names = ["../up.html", "/root.html", "C:\\drive.html", "a\\..\\..\\b.html"]
    path = write_zip(tmp_path / "a.zip", dict.fromkeys(names, page("Out")))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("sub\\ok.html", page("In"))
        archive.writestr("top.html", page("In"))
        link = zipfile.ZipInfo("link.html")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "../s.html")
    assert list(pages_of(open_source(path))) == ["/top.html", "/sub/ok.html"]


@needs_links
def test_one_page_brings_its_images_and_nothing_else(tmp_path):
    names = ["a.html", "b.html", "notes.txt", "a_files/p.png", "a_files/q"]
    folder = write_folder(tmp_path / "in", dict.fromkeys(names, PNG))
    (tmp_path / "out.png").write_bytes(PNG)
    (folder / "link.png").symlink_to(tmp_path / "out.png")
    source = open_source(folder / "a.html")
    assert source.find("/") == ("a.html", False)
    assert source.find("/a_files/p.png") == ("a_files/p.png", True)
    assert source.find("/a_files/q") == ("a_files/q", True)
    for path in ("/b.html", "/notes.txt", "/link.png", "/..%2Fout.png"):
        assert source.find(path) == ("", False)


def test_a_front_page_alone_gets_advice_that_fits(vault, tmp_path):
    members = {
        "index.html": page("Home", links("a.html")),
        "a.html": page("A"),
    }
    printed = vault.run(write_folder(tmp_path / "in", members) / "index.html")
    assert "name the file's folder" in printed
    assert "login" not in printed


def test_a_generator_is_spared_its_listings_as_on_the_web(tmp_path):
    names = ["api/element-list", "api/p/class-use/A.html", "class-use/a.html"]
    members = dict.fromkeys(names, "") | {
        "_static/macros.html": "{% macro head() %}",
        "_static/demo.html": page("Tags such as {% if %}"),
    }
    assert pages_of(open_source(write_folder(tmp_path, members))) == {
        "/_static/macros.html": True,
        "/_static/demo.html": False,
        "/class-use/a.html": False,
        "/api/p/class-use/A.html": True,
    }


@pytest.mark.parametrize(
    "members, limits, words",
    [
        ({"a.html": bytes(101 << 20)}, {}, "max_archive_ratio"),
        ({"a.html": bytes(2 << 20)}, {"max_archive_mib": 1}, "archive_mib"),
        ({"a.html": "", "b": ""}, {"max_archive_files": 1}, "archive_files"),
        ({"A.class": ""}, {}, "holds no HTML page"),
    ],
    ids=["ratio", "size", "files", "no page"],
)
def test_an_unfit_archive_is_refused(members, limits, words, tmp_path):
    with pytest.raises(ConfigError, match=words):
        open_source(write_zip(tmp_path / "a.jar", members), **limits)


def test_a_broken_archive_is_named(vault, tmp_path):
    whole = write_zip(tmp_path / "whole.zip", MANUAL)
    cut = Path(shutil.copy(whole, tmp_path / "cut.zip"))
    cut.write_bytes(whole.read_bytes()[:-100])
    assert "whole zip or jar" in vault.run(cut, exit_code=2)
    assert not vault.root.exists()


def test_a_source_is_named_without_its_version():
    jar = Path("commons-lang3-3.14.0-javadoc.jar")
    assert host_for(jar) == "commons-lang3-javadoc.localhost"
    assert host_for(Path("手引_2025年版.zip"), ["manual.localhost"]) == (
        "manual-2.localhost"
    )
    assert host_for(Path("log4j_Ver2.zip")) == "log4j.localhost"


def test_each_of_several_sources_follows_its_own_release(vault, tmp_path):
    def release(name, text):
        members = {"a.html": page("A", text), "top.htm": page(name[:2])}
        members["top.htm"] += links("a.html")
        return write_zip(tmp_path / name, members)

    vault.run(release("設定_2025.zip", "One"), release("運用_2025.zip", "Two"))
    printed = vault.run("update", release("移行_2025.zip", ""), exit_code=2)
    assert "does not tell which source" in printed
    vault.run("update", release("運用_２０２６.zip", "Three"))
    assert [each["url"] for each in vault.report()["changed"]] == [
        "http://manual-2.localhost/a.html"
    ]
    # With no index.html, the page that links to the others is the front.
    assert "運用: 2 pages" in vault.run("status")
    assert b"\n- [%s]" % "運用".encode() in vault.files()["index.md"]


@pytest.mark.parametrize(
    "encoding, name",
    [
        ("gbk", "安装"),
        ("cp850", "Übersicht"),
        ("cp949", "설치"),
        ("cp932", "ｿﾌﾄ"),
    ],
)
@pytest.mark.parametrize("field", ["right", "stale", "none"])
def test_names_in_a_code_page(encoding, name, field, tmp_path):
    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    def member(filename):
        made = Member(filename)
        stored = filename if field == "right" else "former.html"
        data = struct.pack("<BL", 1, zlib.crc32(stored.encode(encoding)))
        data += stored.encode()
        if field != "none":
            made.extra = struct.pack("<HH", 0x7075, len(data)) + data
        return made

    # With the field, a page needs no link to get its name.
    front = page("Manual", "" if field == "right" else links(f"{name}.html"))
    members = {"index.html": front, f"{name}.html": page("Setup")}
    source = open_source(write_zip(tmp_path / "m.zip", members, member))
    assert source.open(f"{name}.html")
