"""`review` in Chromium, on a manual that the extractor gets wrong."""

import http.client
import json
import re
import socket
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from tests.support.cli import PNG, Vault
from tests.support.server import page, serving
from tests.vault.sites import opened

TOPICS = ["ポンプ", "バルブ", "計器", "配管"]
MARKUP = "<img src=x onerror=alert(1)>"
SPHINX = (
    "<script src=_static/documentation_options.js></script>"
    "<link rel=stylesheet href=_static/basic.css>"
)
COMMENT = "\ufeff# 設定\r\nconcurrency: 2 # Be gentle\r\n"


def chapter(number, elsewhere):
    topic = TOPICS[number]
    menu = "".join(
        f"<li><a href=c{n}.html>第{n}章</a>" for n in range(len(TOPICS))
    )
    steps = "".join(
        f"<p>{topic}の手順{n}では、{topic}を止めてから点検します。</p>"
        for n in range(40)
    )
    return f"""<html lang=ja><meta charset=utf-8><title>第{number}章</title>
    <link rel=stylesheet href=style.css>
    <link rel=preconnect href={elsewhere}>
    <nav><ul>{menu}</ul><p class=rev>対象は第9版です。</p></nav>
    <main onclick="document.title='ran'"><h1>第{number}章</h1>
    <p>{topic}の章です。<img src=figure{number}.png alt=図></p>
    <div class=m1>{topic}の点検 &lt;img src=x onerror=alert(1)&gt;</div>
    <div class=src>stop({number})<br>check_{number}(*all)</div>
    <div class=offer>{topic}の部品は{number + 1}日で届きます。</div>{steps}
    <form action={elsewhere}><button>送信</button></form></main>
    <footer><img src={elsewhere}logo.png><iframe src={elsewhere}></iframe>
    </footer><script>document.title='ran'</script>"""


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """It is made from a URL, and has no config file."""
    vault = Vault(tmp_path_factory.mktemp("review") / "mirror")
    vault._words = lambda words: [*map(str, words), "--dir", str(vault.root)]
    with serving() as site, serving() as elsewhere:
        for n in range(len(TOPICS)):
            site.routes[f"/a/c{n}.html"] = chapter(n, elsewhere.url)
            site.routes[f"/a/figure{n}.png"] = PNG
        site.routes["/a/style.css"] = (
            f"@import '{elsewhere.url}a.css'; .m1 {{ color: rgb(1, 2, 3) }}"
            f"main {{ background: url({elsewhere.url}b.png) }}"
        )
        site.routes["/b/"] = page("Other", "<p class=offer>Sold.</p>", SPHINX)
        site.routes["/b/_static/basic.css"] = "p { color: red }"
        starts = (site.url + "a/c0.html", site.url + "b/")
        vault.summary = vault.run(*starts, "--render", "never", exit_code=None)
        site.log.clear()
        elsewhere.log.clear()
        vault.site = site
        yield vault
        assert site.log == elsewhere.log == []


@contextmanager
def reviewing(vault):
    with vault.start("review", "--no-open", stderr=None) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def address(mirror):
    with reviewing(mirror) as address:
        yield address


@pytest.fixture(scope="module")
def browser_tab(address):
    expect.set_options(timeout=60_000)
    with opened(address) as tab:
        tab.set_viewport_size({"width": 1366, "height": 700})
        tab.set_default_timeout(60_000)
        yield tab
    expect.set_options(timeout=5_000)


@pytest.fixture(scope="module")
def tab(browser_tab, address):
    """It shows the page of the second chapter."""
    tab, problems = browser_tab, []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("dialog", lambda dialog: problems.append(dialog))
    tab.on(
        "request",
        lambda r: r.url.startswith(address) or problems.append(r.url),
    )
    tab.goto(address)
    expect(tab.locator("article").first).to_be_visible()
    tab.keyboard.type("/C1.html")
    tab.keyboard.press("Enter")
    expect(markdown(tab).locator("body")).to_contain_text("バルブの章です")
    yield tab
    assert problems == []


def original(tab):
    return tab.frame_locator("#original")


def markdown(tab):
    return tab.frame_locator("#rendered")


def propose(tab, selector, kind):
    original(tab).locator(selector).click()
    tab.locator(f"#kinds [value={kind}]").click()
    expect(tab.locator("#reach")).to_contain_text("Touches 4 of 4 pages")


def save(tab, saved):
    tab.keyboard.press("s")
    expect(tab.locator("#saved li")).to_have_count(saved)


def test_a_finished_run_names_the_command(mirror):
    assert "`review`" in mirror.summary


def test_the_original_is_shown_with_its_look_and_nothing_runs(tab):
    shown = original(tab)
    expect(shown.locator(".m1")).to_have_css("color", "rgb(1, 2, 3)")
    expect(tab.locator("#marks .content")).not_to_have_count(0)
    expect(tab.locator("#marks .removed").first).not_to_be_empty()
    shown.locator("main button").click()
    assert shown.locator("title").text_content() == "第1章"

    tab.keyboard.press("Escape")
    for _ in range(9):
        tab.keyboard.press("j")
    last = "バルブの手順39では"
    expect(markdown(tab).get_by_text(last)).to_be_in_viewport()
    expect(shown.get_by_text(last)).to_be_in_viewport()


def test_corrections_reach_the_vault_and_the_config(tab, mirror):
    config, before = mirror.root / "config.yaml", mirror.files()
    assert "部品は3日で" in mirror.text("a/c2.md")
    assert "第9版" not in mirror.text("a/c2.md")

    propose(tab, ".offer", "remove")
    expect(markdown(tab).locator("body")).not_to_contain_text("部品")
    assert mirror.files() == before and not config.exists()
    save(tab, 1)
    assert "部品は3日で" not in mirror.text("a/c2.md")
    assert "Sold." in mirror.text("b/index.md")

    # From here on the file is one that the user has edited in Notepad.
    rules = config.read_bytes().replace(b"\n", b"\r\n")
    config.write_bytes(COMMENT.encode() + rules)
    for saved, (selector, kind) in enumerate(
        [(".rev", "keep"), (".m1", "title"), (".src", "code")], 2
    ):
        propose(tab, selector, kind)
        save(tab, saved)
    text = mirror.text("a/c2.md")
    assert re.search(r"^# 計器の点検 ", text, re.M)
    assert "対象は第9版です。" in text
    assert "```\nstop(2)\ncheck_2(*all)\n```" in text
    expect(tab.locator("#page-title")).to_have_text(f"バルブの点検 {MARKUP}")
    written = config.read_bytes().decode()
    assert written.startswith(COMMENT + rules.decode())
    assert re.findall(r"    (\w+: [\[{].*)\r\n", written) == [
        "remove_selectors: ['div.offer']",
        "keep_selectors: ['p.rev']",
        "treat_as: {'div.m1': title}",
        "treat_as: {'div.src': code}",
    ]
    corrected = mirror.files()
    mirror.run("rebuild", exit_code=None)
    assert mirror.files() == corrected

    tab.locator("#saved li").first.get_by_text("Undo").click()
    expect(tab.locator("#saved li")).to_have_count(3)
    assert "部品は3日で" in mirror.text("a/c2.md")
    assert "offer" not in config.read_text("utf-8")


def test_during_a_run_it_looks_but_does_not_save(address, mirror):
    def ask(action, **query):
        connection = http.client.HTTPConnection(urlsplit(address).netloc)
        path = f"{urlsplit(address).path}api/{action}"
        connection.request("POST", path, json.dumps(query))
        return json.load(connection.getresponse())

    key, before = f"{mirror.site.host}/a/c1.html", mirror.files()
    change = {"key": key, "kind": "remove", "selector": ".src"}
    with FileLock(mirror.root / "data/lock"):
        assert "cannot save" in ask("overview")["notice"]
        assert "stop(1)" not in ask("preview", **change)["markdown"]
        assert "cannot save" in ask("save", **change)["error"]
    assert mirror.files() == before
    assert ask("overview")["notice"] == ""


def test_only_its_own_page_is_answered(address, mirror):
    parts = urlsplit(address)
    (mirror.root / "data/login-state.json").write_text("{}")

    def status(path, method="GET", **headers):
        connection = http.client.HTTPConnection(parts.netloc)
        connection.request(method, path, "{}", headers)
        return connection.getresponse().status

    picture = quote(mirror.site.url + "a/figure0.png", safe="")
    assert parts.hostname == "127.0.0.1"
    assert status(f"{parts.path}file?url={picture}") == 200
    # The conversion does not read a Sphinx page's sheets, but they are kept.
    assert mirror.query("SELECT 1 FROM pages WHERE profile = 'sphinx'")
    sheet = quote(mirror.site.url + "b/_static/basic.css", safe="")
    assert status(f"{parts.path}file?url={sheet}") == 200
    assert status(parts.path + "api/search", "POST") == 200
    for path in ("/", "/wrong/", "/wrong/static/app.js"):
        assert status(path) == 403
    assert status(parts.path, Host=f"docs.example:{parts.port}") == 403
    for origin in (mirror.site.url.rstrip("/"), "null"):
        assert status(parts.path + "api/search", "POST", Origin=origin) == 403
    state = mirror.root / "data/login-state.json"
    for path in (
        "static/..%2Fserver.py",
        "static/..%5Cserver.py",
        "file?url=../data/login-state.json",
        f"file?url={quote(state.as_uri())}",
        f"original?key={quote(str(state))}",
    ):
        assert status(parts.path + path) in (400, 404)


def test_what_stops_it_is_one_sentence(mirror, vault):
    printed = vault.run("review", "--no-open", exit_code=1)
    assert printed.startswith("There is no mirror in ")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        printed = mirror.run("review", "--port", port, exit_code=1)
    assert printed.startswith(f"Port {port} is in use;")
    assert printed.count("\n") == 1
