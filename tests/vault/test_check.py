"""`check` passes a sound vault, and names each kind of damage."""

import json
import re

import pytest

from storage.check.records import findings_in_records
from storage.db.sources import KeptSource
from storage.mirror import open_mirror
from tests.support.cli import PNG
from tests.support.server import Reply, links, page
from utils.records.analysis import Source
from utils.records.tasks import Task, TaskKind

GUIDE = "library/kmp/public/setup/kmp_setup_guide"
INSTALL = f"{GUIDE}/texts/install/index.md"
REQUIREMENTS = f"{GUIDE}/texts/requirements/index.md"
BRIDGE = "library/kmp/public/script_guide/texts/basic/java_bridge.md"
FLAVOURS = ["sample", "sample_obsidian"]


@pytest.fixture
def faults(command):
    """Each fault's kind, file under its host, and link."""

    def find(vault, exit_code=1):
        printed = command(vault, "check", "--json", exit_code=exit_code)
        return brief(json.loads(printed)["faults"])

    return find


def brief(findings):
    return [
        (
            each["kind"],
            re.sub(r"^output/(markdown/[^/]+/)?", "", each["file"]),
            each["link"],
        )
        for each in findings
    ]


def edit(vault, name, pattern, replacement):
    text, count = re.subn(pattern, replacement, vault.text(name), count=1)
    assert count == 1
    vault.pages()[name].write_text(text, encoding="utf-8")


def add_note(vault, text):
    (vault.output / "note.md").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("name", [*FLAVOURS, "awkward", "awkward_obsidian"])
def test_a_new_mirror_has_no_fault(name, request, command):
    vault = request.getfixturevalue(name)
    report = json.loads(command(vault, "check", "--json"))
    assert report["faults"] == report["warnings"] == []
    assert report["files"] == len(vault.pages()) + 3
    assert report["links"] > 2 * report["files"]


@pytest.mark.parametrize("name", FLAVOURS)
def test_a_deleted_page_is_missing_and_its_links_dead(name, copy_of, faults):
    vault = copy_of(name)
    vault.pages()[REQUIREMENTS].unlink()
    assert {found[:2] for found in faults(vault)} >= {
        ("missing-page", REQUIREMENTS),
        ("dead-link", INSTALL),
        ("dead-link", "SUMMARY.md"),
    }


@pytest.mark.parametrize("name", FLAVOURS)
def test_a_deleted_image_or_download(name, copy_of, faults):
    vault = copy_of(name)
    for file in ("result.png", "kumo-config.xml"):
        next(vault.output.rglob(file)).unlink()
    assert [(k, f, link.split("/")[-1]) for k, f, link in faults(vault)] == [
        ("missing-asset", INSTALL, "kumo-config.xml"),
        ("missing-asset", INSTALL, "result.png"),
    ]


@pytest.mark.parametrize(
    ("name", "anchor"),
    [
        ("sample", '<a id="restart-note"></a>'),
        ("sample_obsidian", r"(?<=済ませてください。) \^\w+"),
    ],
)
def test_a_removed_anchor(name, anchor, copy_of, faults):
    vault = copy_of(name)
    edit(vault, INSTALL, anchor, "")
    assert [found[:2] for found in faults(vault)] == [
        ("dead-fragment", BRIDGE),
        ("dead-fragment", f"{GUIDE}/texts/install/database/datasource.md"),
    ]


@pytest.mark.parametrize("name", FLAVOURS)
@pytest.mark.parametrize(
    "text", ["を基準にしてください", " --wait 120", "default_tenant"]
)
def test_text_that_a_page_lost(name, text, copy_of, faults):
    vault = copy_of(name)
    edit(vault, INSTALL, text, "")
    assert [found[:2] for found in faults(vault)] == [("lost-text", INSTALL)]


def test_text_that_the_conversion_says_it_lost(copy_of, command):
    vault = copy_of("sample")
    with open_mirror(vault.root, writable=True) as mirror:
        mirror.db.run(
            "UPDATE pages SET lost_text = '語' WHERE path LIKE ?", f"%{BRIDGE}"
        )
    printed = command(vault, "check", exit_code=1)
    assert re.search(f"{BRIDGE}: lost text: http.* dropped “語”", printed)


@pytest.mark.parametrize("name", FLAVOURS)
def test_notes_and_a_windows_editor_are_no_damage(name, copy_of, faults):
    vault = copy_of(name)
    for file in vault.pages().values():
        text = file.read_text(encoding="utf-8") + "\nMy own note.\n"
        file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert faults(vault, exit_code=0) == []


def test_each_line_names_the_file_the_link_and_the_cause(copy_of):
    vault = copy_of("sample")
    add_note(vault, "# Mine\n\nFirst line,\nthen [a link](Index.md).\n")
    *_, fault, total = vault.run("check", exit_code=1).splitlines()
    assert fault == (
        "output/note.md:4: dead link: Index.md: "
        "there is no file output/Index.md"
    )
    assert re.fullmatch(r"Checked \d+ links in \d+ files: 1 fault\.", total)


def test_links_are_read_as_a_renderer_reads_them(copy_of, faults):
    vault = copy_of("sample")
    add_note(
        vault,
        "# A b\n\n# A b\n\n`[code](no.md)` [a](#a-b) [b](#a-b-1) [c](#a-b-2)"
        " [web](https://example.com/no.md) [query](index.md?plain=1)\n\n"
        '<table><tr><td><img src="no.png"></td></tr></table>\n\n'
        "[by name][n]\n\n[n]: gone.md\n\n```\n[fenced](no.md)\n```\n",
    )
    assert faults(vault) == [
        ("dead-fragment", "note.md", "#a-b-2"),
        ("missing-asset", "note.md", "no.png"),
        ("dead-link", "note.md", "gone.md"),
    ]


def test_obsidian_reaches_only_headings_and_block_ids(copy_of, faults):
    vault = copy_of("sample_obsidian")
    alive = ["#One%20two", "#Three#Same", "#^here"]
    dead = ["#one-two", "#Same#Three", "#^quoted", "#html"]
    add_note(
        vault,
        "# One two\n\n## Same\n\n# Three\n\n## Same\n\ntext ^here\n\n"
        '> text ^quoted\n\n<a id="html"></a>\n\n'
        + "\n\n".join(f"[x]({link})" for link in alive + dead),
    )
    assert [link for _, _, link in faults(vault)] == dead


def test_obsidian_tries_a_bare_link_from_the_root(serve, vault, faults):
    body = '<p>Start from <a href="./">the front page</a> today.</p>'
    routes = {"/": page("Home", links("a.html")), "/a.html": page("A", body)}
    vault.run(serve(routes=routes).url, "--flavor", "obsidian")
    assert "[the front page](./index.md)" in vault.text("a.md")
    (vault.output / "index.md").write_text("# Root\n")
    alive = ["[x](index.md#Root)", "[[index#Root]]", "[x](./index.md#Home)"]
    dead = ["[x](index.md#Home)", "[[index#Home]]", "[[./index#Root]]"]
    note = vault.pages()["a.md"].with_name("note.md")
    note.write_text("\n\n".join(alive + dead))
    assert [link for _, _, link in faults(vault)] == [
        "index.md#Home",
        *dead[1:],
    ]


def test_what_the_site_lacks_is_apart_from_what_we_lack(serve, vault, command):
    body = links("gone.html", "a.html#nowhere") + (
        '<p><img src="gone.png" alt="x"><img src="down.png" alt="y"></p>'
    )
    site = serve(routes={"/": page("Home", body), "/a.html": page("A")})
    site.routes["/down.png"] = site.routes["/listed.html"] = Reply(status=500)
    site.routes["/sitemap.xml"] = (
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        f"<url><loc>{site.url}listed.html</loc></url></urlset>"
    )
    vault.run(site.url, exit_code=1)
    report = json.loads(command(vault, "check", "--json", exit_code=1))
    assert brief(report["faults"]) == [
        ("missing-page", f"{site.url}sitemap.xml", f"{site.url}listed.html"),
        ("missing-asset", "index.md", f"{site.url}down.png"),
    ]
    assert all("500" in fault["cause"] for fault in report["faults"])
    assert brief(report["dead_on_site"]) == [
        ("dead-fragment", "index.md", f"{site.url}a.html#nowhere"),
        ("dead-link", "index.md", f"{site.url}gone.html"),
        ("missing-asset", "index.md", f"{site.url}gone.png"),
    ]

    site.routes |= {"/down.png": PNG, "/listed.html": page("Listed")}
    vault.run("--retry-failed")
    printed = command(vault, "check")
    assert printed.startswith("Dead on the site itself")
    assert printed.endswith("no faults.\n")


def steps_to_check_half_a_crawl(folder, pages):
    """SQLite's work, in hundreds of instructions, to find the queued pages."""
    sitemap, steps = "http://site/sitemap.xml", []
    with open_mirror(folder, writable=True, create=True) as mirror:
        kept = KeptSource(Source(sitemap, b"", "text/xml"))
        with mirror.db.transaction():
            mirror.sources.keep("site/sitemap.xml", kept, "sitemap")
            for number in range(pages):
                mirror.sources.keep(f"site/fetched/{number}", kept)
                key = f"site/queued/{number}"
                mirror.queue.add(Task(TaskKind.PAGE, key, f"http://{key}"))
                mirror.queue.note_source(key, "sitemap", sitemap)
        mirror.db.connection.set_progress_handler(lambda: steps.append(1), 100)
        faults, _ = findings_in_records(mirror)
    assert [fault.file for fault in faults] == [sitemap] * pages
    return len(steps)


def test_the_work_grows_in_step_with_an_unfinished_crawl(tmp_path):
    small = steps_to_check_half_a_crawl(tmp_path / "small", 50)
    large = steps_to_check_half_a_crawl(tmp_path / "large", 200)
    assert large < 6 * small


def test_a_folder_that_holds_no_mirror(vault, command):
    assert "There is no mirror" in command(vault, "check", exit_code=1)
