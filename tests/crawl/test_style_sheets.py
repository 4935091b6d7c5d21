"""Sheets are fetched once, kept for `rebuild`, and checked by `update`."""

import threading

import pytest

from tests.support.server import Reply, links, page, redirect

NAMES = ("a", "b", "c")
HEAD = "".join(
    f'<link rel="stylesheet" href="{href}" {more}>'
    for href, more in (
        ("moved.css", ""),
        ("missing.css", ""),
        ("broken.css", ""),
        ("print.css", 'media="print"'),
    )
)


def sheet(css, charset="utf-8"):
    headers = {"Content-Type": f"text/css; charset={charset}"}
    return Reply(css.encode(charset), headers=headers)


@pytest.fixture
def site(serve, vault):
    text = '<p>Never <span class="強調">{}</span> it dry.</p>'
    routes = {
        f"/{name}.html": page(f"Pump {name}", text.format(f"run {name}"), HEAD)
        for name in NAMES
    }
    routes |= {
        "/index.html": page("Home", links(*(f"{n}.html" for n in NAMES))),
        "/moved.css": redirect("/css/main.css"),
        "/css/main.css": sheet('@import url("text.css"); @import "main.css";'),
        "/css/text.css": sheet(".強調 { font-weight: bold }", "shift_jis"),
        "/broken.css": Reply(status=500),
    }
    site = serve(routes=routes)
    vault.run(site.url)
    return site


def marks(vault):
    """What stands ahead of the styled words, on all pages."""
    texts = (next(vault.output.rglob(f"{n}.md")).read_text() for n in NAMES)
    return {text.split("Never ")[1].split("run")[0] for text in texts}


def test_each_is_fetched_once_and_rebuild_asks_for_none(site, vault):
    assert marks(vault) == {"**"}
    for path in ("/moved.css", "/css/text.css", "/missing.css"):
        assert site.requested().count(path) == 1
    assert "/print.css" not in site.requested()
    site.log.clear()
    vault.run("rebuild")
    assert marks(vault) == {"**"}
    assert site.requested() == []


def test_update_follows_a_sheet_though_no_page_has_changed(site, vault):
    site.log.clear()
    site.routes["/css/text.css"] = sheet(".強調 { font-style: italic }")
    vault.run("update")
    assert marks(vault) == {"*"}
    assert len(vault.report()["changed"]) == len(NAMES)
    assert [s.path for s in site.log if s.status == 200] == ["/css/text.css"]

    site.routes["/css/text.css"] = Reply(status=403)
    vault.run("update")
    assert marks(vault) == {"*"}

    del site.routes["/css/text.css"]
    site.routes["/missing.css"] = sheet(".強調 { font-family: monospace }")
    vault.run("update")
    assert marks(vault) == {"`"}


def test_a_page_read_again_for_a_setting_gets_the_new_sheet(site, vault):
    site.routes["/css/text.css"] = sheet(".強調 { font-style: italic }")
    vault.run("update", "--max-pages", "3")
    assert "**" in marks(vault)
    vault.configure(remove_selectors=[".no-such-class"])
    vault.run("update")
    assert marks(vault) == {"*"}


def test_update_drops_a_sheet_that_is_now_excluded(site, vault):
    vault.configure(exclude=["text.css"])
    vault.run("update")
    assert marks(vault) == {""}


def test_a_page_that_waits_for_its_sheet_holds_up_no_other(serve, vault):
    """A sheet is sent only when both pages have been read for theirs."""
    both_asked = threading.Barrier(2, timeout=10)

    def late_sheet(_):
        both_asked.wait()
        return sheet("p { color: black }")

    routes = {"/": page("Home", links("a.html", "b.html"))}
    for name in "ab":
        head = f'<link rel="stylesheet" href="{name}.css">'
        routes[f"/{name}.html"] = page(name, head=head)
        routes[f"/{name}.css"] = late_sheet
    vault.run(serve(routes=routes).url)
    assert not both_asked.broken
