"""The commands and their flags, from which the help is made too.

To add a command, give it an entry in `COMMANDS` and a case in `main.dispatch`.
To add a flag, give it an entry in `FLAGS`, a field in `arguments.Arguments`,
and a line of help in each command that uses it.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from storage.exports.formats import FORMATS
from utils.text import folded


class Command(NamedTuple):
    """What one command accepts on the command line.

    `operand` names the word that follows the command: "" for none, "URL" for
    exactly one, "[URL]" for at most one, and "WORDS ..." for one or more.
    `flags` gives the help for each flag that the command uses.
    """

    operand: str
    summary: str
    flags: dict[str, str]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, 0 to 65535")
    return int(text)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _one_of(*names: str) -> dict[str, Any]:
    return {"type": folded, "choices": names}


_SWITCH = {"action": "store_true"}
_NUMBER = {"type": _positive, "metavar": "N"}

# How each flag is read: the keywords for argparse's `add_argument`.
FLAGS: dict[str, dict[str, Any]] = {
    "--about": {"action": "extend", "nargs": "+", "metavar": "WORDS"},
    "--all": _SWITCH,
    "--annotated": _SWITCH,
    "--chunk-size": _NUMBER,
    "--concurrency": _NUMBER,
    "--config": {"type": _path, "metavar": "FILE"},
    "--dir": {"type": _path, "metavar": "DIR"},
    "--flavor": _one_of("portable", "obsidian"),
    "--force": _SWITCH,
    "--json": _SWITCH,
    "--limit": _NUMBER,
    "--max-pages": _NUMBER,
    "--merge": {"action": argparse.BooleanOptionalAction},
    "--names": _one_of("urls", "titles"),
    "--no-open": _SWITCH,
    "--obsidian": _SWITCH,
    "--only": {"action": "append", "metavar": "TEXT"},
    "--port": {"type": _port, "metavar": "N"},
    "--quick": _SWITCH,
    "--render": _one_of("auto", "always", "never"),
    "--retry-failed": _SWITCH,
    "--to": {"type": _path, "metavar": "DIR"},
    "--with-notes": _SWITCH,
}

# Every command takes these, so that a script can pass them to all commands.
COMMON_FLAGS = {
    "--dir": "the folder that holds output/, data/ and logs/ "
    "(default: the current folder)",
    "--config": "the settings file, if the command needs settings",
}
_JSON = {"--json": "print the result as JSON"}
_RENDER = {"--render": "when to use the browser (default: auto)"}
_FLAVOR = {"--flavor": "the kind of Markdown (default: portable)"}
_CONCURRENCY = {"--concurrency": "requests at once to each host (default: 4)"}
_WRITING_FLAGS = {
    "--only": "mirror only the manuals with TEXT in their title or address; "
    "may be repeated",
    "--obsidian": "the same as --flavor obsidian --names titles --merge",
    **_FLAVOR,
    "--names": "what the files are named by (default: urls)",
    "--merge": "merge the site's changes into the pages that you edited (the "
    "default), or leave those pages as they are",
    "--force": "replace the files that you edited, and keep a copy of each",
    **_RENDER,
    **_CONCURRENCY,
}
_FETCHING_FLAGS = {
    **_WRITING_FLAGS,
    "--max-pages": "stop after N pages; run again to continue",
    "--retry-failed": "try again the URLs that could not be fetched",
}

# The command that runs when the command line names none.
DEFAULT_COMMAND = "crawl"

COMMANDS = {
    DEFAULT_COMMAND: Command(
        "[URL ... | PATH ...]",
        "mirror a documentation site into a Markdown vault",
        _FETCHING_FLAGS,
    ),
    "list": Command(
        "[URL]",
        "show a portal's manuals, their sizes and what is mirrored",
        {
            "--only": "show only the manuals with TEXT in their title or "
            "address",
            **_JSON,
            **_RENDER,
            **_CONCURRENCY,
        },
    ),
    "status": Command(
        "",
        "show what the mirror holds, and what failed and why",
        {
            "--all": "list every URL and file, instead of counts and examples",
            "--annotated": "list only the pages that you annotated",
        },
    ),
    "update": Command(
        "[PATH]",
        "fetch what has changed; PATH is a source's next release",
        {
            "--quick": "only sample the manuals that show no sign of a change",
            **_FETCHING_FLAGS,
        },
    ),
    "diff": Command(
        "[OLD]",
        "show what the last update changed, or compare with the mirror OLD",
        {
            "--only": "show only the manuals with TEXT in their title or "
            "address",
            "--about": "show only the changes that have all of these words",
            **_JSON,
        },
    ),
    "remove": Command(
        "MANUAL ...",
        "take out the manuals with MANUAL in their title or address",
        {},
    ),
    "rebuild": Command(
        "",
        "make the vault again from the stored pages, offline",
        _WRITING_FLAGS,
    ),
    "check": Command(
        "", "find dead links, missing files and lost text", _JSON
    ),
    "review": Command(
        "",
        "see each page beside its original, and correct it",
        {
            "--port": "the port on this computer (default: any free port)",
            "--no-open": "print the address, and do not open a browser",
        },
    ),
    "search": Command(
        "WORDS ...",
        "show the sections of the vault that match best",
        {
            "--limit": "show at most N results (default: 10, or 1000 with "
            "--json)",
            "--only": "search only the manuals with TEXT in their title or "
            "address; may be repeated",
            **_JSON,
        },
    ),
    "inspect": Command(
        "URL",
        "show how one page would be converted, and change nothing",
        {
            "--force": "fetch the page again, even if the mirror has it",
            **_FLAVOR,
            **_RENDER,
        },
    ),
    "export": Command(
        "FORMAT",
        f"write a project for one of {', '.join(FORMATS)}",
        {
            "--to": "the folder to write the project into "
            "(default: exports/FORMAT)",
            "--only": "export only the manuals with TEXT in their title or "
            "address; may be repeated",
            "--with-notes": "publish your notes and your own pages too",
            "--force": "replace the exported files that you edited, and keep "
            "a copy of each",
            "--chunk-size": "for rag: the largest chunk, in estimated tokens "
            "(default: 500)",
        },
    ),
    "login": Command(
        "URL", "sign in by hand in a browser, and save the session", {}
    ),
}
