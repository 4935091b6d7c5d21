"""The sample site, end to end: the same vault however it is crawled."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest
import yaml

from tests.support.cli import SAMPLE_SITE, Vault
from tests.support.server import serving

SETUP_GUIDE = "library/kmp/public/setup/kmp_setup_guide"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("plain") / "mirror")
    with serving(SAMPLE_SITE) as site:
        printed = vault.run(site.url)
        yield SimpleNamespace(
            site=site,
            vault=vault,
            printed=printed,
            files=vault.files(),
            requests=list(site.log),
        )


@pytest.fixture
def site(plain):
    plain.site.log.clear()
    return plain.site


@pytest.fixture
def copy(plain, vault):
    shutil.copytree(plain.vault.root, vault.root)
    return vault


def test_every_page_is_mirrored_and_no_index_page(plain):
    pages = plain.vault.pages()
    assert f"{SETUP_GUIDE}/texts/appendix/old_installer.md" in pages
    assert "apidoc/v5/codes.md" in pages
    assert not [p for p in pages if p.endswith(("genindex.md", "search.md"))]
    assert f"{len(pages)} pages" in plain.printed
    assert str(plain.vault.output) in plain.printed


def test_front_matter_names_title_and_source(plain):
    for path in plain.vault.pages().values():
        head = yaml.safe_load(path.read_text("utf-8").split("---\n")[1])
        assert head["title"]
        assert head["source_url"].startswith(plain.site.url)


def test_images_are_local_copies(plain):
    name = f"{SETUP_GUIDE}/_images/step_1.png"
    (copy,) = plain.vault.output.glob(f"assets/*/{name}")
    assert copy.read_bytes() == (SAMPLE_SITE / name).read_bytes()


def test_nothing_is_asked_for_twice_and_the_tool_is_named(plain):
    paths = [seen.path for seen in plain.requests]
    assert len(paths) == len(set(paths))
    agents = {seen.headers["User-Agent"] for seen in plain.requests}
    assert [agent.partition("/")[0] for agent in agents] == ["docs2vault"]


def test_how_a_page_was_found_is_recorded(plain):
    rows = plain.vault.query(
        "SELECT source FROM discovery_sources WHERE key LIKE ?",
        "%/old_installer.html",
    )
    assert ("sphinx-search",) in rows


@pytest.mark.parametrize(
    "flags", [("--concurrency", "1"), ("--render", "always")], ids=str
)
def test_the_same_bytes_with(flags, plain, site, vault):
    vault.run(site.url, *flags)
    assert vault.files() == plain.files


def test_a_stopped_run_is_valid_and_resumes(plain, site, vault):
    assert "--max-pages" in vault.run(site.url, "--max-pages", "10")
    assert len(vault.pages()) == 10
    report = json.loads(vault.run("check", "--json", exit_code=1))
    assert all("not been fetched yet" in f["cause"] for f in report["faults"])
    finished = {e["url"] for e in vault.events("page_finished")}
    site.log.clear()
    vault.run()
    assert vault.files() == plain.files
    assert not finished & {site.url + p[1:] for p in site.requested()}


def test_a_finished_mirror_asks_for_nothing(plain, site, copy):
    copy.run()
    assert site.log == []
    assert copy.files() == plain.files


def test_rebuild_gives_a_new_crawls_bytes(plain, site, copy, tmp_path):
    crawled = Vault(tmp_path / "crawled")
    crawled.run(site.url, "--flavor", "obsidian")
    assert crawled.files() != plain.files
    site.log.clear()
    copy.run("rebuild", "--flavor", "obsidian")
    assert copy.files() == crawled.files()
    shutil.rmtree(copy.output)
    copy.run("rebuild")
    assert copy.files() == crawled.files(), "the flavour is remembered"
    copy.run("rebuild", "--flavor", "portable")
    assert copy.files() == plain.files
    assert site.log == []


def test_an_update_of_the_same_site_rewrites_nothing(site, copy):
    def times():
        return {p: p.stat().st_mtime_ns for p in copy.output.rglob("*.*")}

    before = times()
    assert "0 added, 0 changed" in copy.run("update")
    assert times() == before
    assert {seen.status for seen in site.log} == {304, 404}


def test_status_repeats_the_summary(plain):
    headline = re.search(r"\d+ pages and .*", plain.printed)[0]
    assert headline in plain.vault.run("status")


def test_logs_and_events_are_written(plain):
    logs = plain.vault.root / "logs"
    assert "saved" in (logs / "crawler.log").read_text("utf-8")
    assert "GET 200" in (logs / "debug.log").read_text("utf-8")
    assert (logs / "errors.log").exists()
    lines = (logs / "events.jsonl").read_text().splitlines()
    first, *_, last = map(json.loads, lines)
    assert first["event"] == "run_started"
    assert (last["event"], last["exit_code"]) == ("run_finished", 0)
    assert last["pages"] == len(plain.vault.pages())
