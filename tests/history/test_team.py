"""A team shares `output/` through git."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support.cli import PNG, PROJECT, Vault, environment
from tests.support.prose import prose, sentence
from tests.support.server import Reply, links, page, serving

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
TOPICS = ["Install", "Backup", "Mail", "Cache", "Jobs"]


def git(folder, *arguments):
    settings = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]
    return subprocess.run(
        ["git", *settings, "-C", folder, *arguments],
        check=True,
        capture_output=True,
        encoding="utf-8",
    ).stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Work")


def release(topics, port=80):
    def body(topic):
        backup = f"ch{topics.index('Backup')}.html#restore"
        return (
            f"{prose(topic)}<p>{topic} uses port {port}.</p>"
            f'<h2 id="restore">After {topic}</h2>'
            f'<p>Keep <a href="{backup}">a copy</a> of {topic}.</p>'
            + '<p><img src="plan.png" alt="Plan"></p>' * (topic == "Mail")
        )

    routes = {f"/ch{n}.html": page(t, body(t)) for n, t in enumerate(topics)}
    return routes | {"/": page("Manual", links(*routes)), "/plan.png": PNG}


def file_of(vault, topic):
    files = vault.output.glob("markdown/**/*.md")
    [file] = [f for f in files if f"\n# {topic}\n" in f.read_text("utf-8")]
    return file


def edit(vault, topic, old, new):
    file = file_of(vault, topic)
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode(), 1))


def annotate(vault, topic, note):
    line = sentence(f"{topic}-1")
    edit(vault, topic, line, f"{line}\n\n{note}")


def clone_of(vault, folder, *options):
    clone = Vault(folder)
    git(vault.output, "clone", "-q", *options, ".", clone.output)
    return clone


@pytest.mark.parametrize("flags", [[], ["--obsidian"]], ids=str)
def test_a_clone_takes_over_and_the_first_checkout_catches_up(
    flags, serve, vault, tmp_path
):
    site = serve(routes=release(TOPICS))
    vault.run(site.url, *flags)
    annotate(vault, "Backup", "FIRST NOTE")
    edit(vault, "Mail", "uses port 80", "uses port 2525")
    edit(vault, "Jobs", "of Jobs.", "of Jobs. We do.")
    edit(vault, "Cache", "Keep [a copy]", "==Keep== [a copy]")
    edit(vault, "Backup", 'title: "Backup"', "title: Backup")
    git(vault.output, "init", "-q")
    commit(vault.output)
    assert tmp_path.name not in git(vault.output, "grep", "", ".docs2vault")

    clone = clone_of(vault, tmp_path / "clone", "-c", "core.autocrlf=true")
    site.log.clear()
    assert "6 pages and 1 asset" in clone.run("status")
    assert "FIRST NOTE" in clone.run("search", "first note")
    clone.run("check")
    assert "Run `update`" in clone.run("rebuild", exit_code=1)
    assert site.log == []
    annotate(clone, "Install", "SECOND NOTE")
    file_of(clone, "Jobs").rename(clone.output / "markdown/Our jobs.md")
    site.routes = release(["Overview", *TOPICS], 443)
    clone.run("update")
    commit(clone.output)

    git(vault.output, "pull", "-q", clone.output)
    assert "443" in vault.run("diff")
    assert "0 added, 0 changed, 0 moved, 0 removed" in vault.run("update")
    assert git(vault.output, "status", "--porcelain") == ""
    for topic, note in (("Backup", "FIRST NOTE"), ("Install", "SECOND NOTE")):
        assert file_of(vault, topic).read_text("utf-8").count(note) == 1
    texts = {t: file_of(vault, t).read_text("utf-8") for t in TOPICS}
    for number, (topic, text) in enumerate(texts.items(), 1):
        assert f"{topic} uses port 443." in text and "port 80" not in text
        assert f"{site.url}ch{number}.html" in text
        assert ("[!WARNING]" in text) == (topic == "Mail")
    assert "> Mail uses port 2525." in texts["Mail"]
    assert "==Keep==" in texts["Cache"]
    assert file_of(vault, "Jobs").name == "Our jobs.md"
    assert len(list(vault.output.glob("updates/*.md"))) == 1
    assert not any(tmp_path.glob("*/data/conflicts/**/*.*"))
    vault.run("check")

    site.routes["/ch1.html"] = site.routes["/ch1.html"].replace("443", "444")
    vault.run("update")
    changed = git(vault.output, "diff", "--numstat", ".docs2vault").split()
    assert changed[:-1] == ["1", "1"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("team") / "mirror")
    with serving(routes=release(TOPICS)) as site:
        vault.configure(remove_selectors=[".ad"], headers={"X-Key": "s3cret"})
        vault.run(site.url)
        annotate(vault, "Backup", "FIRST NOTE")
        git(vault.root, "init", "-q")
        commit(vault.root)
        yield site, vault


@pytest.fixture
def clone(original, tmp_path):
    """Of a repository that holds the mirror's whole folder."""
    git(tmp_path, "clone", "-q", original[1].root, "clone")
    original[0].routes = release(TOPICS)
    original[0].log.clear()
    return Vault(tmp_path / "clone")


def change_records(vault, name, old, new):
    [file] = [
        file
        for file in vault.output.glob(f".docs2vault/{name}")
        if old in file.read_text("utf-8")
    ]
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_a_clone_stays_as_it_is_while_the_site_does(original, clone):
    assert {path.name for path in clone.root.iterdir()} == {".git", "output"}
    shared = (clone.output / ".docs2vault/vault.json").read_text()
    assert json.loads(shared)["settings"] == {"remove_selectors": [".ad"]}
    site = original[0]
    site.routes = {"/": site.routes["/"], "*": Reply(status=403)}
    assert "was not changed" in clone.run("update", exit_code=1)
    site.routes = release(TOPICS) | {"/ch1.html": Reply(status=403)}
    clone.run(site.url)
    assert "FIRST NOTE" in file_of(clone, "Backup").read_text("utf-8")
    site.routes = release(TOPICS)
    clone.run("update")
    assert git(clone.root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"path":"markdown/', '"path":"../../', "not in the vault"),
        ('"path":"assets/', '"path":"assets/../.git/', "not in the vault"),
        (
            '{"path":"assets',
            '<<<<<<< HEAD\n{"path":"assets',
            "conflict marker",
        ),
    ],
)
def test_records_that_cannot_be_used(old, new, message, clone):
    change_records(clone, "files-*", old, new)
    before = clone.files()
    assert message in clone.run("update", exit_code=1)
    assert clone.files() == before
    assert not (clone.root / "data").exists()


def test_a_clone_gets_no_plugin_login_or_way_out(original, clone, serve):
    site, other = original[0], serve(routes={"/": page("Other", prose("x"))})
    plugin = clone.output / "plugin.py"
    plugin.write_text("raise SystemExit('The plugin ran.')")
    settings = f'"settings": {{"plugins": [{json.dumps(str(plugin))}],'
    change_records(clone, "vault.json", '"settings": {', settings)
    change_records(
        clone, "vault.json", '"urls": [', f'"urls": ["{other.url}",'
    )
    outside = clone.root.with_name("outside")
    outside.mkdir()
    (clone.output / "updates").symlink_to(outside, target_is_directory=True)
    clone.configure(headers={"Authorization": "Bearer s3cret-token"})
    printed = clone.run("update", exit_code=1)
    assert "symbolic link" in printed and other.url.rstrip("/") in printed
    assert list(outside.iterdir()) == []
    assert other.log and site.log
    assert not any("Authorization" in each.headers for each in other.log)


def test_a_config_that_came_with_the_clone_is_not_used(clone):
    (clone.root / "config.yaml").write_text("plugins: [no_such_plugin]")
    done = subprocess.run(
        [sys.executable, PROJECT / "main.py", "list"],
        cwd=clone.root,
        env=environment(),
        capture_output=True,
        encoding="utf-8",
    )
    assert "config.yaml is not used" in done.stderr
    assert (done.returncode, "Manual" in done.stdout) == (0, True)


def test_settings_are_shared_and_logins_are_not(serve, vault, tmp_path):
    site = serve(routes=release(TOPICS))

    def configure(mirror, name, **settings):
        login = {"basic": {"username": name, "password": f"{name}-passw0rd"}}
        own = {"start_urls": [site.url], "auth": login, **settings}
        mirror.configure(sites=[own])

    configure(vault, "alice", exclude=["ch4"])
    vault.run()
    git(vault.output, "init", "-q")
    commit(vault.output)
    clone = clone_of(vault, tmp_path / "clone")
    configure(clone, "bob", exclude=["ch3"])
    clone.run("update")
    commit(clone.output)
    git(vault.output, "pull", "-q", clone.output)
    vault.run("update")
    assert git(vault.output, "status", "--porcelain") == ""
    assert set(vault.pages()) == {"index.md", "ch0.md", "ch1.md", "ch2.md"}
    assert "passw0rd" not in git(vault.output, "log", "-p")
    assert all(
        "Authorization" in s.headers for s in site.log if "ch" in s.path
    )


@pytest.mark.sweep
def test_two_updates_to_one_release_are_merged_by_git(serve, vault, tmp_path):
    site = serve(routes=release(TOPICS))
    vault.run(site.url, "--obsidian")
    git(vault.output, "init", "-q")
    commit(vault.output)
    clone = clone_of(vault, tmp_path / "clone")
    site.routes = release(["Overview", *TOPICS[:3], "Jobs"], 443)
    for mirror, topic in ((vault, "Mail"), (clone, "Jobs")):
        annotate(mirror, topic, f"NOTE on {topic}")
        mirror.run("update")
        commit(mirror.output)
    git(vault.output, "pull", "-q", "--no-rebase", "--no-edit", clone.output)
    vault.run("rebuild")
    assert git(vault.output, "status", "--porcelain") == ""
    assert "NOTE on Jobs" in file_of(vault, "Jobs").read_text("utf-8")
