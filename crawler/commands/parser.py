"""Reads the command line, by the tables in `command_table.py`."""

import argparse
import difflib
import os
from collections.abc import Sequence
from typing import Any, NoReturn

from crawler.commands.arguments import FLAGS, Arguments
from crawler.commands.command_table import (
    COMMANDS,
    COMMON_FLAGS,
    DEFAULT_COMMAND,
)
from utils.secrets import Secrets
from utils.text import folded
from utils.version import VERSION

_OVERVIEW = """\
Mirror a documentation site into a Markdown vault.

without a command:
  (nothing)         mirror the sites in config.yaml; run again to resume
  URL ...           mirror the pages under each URL's folder
  PATH ...          mirror a folder, a zip, a jar or an HTML file

commands (COMMAND --help shows a command's own flags):
"""
_OBSIDIAN = {"flavor": "obsidian", "names": "titles", "merge": True}
_NAMED_COMMANDS = [name for name in COMMANDS if name != DEFAULT_COMMAND]


def _is_source(word: str) -> bool:
    is_url = "://" in word or word.lower().startswith("file:")
    return is_url or os.path.exists(os.path.expanduser(word))


class _CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message}.\nRun `{self.prog} --help` for help.\n")


def make_parser(name: str = DEFAULT_COMMAND) -> argparse.ArgumentParser:
    """The parser that gives the help and the errors of one command."""
    command = COMMANDS[name]
    parser = _CommandParser(
        usage=" ".join(f"%(prog)s {command.operand} [options]".split()),
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if name == DEFAULT_COMMAND:
        parser.usage = f"{parser.usage}\n       %(prog)s COMMAND [options]"
        parser.description = _OVERVIEW + "\n".join(
            f"  {f'{n} {COMMANDS[n].operand}':<18}{COMMANDS[n].summary}"
            for n in _NAMED_COMMANDS
        )
        parser.add_argument("--version", action="version")
    else:
        parser.prog += f" {name}"
    for flag, text in (COMMON_FLAGS | command.flags).items():
        parser.add_argument(flag, help=text, **FLAGS[flag])
    return parser


def parse_arguments(argv: Sequence[str] | None) -> Arguments:
    options = _read_all_flags(argv)
    words = options.pop("words", [])
    name = DEFAULT_COMMAND
    if words and words[0] in _NAMED_COMMANDS:
        name, *words = words
    parser = make_parser(name)
    if options.pop("help", False):
        parser.print_help()
        parser.exit()
    if name == "export":
        words = list(map(folded, words))
    problem = _operand_problem(name, words)
    if problem := problem or _flag_problem(name, words, options):
        parser.error(problem)
    if options.get("obsidian"):
        options = _OBSIDIAN | options
    return Arguments(name, tuple(words), Secrets(), **options)


def _read_all_flags(argv: Sequence[str] | None) -> dict[str, Any]:
    """Only the flags that were given are in the result.

    Flags may stand before the command, so the command is not known until the
    flags of every command have been read.
    """
    parser = _CommandParser(
        add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS
    )
    parser.add_argument("words", nargs="*", default=[])
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument(
        "--version", action="version", version=f"docs2vault {VERSION}"
    )
    for flag, keywords in FLAGS.items():
        parser.add_argument(flag, **keywords)
    return vars(parser.parse_intermixed_args(argv))


def _operand_problem(name: str, words: list[str]) -> str | None:
    operand = COMMANDS[name].operand
    if name == DEFAULT_COMMAND:
        return next((_unknown(w) for w in words if not _is_source(w)), None)
    if operand.endswith("..."):
        is_given = bool("".join(words).strip())
        return None if is_given else f"`{name}` needs {operand.strip(' .')}"
    if not operand:
        return f"`{name}` takes no further words" if words else None
    if not operand.startswith("["):
        return None if len(words) == 1 else f"`{name}` takes one {operand}"
    if len(words) > 1:
        return f"`{name}` takes at most one {operand[1:-1]}"
    if words and not _is_source(words[0]):
        return f"{words[0]!r} is not a URL, and no such file or folder exists"
    return None


def _unknown(word: str) -> str:
    similar = difflib.get_close_matches(
        folded(word), _NAMED_COMMANDS, n=1, cutoff=0.7
    )
    return (
        f"{word!r} is neither a command nor a URL that starts with http:// "
        "or https://, and no such file or folder exists"
    ) + "".join(f". The nearest command is `{name}`" for name in similar)


def _flag_problem(
    name: str, words: list[str], options: dict[str, Any]
) -> str | None:
    def spoken(command: str) -> str:
        return "a crawl" if command == DEFAULT_COMMAND else f"`{command}`"

    for key, value in options.items():
        flag = "--" + key.replace("_", "-")
        if flag not in COMMON_FLAGS | COMMANDS[name].flags:
            users = [spoken(n) for n, c in COMMANDS.items() if flag in c.flags]
            typed = f"--no-{flag[2:]}" if value is False else flag
            return (
                f"{typed} is not used by {spoken(name)}. It goes with "
                + ", ".join(users)
            )
    if "chunk_size" in options and words != ["rag"]:
        return "--chunk-size goes only with `export rag`"
    return None
