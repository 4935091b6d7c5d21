"""When the browser is used, and what happens without one."""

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
    assert printed.count("Going on from plain HTML") == 1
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
    assert "hidden.md" not in vault.pages()
    assert not [path for path in site.requested() if path.endswith(".js")]


def test_shells_that_never_left_empty_are_filled_later(serve, vault):
    shell = THEME + "<title>Shell</title><div id=slot></div>"
    routes = {"/": page("Home", links("a", "b")), "/a": shell, "/b": shell}
    site = serve(routes=routes | {"/theme.js": INSERTS})
    assert "2 waiting" in vault.run(site.url, "--render", "never")
    vault.run()
    assert all("Drawn late" in vault.text(f"{n}.md") for n in "ab")


def test_one_difference_sends_the_whole_group_to_the_browser(serve, vault):
    names = [f"{n}.html" for n in "abc"]
    live = page("Live", SLOT, THEME)
    routes = dict.fromkeys((f"/{name}" for name in names), live)
    routes |= {"/": page("Home", links(*names)), "/theme.js": INSERTS}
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
