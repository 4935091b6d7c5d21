"""An update keeps what the user wrote, and keeps it where it belongs."""

import shutil

import pytest

from tests.support.cli import PNG
from tests.support.prose import prose, sentence
from tests.support.server import links, page, redirect

TOPICS = "Install Backup Mail Cache Jobs Users".split()


def book(**changed):
    routes = {f"/{t.lower()}.html": page(t, prose(t)) for t in TOPICS}
    routes |= {f"/{name}.html": html for name, html in changed.items()}
    routes = {path: html for path, html in routes.items() if html}
    return routes | {"/": page("Manual", links(*routes))}


def file_with(vault, text):
    files = vault.output.glob("markdown/**/*.md")
    [file] = [each for each in files if text in each.read_text("utf-8")]
    return file


def annotate(file, topic, note=None):
    line, text = sentence(f"{topic}-1"), file.read_text("utf-8")
    note = note or f"NOTE on {topic}"
    file.write_text(text.replace(line, f"{line}\n\n{note}"), "utf-8")


@pytest.fixture
def site(serve, vault):
    vault.configure(limits={"max_removed_share": 1})
    return serve(routes=book())


def test_pages_that_move_in_two_steps_leave_or_are_diverted(site, vault):
    vault.run(site.url, "--obsidian")
    files = {t: file_with(vault, sentence(f"{t}-1")) for t in TOPICS}
    for topic, file in files.items():
        annotate(file, topic)
    mail, cache = site.routes["/mail.html"], site.routes["/cache.html"]
    saving = page("Backup", prose("Backup") + "<p>NEW TEXT</p>")
    site.routes = book(
        saving=saving, jobs="", tasks=page("Jobs", prose("other"))
    ) | {
        "/mail.html": redirect("/sorry.html"),
        "/sorry.html": page("Sorry", prose("sorry", 6)),
        "/cache.html": redirect("/spare/cache.html"),
        "/spare/cache.html": cache.replace("</main>", "<p>SPARE</p></main>"),
    }
    vault.run("update", exit_code=None)
    assert vault.report()["moved"] == []
    assert "SPARE" in files["Cache"].read_text("utf-8")
    assert "NOTE" not in file_with(vault, sentence("other-1")).read_text()
    assert not list(vault.output.rglob("Sorry*"))
    annotate(file_with(vault, "NEW TEXT"), "Backup", "LATER NOTE")

    site.routes |= {
        "/backup.html": redirect("/saving.html", 301),
        "/mail.html": mail,
        "/cache.html": cache,
        "/tasks.html": page("Jobs", prose("other") + links("back.html")),
        "/back.html": page("Jobs", prose("Jobs")),
    }
    vault.run("update")
    for topic, file in files.items():
        assert file_with(vault, f"NOTE on {topic}") == file
    assert file_with(vault, "LATER NOTE") == file_with(vault, "NEW TEXT")
    assert file_with(vault, "LATER NOTE") == files["Backup"]
    assert "SPARE" not in files["Cache"].read_text("utf-8")
    assert "back.html" in files["Jobs"].read_text("utf-8")


def test_links_and_images_follow_pages_that_change_places(site, vault):
    image = '<p><img src="shot.png" alt="Dialog"></p>'
    site.routes = book(users=page("Users", prose("Users") + image))
    site.routes["/shot.png"] = PNG
    vault.run(site.url)
    pages, note = vault.pages(), vault.output / "Mine.md"
    folder = pages["mail.md"].parent.relative_to(vault.output).as_posix()
    text = (
        "\ufeff[[{0}#x|y]] [a](<{1}/{0}.md>)\r\n`[[mail]]` ![[shot.png]]\r\n"
    )
    note.write_bytes(text.format("mail", folder).encode())
    annotate(pages["mail.md"], "Mail", "MAIL [ours](../../Mine.md)")
    annotate(pages["cache.md"], "Cache", "CACHE [jobs](jobs.md)")
    annotate(pages["jobs.md"], "Jobs", "JOBS [ours](../../Mine.md)")
    annotate(pages["install.md"], "Install")
    quote = vault.output / "Meeting.md"
    quoted = f"---\nsource_url: {site.url}backup.html\n---\n\n# Backup\n\n"
    quoted += "\n\n".join(sentence(f"Backup-{n}") for n in range(4))
    quote.write_text(quoted)
    pages["backup.md"].unlink()

    site.routes = book(
        mail=page("Cache", prose("Cache")),
        cache=page("Mail", prose("Mail")),
        install=page("Security", prose("Security")),
        backup=page("Backup", prose("Backup") + "<p>NEW TEXT</p>"),
        jobs="",
        **{"new/jobs": page("Jobs", prose("Jobs"))},
    )
    before = vault.files()
    assert "was not changed yet" in vault.run("update", "--max-pages", "4")
    assert vault.files() == before
    vault.run("update")
    assert note.read_bytes() == text.format("cache", folder).encode()
    assert "MAIL [ours](../../Mine.md)" in vault.text("cache.md")
    assert "CACHE [jobs](new/jobs.md)" in vault.text("mail.md")
    assert "JOBS [ours](../../../Mine.md)" in vault.text("new/jobs.md")
    assert "NOTE" not in vault.text("install.md")
    assert "NOTE on Install" in vault.text("install (removed).md")
    assert next(vault.output.rglob("shot.png")).read_bytes() == PNG
    assert quote.read_text() == quoted

    [old] = vault.root.glob("data/previous/*/output/markdown/*/users.md")
    shutil.copy(old, pages["users.md"])
    vault.run("rebuild", "--names", "titles")
    assert "shot.png" in file_with(vault, sentence("Users-1")).read_text()
    assert note.read_text("utf-8-sig").startswith("[[Mail#x|y]]")
