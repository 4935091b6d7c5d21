"""Settings for all pages, for a site, and for a URL pattern."""

import asyncio

from crawler.net.http import HttpClient
from tests.support.server import links, page

BODY = """<div class=a><p>Alpha.</p><p class=x>Extra.</p></div>
<div class=b><p>Beta.</p><p class=x>Extra.</p></div>"""
SCRIPT = """<script>setTimeout(() => document.querySelector('.a')
    .insertAdjacentHTML('beforeend', '<p id=drawn>Drawn.</p>'),
    DELAY)</script>"""


def test_the_first_rule_wins_and_defaults_fill_the_rest(serve, vault):
    names = ("plain", "api/old", "api/new", "draw", "wait", "設定")
    site = serve(routes={f"/{n}.html": page(n, BODY) for n in names})
    for name, delay in (("plain", "0"), ("draw", "0"), ("wait", "3100")):
        site.routes[f"/{name}.html"] += SCRIPT.replace("DELAY", delay)
    site.routes["/"] = page("Home", links(*(f"{n}.html" for n in names)))
    vault.configure(
        # The pages have the same words, which a template would remove.
        learn_template=False,
        remove_selectors=".x",
        headers={"X-All": "top", "X-Level": "top"},
        render="never",
        sites={
            "start_urls": site.url,
            "content_selectors": ".a",
            "headers": {"X-Level": "site"},
        },
        rules=[
            {"match": "/api/old", "content_selectors": ".b", "priority": -1},
            {
                "match": "/api/",
                "profile": "mkdocs",
                "remove_selectors": [],
                "headers": {"x-level": "rule"},
            },
            {"match": "draw", "render": "always"},
            {"match": "wait", "render": "auto", "wait_for": "#drawn"},
            {"match": "設定", "priority": 5},
        ],
    )
    vault.run("--concurrency", "1")

    words = ("Alpha", "Beta", "Extra", "Drawn")
    found = {
        n: [w for w in words if w in vault.text(f"{n}.md")] for n in names
    }
    assert found == {
        "plain": ["Alpha"],
        "api/old": ["Beta"],
        "api/new": ["Alpha", "Extra"],
        "draw": ["Alpha", "Drawn"],
        "wait": ["Alpha", "Drawn"],
        "設定": ["Alpha"],
    }
    profiled = vault.query("SELECT url, profile FROM pages WHERE profile > ''")
    assert profiled == [(site.url + "api/new.html", "mkdocs")]
    pages = {s.path: s.headers for s in site.log if s.path.endswith(".html")}
    first, *_, last = pages
    assert (first, last) == ("/設定.html", "/api/old.html")
    assert {headers["X-All"] for headers in pages.values()} == {"top"}
    assert pages["/api/new.html"].get_all("X-Level") == ["rule"]
    assert pages["/api/old.html"].get_all("X-Level") == ["site"]


def test_a_rule_sets_the_rate_of_its_pages(set_up):
    setup = set_up("""
        sites: {start_urls: 'https://docs.invalid/', requests_per_second: 4}
        rules: {match: /slow/, requests_per_second: 0.5}
        """)

    async def make_client():
        return HttpClient(setup, setup.credentials)

    client = asyncio.run(make_client())
    assert client.spacing("https://docs.invalid/a") == 0.25
    assert client.spacing("https://docs.invalid/slow/a") == 2
    assert client.spacing("https://other.invalid/a") == 0
