"""Each command takes its own flags, and says so."""

import re
import shlex
import subprocess
import sys

import pytest

from crawler.commands.command_table import COMMANDS, COMMON_FLAGS
from crawler.commands.parser import parse_arguments
from tests.support.cli import PROJECT


def stops(capsys, line):
    with pytest.raises(SystemExit) as stop:
        parse_arguments(shlex.split(line))
    return stop.value.code, "".join(capsys.readouterr())


def test_a_run_starts_without_the_http_client():
    """It is slow to import, so it loads while the first worker starts."""
    code = "import sys, crawler.commands.run; exit('aiohttp' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=PROJECT, check=True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("status --limit 3", "--limit is not used by `status`"),
        ("--quick", "It goes with `update`"),
        ("check --no-merge", "--no-merge is not used by `check`"),
        ("rebuild --max-pages 2", "It goes with a crawl, `update`"),
        ("export mkdocs --chunk-size 50", "only with `export rag`"),
        ("stauts", "The nearest command is `status`"),
        ("status now", "takes no further words"),
        ("inspect", "takes one URL"),
        ("search ' '", "needs WORDS"),
        ("update missing.zip", "no such file or folder"),
    ],
)
def test_a_wrong_line_is_refused(capsys, line, expected):
    code, printed = stops(capsys, line)
    assert code == 2
    assert expected in printed


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_only_the_flags_of_the_command(capsys, name):
    code, printed = stops(capsys, f"{name} --help")
    shown = set(re.findall(r"^  (--[a-z-]+)", printed, re.M)) - {"--version"}
    assert code == 0
    assert shown == {*COMMON_FLAGS, *COMMANDS[name].flags}


def test_flags_may_stand_anywhere_and_names_have_any_case():
    line = "--flavor Portable rebuild --obsidian --render ＮＥＶＥＲ"
    arguments = parse_arguments(line.split())
    assert arguments.command == "rebuild"
    assert (arguments.flavor, arguments.names) == ("portable", "titles")
    assert arguments.render == "never"
    assert parse_arguments(["export", "MkDocs"]).operands == ("mkdocs",)
    assert parse_arguments(["search", "--", "--help"]).operands == ("--help",)


def test_the_docs_name_every_command_and_flag():
    manual = (PROJECT / "docs/commands.md").read_text("utf-8")
    for name, command in COMMANDS.items():
        assert name == "crawl" or f"`{name}" in manual
        assert [f for f in command.flags if f"`{f}" not in manual] == []
