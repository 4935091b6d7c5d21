"""Years of releases, faults and notes, in random order, lose nothing."""

import posixpath
import random
import re
import shutil
from urllib.parse import quote, unquote

import pytest

from storage.vault.your_version import without_call_outs
from tests.support.cli import Vault
from tests.support.prose import sentence
from tests.support.server import Reply, links, redirect

TOPICS = "Install Backup Logging Mail Cache Queue".split()
SECTIONS = "Purpose Settings Limits".split()
ROUNDS = 4


def html(title, body):
    return f"<title>{title}</title><main><h1>{title}</h1>{body}</main>"


class Manual:
    """A site's state, and the ways in which a release changes it."""

    def __init__(self, chance):
        self.chance, self.order, self.dropped = chance, list(TOPICS), []
        self.sections = {topic: list(SECTIONS) for topic in TOPICS}
        self.versions, self.folders, self.redirects = {}, {}, {}

    def address(self, topic):
        if topic in self.folders:
            return f"/{self.folders[topic]}/{topic.lower()}.html"
        return f"/ch{self.order.index(topic)}.html"

    def routes(self):
        pages = {self.address(t): self._page(t) for t in self.order}
        front = html("Manual", links(*pages))
        return self.redirects | pages | {"/": front}

    def _page(self, topic):
        body = "".join(
            f"<h2>{name}</h2><p>{sentence((topic, name))}</p>"
            f"<p>{sentence((topic, name, self.versions.get((topic, name))))}"
            "</p><p>Returns nothing.</p>"
            for name in self.sections[topic]
        )
        other = self.order[self.order.index(topic) - 1]
        see = f'<p>See <a href="{self.address(other)}">{other}</a>.</p>'
        return html(topic, see + body)

    def edit(self, topic):
        name = self.chance.choice(SECTIONS)
        self.versions[topic, name] = self.chance.random()

    def reorder_sections(self, topic):
        self.chance.shuffle(self.sections[topic])

    def drop_section(self, topic):
        del self.sections[topic][2:]

    def move(self, topic):
        old = self.address(topic)
        self.folders[topic] = f"v{self.chance.randrange(99)}"
        if "/ch" not in old and self.chance.random() < 0.7:
            status = self.chance.choice([301, 302])
            self.redirects[old] = redirect(self.address(topic), status)

    def renumber(self, _):
        self.chance.shuffle(self.order)

    def drop(self, topic):
        if len(self.dropped) < 2:
            self.order.remove(topic)
            self.dropped.append(topic)

    def restore(self, _):
        while self.dropped:
            at = self.chance.randint(0, len(self.order))
            self.order.insert(at, self.dropped.pop())
        for names in self.sections.values():
            names += [name for name in SECTIONS if name not in names]

    def release(self):
        steps = "edit reorder_sections drop_section move renumber drop restore"
        for step in self.chance.choices(steps.split(), k=3):
            getattr(self, step)(self.chance.choice(self.order))

    def passing_fault(self):
        error = html("Error", "<p>Could not connect to the database.</p>")
        statuses = [Reply(status=500), Reply(status=404)]
        redirects = [redirect("/sorry.html"), redirect("/")]
        answer = self.chance.choice([error, *statuses, *redirects])
        address = self.address(self.chance.choice(self.order))
        return {address: answer, "/sorry.html": error}


class Reader:
    """Writes in the vault, and remembers where each note belongs."""

    def __init__(self, chance, vault):
        self.chance, self.vault = chance, vault
        self.notes, self.links = {}, {}

    def file_of(self, topic):
        """While a page is unchecked, its text may be at a new address too."""
        files = [
            file
            for file in self.vault.output.rglob("*.md")
            if f"\n# {topic}\n" in file.read_text("utf-8")
        ]
        return min(files, default=None)

    def work(self):
        for topic in self.chance.sample(TOPICS, 3):
            if file := self.file_of(topic):
                steps = [self.annotate] * 3 + [self.link, self.rename]
                self.chance.choice(steps)(topic, file)

    def annotate(self, topic, file):
        lines, mark = file.read_text("utf-8").split("\n"), self._new_mark()
        start = self.chance.choice(
            [at for at, line in enumerate(lines) if line.startswith("## ")]
        )
        section = lines[start][3:]
        how = self.chance.choice(["edit", "first", "last"])
        if how == "edit":
            at = next(
                at
                for at, line in enumerate(lines)
                if line.startswith(sentence((topic, section)))
            )
            lines[at] += f" {mark}"
        else:
            at = lines.index("Returns nothing.", start)
            lines[at if how == "last" else start] += f"\n\n{mark}"
        file.write_text("\n".join(lines), "utf-8")
        self.notes[mark] = topic, section

    def link(self, topic, file):
        mark = self._new_mark()
        path = file.relative_to(self.vault.output).as_posix()
        note = self.vault.output / f"{mark}.md"
        note.write_text(f"See [this]({quote(path)}).\n", "utf-8")
        self.links[note] = topic

    def rename(self, _, file):
        if "source_url" in file.read_text("utf-8"):
            file.rename(file.with_name(f"{self._new_mark()}.md"))

    def _new_mark(self):
        return f"MINE{self.chance.randrange(10**9):09}"


def site_texts(vault):
    """Each page by its address, without notes. Links name their addresses."""
    texts = {
        path: data.decode()
        for path, data in vault.files().items()
        if path.startswith("markdown/")
    }
    urls = {
        p: re.search(r'source_url: "(.*)"', t)[1] for p, t in texts.items()
    }
    found = {}
    for path, text in texts.items():
        text = without_call_outs(text.partition("\n---\n")[2])
        text = re.sub(r" ?MINE\d+(?![\d.])|> \[!WARNING\]", "", text)
        text = re.sub(
            r"(?<=\]\()[^:)]+(?=\))",
            lambda link, path=path: urls[
                posixpath.normpath(f"{path}/../{unquote(link[0])}")
            ],
            text,
        )
        assert urls[path] not in found, path
        found[urls[path]] = re.findall(".+", text)
    return found


@pytest.mark.parametrize(
    "seed",
    [2, *(pytest.param(n, marks=pytest.mark.sweep) for n in range(3, 42))],
)
def test_a_history(seed, serve, vault, tmp_path):
    chance = random.Random(seed)
    manual, reader = Manual(chance), Reader(chance, vault)
    site = serve(routes=manual.routes())
    flags = ["--obsidian"] * (seed % 2)
    vault.configure(limits={"max_removed_share": 1}, max_attempts=1)
    vault.run(site.url, *flags)
    for number in range(ROUNDS):
        reader.work()
        if seed % 4 > 1 and random.Random(f"{seed} {number}").random() < 0.5:
            # A colleague goes on from a clone.
            shutil.rmtree(vault.root / "data")
        manual.release()
        site.routes = manual.routes()
        if chance.random() < 0.5:
            site.routes |= manual.passing_fault()
        vault.run("update", exit_code=None)
    manual.restore(None)
    site.routes = manual.routes()
    vault.run("update")

    everything = "".join(
        data.decode()
        for path, data in vault.files().items()
        if path.startswith("markdown/")
    )
    for mark, (topic, section) in reader.notes.items():
        assert everything.count(mark) == 1
        above = reader.file_of(topic).read_text("utf-8").partition(mark)
        assert above[1] and re.findall("\n## (.*)", above[0])[-1] == section
    for note, topic in reader.links.items():
        path = unquote(re.search(r"\((.*)\)", note.read_text("utf-8"))[1])
        assert vault.output / path == reader.file_of(topic)
    fresh = Vault(tmp_path / "fresh")
    fresh.run(site.url, *flags)
    assert site_texts(vault) == site_texts(fresh)
