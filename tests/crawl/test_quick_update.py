"""`update --quick` skips a manual only on evidence, and says so."""

import shutil
from datetime import UTC, datetime

from benchmarks.sphinx_portal import SphinxPortal
from tests.support.cli import Vault
from tests.support.portal import manuals_in, routes_of
from tests.support.server import Reply, links, page

# A front page, two indexes and a sample of two.
PROBES = 5


def without_notes(vault):
    files = vault.files()
    return {n: files[n] for n in files if not n.startswith("updates/")}


def skipped(vault):
    return [each["url"] for each in vault.report()["skipped"]]


def test_only_rebuilt_manuals_are_checked(serve, tmp_path):
    portal = SphinxPortal(4, 9, image_every=4)
    site = serve(routes=routes_of(portal))
    vault = Vault(tmp_path / "quick", render="never")
    vault.run(site.url + portal.start)
    full = Vault(tmp_path / "full", render="never")
    shutil.copytree(vault.root, full.root)

    portal.rebuild(1)
    # This one is built again with a new image, and only its stamps show it.
    front, image = portal.root(2) + "index.html", "_images/f4.png"
    site.routes[front] = Reply(portal(front), 203, {"ETag": '"new"'})
    site.routes[portal.root(2) + image] = portal(portal.root(0) + image)
    site.log.clear()
    assert "2 manuals only sampled" in vault.run("update", "--quick")
    asked = manuals_in(site.requested())
    assert asked.count(0) == asked.count(3) == PROBES
    assert manuals_in(skipped(vault)) == [0, 3]

    full.run("update")
    assert len(full.report()["changed"]) == 2 and not skipped(full)
    assert without_notes(vault) == without_notes(full)


def test_a_plain_update_finishes_a_quick_one_in_full(serve, tmp_path):
    portal = SphinxPortal(2, 6)
    site = serve(routes=routes_of(portal))
    vault = Vault(tmp_path / "mirror", render="never")
    vault.run(site.url + portal.start)
    portal.rebuild(1)
    site.routes["/library/index.html"] = page("Library", "<p>Closed.</p>")
    assert "--max-pages" in vault.run("update", "--quick", "--max-pages", 1)
    vault.run("update")
    assert not skipped(vault)
    assert "edition1" in vault.text("library/p0/public/m001/texts/c5.md")


def test_dates_are_evidence_and_without_any_all_is_checked(serve, vault):
    names = [f"{n}.html" for n in range(8)]
    style = "<link rel=stylesheet href=own.css>"
    site = serve(routes={"/": page("Portal", links("a/", "b/", "undated/"))})
    for folder in ("a", "b", "undated"):
        site.routes[f"/{folder}/"] = page(folder, links(*names), style)
        for name in names:
            site.routes[f"/{folder}/{name}"] = page(folder + name, "", style)

    def publish(newer=""):
        entries = (
            f"<url><loc>{site.url}{path}</loc>"
            f"<lastmod>{2025 + (path == newer)}-01-01</lastmod></url>"
            for path in (f"{f}/{name}" for f in "ab" for name in names)
        )
        site.routes["/sitemap.xml"] = f"<urlset>{''.join(entries)}</urlset>"

    publish()
    vault.run(site.url)
    publish(newer="b/3.html")
    for path in ("/b/3.html", "/undated/3.html"):
        site.routes[path] = page(path, "<p>New words.</p>", style)
    site.log.clear()
    assert "2 changed" in vault.run("update", "--quick")
    assert skipped(vault) == [site.url + "a/"]
    assert sum(p[:3] == "/a/" and "html" in p for p in site.requested()) == 2


def mkdocs_manual(site, pages=8):
    head = "<meta name=generator content=mkdocs><script>var base_url = '.'"
    head += "</script>"
    names = [f"{n}.html" for n in range(pages)]
    site.routes = {
        f"/{name}": page(f"Part {name}", "", head) for name in names
    }
    site.routes["/"] = page("Home", links(*names), head)
    site.routes["/search/search_index.json"] = "{}"

    def edit(name):
        site.routes[name] = site.routes[name].replace("</main>", "New.</main>")

    return edit


def test_a_search_index_a_missing_page_and_the_samples(serve, vault):
    site = serve()
    edit = mkdocs_manual(site)
    vault.configure(render="never")
    missing = site.routes.pop("/5.html")
    vault.run(site.url)
    site.routes["/5.html"] = missing
    assert "1 added" in vault.run("update", "--quick")

    site.log.clear()
    for _ in range(4):
        assert "1 manual only sampled" in vault.run("update", "--quick")
    asked = [path for path in site.requested() if path.endswith(".html")]
    assert sorted(asked) == [f"/{n}.html" for n in range(8)]

    for name in ("/1.html", "/2.html", "/3.html"):
        edit(name)
    site.routes["/search/search_index.json"] = '{"new": 1}'
    assert "3 changed" in vault.run("update", "--quick")


def test_a_day_proves_nothing_about_that_day(serve, vault):
    site, today = serve(), datetime.now(UTC).date()
    edit = mkdocs_manual(site)
    del site.routes["/search/search_index.json"]
    entries = "".join(
        f"<url><loc>{site.url}{n}.html</loc><lastmod>{today}</lastmod></url>"
        for n in range(8)
    )
    site.routes["/sitemap.xml"] = f"<urlset>{entries}</urlset>"
    vault.configure(render="never")
    vault.run(site.url)
    edit("/0.html")
    assert "1 changed" in vault.run("update", "--quick")


def test_new_etags_on_all_manuals_are_a_sign(serve, vault):
    portal = SphinxPortal(2, 6)
    site = serve(routes=routes_of(portal))
    vault.configure(render="never")
    vault.run(site.url + portal.start)
    for manual in (0, 1):
        front = portal.root(manual) + "index.html"
        site.routes[front] = Reply(portal(front), 203, {"ETag": '"new"'})
    vault.run("update", "--quick")
    assert not skipped(vault)
