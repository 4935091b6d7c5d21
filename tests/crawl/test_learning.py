"""A crawl learns what a manual repeats, and `check` names what is in doubt."""

import json

import pytest

from extractor.analyzer import PageAnalyzer
from extractor.converter import MarkdownConverter
from tests.support.cli import Vault
from tests.support.server import Reply, links, page, serving
from utils.records.analysis import ExtractOptions, Source

NAMES = ("shelf", "crate", "pallet", "trolley", "ladder", "scale")
OFFER = "Our spring conference is open for booking until the end of May."
OWN_BOX = "A crate of more than forty kilograms needs two people to lift it."
WARNING = "Never stand on the top rung, which is not made to bear you."


def topic(at):
    """Its turns have no label, and one at each end leads nowhere."""
    name = NAMES[at]
    back = f' href="{NAMES[at - 1]}.html"' if at else ""
    onward = f"{NAMES[at + 1]}.html" if NAMES[at + 1 :] else "#"
    own = f"<section><p>{OWN_BOX}</p></section>" * (name == "crate")
    warning = f'<p class="small">{WARNING}</p>' * (name == "ladder")
    return (
        f"<title>Depot | {name}</title><main><h1>Depot | {name}</h1>"
        f"<p>A {name} is kept in the depot, and has a number of its own.</p>"
        f"{warning}<p>Look at the {name} for damage before each use.</p>"
        f'<div class="row"><a{back}>Left of {name}</a>'
        f'<a href="{onward}">Right of {name}</a></div></main>'
        f"{own}<section><p>{OFFER}</p></section>"
    )


ROUTES = {
    "/": page("Depot", links(*(f"{name}.html" for name in NAMES))),
    **{f"/{name}.html": topic(at) for at, name in enumerate(NAMES)},
}


def doubts(vault):
    report = json.loads(vault.run("check", "--json"))
    assert not report["faults"]
    return report["doubts"]


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("depot") / "mirror")
    with serving(routes=ROUTES) as site:
        vault.run(site.url)
    return vault


@pytest.mark.parametrize("name", NAMES)
def test_what_repeats_goes(depot, name):
    text = depot.text(f"{name}.md")
    assert f"\n# {name}\n" in text
    assert f"Look at the {name}" in text
    assert OFFER not in text
    assert "Left of" not in text and "Right of" not in text


def test_what_one_page_has_stays_and_check_is_quiet(depot):
    assert OWN_BOX in depot.text("crate.md")
    assert doubts(depot) == []


def test_the_order_of_the_crawl_changes_nothing(serve, vault, tmp_path):
    site = serve(routes=ROUTES)
    vault.run(site.url, "--max-pages", 2)
    vault.run(site.url)
    whole = Vault(tmp_path / "whole", concurrency=1)
    whole.run(site.url)
    assert vault.files() == whole.files()


def test_check_names_a_paragraph_that_a_selector_took(serve, vault):
    site = serve(routes=ROUTES)
    vault.configure(remove_selectors=[".small"])
    assert "1 left out as doubts" in vault.run(site.url)
    assert WARNING not in vault.text("ladder.md")
    [doubt] = doubts(vault)
    assert vault.root / doubt["file"] == vault.pages()["ladder.md"]
    assert doubt["text"] == WARNING and "remove_selectors" in doubt["rule"]
    assert doubt["setting"] in vault.run("check")

    with vault.config.open("a", encoding="utf-8") as config:
        config.write(doubt["setting"])
    vault.run("rebuild")
    assert WARNING in vault.text("ladder.md")
    assert doubts(vault) == []


@pytest.mark.parametrize("owns_up", [True, False])
def test_a_paragraph_that_a_plugin_took_is_named(owns_up):
    def shorten(content):
        [paragraph] = content.root.find_class("small")
        content.discarded += [paragraph.text] * owns_up
        paragraph.drop_tree()

    converter = MarkdownConverter({"shorten": shorten})
    source = Source("https://docs.example/", topic(4).encode(), "text/html")
    analysis = PageAnalyzer((), converter).analyze(source, ExtractOptions())
    converter.close()
    compiled = analysis.compiled
    doubted = {doubt.text: doubt.rule for doubt in compiled.doubts}
    assert compiled.lost_text == (() if owns_up else (WARNING,))
    assert doubted.get(WARNING) == ("rewrite shorten" if owns_up else None)


def test_a_page_taken_for_a_notice_is_saved_on_request(serve, vault):
    notice = "<title>Page not found</title><h1>Page not found</h1>"
    site = serve(
        routes={
            "/": page("Depot", links("notice.html")),
            "/notice.html": Reply(
                notice, headers={"Content-Type": "text/html"}
            ),
        }
    )
    vault.run(site.url, exit_code=None)
    assert "notice.md" not in vault.pages()
    requests = len(site.log)
    vault.configure(rules=[{"match": "notice", "always_save": True}])
    vault.run("rebuild")
    assert "# Page not found" in vault.text("notice.md")
    assert len(site.log) == requests
    assert vault.failures() == {}


def test_sections_of_links_are_no_menu_for_an_empty_href(serve, vault):
    changes = "".join(
        f'<li><a href=""><img src="face.png"></a><a href="{n}.html">{n}</a>'
        for n in NAMES
    )
    front = (
        "<title>Depot</title><div><h1>Depot</h1>"
        + "<p>The depot holds all that the works need in a week.</p>" * 4
        + f"</div><div><div><h2>Latest changes</h2><ul>{changes}</ul></div>"
        '<div><h2>Keepers</h2><a href="#">More</a></div></div>'
    )
    vault.run(serve(routes={**ROUTES, "/": front}).url, exit_code=None)
    assert "## Latest changes" in vault.text("index.md")


def test_a_long_banner_and_a_name_after_the_title_go(serve, vault):
    banner = "The Depot Handbook for Porters and Drivers, built on 3 May 2026 "
    banner += "from revision 7f3a of the main branch"
    routes = {
        f"/{name}.html": f"<title>{name} - Depot 2.1</title>"
        f"<div>{banner}</div><div><h1>{name} <small>(Depot 2.1)</small></h1>"
        f"</div><p>A {name} is kept in the depot, and has its own number.</p>"
        for name in NAMES
    }
    vault.run(serve(routes=routes | {"/": ROUTES["/"]}).url)
    for name in NAMES:
        assert f"\n# {name}\n\nA {name} is kept" in vault.text(f"{name}.md")
    assert doubts(vault) == []


def test_a_long_menu_and_a_link_to_each_pages_source_go(serve, vault):
    """All pages have one <title>, and the start page is no index."""
    labels = {f"{name}.html": name.title() for name in NAMES}

    def chapter(own):
        entries = "".join(
            (
                f"<li><div>{label}</div>"
                if file == own
                else f'<li><div><a href="{file}">{label}</a></div>'
            )
            for file, label in labels.items()
        )
        name = labels.get(own, "Welcome")
        return (
            f'<title>Depot</title><div><p><a href="https://example.org/{own}">'
            f"The original of {name}</a></p><h1>{name}</h1><p>It is kept in "
            f"the depot.</p><h1>Using {name}</h1><p>Look at {name} first.</p>"
            f"<div><h4>All of it</h4><ol>{entries}</ol></div></div>"
            '<a href="https://example.org/"><img src="data:," alt="Star"></a>'
        )

    files = ("start.html", *labels)
    site = serve(routes={f"/{file}": chapter(file) for file in files})
    vault.run(f"{site.url}start.html")
    text = vault.text("crate.md")
    assert "\n# Crate\n" in text and "# Depot" not in text
    assert "The original of Crate" not in text
    assert "All of it" not in text and "Star" not in text
    summary = (vault.root / "output/SUMMARY.md").read_text(encoding="utf-8")
    assert sorted(NAMES, key=lambda name: summary.index(f"{name}.md")) == list(
        NAMES
    )


@pytest.mark.parametrize(
    ("heading", "title"),
    [("{} (Depot 2.1)", "{}"), ("{} in Depot 2.1", "{} in Depot 2.1")],
)
def test_a_sites_name_goes_only_where_it_is_apart(
    heading, title, serve, vault
):
    routes = {
        f"/{name}.html": f"<title>{name} - Depot 2.1</title><main><h1>"
        f"{heading.format(name)}</h1><p>A {name} has a number of its own.</p>"
        for name in NAMES
    }
    vault.run(serve(routes=routes | {"/": ROUTES["/"]}).url)
    assert f"\n# {title.format('crate')}\n" in vault.text("crate.md")
