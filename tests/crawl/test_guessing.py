"""Pages that only scripts, data files and controls name, and the summary of
a mirror that looks incomplete."""

import json

import pytest

from extractor.survey.script_data import read_script
from storage.db.guesses import FIRST_TRIES
from tests.support.server import Reply, links, page
from utils.records.analysis import Source
from utils.records.navigation import NavEntry

BOOK = NavEntry("Book", "", (NavEntry("Yak", "y.html"),))
TREE = [NavEntry("Zebra", "z.html"), BOOK]


def script(address):
    return f'<script src="{address}"></script>'


def pages(*names):
    return {f"/{name}.html": page(name) for name in names}


@pytest.mark.parametrize(
    "name, body, contents",
    [
        (
            "toc.js",
            "var o = {a: 1}; draw([{label: 'Zebra', u: 'z.html'}, {label: "
            "'Book', kids: [{label: 'Yak', u: 'y.html'}]}]); end()",
            TREE,
        ),
        (
            "tree_items.js",
            "var T = [['Zebra', 'z.html'], ['Book', null, ['Yak', 'y.html']]]",
            TREE,
        ),
        (
            "toc.xml",
            '<?xml version="1.0"?><toc><topic label="Zebra" href="z.html"/>'
            '<topic label="Book"><topic label="Yak" href="y.html"/></topic>'
            "</toc>",
            TREE,
        ),
        (
            "nav.json",
            '{"pages": [{"title": "Zebra", "path": "\\/guide\\/z"}]}',
            [NavEntry("Zebra", "/guide/z")],
        ),
        (
            "menu.js",
            "d.add(1, 0, 'Zebra', 'z.html'); d.add(2, 0, 'Yak', 'y.html');",
            [NavEntry("", "z.html"), NavEntry("", "y.html")],
        ),
        # A search index tells nothing of the order.
        ("search.json", json.dumps([{"u": f"{n}.html"} for n in "abc"]), []),
        ("toc.js", "\0\xff}{[(", []),
        ("toc.xml", "<", []),
        ("toc.json", "[" * 5000, []),
    ],
)
def test_a_tree_in_an_unknown_format(name, body, contents):
    source = Source(f"http://docs.test/{name}", body.encode(), "")
    assert list(read_script(source, 1 << 20).contents) == contents


def test_a_tool_that_we_have_never_met(serve, vault):
    many = [f"t/{n}" for n in range(60, 0, -1)]
    many.append("t/search")
    rows = [{"title": f"No. {n}", "url": f"{n}.html"} for n in many]
    controls = (
        "<select onchange=\"location='c/'+this.value+'.html'\">"
        "<option value=''>Choose<option value=one>One</select>"
        "<select name=zone><option value=Asia/Tokyo>Tokyo</select>"
        "<b onclick=\"window.open('popup.php?id=1')\">More</b>"
        "<b onclick=\"if (confirm('Sure?')) location='wipe.php'\">Wipe</b>"
        "<i data-page='tip.html'></i><a href='./#t=a%2Fshelled.html'>Topic</a>"
        "<script>var pages = ['inline.html', 'dead.html', '404.html']</script>"
    )
    head = script("js/jquery.min.js") + script("js/app.js")
    routes = {
        "/": page("Home", controls, head),
        "/js/app.js": "load('data/toc.json'); show('<a href=\\\"s.html\\\">');"
        + json.dumps([f"junk{n}.html" for n in range(500)]),
        "/data/toc.json": json.dumps([{"title": "Part", "items": rows}]),
        "/popup.php?id=1": Reply(
            page("Popup"), headers={"Content-Type": "text/html"}
        ),
        "/inline.html": page("Inline", links("dead.html")),
        **pages("c/one", "tip", "a/shelled", "s", *many),
    }
    site = serve(routes=routes)
    vault.configure(render="never")
    assert "incomplete" not in vault.run(site.url)
    found = {name.removesuffix(".md") for name in vault.pages()}
    assert {"c/one", "tip", "a/shelled", "s", "inline", *many} < found
    assert any(name.startswith("popup") for name in found)
    # Only the address that a page really links to is missed.
    assert list(vault.failures()) == ["/dead.html"]
    asked = site.requested()
    unwanted = {"/js/jquery.min.js", "/wipe.php", "/404.html", "/Asia/Tokyo"}
    assert not unwanted & set(asked)
    assert sum("junk" in path for path in asked) < 3 * FIRST_TRIES
    summary = (vault.output / "SUMMARY.md").read_text(encoding="utf-8")
    places = [summary.index(f"[No. {name}]") for name in many]
    assert places == sorted(places)


def test_nothing_is_guessed_where_the_generator_lists_its_pages(serve, vault):
    head = script("_static/doctools.js") + "<script>go('b.html')</script>"
    index = 'Search.setIndex({"docnames": ["index", "a"]})'
    routes = {"/searchindex.js": index, "/a.html": page("A")}
    site = serve(routes=routes | {"/": page("Home", head=head)})
    vault.configure(render="never")
    vault.run(site.url)
    assert not {"/b.html", "/_static/doctools.js"} & set(site.requested())


@pytest.mark.parametrize(
    "start, advice",
    [
        (page("Home"), "start from its table of contents"),
        (page("Home", head=script("a.js")), "steps under before_capture"),
        (page("Home", links("../b/c.html")), "add a page in {}b/ as a start"),
        (page("Home", links("closed.html")), "Sign in with `login URL`"),
    ],
    ids=["alone", "scripts", "scope", "forbidden"],
)
def test_a_mirror_of_one_page_gives_a_cause(serve, vault, start, advice):
    site = serve(routes={"/a/": start, "/a/closed.html": Reply(status=403)})
    vault.configure(render="never")
    printed = vault.run(site.url + "a/")
    assert "looks incomplete: it ends with 1 page." in printed
    assert advice.format(site.url) in printed


def test_pages_that_the_contents_name_and_the_mirror_lacks(serve, vault):
    head = script("../whxdata/projectsettings.js")
    entries = [
        *({"name": n, "url": f"{n}.html"} for n in ("a/1", "a/2", "a/3", "b")),
        {"name": "Private", "url": "a/private.html"},
        {"name": "Lost book", "key": "toc1"},
    ]
    routes = pages("a/2", "a/3", "b") | {
        "/robots.txt": "User-agent: *\nDisallow: /a/private",
        "/a/1.html": page("One", head=head),
        "/whxdata/toc.new.js": f"var toc = {json.dumps(entries)}",
    }
    site = serve(routes=routes)
    vault.configure(render="never")
    for printed in (vault.run(site.url + "a/1.html"), vault.run("status")):
        assert "index or menu names pages that were not reached" in printed
        assert "1 page forbidden by robots.txt, such as" in printed
        assert (
            f"1 page outside the start URL's folder, such as {site.url}b"
            in (printed)
        )
        assert "1 part of the table of contents could not be read" in printed
    assert "outside the start" not in vault.run(site.url + "b.html")
