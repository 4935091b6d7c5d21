"""A page is converted again only when its settings or its template change."""

import pytest
import yaml

from tests.support.prose import prose
from tests.support.server import links, page

TOPICS = "install backup logging upgrade mail cache".split()
BANNER = "Harbour is made by the people of the docks."
PLUGIN = """
from crawler.plugin_api import Plugin

def note(content):
    with open({log!r}, "a") as log:
        print(content.url.rpartition("/")[2], file=log)

class Counter(Plugin):
    def register(self, registry):
        registry.add_rewrite(note)
"""


def manual(text="qx", box="zv", banner=BANNER):
    def topic(name):
        own = '<p class="own">Mail needs a relay.</p>' * (name == "mail")
        return (
            f'<title>Harbour</title><div class="{text}"><div class="jj">'
            f'{name.title()}</div>{own}{prose(name)}<div class="{box}">'
            f"{banner}</div></div><div class='{text}{box}'>Harbour 1.2</div>"
        )

    routes = {f"/{name}.html": topic(name) for name in TOPICS}
    return routes | {"/": page("Front", links(*(f"{t}.html" for t in TOPICS)))}


@pytest.fixture
def site(serve):
    return serve(routes=manual())


def test_a_setting_converts_only_the_pages_that_it_changes(
    site, vault, tmp_path
):
    log = tmp_path / "converted"
    (tmp_path / "counter.py").write_text(PLUGIN.format(log=str(log)), "utf-8")
    (record := tmp_path / "counter-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: counter\nVersion: 1\n")
    (record / "entry_points.txt").write_text(
        "[docs2vault.plugins]\ncounter = counter:Counter\n"
    )
    vault.env = {"PYTHONPATH": str(tmp_path)}

    def converted(**settings):
        log.write_text("", "utf-8")
        vault.configure(plugins=["counter"], **settings)
        vault.run(site.url)
        return sorted(set(log.read_text("utf-8").split()))

    assert len(converted()) == len(TOPICS)
    assert converted(exclude=["nothing"]) == []
    assert converted(remove_selectors=[".own"]) == ["mail.html"]
    assert "relay" not in vault.text("mail.md")


def test_the_printed_template_can_stand_in_for_the_learning(site, vault):
    vault.run(site.url)
    before = vault.files()
    assert "\n# Mail\n" in vault.text("mail.md")
    assert BANNER not in vault.text("mail.md")
    printed = vault.run("inspect", f"{site.url}mail.html")
    config = printed[printed.index("rules:") :].partition("\n\n")[0]
    vault.configure(learn_template=False, **yaml.safe_load(config))
    vault.run()
    assert vault.files() == before


def test_an_update_learns_again_only_when_the_theme_changes(site, vault):
    vault.run(site.url)
    before = vault.text("cache.md")
    site.routes["/mail.html"] = manual(banner="Mail is going away.")[
        "/mail.html"
    ]
    vault.run("update")
    assert "Mail is going away." in vault.text("mail.md")
    assert vault.text("cache.md") == before
    site.routes.update(manual("wk", "pf", "Harbour has a fine new look now."))
    vault.run("update")
    assert vault.text("cache.md") == before
    assert len(vault.report()["changed"]) == 1
