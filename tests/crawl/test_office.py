"""A company's PC: its keyboard, its locks, and what must not be stored."""

import base64
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from loguru import logger

from extractor.generators.openapi.description import read_descriptions
from extractor.markdown.pandoc import process
from main import main
from storage.db import database
from tests.support.cli import PNG, PROJECT
from tests.support.server import Reply, links, page, redirect
from utils import files, logs
from utils.config.loading import load_config
from utils.errors import ConfigError, TransientError
from utils.records.events import EventBus
from utils.secrets import Secrets

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="Windows only")


def exclude_from(tmp_path, lines):
    path = tmp_path / "config.yaml"
    path.write_text(f"exclude:\n  {lines}\n", encoding="utf-8")
    return load_config(path)[0].exclude


@pytest.mark.parametrize(
    "line",
    [
        "- 旧\u3000",
        "- \xa0旧",
        "- 旧\u3000# 古い版",
        "- ‘旧’",
        "- “旧”\xa0",
        "[’旧’]",
        "- \u202a旧\u200e",
    ],
)
def test_a_slip_around_a_value_is_mended(line, tmp_path):
    assert exclude_from(tmp_path, line) == ("旧",)


@pytest.mark.parametrize(
    "lines",
    [
        "-\u3000旧",
        "- ‘旧",
        "\u3000- 旧",
        "- a\n  -\u3000旧\n  - b",
        "- a\n    \u3000- 旧",
        "ー 旧",
        "［旧］",
        "[旧、新]",
        "- 旧 ＃ 古い版",
        "- \u3000",
        "\u3000\n  - 旧",
        "\u3000# 古い版\n  - 旧",
        "\u3000[旧, 新]",
        "- \u3000# 旧",
        "‘旧’, ‘新’",
    ],
)
def test_any_other_slip_is_named_with_its_line(lines, tmp_path):
    with pytest.raises(ConfigError, match=r"line \d.*(full-width|straight)"):
        exclude_from(tmp_path, lines)


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ('- "C:\\Users"', "single quotes"),
        ('- "\\bv1"', "single quotes"),
        ("- “a\\\\.b”", "single quotes"),
        ("-a\n  -b", "a space after it"),
        ("- a\n      - b", "the same indent"),
        ("- !/keep/", "needs quotes"),
        ("- a\n\t- b", "not with tabs"),
        ("- a\nflavor：obsidian\nonly: a", "full-width colon"),
    ],
)
def test_a_fault_of_yaml_comes_with_advice(lines, advice, tmp_path):
    with pytest.raises(ConfigError, match=advice):
        exclude_from(tmp_path, lines)


def test_straight_quotes_keep_every_character(tmp_path):
    assert exclude_from(tmp_path, "- '“旧\u3000'") == ("“旧\u3000",)


def test_a_secret_is_stored_nowhere_and_no_script_is_kept(serve, vault):
    key, token = "k3y-AbC123456789", "lit-T0ken-123456"
    svg = '<svg onload="RUN()"><script>RUN()</script><text>Plan</text></svg>'
    image = (
        "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    )
    body = (
        f'<p>Yours is {token} .</p><img alt="plan" src="{image}">'
        "<pre>curl -H <b>k3y</b>-<i>AbC123456789</i> next</pre>"
    )
    site = serve(
        routes={
            "/": page("Home", body + links("r.html")),
            "/r.html": redirect(f"/more.html?v=1&key={key}"),
            f"/more.html?v=1&key={key}": page("More"),
        }
    )
    vault.env["KEY"] = key
    vault.configure(
        headers={"X-Key": "{{ env.KEY }}", "Authorization": f"Bearer {token}"},
        render="never",
    )
    vault.run(site.url)
    vault.run("update")
    paths = (path for path in vault.root.rglob("*") if path.is_file())
    stored = b"".join(path.read_bytes() for path in paths)
    assert key.encode() not in stored and token.encode() not in stored
    assert "curl -H [redacted] next" in vault.text("index.md")
    assert len(vault.pages()) == 2
    (drawing,) = vault.output.rglob("*.svg")
    assert "Plan" in drawing.read_text() and "RUN" not in drawing.read_text()


def test_nor_is_one_that_comes_back_in_a_header(serve, vault):
    key = "k3y-AbC123456789"
    html = {"Content-Type": "text/html"}
    named = {
        "Content-Type": "application/pdf",
        "Content-Disposition": f"attachment; filename={key}.pdf",
    }
    wide = f"<title>Wide</title><h1>Wide</h1><p>Yours is {key} here."
    site = serve(
        routes={
            "/": page("Home", links("r.html", "file", "wide.html")),
            "/robots.txt": Reply(f"Sitemap: /map.xml?key={key}"),
            "/r.html": redirect(f"/more.html#access_token={key}"),
            "/more.html": page("More"),
            "/file": Reply(b"%PDF-1.4", headers=named),
            "/wide.html": Reply(
                wide.encode("utf-16"), headers=html | {"ETag": f'"{key}"'}
            ),
        }
    )
    vault.env["KEY"] = key
    vault.configure(
        headers={"X-Key": "{{ env.KEY }}"},
        download_large_files=True,
        render="never",
    )
    vault.run(site.url)
    paths = (path for path in vault.root.rglob("*") if path.is_file())
    assert not [path for path in paths if key.encode() in path.read_bytes()]
    assert "Yours is" in vault.text("wide.md")
    assert len(list(vault.output.rglob("*.pdf"))) == 1


def test_openapi_is_yaml_1_2():
    text = "info: {a: [ON, OFF, no, 12:30:00, 2026-01-02, 010, 7, true, ~]}"
    captured = f'{{"roots": ["u"], "files": {{"u": "{text}"}}}}'
    (root,) = read_descriptions(captured)
    texts = ["ON", "OFF", "no", "12:30:00", "2026-01-02", "010"]
    assert root["info"]["a"].value == [*texts, 7, True, None]


def test_openapi_keeps_names_and_versions_as_typed():
    text = "info: {version: 1.10, a: {true: 1, null: 2, 1: 3, 1.50: 1.5}}"
    captured = f'{{"roots": ["u"], "files": {{"u": "{text}"}}}}'
    (root,) = read_descriptions(captured)
    assert root["info"]["version"].text == "1.10"
    expected = {"true": 1, "null": 2, "1": 3, "1.50": 1.5}
    assert root["info"]["a"].value == expected


def test_what_pandoc_said_is_passed_on(monkeypatch, tmp_path):
    monkeypatch.setattr(process, "_HERE", tmp_path)
    with pytest.raises(TransientError, match=r"saying: .*cannot open serve"):
        process.PandocWorker().write([])


def test_a_missing_dll_gives_a_sentence(vault, tmp_path):
    (tmp_path / "ada_url.py").write_text(
        "raise ImportError('DLL load failed while importing _ada_wrapper')"
    )
    vault.env["PYTHONPATH"] = os.pathsep.join(map(str, (tmp_path, PROJECT)))
    printed = vault.run("http://127.0.0.1:1/", exit_code=1)
    assert "Visual C++ Redistributable" in printed
    # What `make.py run` starts first must not get in the way.
    vault.run(program=("-m", "crawler.browser.chromium.install"))


def test_a_scanner_that_opens_every_file_stops_nothing(vault, tmp_path):
    def run(*arguments, held="^$", **options):
        program = (PROJECT / "tests/support/scanner.py", held)
        return vault.run(*arguments, program=program, **options)

    def publish(*names, edition):
        shutil.rmtree(source, ignore_errors=True)
        source.mkdir()
        (source / "i.png").write_bytes(PNG + edition.encode())
        (source / "same.png").write_bytes(PNG)
        front = links(*(f"{name}.html" for name in names))
        front += '<img alt="new" src="i.png"><img alt="old" src="same.png">'
        (source / "index.html").write_text(page("Home", front))
        for name in names:
            body = f"<p>Edition {edition} of {name}.</p>"
            (source / f"{name}.html").write_text(page(name.upper(), body))

    source, site = tmp_path / "manual", tmp_path / "site"
    vault.configure(render="never", limits={"max_removed_share": 1})
    publish("a", "b", "c", "d", edition="one")
    run(source, "--merge")
    run("export", "mkdocs", "--to", site)
    with vault.pages()["a.md"].open("a") as file:
        file.write("\nMy note.\n")

    publish("a", "b", "e", edition="two")
    assert "without that log" in run("update", held="events.jsonl|incoming")
    run("rebuild", "--names", "titles")
    (merged,) = vault.output.rglob("A.md")
    assert "Edition two of a.\n\nMy note." in merged.read_text()
    assert "A.md" in run("search", "note")

    printed = run(
        "export", "mkdocs", "--to", site, held=r"\b[ace]\.md$", exit_code=1
    )
    assert printed.count("Cannot write") == 3
    assert editions_in(site) == {"a": "one", "b": "two", "c": "one"}
    run("export", "mkdocs", "--to", site)
    assert editions_in(site) == {"a": "two", "b": "two", "e": "two"}


def editions_in(site):
    return {
        path.stem: found[1]
        for path in site.rglob("*.md")
        if (found := re.search(r"Edition (\w+)", path.read_text("utf-8")))
    }


def refuse(*_, **__):
    raise PermissionError


def test_a_held_partial_file_stops_no_other(monkeypatch, tmp_path):
    (tmp_path / files._PARTIAL).touch()
    monkeypatch.setattr(Path, "unlink", refuse)
    files.write_atomically(tmp_path / "page.md", [b"text"])
    assert (tmp_path / "page.md").read_bytes() == b"text"


def test_a_log_that_cannot_rotate_goes_on(monkeypatch, tmp_path):
    monkeypatch.setattr(logs, "_LOG_BYTES", 50)
    with logs.log_to_files(tmp_path, EventBus(Secrets())):
        for word in ("first", "second"):
            logger.info(word)
        monkeypatch.setattr(os, "rename", refuse)
        logger.info("third")
    assert (tmp_path / "crawler.log").read_text().split()[3::4] == [
        "second",
        "third",
    ]


def test_a_log_goes_on_after_its_drive_was_away(monkeypatch, tmp_path):
    monkeypatch.setattr(logs, "_LOG_BYTES", 50)
    with logs.log_to_files(tmp_path, EventBus(Secrets())):
        logger.info("first")
        with monkeypatch.context() as away:
            away.setattr(os, "rename", Mock(side_effect=OSError))
            logger.info("second")
        logger.info("third")
    assert "third" in (tmp_path / "crawler.log").read_text()


def test_a_network_drive_gets_no_wal(monkeypatch, serve, vault):
    vault.run(serve(routes={"/": page("Home")}).url)
    assert vault.query("PRAGMA journal_mode") == [("wal",)]
    monkeypatch.setattr(database, "is_on_network", lambda _: True)
    database.MetadataDB(database.database_path(vault.root)).close()
    assert vault.query("PRAGMA journal_mode") == [("delete",)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_read_only_copy_can_be_read(serve, vault, capsys):
    vault.run(serve(routes={"/": page("Home")}).url)
    commands = ("status", "check")
    # Once as ourselves, since the other user could import nothing.
    assert not any(main([c, "--dir", str(vault.root)]) for c in commands)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(vault.root, copy := Path(folder, "読取 #1"))
        for path in (copy.parent, *copy.parent.rglob("*")):
            path.chmod(0o555)
        own = os.geteuid()
        # Modes mean nothing to root.
        os.seteuid(own or 65534)
        try:
            codes = [main([each, "--dir", str(copy)]) for each in commands]
        finally:
            os.seteuid(own)
    assert codes == [0, 0], capsys.readouterr()


@on_windows
def test_installed_under_a_japanese_name(serve, vault, tmp_path):
    unneeded = shutil.ignore_patterns("tests", ".*", "output", "data", "demo")
    shutil.copytree(
        PROJECT,
        tmp_path / "山田",
        ignore=unneeded,
        copy_function=shutil.copyfile,
    )
    site = serve(routes={"/": page("Home")})
    vault.run(site.url, program=(tmp_path / "山田/main.py",))
    assert "say of Home" in vault.text("index.md")


@on_windows
def test_a_long_path_and_a_file_that_is_held_open(serve, vault):
    deep = "/".join(["d" * 60] * 4) + "/p.html"
    routes = {"/": page("Home", links("a.html", deep))}
    site = serve(routes=routes | {"/a.html": page("A"), f"/{deep}": page("B")})
    assert "3 pages" in vault.run(site.url)
    with next(vault.output.glob("markdown/*/a.md")).open("rb"):
        printed = vault.run("rebuild", "--flavor", "obsidian", exit_code=1)
    assert "a.md" in printed and "\\\\?" not in printed
    front = next(vault.output.glob("markdown/*/index.md"))
    assert "aliases:" in front.read_text("utf-8")


@on_windows
def test_long_paths_in_a_source_and_in_an_export(vault, tmp_path):
    deep = Path(*["d" * 60] * 4)
    source = files.long_path(tmp_path / "manual")
    (source / deep).mkdir(parents=True)
    (source / "index.html").write_text(page("Home"))
    (source / deep / "p.html").write_text(page("B", "<pre>\\?\\d</pre>"))
    assert "2 pages" in vault.run(tmp_path / "manual")
    (hit,) = json.loads(vault.run("search", "\\?\\d", "--json"))
    assert "\\?\\d" in hit["excerpt"]
    vault.run("export", "mkdocs", "--to", tmp_path / "site")
    assert len(list(files.long_path(tmp_path / "site").rglob("p.md"))) == 1
    vault.run("export", "rag", "--to", vault.output / "in", exit_code=2)


@on_windows
def test_a_copy_of_a_page_is_not_taken_for_the_page(serve, vault):
    vault.run(serve(routes={"/": page("Home")}).url, "--obsidian")
    (front,) = vault.output.glob("markdown/**/*.md")
    shutil.copy(front, vault.output / "Mine.md")
    vault.run("rebuild")
    assert "Mine" not in (vault.output / "SUMMARY.md").read_text("utf-8")
