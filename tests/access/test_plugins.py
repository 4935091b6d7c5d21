"""Plugins, found through the entry points of installed packages."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from crawler import plugin_api
from tests.access.members import files_holding
from tests.support.cli import PROJECT
from tests.support.server import page
from utils.errors import ConfigError

HERE = Path(__file__).parent
EXAMPLE = HERE / "example_plugin"
HANDBOOK = """<meta name=generator content="Handbook 2"><title>Valves</title>
<div id=sheet><h1>Valves</h1><p class=stamp>Printed on Monday.</p>
<p>Close the valve first.</p><p class=folded>More</p></div>
<script>const texts = ['Open it slowly.', 'Then check the seal.'];
document.onclick = ({target}) => {
  target.outerHTML = `<p>${texts.shift()}</p>`
    + (texts.length ? '<p class=folded>More</p>' : '');
}</script>"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the example, as pip installs it, and the probes."""
    root = tmp_path_factory.mktemp("plugins")
    source, target = shutil.copytree(EXAMPLE, root / "source"), root / "site"
    pip = "-m pip install -q --isolated --no-index --no-build-isolation"
    command = [sys.executable, *pip.split(), "--target", target, source]
    subprocess.run(command, check=True, capture_output=True)
    shutil.copy(HERE / "probe_plugins.py", target)
    (record := target / "probes-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: probes\nVersion: 1\n")
    (record / "entry_points.txt").write_text(
        "[docs2vault.plugins]\n"
        "first = probe_plugins:First\n"
        "second = probe_plugins:Second\n"
        "careless = probe_plugins:Careless\n"
        "broken = probe_plugins:Broken\n"
        "function = probe_plugins:fail\n"
        "missing = probe_plugins_missing:Plugin\n"
    )
    return str(target)


@pytest.fixture(autouse=True)
def on_the_path(installed, vault, monkeypatch):
    vault.env = {"PYTHONPATH": installed}
    monkeypatch.syspath_prepend(installed)


def test_the_example_adds_a_profile_and_a_step(serve, vault):
    site = serve(routes={"/": HANDBOOK})
    vault.configure(plugins=["handbook"])
    vault.run(site.url)
    text = vault.text("index.md")
    assert "Open it slowly.\n\nThen check the seal." in text
    assert "Monday" not in text
    assert [e["step"] for e in vault.events("step_finished")] == ["unfold"]

    shutil.rmtree(vault.root)
    vault.configure()
    vault.run(site.url)
    text = vault.text("index.md")
    assert "Monday" in text
    assert "seal" not in text
    assert files_holding(vault.root, "handbook", "unfold") == set()


def test_a_profile_and_a_browser_are_named_in_any_case(set_up):
    context = set_up(
        "{plugins: handbook, profile: HandBook, browser: PlayWright}"
    )
    assert context.extract_options("http://docs.test/").profile == "handbook"


def test_each_run_has_its_own_registry(set_up):
    steps = "before_capture: [{unfold: .x}]\n"
    listed = set_up(steps + "plugins: [handbook]")
    listed.connect()
    assert listed.registry.profile("handbook")
    unlisted = set_up(steps)
    assert not unlisted.registry.profile("handbook")
    with pytest.raises(ConfigError, match="this has unfold"):
        unlisted.connect()


def test_the_other_extension_points_and_the_hooks(serve, vault):
    site = serve(
        routes={
            "/": page("Home", "<p>Press <span class=key>Esc</span>.</p>"),
            "/pages.txt": "unlinked.html",
            "/unlinked.html": page("Unlinked", "<p>A whisper.</p>"),
        }
    )
    vault.configure(
        plugins=[{"name": "first", "settings": {"level": 2}}, "second"],
        browser="shouting",
        render="always",
        headers={"X-Key": "{{ env.KEY | backwards }}"},
    )
    vault.env["KEY"] = "terces-1234"
    site.routes["/"] += "4321-secret"
    lines = vault.run(site.url).splitlines()

    assert "Press `Esc`." in vault.text("index.md")
    assert "A SHOUT." in vault.text("unlinked.md")
    assert {seen.headers["X-Key"] for seen in site.log} == {"4321-secret"}
    assert files_holding(vault.root, "4321-secret") == set()
    assert f"heard saved {site.url}unlinked.html" in lines
    assert [line for line in lines if line.startswith(("hook", "brow"))] == [
        "hook: first starts at 3",
        "hook: second starts",
        "browser made",
        "browser closed",
        "hook: second stops",
        "hook: first stops",
    ]
    # Once for the subscriber, which is then dropped, and once for the hook.
    assert sum("out of order" in line for line in lines) == 2


def test_a_file_that_a_plugin_leaves_open_is_written(serve, vault, tmp_path):
    notes = tmp_path / "notes.txt"
    settings = {"file": str(notes)}
    vault.configure(plugins=[{"name": "careless", "settings": settings}])
    vault.run(serve(routes={"/": page("Home", "<p>Hello.</p>")}).url)
    assert notes.read_text() == "started"


def test_a_failed_start_stops_those_that_started(serve, vault):
    site = serve()
    vault.configure(plugins=["second", "broken"])
    printed = vault.run(site.url, exit_code=1)
    assert "The plugin broken failed to start" in printed
    assert "hook: second stops" in printed
    assert not site.log


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("nowhere", "no installed package offers a Plugin named nowhere"),
        ("function", "no installed package offers a Plugin named function"),
        ("missing", "does not load: ModuleNotFoundError"),
        ("second, second", "second is listed twice"),
        ("first", r"plugins\[0\].settings.level .*required"),
        ("{name: first, settings: {level: high}}", "a whole number"),
        ("{name: first, settings: {levle: 1}}", "the nearest is level"),
        ("{name: second, settings: {level: 1}}", "unknown key"),
        ("{name: handbook, settings: {folded: '//a['}}", "not an XPath"),
    ],
)
def test_a_bad_entry_is_named_before_the_crawl(set_up, entry, problem):
    with pytest.raises(ConfigError, match=problem):
        set_up(f"plugins: [{entry}]")


def test_the_manual_shows_the_example_and_the_whole_interface():
    manual = (PROJECT / "docs/plugins.md").read_text("utf-8")
    example = (EXAMPLE / "handbook_plugin.py").read_text("utf-8")
    assert example in manual
    assert len(example.splitlines()) < 50
    assert [n for n in plugin_api.__all__ if f"`{n}" not in manual] == []
