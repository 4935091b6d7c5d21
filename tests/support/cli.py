"""Running `main.py` on a mirror, and reading what it made."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import yaml

from tests.support import forking

PROJECT = Path(__file__).resolve().parents[2]
SAMPLE_SITE = PROJECT / "tests" / "sites" / "portal"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(200))
_TIMEOUT = 180


def environment(**extra):
    """Without this machine's proxy, so that nothing leaves loopback."""
    own = {k: v for k, v in os.environ.items() if "proxy" not in k.lower()}
    # The product must work in the system's own encoding.
    own.pop("PYTHONUTF8", None)
    return own | {"PYTHONIOENCODING": "utf-8"} | extra


class Vault:
    """A mirror's folder. Its config is always explicit, and quick to retry."""

    def __init__(self, root, **settings):
        self.root = Path(root)
        self.output = self.root / "output"
        self.config = self.root.with_name(self.root.name + ".yaml")
        self.env = {}
        self.configure(**settings)

    def configure(self, **settings):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        settings = {"retry_wait_seconds": 0.01, **settings}
        text = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)
        self.config.write_text(text, encoding="utf-8")

    def start(self, *arguments, program=(PROJECT / "main.py",), **options):
        return subprocess.Popen(
            [sys.executable, *map(str, program), *self._words(arguments)],
            **{
                "env": environment(**self.env),
                "stdin": subprocess.DEVNULL,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.STDOUT,
                "encoding": "utf-8",
                **options,
            },
        )

    def run(self, *arguments, exit_code=0, **options):
        """All that the command printed, once it ended with `exit_code`."""
        # Python reads these variables only when it starts.
        is_plain = not any(n.startswith(("PYTHON", "LC_")) for n in self.env)
        if forking.AVAILABLE and is_plain and not options:
            self.exit_code, printed = forking.run_forked(
                self._words(arguments), environment(**self.env), _TIMEOUT
            )
        else:
            with self.start(*arguments, **options) as process:
                try:
                    printed = process.communicate(timeout=_TIMEOUT)[0]
                finally:
                    process.kill()
            self.exit_code = process.returncode
        assert "Traceback" not in printed, printed
        assert exit_code in (None, self.exit_code), printed
        return printed

    def _words(self, arguments):
        words = [*arguments, "--dir", self.root, "--config", self.config]
        return list(map(str, words))

    def files(self):
        """The bytes of each file under output/, but the shared records."""
        return {
            path.relative_to(self.output).as_posix(): path.read_bytes()
            for path in sorted(self.output.rglob("*"))
            if path.is_file() and path.parent.name != ".docs2vault"
        }

    def pages(self):
        """Each page's file, by its path under the host's folder."""
        return {
            path.relative_to(host).as_posix(): path
            for host in self.output.glob("markdown/*")
            for path in host.rglob("*.md")
        }

    def text(self, name):
        return self.pages()[name].read_text(encoding="utf-8")

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.root / "data/metadata.db")) as db:
            return db.execute(sql, parameters).fetchall()

    def failures(self):
        """The cause and message for each path that gave no file."""
        rows = self.query("SELECT key, cause, message FROM failures")
        return {
            "/" + key.partition("/")[2]: (cause, message)
            for key, cause, message in rows
        }

    def events(self, name):
        lines = (self.root / "logs/events.jsonl").read_text().splitlines()
        return [e for e in map(json.loads, lines) if e["event"] == name]

    def report(self):
        newest = max((self.root / "data/reports").glob("*.json"))
        return json.loads(newest.read_text(encoding="utf-8"))
