"""`export FORMAT --to DIR`: what the folder holds, and what it never does."""

import json
import sys

import pytest

from storage.exports import folder as folder_module
from storage.exports.formats import FORMATS
from tests.support.cli import Vault
from tests.vault.handbook import routes
from tests.vault.sites import files


def times(folder):
    return {name: (folder / name).stat().st_mtime_ns for name in files(folder)}


@pytest.fixture
def export(command, tmp_path):
    def run(vault, *words, format="mkdocs", to="project", **options):
        words = (format, "--to", str(tmp_path / to), *words)
        return command(vault, "export", *words, **options)

    return run


def test_an_annotated_obsidian_vault_gives_the_sites_own_text(
    copy_of, sample, export, tmp_path
):
    vault = copy_of("sample_obsidian")
    vault.run("rebuild", "--names", "titles")
    first, second, *_ = sorted(vault.output.glob("markdown/*/**/*.md"))
    first.write_text(first.read_text("utf-8") + "\nPRIVATE\n", "utf-8")
    second.rename(vault.output / "PRIVATE.md")
    vault.run()
    before = vault.files(), vault.query("SELECT * FROM compiled_pages")

    for format in FORMATS:
        printed = export(vault, format=format, to=format)
        assert ("Converting" in printed) == (format == "mkdocs")
        export(sample, format=format, to=f"portable-{format}")
        exported = files(tmp_path / format)
        assert exported == files(tmp_path / f"portable-{format}")
        assert not any(b"PRIVATE" in data for data in exported.values())
    assert (
        vault.files(),
        vault.query("SELECT * FROM compiled_pages"),
    ) == before
    assets = {name for name in before[0] if name.startswith("assets/")}
    assert assets
    assert assets <= files(tmp_path / "mkdocs/docs").keys()
    for line in (tmp_path / "rag/chunks.jsonl").read_bytes().splitlines():
        assert (tmp_path / "rag" / json.loads(line)["path"]).is_file()


def test_a_second_export_touches_only_what_changed(
    serve, vault, export, tmp_path
):
    site, project = serve(routes=routes()), tmp_path / "project"
    vault.run(site.url, "--render", "never")
    export(vault)
    (project / "README.md").write_text("the team's")
    nav = project / "mkdocs.yml"
    nav.write_bytes(nav.read_bytes().replace(b"\n", b"\r\n"))
    before = times(project)
    assert "0 written, 0 removed" in export(vault)
    assert times(project) == before

    site.routes["/city.html"] = site.routes["/city.html"].replace("本", "支")
    del site.routes["/map.html"]
    vault.run("update")
    assert "Kept" not in export(vault)
    changed = {name for name, _ in before.items() ^ times(project).items()}
    assert {name.rpartition("/")[2] for name in changed} == {
        ".docs2vault-export",
        "mkdocs-nav.yml",
        "index.md",
        "city.md",
        "map.md",
    }
    assert not [*project.rglob("map.md")]


def test_an_edited_file_stays_until_forced(copy_of, export, tmp_path):
    vault, config = copy_of("awkward"), tmp_path / "project/mkdocs.yml"
    export(vault)
    ours = config.read_bytes()
    config.write_text("mine")
    assert "Kept your mkdocs.yml" in export(vault)
    assert config.read_text() == "mine"
    export(vault, "--force")
    assert config.read_bytes() == ours
    (backup,) = vault.root.glob("data/replaced/*/mkdocs.yml")
    assert backup.read_text() == "mine"


def test_an_interrupted_export_is_finished_by_the_next(
    copy_of, export, tmp_path, monkeypatch
):
    vault, write = copy_of("awkward"), folder_module.write_atomically
    written = []

    def interrupted(*arguments):
        written.append(write(*arguments))
        if len(written) == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(folder_module, "write_atomically", interrupted)
    export(vault, exit_code=130)
    assert "Kept" not in export(vault)
    export(vault, to="whole")
    assert files(tmp_path / "project") == files(tmp_path / "whole")


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("busy", "holds other things, such as notes.txt"),
        ("busy/notes.txt", "is a file"),
        ("rag", "holds an export for rag"),
        ("mirror", "holds other things"),
        ("mirror/output/site", "outside"),
    ],
)
def test_a_folder_with_other_things_is_refused(
    to, message, copy_of, export, tmp_path
):
    vault = copy_of("awkward")
    (tmp_path / "busy").mkdir()
    (tmp_path / "busy/notes.txt").write_text("mine")
    export(vault, format="rag", to="rag")
    before = files(tmp_path).keys()
    assert message in export(vault, "--force", to=to, exit_code=2)
    assert files(tmp_path).keys() == before


def test_the_export_of_another_site_is_replaced_only_by_force(
    copy_of, export, tmp_path
):
    source, project = tmp_path / "手引き", tmp_path / "project"
    source.mkdir()
    (source / "index.html").write_text(routes()["/city.html"], "utf-8")
    other = Vault(tmp_path / "other")
    other.run(str(source), "--render", "never")
    export(copy_of("awkward"))
    before = files(project)
    assert "another mirror" in export(other, exit_code=2)
    assert files(project) == before

    export(other, "--force")
    (page,) = project.glob("docs/markdown/**/*.md")
    # A source on disk has no original to link to.
    footer = page.read_text("utf-8").partition("<footer")[2]
    assert "© 2026" in footer and "<a " not in footer


def test_a_mirror_of_a_part_of_the_site_takes_no_pages_out(
    serve, vault, export, tmp_path
):
    site = serve(routes={f"/a{path}": x for path, x in routes().items()})
    site.routes["/b/index.html"] = routes()["/city.html"]
    other = Vault(tmp_path / "other")
    vault.run(site.url + "a/index.html", "--render", "never")
    other.run(site.url + "b/index.html", "--render", "never")
    export(other)
    before = files(tmp_path / "project")
    assert "1 page that this mirror lacks" in export(vault, exit_code=2)
    assert files(tmp_path / "project") == before


@pytest.mark.skipif(sys.platform != "win32", reason="Windows only")
def test_paths_may_pass_the_limit_of_windows(copy_of, export):
    printed = export(copy_of("handbook"), to="/".join(["d" * 60] * 4))
    assert "0 removed" in printed and "\\\\?" not in printed


def test_docusaurus_draws_diagrams_where_there_are_any(
    copy_of, export, tmp_path
):
    export(copy_of("handbook"), format="docusaurus")
    exported = files(tmp_path / "project")
    assert b"theme-mermaid" in exported["package.json"]
    assert b"layout-elk" in exported["package.json"]
    assert b"mermaid: true" in exported["docusaurus.config.mjs"]
    assert b"path: 'docs'" in exported["docusaurus.config.mjs"]
