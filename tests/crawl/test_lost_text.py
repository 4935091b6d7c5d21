"""An answer that loses a page's own text needs evidence that it is real."""

import itertools
import random
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.support.server import Reply, links, redirect

SYLLABLES = "ba ko mi tu ren sol vid ga pe lun dor fi zet ho nar".split()


def prose(seed, paragraphs=4):
    def sentence(pick):
        made = ("".join(pick.choices(SYLLABLES, k=3)) for _ in range(14))
        return f"<p>{' '.join(made)}.</p>"

    return "".join(
        sentence(random.Random(f"{seed}{n}")) for n in range(paragraphs)
    )


def page(title, body):
    return (
        f"<html><head><meta charset=utf-8><title>{title}</title></head>"
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )


def book(names):
    routes = {f"/{name}.html": page(name, prose(name)) for name in names}
    return routes | {"/": page("Manual", links(*routes) + prose("front"))}


def names_of(entries):
    return {each["url"].rpartition("/")[2][:-5] for each in entries}


def a_day_passes(vault):
    with closing(sqlite3.connect(vault.root / "data/metadata.db")) as db, db:
        db.execute(
            "UPDATE suspect_answers "
            "SET first_seen = date('now', '-2 days') || 'T00:00:00+00:00'"
        )


NOTICE = "<p>This call is experimental, may change, and is not for use.</p>"
FATAL = "<b>Fatal error</b>: no route in <b>/srv/a.php</b> on line <b>2</b>"
UNKNOWN = "<p>Palvelu ei ole juuri nyt käytössä, pahoittelemme häiriötä.</p>"
LONG_NOTICE = (
    "<p>Hakemaasi sisältöä ei juuri nyt voida näyttää. Teemme järjestelmään "
    "huoltotöitä, ja palvelu palaa käyttöön mahdollisimman pian. Jos ongelma "
    "jatkuu, ota yhteyttä ylläpitoon. Pahoittelemme tästä aiheutuvaa häiriötä "
    "ja kiitämme kärsivällisyydestäsi.</p>"
)
NEVER_TAKEN = {
    "fatal": page("fatal", FATAL),
    "trace": page(
        "Oh no",
        f"<pre>Traceback (most recent call last):\n{prose('t', 30)}</pre>",
    ),
    "teaser": page("teaser", prose("teaser", 1) + "<p>Log in to read on.</p>"),
    "japanese": page("japanese", "<p>処理中にエラーが発生しました。</p>"),
    "redirected": redirect("/sorry.html", 301),
    "twin": page("Huolto", prose("outage")),
    "sibling": page("Huolto", prose("outage")),
}
TAKEN_A_DAY_LATER = {
    "unknown": page("Virhe", UNKNOWN),
    "stub": page("stub", "<p>Ask your administrator.</p>"),
}
TAKEN = {
    "rewritten": page("rewritten", prose("new", 1)),
    "retitled": page("Another subject", prose("another")),
    "shortened": page("shortened", prose("shortened", 1)),
    "retired": page("retired", "<p>This was removed in 3.0.</p>"),
    "ended": page("ended", "<p>This was removed in 3.0.</p>"),
    "low": page("low", prose("limit", 1) + "<p>The limit is 100.</p>"),
    "high": page("high", prose("limit", 1) + "<p>The limit is 200.</p>"),
    "joined": redirect("/intact.html", 301),
    "open": page("open", "<p>Opens one of the files.</p><p>Stable.</p>"),
    "shut": page("shut", "<p>Shuts every door again.</p><p>Stable.</p>"),
}


def test_each_answer_is_judged_by_its_evidence(serve, vault):
    answers = NEVER_TAKEN | TAKEN_A_DAY_LATER | TAKEN
    site = serve(routes=book([*answers, "intact"]))
    for name in ("open", "shut"):
        old = TAKEN[name].replace("<p>Stable.</p>", NOTICE)
        site.routes[f"/{name}.html"] = old
    vault.run(site.url)
    site.routes |= {f"/{name}.html": new for name, new in answers.items()}
    site.routes["/sorry.html"] = page("Oh", "<p>Please try again later.</p>")
    for _ in ("at first", "and later on that day"):
        vault.run("update", exit_code=1)
        assert "later day" in vault.failures()["/stub.html"][1]
        held = names_of(vault.report()["unchecked"])
        assert held == {*NEVER_TAKEN, *TAKEN_A_DAY_LATER}
    assert "limit is 200" in vault.text("high.md")

    a_day_passes(vault)
    vault.run("update", exit_code=1)
    assert names_of(vault.report()["changed"]) == set(TAKEN_A_DAY_LATER)
    assert "sorry.md" not in vault.pages()
    for name in NEVER_TAKEN:
        assert prose(name)[-30:-4] in vault.text(f"{name}.md")


def test_a_release_of_short_pages_and_a_wall_with_a_counter(serve, vault):
    site, counter = serve(routes=book("abcd")), itertools.count(100)
    vault.run(site.url)
    for name in "abcd":
        site.routes[f"/{name}.html"] = lambda request, name=name: page(
            name, f"{LONG_NOTICE * 2}<p>Viite {next(counter)}.</p>"
        )
    vault.run("update", exit_code=1)
    assert names_of(vault.report()["unchecked"]) == set("abcd")
    for name in "abcd":
        echo = f"<p>Sivua {name.upper()} ei voi avata.</p>"
        site.routes[f"/{name}.html"] = page(name, echo)
    vault.run("update", exit_code=1)
    assert names_of(vault.report()["unchecked"]) == set("abcd")
    for name in "abcd":
        limit = f"<p>The limit is {ord(name)}.</p>"
        site.routes[f"/{name}.html"] = page(name, limit)
    assert "4 changed" in vault.run("update")


def test_a_notice_needs_more_text_than_a_rewrite_does(serve, vault):
    site = serve(routes=book(["down", "renamed", "summary", "other"]))
    vault.run(site.url)
    terms = prose("summary", 1)[3:-5].split()
    site.routes |= {
        "/down.html": page("down", LONG_NOTICE),
        "/renamed.html": page("Huolto", f"{LONG_NOTICE}<p>Kiitos.</p>"),
        "/summary.html": page("summary", f"<p>{' '.join(terms[::-1])}</p>"),
        "/other.html": page("other", prose("new")),
    }
    vault.run("update", exit_code=1)
    assert names_of(vault.report()["unchecked"]) == {"down", "renamed"}


def test_a_release_may_write_about_errors(serve, vault):
    site = serve(routes=book(["edited", "reworded", "broken"]))
    vault.run(site.url)
    advice = "<p>If you cannot connect to the server, open the port.</p>"
    rest = prose("edited").removeprefix(prose("edited", 1))
    terms = prose("reworded", 2).replace("<p>", "<p>Then ")
    site.routes |= {
        "/edited.html": page("edited", advice + rest),
        "/reworded.html": page("reworded", advice + terms[:-30] + prose(1, 2)),
        "/broken.html": page("broken", prose("broken", 3) + FATAL),
    }
    vault.run("update", exit_code=1)
    assert names_of(vault.report()["unchecked"]) == {"broken"}


def test_a_new_theme_may_give_the_old_names_to_other_blocks(serve, vault):
    def themed(content_id, menu_id):
        menu = links(*(f"{name}.html" for name in "abcde"))
        return {
            f"/{name}.html" if name else "/": (
                f'<title>Part {name}</title><div id="{menu_id}">{menu}</div>'
                f'<div id="{content_id}"><h1>Part {name}</h1>'
                f"{prose(name) if name else '<p>Here is all.</p>'}</div>"
            )
            for name in ("", *"abcde")
        }

    site = serve(routes=themed("one", "two"))
    vault.run(site.url)
    site.routes = themed("two", "one")
    assert "0 added, 0 changed" in vault.run("update")


def test_short_pages_that_differ_in_their_numbers_are_saved(serve, vault):
    routes = {}
    for n in range(1, 7):
        routes[f"/e{n}.html"] = page(f"Error 10{n}", "<p>Call support.</p>")
        routes[f"/{'x' * n}.html"] = page("Node", f"<p>At 10.0.0.{n}.</p>")
        routes[f"/{'y' * n}.html"] = page(f"2024-01-0{n}", "<p>Fixes.</p>")
    site = serve(routes=routes | {"/": page("Manual", links(*routes))})
    vault.run(site.url)
    assert len(vault.pages()) == len(routes) + 1


@pytest.mark.parametrize("source", ["archive", "site"])
def test_a_refused_update_changes_nothing(source, serve, vault, tmp_path):
    site = serve()

    def publish(name, routes):
        site.routes = routes | {"*": Reply(status=404)}
        with zipfile.ZipFile(path := tmp_path / name, "w") as archive:
            for address, body in routes.items():
                body = body.replace('href="/', 'href="')
                archive.writestr(address[1:] or "index.html", body)
        return [path] if source == "archive" else []

    right = book("abcdef")
    vault.run(*publish("manual.zip", right) or [site.url])
    before = vault.files()
    wrong = book("axy") | {"/a.html": page("a", prose("salaries"))}
    printed = vault.run("update", *publish("other.zip", wrong), exit_code=1)
    assert "nothing was changed" in printed
    assert names_of(vault.report()["held"]) == set("bcdef")
    vault.run("rebuild")
    assert vault.files() == before
    assert not list(vault.root.glob("data/before-update*"))

    site.routes = right
    assert "0 added, 0 changed" in vault.run("update")
