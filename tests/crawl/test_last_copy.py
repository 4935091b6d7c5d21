"""A bad answer never takes the place of a good copy, and a release does."""

import os
import time

import pytest

from extractor.dom.parsing import parse_html
from extractor.survey.notices.bot_checks import is_bot_check
from tests.support.cli import PNG
from tests.support.server import Reply, links, redirect

NAMES = [f"p{n}.html" for n in range(6)]


def page(title, body, head=""):
    return (
        f"<html><head><meta charset=utf-8>{head}<title>{title}</title></head>"
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )


def chapters(text="REALTEXT {0}. How part {0} is set up, step by step."):
    routes = {
        f"/{name}": page(f"Chapter {n}", f"<p>{text.format(n)}</p>")
        for n, name in enumerate(NAMES)
    }
    return routes | {"/": page("Manual", links(*NAMES))}


def typed(body, media_type):
    return Reply(body, headers={"Content-Type": media_type})


def real_pages(vault):
    return sum("REALTEXT" in vault.text(name) for name in vault.pages())


WALLS = {
    "block page": lambda path: page(
        f"Blocked: {path}",
        f"<p>No access to {path} at {time.strftime('%X')}. "
        f"Your reference is {os.urandom(8).hex()}.</p>",
    ),
    "error under the title": lambda path: page(
        f"Chapter {path[2]}", "<p>Warning: too many connections, line 3</p>"
    ),
    "in Japanese": lambda path: page(
        f"Chapter {path[2]}", f"<p>「Chapter {path[2]}」は会員限定です。</p>"
    ),
}


def behind(wall):
    return lambda request: request.path.startswith("/p") and wall(request.path)


def test_walls_are_held_and_a_release_goes_through(serve, vault):
    site = serve(routes=chapters())
    site.routes["/p8.html"] = "<frameset><frame src=p0.html></frameset>"
    site.routes["/"] = page(
        "Manual", links("p8.html", "p1.html?from=x", *NAMES)
    )
    vault.run(site.url)
    before = vault.files()
    for wall in WALLS.values():
        site.intercept = behind(wall)
        assert "last copy was kept" in vault.run("update", exit_code=1)
        assert len(vault.report()["unchecked"]) == len(NAMES)
        assert {n: vault.files()[n] for n in before} == before
        assert len(vault.pages()) == len(NAMES) + 1

    site.intercept = lambda request: False
    home = {"/": site.routes["/"]}
    site.routes |= chapters("Wholly new words for number {0}.") | home
    vault.run("update")
    assert len(vault.report()["changed"]) == len(NAMES)

    site.routes |= chapters("This feature was dropped.")
    vault.run("update", exit_code=1)
    vault.configure(always_save=True)
    vault.run("update")
    assert "dropped" in vault.text("p0.md")


def test_a_teaser_that_leaves_most_of_a_short_page(serve, vault):
    def release(end):
        def chapter(n):
            rest = " ".join(f"step{n}x{i}" for i in range(4 if n < 4 else 40))
            opening = f"<p>REALTEXT {n}. How this part is set up.</p>"
            return page(f"Chapter {n}", f"{opening}<p>{end(n) or rest}</p>")

        return {f"/{name}": chapter(n) for n, name in enumerate(NAMES)}

    site = serve(routes=chapters() | release(lambda n: ""))
    vault.run(site.url)
    before = vault.files()
    site.routes |= release(lambda n: "Members only.")
    vault.run("update", exit_code=1)
    assert vault.files() == before

    site.routes |= release(lambda n: n < 4 and "Now built in.")
    vault.run("update")
    assert len(vault.report()["changed"]) == 4


def test_a_wall_on_a_first_crawl_is_reported_and_not_saved(serve, vault):
    site = serve(routes=chapters())
    site.intercept = behind(WALLS["block page"])
    vault.run(site.url, "--max-pages", 3)
    assert "6 answered with a bot check" in vault.run(site.url)
    vault.run("rebuild")
    assert set(vault.pages()) == {"index.md"}
    site.intercept = lambda request: False
    vault.run(site.url, "--retry-failed")
    assert real_pages(vault) == len(NAMES)


def test_teasers_after_the_session_has_ended(serve, vault):
    site, sessions = serve(routes=chapters()), set()

    def members_only(request):
        if request.path == "/login":
            return "<form method=post action=/in><button>Go</button></form>"
        if request.path == "/in":
            sessions.add(cookie := f"id={os.urandom(12).hex()}")
            return redirect("/", **{"Set-Cookie": cookie})
        if request.headers["Cookie"] in sessions:
            return False
        teaser = (
            f'<p>For customers. <a href="/login?{request.path}">In</a></p>'
        )
        return behind(lambda path: page(f"Chapter {path[2]}", teaser))(request)

    site.intercept = members_only
    steps = [
        {"goto": site.url + "login"},
        {"click": "button"},
        {"wait_for": "h1"},
    ]
    vault.configure(
        sites=[{"start_urls": [site.url], "auth": {"login": steps}}]
    )
    vault.run()
    sessions.clear()
    site.routes |= chapters("REALTEXT {0}. How part {0} is set up anew.")
    vault.run("update")
    assert all("anew" in vault.text(f"p{n}.md") for n in range(len(NAMES)))


def test_single_bad_answers(serve, vault):
    japanese = page("設定", "<p>設定の手順です。</p>" * 5).replace(
        "utf-8", "sjis"
    )
    whole = page("Long", "<p>Some words.</p>" * 50 + "<p>The end.</p>")
    good = {
        "/empty.png": PNG,
        "/json.png": PNG + b"1",
        "/gif.png": PNG + b"2",
        "/moved.png": PNG + b"3",
        "/page.csv": "a,b\n1,2\n",
        "/words.csv": "a,b\n3,4\n",
        "/garbled.html": japanese.encode("cp932"),
        "/cut.html": whole,
    }
    home = "".join(f"<p><img src={p} alt=P></p>" for p in good if "png" in p)
    home += links("blank.html", *good)
    site = serve(routes=good | {"/": page("Home", home), "/blank.html": ""})
    assert "/blank.html: it is empty" in vault.run(site.url)
    before = vault.files()
    site.routes |= {
        "/empty.png": b"",
        "/json.png": typed('{"error": 1}', "application/json"),
        "/gif.png": b"GIF89a" + bytes(30),
        "/moved.png": redirect("/denied.txt"),
        "/denied.txt": "No.",
        "/page.csv": typed(page("Wait", "<p>Later.</p>"), "text/html"),
        "/words.csv": typed("Too many requests", "text/plain"),
        "/garbled.html": typed(
            good["/garbled.html"] + b" ", "text/html; charset=utf-8"
        ),
        "/cut.html": whole.replace("Some", "Other")[:400],
    }
    vault.run("update", exit_code=1)
    assert {n: vault.files()[n] for n in before} == before
    assert set(vault.failures()) == {*good, "/blank.html"}

    database = vault.root / "data/metadata.db"
    database.write_bytes(b"")
    site.log.clear()
    for command in ("update", site.url):
        assert "is damaged" in vault.run(command, exit_code=1)
    assert not site.log and not database.read_bytes()


NOINDEX = "<meta name=robots content=noindex>"
NOSCRIPT = "<body><noscript>Turn on scripts.</noscript>"
WORDS = "<p>Einen Augenblick, wir sehen uns Ihren Browser an.</p>"
CAPTCHA = "<script src=//cdn.example/recaptcha.js></script>"


@pytest.mark.parametrize(
    "html, is_check",
    [
        (f"{NOINDEX}{NOSCRIPT}<script>window._cf_chl_opt={{}}</script>", True),
        (f"{NOINDEX}{CAPTCHA}{WORDS}", True),
        (
            f"{NOINDEX}{NOSCRIPT}{WORDS}<script>location.reload()</script>",
            True,
        ),
        (f"{CAPTCHA}{WORDS}<div class=g-recaptcha></div>", False),
        (f"{CAPTCHA}<div id=app></div>{NOSCRIPT}", False),
        (f"{NOINDEX}{CAPTCHA}{WORDS}<a href=/next>Next</a>", False),
        (f"{NOINDEX}{CAPTCHA}{WORDS}<pre>captcha: on</pre>", False),
        (
            f"{NOINDEX}{WORDS}<script src=/cdn-cgi/challenge-platform/scripts/"
            "jsd/main.js></script>",
            False,
        ),
    ],
)
def test_a_bot_check_is_known_by_its_build(html, is_check):
    document, host = parse_html(html), "https://docs.example.com"
    found = [host + href for href in document.xpath("//a/@href")]
    assert is_bot_check(document, f"{host}/a", found) == is_check
