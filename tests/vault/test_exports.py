"""What every export owes the user, and the files of Docusaurus."""

import json
import re

import lxml.html
import pytest
import yaml

from tests.support.server import page
from tests.vault.awkward import SITE_NAME, TITLES
from tests.vault.sites import built, files, shown

STEPS = ("Drain the tank", "Open the lid")
LINKS = "".join(f'<li><a href="#s{n}">{s}</a>' for n, s in enumerate(STEPS))
SECTIONS = "".join(
    f'<h2 id="s{n}">{s}</h2><p>Step {n} takes a minute.</p>'
    for n, s in enumerate(STEPS)
)
# Lists that link to the page's headings, and are no table of contents.
LISTS = {
    "introduced": f"<p>Do these in order:</p><ol>{LINKS}</ol>{SECTIONS}",
    "last": f"{SECTIONS}<h2>Summary</h2><ul>{LINKS}</ul>",
    "chosen": f"<p><b>Contents</b></p><ul>{LINKS}</ul>{SECTIONS}<h2>Dry</h2>",
}


def letters(text):
    return re.sub(r"[\W_]+", "", text)


def test_each_export_holds_the_text_of_the_vault(serve, vault, command):
    menu = "".join(f'<a href="{name}.html">{name}</a> ' for name in LISTS)
    routes = {f"/{name}.html": page(name, x) for name, x in LISTS.items()}
    routes["/"] = page("Cleaning", f"<p>Read all of these: {menu}</p>")
    vault.run(serve(routes=routes).url, "--render", "never")
    site = built(vault)
    command(vault, "export", "docusaurus")
    command(vault, "export", "rag")
    exports = vault.root / "exports"
    lines = (exports / "rag/chunks.jsonl").read_bytes().splitlines()
    chunks = [*map(json.loads, lines)]
    for name in LISTS:
        file = vault.pages()[f"{name}.md"]
        path = file.relative_to(vault.output)
        wanted = letters(shown(file.read_text("utf-8")).text_content())
        assert wanted.count("Openthelid") == 2
        html = lxml.html.parse(site / path.with_suffix(".html"))
        markdown = (exports / "docusaurus/docs" / path).read_text("utf-8")
        text = "".join(c["text"] for c in chunks if c["title"] == name)
        assert wanted in letters(html.xpath("string(//article)"))
        assert wanted in letters(shown(markdown).text_content())
        assert wanted == letters(re.sub(r"(?m)^\d\. ", "", text))


def test_without_a_folder_the_project_goes_beside_the_vault(
    copy_of, command, tmp_path
):
    vault = copy_of("awkward")
    before = vault.files()
    command(vault, "export", "rag")
    command(vault, "export", "rag", "--to", str(tmp_path / "named"))
    assert files(vault.root / "exports/rag") == files(tmp_path / "named")
    assert vault.files() == before


def test_only_exports_one_manual_whose_links_to_others_go_to_the_site(
    copy_of, command
):
    vault = copy_of("sample")
    command(vault, "export", "mkdocs")
    command(vault, "export", "mkdocs", "--only", "スクリプト開発")
    docs = files(vault.root / "exports/mkdocs/docs")
    assert all("script_guide" in path for path in docs if "/" in path)
    assert "# スクリプト開発" in docs["index.md"].decode()
    assert re.search(
        rb"\(http://\S+/kmp_setup_guide/", b"".join(docs.values())
    )
    assert "セットアップガイド" in command(vault, "status")


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("awkward", ["hugo"], "Choose from mkdocs, docusaurus, rag"),
        ("awkward", ["rag", "--chunk-size", "3"], "at least 20"),
        ("awkward", ["rag", "--only", "nothing"], "No mirrored manual"),
    ],
)
def test_what_cannot_work_is_refused(name, words, message, copy_of, command):
    assert message in command(copy_of(name), "export", *words, exit_code=2)


def test_docusaurus_gets_each_page_once_under_its_title(copy_of, command):
    vault = copy_of("awkward")
    command(vault, "export", "docusaurus")
    project = vault.root / "exports/docusaurus"
    items = json.loads((project / "sidebars.json").read_bytes())["docs"]
    labels = []
    for item in items:
        items += item.get("items", [])
        assert (project / f"docs/{item.get('link', item)['id']}.md").is_file()
        labels.append(item["label"])
    titles = (" ".join(title.split()) for title in TITLES.values())
    assert sorted(labels) == sorted([SITE_NAME, *titles])
    config = (project / "docusaurus.config.mjs").read_text("utf-8")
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
    project = vault.root / "exports/mkdocs"
    text = (project / "mkdocs.yml").read_text(encoding="utf-8")
    config = yaml.load(text, yaml.BaseLoader)
    assert config["theme"]["language"] == language
    assert ("math.js" in config["extra_javascript"]) == has_math
    assert (project / "mkdocs-theme/math.js").exists() == has_math
