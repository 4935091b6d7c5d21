"""Finding the processes of one run, by a mark in their environment."""

import time
import uuid
from contextlib import suppress
from pathlib import Path


class Family:
    def __init__(self, vault):
        self._mark = uuid.uuid4().hex
        vault.env["DOCS2VAULT_TEST_RUN"] = self._mark
        self._groups = set()

    def members(self):
        """The command line of each living process, by its id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                state, _, group = (
                    (folder / "stat").read_text().rpartition(")")[2].split()
                )[:3]
                # Chromium overwrites its environment, but keeps its group.
                if self._mark.encode() in (folder / "environ").read_bytes():
                    if group == folder.name:
                        self._groups.add(group)
                elif group not in self._groups:
                    continue
                if state != "Z":
                    line = (folder / "cmdline").read_bytes()
                    found[int(folder.name)] = line.decode(errors="replace")
        return found

    def named(self, words):
        return [pid for pid, line in self.members().items() if words in line]

    def assert_all_end(self):
        wait_until(lambda: not self.members(), self.members)


def wait_until(holds, describe=str):
    give_up = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < give_up, describe()
        time.sleep(0.02)
