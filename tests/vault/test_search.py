"""The `search` command."""

import json
import os
import re
import sqlite3
import sys
from contextlib import closing
from io import BytesIO, TextIOWrapper

import pytest

from main import main
from tests.support.server import links, page
from tests.vault.handbook import STEPS, VARIANTS


@pytest.fixture(scope="module")
def shared(shared_copy_of):
    return shared_copy_of("handbook")


@pytest.fixture
def search(capsys):
    def run(vault, *words):
        assert not main(["--dir", str(vault.root), "--json", "search", *words])
        return json.loads(capsys.readouterr().out)

    return run


def line_of(vault, hit):
    text = (vault.output / hit["path"]).read_text("utf-8-sig")
    return text.split("\n")[hit["line"] - 1]


def names(hits):
    return [hit["path"].rpartition("/")[2] for hit in hits]


@pytest.mark.parametrize(
    ("typed", "heading", "on_the_line"),
    [
        ("排他", "SQLで検索する", "排他制御"),
        ("他", "SQLで検索する", "排他制御"),
        ("bysqlfile", "SQLで検索する", "findAllBySqlFile"),
        ("ＦｉｎｄＡｌｌ", "SQLで検索する", "findAllBySqlFile"),
        ("ndAllBySq", "SQLで検索する", "findAllBySqlFile"),
        ("-->", "文字コード", "A-->B"),
        ("List<String>", "SQLで検索する", "List<String>"),
        ("csvファイル", "文字コード", "ＣＳＶ"),
        ("バッチ", "文字コード", "ﾊﾞｯﾁ"),
        ("A-->B", "文字コード", "A-->B"),
        ("ユニバーサルDAO", "ユニバーサルDAO", "# ユニバーサルDAO"),
        ("ユニバーサル dao", "ユニバーサルDAO", "# ユニバーサルDAO"),
        ("文字コード", "文字コード", "## 文字コード"),
        ("put", "put(String key)", "## `put("),
        ("Cache#put", "put(String key)", "## `put("),
        ("Queue.take", "take(int count)", "take("),
        ("Queue.take()", "take(int count)", "take("),
        ("Set<String>", "keys()", "Set<java"),
        ("log", "Class Cache", "the log"),
        ("東京都", "所在地", "東京都"),
        ("may put many", "よくある質問", "may **put** many"),
    ],
)
def test_the_first_hit(typed, heading, on_the_line, shared, search):
    hit = search(shared, "--", typed)[0]
    assert hit["heading_path"][-1] == heading
    assert on_the_line in line_of(shared, hit)


@pytest.mark.parametrize(
    ("typed", "page"),
    [
        ("排他制御を自分で実装したい", "dao.md"),
        ("本社はどこにありますか？", "city.md"),
        ("キューの先頭の要素を取り出すには", "queue.md"),
        ("How do I remove a value from the caches?", "map.md"),
    ],
)
def test_a_sentence_finds_its_page(typed, page, shared, search):
    assert names(search(shared, *typed.split()))[0] == page


def test_spelling_variants_match_fully_in_both_directions(copy_of, search):
    vault = copy_of("handbook")
    for at, (one, other) in enumerate(VARIANTS):
        (vault.output / f"{at}a.md").write_text(f"その {one} を", "utf-8")
        (vault.output / f"{at}b.md").write_text(f"この {other} は", "utf-8")
    for at, pair in enumerate(VARIANTS):
        for typed in pair:
            full = [hit for hit in search(vault, typed) if not hit["partial"]]
            assert sorted(names(full)) == [f"{at}a.md", f"{at}b.md"], typed


def test_a_word_as_typed_comes_before_its_other_forms(copy_of, search):
    vault = copy_of("handbook")
    (vault.output / "a.md").write_text("# Redirect\n\nRedirect it, redirect.")
    (vault.output / "b.md").write_text("Words. " * 99 + "REDIRECTION")
    assert names(search(vault, "redirection")) == ["b.md", "a.md"]


def test_a_partial_match_is_told(shared, search, command):
    assert "only a part" in command(shared, "search", "33.0.findAllBySqlFile")
    assert "part" not in command(shared, "search", "findAllBySqlFile")
    hits = search(shared, "本社", "東京")
    assert (names(hits)[0], hits[0]["partial"]) == ("city.md", False)
    assert all(hit["partial"] for hit in hits[1:])
    assert search(shared, "クオッカ") == search(shared, "quokka") == []


def test_many_files_are_read_by_several_processes(
    copy_of, search, monkeypatch
):
    vault = copy_of("handbook")
    monkeypatch.setattr("storage.search.preparing._MANY_FILES", 20)
    assert len(set(names(search(vault, "共通の作業")))) == STEPS


def test_a_hit_says_where_it_is_in_the_vault_and_on_the_site(
    shared, search, command
):
    (hit,) = search(shared, "排他制御")
    fields = "path line title heading_path source_url excerpt partial"
    assert [*hit] == [*fields.split(), "manual", "edition", "by_user"]
    assert hit["title"] == "ユニバーサルDAO"
    assert hit["heading_path"] == ["ユニバーサルDAO", "SQLで検索する"]
    assert hit["source_url"].endswith("/dao.html#sql")
    assert command(shared, "search", "排他制御") == (
        f"{shared.output / hit['path']}:{hit['line']}: "
        f"ユニバーサルDAO > SQLで検索する [手引き]\n    {hit['excerpt']}\n"
    )
    assert hit["excerpt"].startswith("排他制御は自動で行われる。")


def test_every_page_is_found_and_a_limit_is_told(shared, search, command):
    assert len(set(names(search(shared, "共通の作業")))) == STEPS
    assert names(search(shared, "東京都")) == ["city.md"]
    assert names(search(shared, "排他", "バッチ")) == ["dao.md"] * 2
    printed = command(shared, "search", "作業", "--limit", "2")
    assert printed.count(".md:") == 2
    assert "--limit" in printed


@pytest.mark.parametrize(
    "typed", ['"', "*", "NEAR(ab", "names: x", "'; --", "\x01", "\udc80", "¨"]
)
def test_no_query_is_syntax(typed, shared, search):
    assert all(hit["partial"] for hit in search(shared, "--", f"{typed}zzz"))
    assert isinstance(search(shared, "--", typed), list)


def test_the_index_follows_what_the_user_writes(copy_of, search):
    vault = copy_of("handbook")
    page, note = vault.pages()["city.md"], vault.output / "メモ/私の.md"
    assert search(vault, "要確認") == []
    page.write_text(
        page.read_text("utf-8").replace("本社", "要確認。\n\n支社"), "utf-8"
    )
    note.parent.mkdir()
    text = "---\ntags:\n  - 宿題\nbad: [\n---\n\n要確認 List<Item>\n"
    note.write_text(text, "utf-8-sig", newline="\r\n")

    hits = {hit["title"]: hit for hit in search(vault, "要確認")}
    assert hits.keys() == {"所在地", "私の"}
    assert all("要確認" in line_of(vault, hit) for hit in hits.values())
    assert hits["私の"]["source_url"] is None
    for typed in ("宿題", "List<Item>", "支社"):
        assert typed in line_of(vault, *search(vault, typed))
    assert search(vault, "本社") == []
    note.rename(note.with_name("new.md"))
    page.unlink()
    assert names(search(vault, "要確認")) == ["new.md"]


def test_the_user_s_words_are_found_anywhere_and_marked(
    copy_of, search, command
):
    vault = copy_of("handbook")
    files = ["updates/Our rollout.md", "assets/About.md", "a/index.md"]
    for name in (*files, "index.md", "SUMMARY.md"):
        (file := vault.output / name).parent.mkdir(exist_ok=True)
        with file.open("a", encoding="utf-8") as note:
            note.write("\nAsk about the quokka.\n")
    page = vault.pages()["city.md"]
    text = page.read_text("utf-8")
    text = text.replace("---\n", "---\nowner: wombat\naliases: [numbat]\n", 1)
    text = re.sub(".*東京都.*", r"\g<0>\n\nAsk about the quokka.", text)
    page.write_text(text, "utf-8")

    hits = search(vault, "quokka")
    assert len(hits) == len(files) + 3
    hits += [*search(vault, "wombat"), *search(vault, "numbat")]
    assert len(hits) == len(files) + 5
    assert {(hit["by_user"], hit["source_url"]) for hit in hits} == {
        (True, None)
    }
    assert "(your note)" in command(vault, "search", "wombat")
    (hit,) = search(vault, "東京都")
    assert hit["source_url"]
    assert not hit["by_user"]
    assert "quokka" not in hit["excerpt"]
    assert not any(hit["by_user"] for hit in search(vault, "所在地"))


def test_only_the_named_manuals_are_searched(serve, vault, search):
    routes = {"/": page("Portal", links("pump/", "valve/"))}
    for name in ("pump", "valve"):
        sheet = '<link rel="stylesheet" href="a.css">'
        text = f"<p>Drain the {name} first.</p>"
        routes[f"/{name}/"] = page(f"The {name} guide 第2版", text, sheet)
    vault.run(serve(routes=routes).url)
    assert len(search(vault, "drain")) == 2
    for typed in ("drain", "How do I drain a pump first?"):
        (hit,) = search(vault, typed, "--only", "VALVE")
        assert (hit["manual"], hit["edition"]) == (
            "The valve guide 第2版",
            "第2版",
        )
    assert "No mirrored manual" in vault.run(
        "search", "drain", "--only", "boiler", exit_code=2
    )


def test_old_text_in_the_note_of_an_update_is_not_found(copy_of, search):
    vault = copy_of("handbook")
    note = vault.output / "updates/2026-01-01-000000.md"
    note.parent.mkdir()
    note.write_text("“本社は大阪府” → “本社は東京都”", "utf-8")
    assert names(search(vault, "本社")) == ["city.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="names are bytes there")
def test_a_file_name_in_another_encoding(copy_of, search):
    vault = copy_of("handbook")
    note = vault.output / os.fsdecode("メモ.md".encode("cp932"))
    note.write_text("要確認", "utf-8")
    assert [hit["excerpt"] for hit in search(vault, "要確認")] == ["要確認"]


def test_a_damaged_or_foreign_index_is_made_again(copy_of, search):
    vault = copy_of("handbook")
    index = vault.root / "data/search.db"
    expected = search(vault, "排他")
    with closing(sqlite3.connect(index)) as db:
        db.executescript("DROP TABLE terms; PRAGMA user_version = 1")
    assert search(vault, "排他") == expected
    index.write_bytes(b"damaged" * 1000)
    assert search(vault, "排他") == expected


def test_json_is_whole_in_a_terminal_that_lacks_its_letters(
    shared, monkeypatch
):
    out = TextIOWrapper(BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", out)
    main(["search", "排他", "--json", "--dir", str(shared.root)])
    assert json.loads(out.buffer.getvalue())[0]["title"] == "ユニバーサルDAO"


def test_the_note_for_assistants_has_no_word_of_the_site(handbook, awkward):
    note = handbook.files()["AGENTS.md"]
    assert note == awkward.files()["AGENTS.md"]
    assert b"main.py search" in note
