"""Signing in with steps, and sessions that end."""

import pytest

from tests.access.members import (
    ENV,
    FORM,
    STEPS,
    Members,
    files_holding,
    is_private,
)
from tests.support.cli import PNG
from tests.support.server import Reply, page, redirect

# Too much text to be known as a sign-in page by its words alone.
WORDY_FORM = FORM + "<p>Use of this system is watched and recorded.</p>" * 20
STATE = "data/login-state.json"


def needs(selector):
    """A step that fails at once if nothing matches."""
    return {"evaluate": f"document.querySelector('{selector}').id"}


def with_cookie_file(vault, members, before_capture=(), **auth):
    path = vault.config.with_name("cookies.txt")
    token = members.new_session()
    path.write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tSESSION\t{token}\n")
    sites = members.config(cookies_file="cookies.txt", **auth)
    vault.configure(sites=sites, before_capture=list(before_capture))


def test_a_login_that_expires_twice(serve, vault):
    members = Members(serve, pages=9, lifetimes=[3, 3])
    vault.env = ENV
    vault.configure(sites=members.config(login=STEPS))
    printed = vault.run()

    assert set(vault.pages()) == members.all_pages
    images = [data for n, data in vault.files().items() if n.endswith(".png")]
    assert images == [PNG] * 9
    assert (members.tries, members.sign_outs) == (3, 0)
    assert {cause for cause, _ in vault.failures().values()} == {"skipped"}
    assert "c0rrect" not in printed
    assert files_holding(vault.root, "c0rrect") == set()
    assert files_holding(vault.root, *members.sessions) == {STATE}
    # The site did echo them, and the search does see into the kept source.
    assert "data/metadata.db" in files_holding(
        vault.root, "[redacted] [redacted]"
    )
    assert is_private(vault.root / STATE)

    vault.run("update")
    assert (members.tries, members.sign_outs) == (3, 0)
    assert set(vault.pages()) == members.all_pages
    vault.env = {}
    vault.run("rebuild")


def test_a_wrong_password_is_tried_once(serve, vault):
    members = Members(serve)
    vault.env = ENV | {"DOCS_PASSWORD": "wrong-password"}
    vault.configure(sites=members.config(login=STEPS))
    assert "check them and the password" in vault.run(exit_code=1)
    assert members.tries == 1
    assert not vault.pages()


def test_without_steps_the_run_stops_and_resumes(serve, vault):
    # The form comes in the page's place, with status 200.
    members = Members(serve, lifetimes=[2], turn_away=lambda _: WORDY_FORM)
    members.site.routes["/account/login"] = WORDY_FORM
    members.names.append("oauth")
    with_cookie_file(vault, members)
    printed = vault.run("--concurrency", "1", exit_code=1)
    assert f"Run `login {members.url}" in printed
    assert {"index.md"} <= set(vault.pages()) < members.all_pages
    assert not files_holding(vault.output, "Sign in")

    with_cookie_file(vault, members)
    vault.run()
    assert set(vault.pages()) == members.all_pages
    assert members.sign_outs == 0


def test_a_closed_page_is_no_ended_session(serve, vault):
    members = Members(serve, pages=2)
    members.extra = {"admin": Reply(status=403)}
    # Signed in, the first step finds no form; that must not end the run.
    steps = [STEPS[0] | {"timeout": 0.3}]
    with_cookie_file(vault, members, login=steps)
    vault.env = ENV
    vault.run()
    assert set(vault.pages()) == members.all_pages
    assert vault.failures()["/admin.html"] == ("forbidden", "HTTP 403")


def test_a_sign_in_page_with_no_password_field_is_not_saved(serve, vault):
    home = page("Home", "<a href=a.html>A</a> <a href=old.html>Old</a>")
    site = serve(
        routes={
            "/": home,
            "/a.html": redirect("/signin?return=%2Fa.html"),
            "/signin": page("Welcome", "<button>Company account</button>"),
            "/old.html": redirect("/guide/login.html"),
            "/guide/login.html": page("How to log in"),
        }
    )
    assert "behind a login (sign in with `login URL`)" in vault.run(site.url)
    assert set(vault.pages()) == {"index.md", "guide/login.md"}


@pytest.mark.parametrize("wait", [[], [needs("b")]])
def test_a_script_that_is_refused_its_data_signs_in_again(serve, vault, wait):
    members = Members(serve, pages=1, lifetimes=[0])
    members.turn_away = lambda _: Reply(status=401)
    members.extra["data"] = Reply(b"{}", headers={"Content-Type": "text/json"})
    script = (
        "<script>fetch('data').then(r => r.ok && (document.querySelector"
        "('main').innerHTML += '<b>Members only.</b>'))</script>"
    )
    members.site.routes["/"] = page("App", script)
    steps = [{"goto": members.url + "account/login"}, *STEPS]
    with_cookie_file(vault, members, login=steps, before_capture=wait)
    vault.env = ENV
    vault.run("--render", "always")
    assert "Members only." in vault.text("index.md")
    assert vault.failures() == {}


def test_a_manual_keeps_its_pages_about_signing_in_and_out(serve, vault):
    members = Members(serve, pages=0)
    members.extra = {
        "fields": page("Fields", "<pre>type</pre><input type=password>"),
        "guide": page("Guide", "<p>See <a href=op12.html>ログアウト</a>.</p>"),
    }
    members.site.routes["/op12.html"] = page("ログアウト")
    with_cookie_file(vault, members)
    vault.run()
    assert {"op12.md", "fields.md"} <= set(vault.pages())
    assert members.sign_outs == 0


def test_single_sign_on_at_another_origin(serve, vault):
    def provide(request):
        if request.command == "GET":
            return Reply(FORM, headers={"Set-Cookie": "flow=1; Path=/"})
        if request.headers["Cookie"] != "flow=1":
            return Reply(status=400)
        return redirect(members.url + "callback?ticket=one-time-ticket", 303)

    def accept(_):
        cookie = f"SESSION={members.new_session()}; Path=/"
        return redirect("/", **{"Set-Cookie": cookie})

    provider = serve(routes={"/account/login": provide})
    away = redirect(provider.url + "account/login")
    members = Members(serve, 4, lifetimes=[2], turn_away=lambda _: away)
    members.site.routes["/callback"] = accept
    members.site.routes["/account/login"] = away
    vault.configure(
        sites=members.config(login=STEPS), trusted_hosts=provider.host
    )
    vault.env = ENV
    vault.run()
    assert set(vault.pages()) == members.all_pages
    assert {seen.headers["Cookie"] for seen in provider.log} == {
        None,
        "flow=1",
    }
    assert len(members.sessions) == 2
    assert files_holding(vault.root, "one-time-ticket", "c0rrect") == set()


def test_a_stale_session_costs_no_sitemap_page_or_image(serve, vault):
    form = Reply(FORM, headers={"Content-Type": "text/html"})
    members = Members(serve, 2, lifetimes=[0, 1, 1], turn_away=lambda _: form)
    members.site.routes["/unlinked.html"] = page("Unlinked")
    protected = members.site.routes["*"]
    members.site.routes["/sitemap.xml"] = lambda request: (
        Reply(status=401)
        if protected(request) is form
        else members.url + "unlinked.html"
    )
    # This step fails on the form that comes in a page's place.
    with_cookie_file(vault, members, [needs("main")], login=STEPS)
    vault.env = ENV
    vault.run("--concurrency", "1")
    assert set(vault.pages()) == members.all_pages | {"unlinked.md"}
    assert list(vault.files().values()).count(PNG) == 2
