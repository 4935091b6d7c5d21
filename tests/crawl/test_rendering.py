"""When the browser is used, and what happens without one."""

import re

from crawler.browser.chromium.executable import find_browser
from tests.support.cli import PNG
from tests.support.server import links, page

THEME = "<script src=/theme.js></script>"
PROSE = "<p>Enough words to be no empty shell.</p>" * 9
SLOT = PROSE + "<div id=slot></div>"
INSERTS = """document.addEventListener('DOMContentLoaded', () => {
  const slot = document.getElementById('slot');
  if (slot) setTimeout(() => slot.innerHTML =
    '<p>Drawn late. <a href="hidden.html">Hidden page</a></p>', 150);
});"""


def static_site_with_one_live_page(serve):
    live = page("Live", SLOT, "<script src=l.js></script>")
    routes = {f"/{n}.html": page(n, PROSE, THEME) for n in "abcd"}
    names = ("a", "b", "live", "c", "d")
    routes |= {
        "/": page("Home", links(*(f"{n}.html" for n in names)), THEME),
        "/live.html": live,
        "/hidden.html": page("Hidden"),
        "/theme.js": "document.title += ''",
        "/l.js": INSERTS,
    }
    return serve(routes=routes)


def rendered(vault):
    rows = vault.query("SELECT key FROM sources WHERE is_rendered")
    return {key.rpartition("/")[2] for (key,) in rows}


def test_without_a_browser_the_work_waits_for_one(serve, vault):
    site = static_site_with_one_live_page(serve)
    vault.configure(browser_path="no-such-browser")
    stopped = vault.run(site.url, "--render", "always", exit_code=1)
    assert "playwright install chromium" in stopped
    printed = vault.run(site.url)
    assert printed.count("Continuing with plain HTML") == 1
    assert "waiting for a browser" in printed
    assert "Drawn late" not in vault.text("live.md")

    vault.configure()
    assert "waiting for a browser" not in vault.run()
    assert "Drawn late. [Hidden page](hidden.md)" in vault.text("live.md")


def test_auto_renders_the_one_page_that_needs_it(serve, vault):
    vault.run(static_site_with_one_live_page(serve).url)
    assert "Drawn late. [Hidden page](hidden.md)" in vault.text("live.md")
    assert rendered(vault) == {"live.html"}


def test_never_runs_no_script(serve, vault):
    site = static_site_with_one_live_page(serve)
    vault.run(site.url, "--render", "never")
    assert "Drawn late" not in vault.text("live.md")
    assert not rendered(vault)
    # It is read for the pages that it names, and not run.
    assert "hidden.md" in vault.pages()


def test_shells_that_never_left_empty_are_filled_later(serve, vault):
    shell = THEME + "<title>Shell</title><div id=slot></div>"
    routes = {"/": page("Home", links("a", "b")), "/a": shell, "/b": shell}
    own_text = INSERTS.replace("</p>'", "</p><p>At ' + location.pathname")
    site = serve(routes=routes | {"/theme.js": own_text})
    assert "2 waiting" in vault.run(site.url, "--render", "never")
    vault.run()
    assert all("Drawn late" in vault.text(f"{n}.md") for n in "ab")


def test_one_difference_sends_the_whole_group_to_the_browser(serve, vault):
    names = [f"{n}.html" for n in "abc"]
    routes = {f"/{name}": page(name, SLOT, THEME) for name in names}
    routes |= {"/": page("Home", links(*names)), "/theme.js": INSERTS}
    # Each page gains the same line, which a template would remove.
    vault.configure(learn_template=False)
    vault.run(serve(routes=routes).url)
    assert rendered(vault) == set(names)
    assert all("Drawn late" in vault.text(f"{n}.md") for n in "abc")


def test_the_browser_skips_decoration_and_is_recycled(serve, vault):
    # Storage lasts as long as one browser does.
    counter = """<p id=n></p><img src=p.png alt=P><video src=v.bin></video>
      <style>@font-face {font-family: f; src: url(f.woff)} p {font: 9px f}
      </style><script>localStorage.n = +(localStorage.n || 0) + 1;
      n.textContent = 'Visit ' + localStorage.n</script>"""
    routes = {
        "/": page("Home", counter + links("a.html")),
        "/a.html": page("A", counter + links("b.html")),
        "/b.html": page("B", counter),
        "/p.png": PNG,
    }
    site = serve(routes=routes)
    vault.configure(browser_recycle_every=2)
    vault.run(site.url, "--render", "always")
    assert "Visit 2" in vault.text("a.md")
    assert "Visit 1" in vault.text("b.md")
    assert site.requested().count("/p.png") == 1
    assert not {"/f.woff", "/favicon.ico"} & set(site.requested())


def test_a_page_is_drawn_as_if_someone_looked_at_it(serve, vault):
    script = """<p id=p>Seen:</p><script>
      new IntersectionObserver(([entry]) => entry.isIntersecting &&
        requestAnimationFrame(() => requestAnimationFrame(() =>
          p.append(` ${document.visibilityState}, ${innerWidth}`)))
      ).observe(p)</script>"""
    routes = {"/": page("Home", script + links("a.html"))}
    site = serve(routes=routes | {"/a.html": page("A", script)})
    vault.run(site.url, "--render", "always")
    for name in ("index.md", "a.md"):
        assert "Seen: visible, 1280" in vault.text(name)


def test_a_drawn_menu_is_rendered_twice_and_not_for_each_page(serve, vault):
    names = [f"{n}.html" for n in "abcdef"]
    theme = """addEventListener('DOMContentLoaded', () => {
      const names = [...'fedcba'];
      document.body.insertAdjacentHTML('afterbegin', '<nav><ul>' + names.map(
        n => `<li><a href="${n}.html">Menu ${n}</a>`).join('') + '</ul></nav>'
        + '<link rel=prefetch href=/next.bin>');
      document.querySelector('h1').insertAdjacentHTML('afterend',
        `<div>Printed ${new Date().toISOString()}</div><button>Copy</button>`);
      const get = window.fetch;
      const watch = new IntersectionObserver(() => get('/next.bin'));
      document.querySelectorAll('a').forEach(a => watch.observe(a));
    })"""
    routes = {f"/{n}": page(n, f"<p>On {n}.</p>{PROSE}", THEME) for n in names}
    routes |= {
        "/": page("Home", PROSE + links(*names[:-1]), THEME),
        "/theme.js": theme,
    }
    site = serve(routes=routes)
    vault.run(site.url)
    assert len(vault.pages()) == 7
    assert len(rendered(vault)) <= 3
    assert not any("Printed" in vault.text(name) for name in vault.pages())
    assert not any(each["rendered"] for each in vault.events("page_finished"))
    assert "/next.bin" not in site.requested()
    files = vault.files()
    order = re.findall(r"(\w)\.md", files["SUMMARY.md"].decode())
    assert order[-6:] == list("fedcba")
    vault.run("rebuild")
    assert vault.files() == files


def test_a_menu_that_opens_one_branch_at_a_time(serve, vault):
    theme = """addEventListener('DOMContentLoaded', () => {
      const at = location.pathname.replace(/\\W|html/g, '');
      if (at.length < 3) document.body.insertAdjacentHTML('afterbegin',
        `<nav><a href="${at}x.html">Down</a> <a href="/">Top</a></nav>`)})"""
    routes = {
        path: page(f"At {path}", f"<p>On {path}.</p>{PROSE}", THEME)
        for path in ("/", "/x.html", "/xx.html", "/xxx.html")
    }
    vault.run(serve(routes=routes | {"/theme.js": theme}).url)
    assert "xxx.md" in vault.pages()


EXPLORED = """
const $ = (selector) => document.querySelector(selector);
customElements.define('x-note', class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({mode: 'closed'}).innerHTML = '<p>Shaded <slot></slot>';
  }
});
addEventListener('DOMContentLoaded', () => {
  $('iframe')?.contentDocument.body.append('Written into the frame.');
  let batch = 0;
  if ($('#more')) new IntersectionObserver(([entry]) => {
    if (entry.isIntersecting && batch < 3) $('#more').insertAdjacentHTML(
      'beforebegin', `<p style="height: 2000px">This is batch ${++batch}.`);
  }).observe($('#more'));
  const late = $('[data-late]');
  if (late) addEventListener('scroll', () => {
    const top = late.getBoundingClientRect().top;
    if (top > -9 && top < innerHeight) late.textContent = 'Scrolled to.';
  });
  const topics = {
    start: 'Begin with the tour.', setup: 'Unpack the archive first.'};
  const show = (name) => $('#view').innerHTML =
    `<h2>On ${name}</h2><p>${topics[name]} <a href="#setup">Setup</a></p>`;
  if ($('#view')) {
    onhashchange = () => show(location.hash.slice(1) || 'start');
    onhashchange();
  }
  const asked = new URLSearchParams(location.search).get('topic');
  if (asked) $('.topic').textContent = `Asked for ${asked}.`;
});
"""


def test_what_a_reader_would_come_to_see_is_mirrored(serve, vault):
    tall = '<p style="height: 3000px">Far down.</p>'
    bodies = {
        "shadow": "<x-note>words.</x-note><iframe></iframe>",
        "feed": f"{tall}<div id=more></div>",
        "late": f"{tall}<div data-late></div>{tall}",
        "app": "<div id=view></div>",
        "dead": "<a href=#/gone onclick=\"fetch('/vote', {method: 'POST'})\">"
        "Vote</a><a href=#logout onclick=\"fetch('/bye')\">Leave</a>",
        "shell": "<p class=topic>Choose a topic.</p>",
    }
    routes = {
        f"/{name}.html": page(name, PROSE + body, THEME)
        for name, body in bodies.items()
    }
    asked = ("shell.html?topic=tea", "shell.html?topic=rice")
    routes["/"] = page("Home", links(*routes, *asked), THEME)
    routes |= {f"/{each}": routes["/shell.html"] for each in asked}
    site = serve(routes=routes | {"/theme.js": EXPLORED})
    vault.run(site.url)
    assert "Shaded words." in vault.text("shadow.md")
    assert "Written into the frame." in vault.text("shadow.md")
    assert "This is batch 3." in vault.text("feed.md")
    assert "Scrolled to." in vault.text("late.md")
    assert "the tour. [Setup](app/setup.md)" in vault.text("app.md")
    assert "Unpack the archive" in vault.text("app/setup.md")
    assert site.requested().count("/dead.html") == 1
    assert {"/vote", "/bye"}.isdisjoint(site.requested())
    everything = "".join(map(vault.text, vault.pages()))
    assert "Asked for tea." in everything
    assert "Asked for rice." in everything


def test_a_driver_that_may_not_run_is_no_browser(serve, vault, tmp_path):
    (blocked := tmp_path / "node").write_text("")
    site = serve(routes={"/": page("Home", PROSE, THEME)})
    vault.env["PLAYWRIGHT_NODEJS_PATH"] = str(blocked)
    said = vault.run(site.url)
    assert "driver" in said
    assert "Traceback" not in said
    assert "Enough words" in vault.text("index.md")


def test_a_browser_is_found_by_its_name(tmp_path, monkeypatch):
    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch(mode=0o755)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    assert find_browser("msedge") == str(edge)


def test_a_shared_script_that_adds_to_one_page(serve, vault):
    script = """if (location.pathname == '/c.html') onload = () => document
      .querySelector('main').append('The queue holds nine hundred jobs.')"""
    routes = {f"/{n}.html": page(n, PROSE, THEME) for n in "abc"}
    routes["/"] = page("Home", PROSE + links(*routes), THEME)
    site = serve(routes=routes | {"/theme.js": script})
    vault.run(site.url)
    assert "nine hundred jobs" in vault.text("c.md")
    files = vault.files()
    assert "waiting" not in vault.run("rebuild")
    assert vault.files() == files


def test_scripts_that_cannot_add_anything_need_no_browser(serve, vault):
    script = "onclick = () => document.body.classList.toggle('open')"
    site = serve(routes={"/": page("Home", SLOT, THEME), "/theme.js": script})
    vault.configure(browser_path="no-such-browser")
    assert "browser" not in vault.run(site.url)


def test_a_page_whose_rendering_fails_keeps_its_plain_text(serve, vault):
    routes = {"/": page("Home", PROSE, THEME), "/theme.js": "fetch('/notes')"}
    site = serve(
        routes=routes | {"/notes": lambda _: site.closed.wait(60) and ""}
    )
    vault.configure(limits={"render_seconds": 0.5})
    vault.run(site.url)
    assert "Enough words" in vault.text("index.md")
    assert vault.failures()["/"][0] == "incomplete"
