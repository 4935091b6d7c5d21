"""`inspect`, and docs/tuning.md followed to the letter."""

import re
import shlex
import subprocess
import sys

from tests.access.members import ENV, STEPS, Members
from tests.support.cli import PROJECT, environment
from tests.support.server import links, page

GUIDE = PROJECT / "docs/tuning.md"
ADDRESS = "https://docs.example.com/"


def themed(title):
    """A theme with a box of news that nothing marks as chrome."""
    return f"""<html lang=en><title>{title}</title>
    <div class=menu><a href=index.html>Home</a> <a href=setup.html>Setup</a>
    </div><div class=article-body><h1>{title}</h1>
    <p>Unpack the archive and run the installer as an administrator.</p>
    <p>The service starts by itself once the installer has finished.</p></div>
    <div><h2>News</h2><p>Our spring conference is open for booking.</p></div>
    """


def snapshot(root):
    return {p: p.is_file() and p.read_bytes() for p in root.rglob("*")}


def test_the_guide_puts_a_wrong_content_area_right(serve, tmp_path):
    site = serve(routes={"/": themed("Home"), "/setup.html": themed("Setup")})
    guide = GUIDE.read_text("utf-8").replace(ADDRESS, site.url)
    guide = guide[guide.index("## A wrong content area") :]
    crawl, inspect, rebuild = re.findall(r"^python main.py (.*)", guide, re.M)
    shown = re.search(r"```text\n(.*?)```", guide, re.S)[1]
    config = re.search(r"```yaml\n(.*?)```", guide, re.S)[1]

    def run(line):
        return subprocess.check_output(
            [sys.executable, PROJECT / "main.py", *shlex.split(line)],
            cwd=tmp_path,
            env=environment(),
            encoding="utf-8",
        )

    run(crawl)
    (setup,) = tmp_path.rglob("setup.md")
    assert "conference" in setup.read_text("utf-8")
    site.log.clear()
    before = snapshot(tmp_path)
    assert (
        run(inspect).strip()
        == shown.replace("docs.example.com", site.host).strip()
    )
    assert snapshot(tmp_path) == before

    assert len(config.splitlines()) == 1
    (tmp_path / "mirror/config.yaml").write_text(config)
    assert "Content:   content_selectors: div.article-body" in run(inspect)
    run(rebuild)
    assert "installer" in setup.read_text("utf-8")
    assert "conference" not in setup.read_text("utf-8")
    assert not site.log

    site.routes["/setup.html"] = themed("Changed since")
    before = snapshot(tmp_path)
    assert "# Changed since" in run(inspect + " --force")
    assert snapshot(tmp_path) == before


def test_inspect_explains_a_page_that_was_never_mirrored(serve, vault):
    body = (
        links("a.html", "private/b.html")
        + "<p class=ad>Buy now.</p><iframe src=frame.html></iframe>"
        + "<script>document.querySelector('main').append('Drawn.')</script>"
    )
    site = serve(routes={"*": page("Page", body)})
    vault.configure(
        sites={"start_urls": site.url, "exclude": "/private/"},
        rules={
            "match": "page",
            "profile": "mkdocs",
            "content_selectors": "#no",
        },
        remove_selectors=".ad",
    )
    printed = vault.run("inspect", site.url + "page.html")
    for line in (
        f"Scope:     in, because it is under {site.host}/",
        "Source:    fetched now",
        "Rule:      match: page",
        "Browser:   needed, because its scripts change the content",
        "Profile:   mkdocs",
        "    Nothing matches #no",
        "    remove_selectors: .ad: Buy now.",
        f"Links by anchor: 2, 1 in scope\n    {site.url}a.html",
        "Links by frame: 1, 1 in scope",
        "# Page\n",
        "Drawn.",
    ):
        assert line in printed
    printed = vault.run(
        "inspect", site.url + "private/b.html", "--render", "never"
    )
    assert "out, because it matches the exclude pattern /private/" in printed
    assert not vault.root.exists()


def test_inspect_signs_in_and_saves_nothing(serve, vault):
    members = Members(serve)
    vault.configure(sites=members.config(login=STEPS))
    vault.env = ENV
    assert "say of p1" in vault.run("inspect", members.url + "p1.html")
    assert not vault.root.exists()
