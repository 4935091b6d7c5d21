"""What every export owes the user, and the files of Docusaurus."""

import json

import pytest
import yaml

from tests.support.server import page
from tests.vault.awkward import SITE_NAME, TITLES

FILES = {
    "mkdocs": ["mkdocs.yml", "mkdocs-nav.yml", "mkdocs-theme/mirror.css"],
    "docusaurus": ["docusaurus.config.mjs", "sidebars.json", "package.json"],
    "rag": ["output/llms.txt", "output/llms-full.txt", "output/chunks.jsonl"],
}


def contents(folder, names):
    return {(folder / name).read_text(encoding="utf-8") for name in names}


@pytest.mark.parametrize(("format", "names"), FILES.items())
def test_a_changed_file_stays_until_forced(format, names, copy_of, command):
    vault = copy_of("awkward")
    command(vault, "export", format)
    ours = contents(vault.root, names)
    for name in names:
        (vault.root / name).write_text("mine")
    printed = command(vault, "export", format)
    assert all(f"Kept your {name}" in printed for name in names)
    assert contents(vault.root, names) == {"mine"}

    command(vault, "export", format, "--force")
    assert contents(vault.root, names) == ours
    (backups,) = (vault.root / "data/replaced").iterdir()
    assert contents(backups, names) == {"mine"}


@pytest.mark.parametrize(("format", "names"), FILES.items())
def test_a_file_that_was_there_first_stays(format, names, copy_of, command):
    vault = copy_of("awkward")
    for name in names:
        (vault.root / name).parent.mkdir(exist_ok=True)
        (vault.root / name).write_text("mine")
    printed = command(vault, "export", format, "--force")
    assert contents(vault.root, names) == {"mine"}
    for name in names:
        ours = vault.root / "data/conflicts" / name
        assert str(ours) in printed
        assert ours.stat().st_size > len("mine")


@pytest.mark.parametrize(("format", "names"), FILES.items())
def test_the_list_of_pages_follows_the_disk_beside_an_edited_file(
    format, names, copy_of, command
):
    vault = copy_of("awkward")
    command(vault, "export", format)
    edited, listing = (vault.root / name for name in names[:2])
    assert "01-intro" in listing.read_text(encoding="utf-8")
    edited.write_text("mine")
    vault.pages()["01-intro.md"].unlink()
    assert "01-intro.md, which is missing" in command(vault, "export", format)
    assert "01-intro" not in listing.read_text(encoding="utf-8")
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("awkward", ["hugo"], "Choose from mkdocs, docusaurus, rag"),
        ("awkward", ["rag", "--chunk-size", "3"], "at least 20"),
        ("awkward_obsidian", ["mkdocs"], "rebuild --flavor portable"),
    ],
)
def test_what_cannot_work_is_refused(name, words, message, copy_of, command):
    assert message in command(copy_of(name), "export", *words, exit_code=2)


def test_docusaurus_gets_each_page_once_under_its_title(copy_of, command):
    vault = copy_of("awkward")
    command(vault, "export", "docusaurus")
    items = json.loads((vault.root / "sidebars.json").read_bytes())["docs"]
    labels = []
    for item in items:
        items += item.get("items", [])
        assert (vault.output / f"{item.get('link', item)['id']}.md").is_file()
        labels.append(item["label"])
    titles = (" ".join(title.split()) for title in TITLES.values())
    assert sorted(labels) == sorted(["Index", SITE_NAME, *titles])
    config = (vault.root / "docusaurus.config.mjs").read_text("utf-8")
    assert f"const title = {json.dumps(SITE_NAME)};" in config


@pytest.mark.parametrize(
    ("title", "declared", "body", "language", "has_math"),
    [
        ("はじめに", "en", "<p>$5 or $10</p>", "ja", False),
        ("Olá", "pt_br", '<span class="math">\\(x^2\\)</span>', "pt-BR", True),
        ("nuqneH", "tlh", "", "en", False),
    ],
)
def test_mkdocs_gets_a_language_it_knows_and_math_where_there_is_any(
    title, declared, body, language, has_math, serve, vault, command
):
    html = page(title, body).replace('lang="en"', f'lang="{declared}"')
    vault.run(serve(routes={"/": html}).url)
    command(vault, "export", "mkdocs")
    text = (vault.root / "mkdocs.yml").read_text(encoding="utf-8")
    config = yaml.load(text, yaml.BaseLoader)
    assert config["theme"]["language"] == language
    assert ("extra_javascript" in config) == has_math
    assert (vault.root / "mkdocs-theme/math.js").exists() == has_math
