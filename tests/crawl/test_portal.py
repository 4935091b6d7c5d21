"""Seeing a portal's manuals, choosing some, and taking one at a time."""

import json
import re
from collections import Counter
from itertools import groupby
from types import SimpleNamespace

import pytest

from benchmarks.sphinx_portal import SphinxPortal
from crawler.commands.progress_display import describe
from tests.support.cli import SAMPLE_SITE, Vault
from tests.support.portal import manuals_in, routes_of
from tests.support.server import links, page, serving
from utils.records.events import Progress
from utils.records.manuals import FoundManual, ManualChoice

# The last two stand behind a product's page.
MANUALS, PAGES = 12, 4


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    portal = SphinxPortal(MANUALS, PAGES, image_every=2)
    vault = Vault(tmp_path_factory.mktemp("whole") / "mirror", render="never")
    written_by_then = {}

    def note_vault(handler):
        if handler.path.endswith("c2.html"):
            written_by_then[handler.path] = list(vault.pages())
        return False

    with serving(routes=routes_of(portal)) as site:
        site.intercept = note_vault
        printed = vault.run(site.url + portal.start)
        site.intercept = lambda handler: False
        yield SimpleNamespace(
            site=site,
            start=site.url + portal.start,
            vault=vault,
            printed=printed,
            requested=site.requested(),
            written_by_then=written_by_then,
        )


@pytest.fixture
def vault(tmp_path, whole):
    whole.site.log.clear()
    return Vault(tmp_path / "mirror", render="never")


def listed(printed):
    return json.loads(printed[printed.index("[\n") :])


def test_each_manual_is_finished_before_the_next(whole):
    events = whole.vault.root / "logs/events.jsonl"
    urls = [
        json.loads(e).get("url", "") for e in events.open(encoding="utf-8")
    ]
    assert [n for n, _ in groupby(manuals_in(urls))] == list(range(MANUALS))
    assert len(whole.vault.pages()) == MANUALS * PAGES + 2
    assert f"Open {whole.vault.output / 'index.md'}" in whole.printed


def test_looking_ahead_costs_no_request(whole):
    assert max(Counter(whole.requested).values()) == 1


def test_the_vault_can_be_read_meanwhile(whole):
    *_, written = whole.written_by_then.values()
    assert manuals_in(written).count(0) == PAGES


def test_progress_counts_the_manuals_that_are_still_to_come(whole, vault):
    vault.configure(render="never", requests_per_second=40)
    vault.run(whole.start)
    timed = [e for e in vault.events("progress") if e["seconds_left"]]
    first = timed[0]
    assert first["manual"].split()[0] in ("操作ガイド", "Library", "Product")
    assert first["pages_done"] + first["pages_left"] >= MANUALS * PAGES
    assert first["pages_done"] < MANUALS * PAGES


def test_progress_in_words():
    now = Progress(9, 9, 0, "Set\nup\x1b", 5, 1995, 3, 1, 90_061)
    assert describe(now) == (
        "5 of 2,000 pages, 3 of 4 images, 0 failed, 25:01:01 left: "
        "Set up\\u001b"
    )
    assert describe(Progress(1, 1, 0)).endswith("time left not known yet")


def test_a_trial_shows_real_pages_and_can_be_narrowed(whole, vault):
    vault.run(whole.start, "--max-pages", 1 + PAGES + 2)
    assert Counter(manuals_in(vault.pages())) == {0: PAGES, 1: 2}
    assert len(set(manuals_in(whole.site.requested()))) < MANUALS
    status = vault.run("status")
    assert f"操作ガイド 000: {PAGES} pages, whole" in status
    assert re.search(r"操作ガイド 001: 2 pages, \d queued", status)

    # Typed with the input method's wide digits, and then by its address.
    assert "0 queued" in vault.run("--only", "ガイド　０１１")
    vault.run("--only", "/m005/")
    chosen = {0: PAGES, 1: 2, 5: PAGES, 11: PAGES}
    assert Counter(manuals_in(vault.pages())) == chosen
    assert vault.failures() == {}
    assert "2 pages, left out by --only" in vault.run("status")

    whole.site.log.clear()
    vault.run("update")
    assert set(manuals_in(whole.site.requested())) == {5, 11}

    vault.run("--only", "/")
    assert vault.files() == whole.vault.files()


def test_only_in_the_config_and_text_that_matches_nothing(whole, vault):
    printed = vault.run(whole.start, "--only", "操作ガイト 007", exit_code=2)
    assert printed.split("The nearest:")[1].split()[:2] == [
        "操作ガイド",
        "007",
    ]
    printed = vault.run("list", whole.start, "--only", " ", exit_code=2)
    assert "No manual has ' '" in printed
    assert not vault.root.exists()
    vault.configure(render="never", only="m010")
    vault.run(whole.start)
    assert Counter(manuals_in(vault.pages())) == {10: PAGES}
    assert "library/p1/index.md" in vault.pages()


def test_a_block_page_is_not_taken_for_the_portal(serve, vault):
    portal = SphinxPortal(3, PAGES)
    site = serve(routes=routes_of(portal))
    vault.run(site.url + portal.start, "--only", "m000")
    before = vault.files()
    site.intercept = lambda handler: page("Blocked", links("/appeal"))
    assert "'Blocked'" in vault.run("--only", "m001", exit_code=1)
    assert vault.files() == before
    site.intercept = lambda handler: False
    vault.run("--only", "m001")
    assert Counter(manuals_in(vault.pages())) == {0: PAGES, 1: PAGES}


def test_list(whole, vault):
    manuals = listed(vault.run("list", whole.start, "--json"))
    assert [(each["title"], each["pages"]) for each in manuals] == [
        (f"操作ガイド {n:03}", PAGES) for n in range(MANUALS)
    ]
    assert manuals_in(each["url"] for each in manuals) == list(range(MANUALS))
    assert len(whole.site.log) <= 3 * MANUALS
    assert not vault.root.exists()

    before = whole.vault.files()
    whole.vault.configure(render="never", requests_per_second=100)
    printed = whole.vault.run("list", "--only", "m003")
    assert "(4 pages, about 1 s; mirrored: 4 pages, whole)" in printed
    assert "1 manual, 4 pages" in printed
    assert whole.vault.files() == before


def test_list_finds_references_with_no_index_and_no_style(serve, vault):
    site = serve(SAMPLE_SITE)
    manuals = listed(vault.run("list", site.url, "--json"))
    found = {m["url"].split("/")[-2]: m["pages"] for m in manuals}
    assert found == {
        "kmp_setup_guide": 5,
        "script_guide": 5,
        "kflow_administrator_guide": 4,
        "doc": None,
        "jsdoc": None,
        "v5": None,
    }
    assert len(site.log) <= 3 * len(manuals)


def test_status_has_the_titles_that_list_shows(serve, vault):
    vault.run(serve(SAMPLE_SITE).url, "--only", "旧版")
    assert "旧版資料: 2 pages, whole" in vault.run("status")


def test_list_counts_one_manual_by_its_sitemap(serve, vault):
    names = [f"p{n}.html" for n in range(30)]
    site = serve(routes={"*": page("Guide", links(*names[:9]))})
    site.routes["/robots.txt"] = ""
    site.routes["/sitemap.xml"] = "\n".join(site.url + n for n in names)
    assert listed(vault.run("list", site.url, "--json")) == [
        {"title": "Guide", "url": site.url, "pages": 30}
    ]
    assert len(site.log) <= 6


def test_a_choice_admits_its_manuals_and_the_way_to_them():
    outer = FoundManual("h/a/", "http://h/a/", "Setup", way=["h/"])
    inner = FoundManual("h/a/api/", "http://h/a/api/", "API", way=["h/a/"])
    choice = ManualChoice(["SETUP"], [outer, inner])
    assert all(map(choice.admits, ["h/", "h/a", "h/a/x.html?q=/api/"]))
    assert not any(map(choice.admits, ["h/news.html", "h/a/api/", "h/ab/"]))
