"""The commands and their flags, from which the help is made too.

To add a command, give it an entry in `COMMANDS`. To add a flag, give it a
field in `arguments.Arguments`, and a line of help in each command that uses
it.
"""

from typing import NamedTuple

from storage.exports.formats import FORMATS


class Command(NamedTuple):
    """What one command accepts on the command line.

    `code` names the function that runs the command. It is imported only then,
    so that the quick commands start at once. It takes the `Arguments`, and
    returns the exit code.

    `operand` names the word that follows the command: "" for none, "URL" for
    exactly one, "[URL]" for at most one, and "WORDS ..." for one or more.
    `flags` gives the help for each flag that the command uses.
    """

    code: str
    operand: str
    summary: str
    flags: dict[str, str]


def _only(verb: str) -> dict[str, str]:
    text = f"{verb} only the manuals with TEXT in their title or address"
    return {"--only": f"{text}; may be repeated"}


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
    **_only("mirror"),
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
        "crawler.commands.crawl:crawl",
        "[URL ... | PATH ...]",
        "mirror a documentation site into a Markdown vault",
        _FETCHING_FLAGS,
    ),
    "list": Command(
        "crawler.commands.listing:list_manuals",
        "[URL]",
        "show a portal's manuals, their sizes and what is mirrored",
        _only("show") | _JSON | _RENDER | _CONCURRENCY,
    ),
    "status": Command(
        "crawler.commands.offline:status",
        "",
        "show what the mirror holds, and what failed and why",
        {
            "--all": "list every URL and file, instead of counts and examples",
            "--annotated": "list only the pages that you annotated",
        },
    ),
    "update": Command(
        "crawler.commands.crawl:crawl",
        "[PATH]",
        "fetch what has changed; PATH is a source's next release",
        {
            "--quick": "only sample the manuals that show no sign of a change",
            **_FETCHING_FLAGS,
        },
    ),
    "diff": Command(
        "crawler.commands.diff:diff",
        "[OLD]",
        "show what the last update changed, or compare with the mirror OLD",
        {
            **_only("show"),
            "--about": "show only the changes that have all of these words",
            **_JSON,
        },
    ),
    "remove": Command(
        "crawler.commands.remove:remove",
        "MANUAL ...",
        "take out the manuals with MANUAL in their title or address",
        {},
    ),
    "rebuild": Command(
        "crawler.commands.crawl:crawl",
        "",
        "make the vault again from the stored pages, offline",
        _WRITING_FLAGS,
    ),
    "check": Command(
        "crawler.commands.offline:check",
        "",
        "find dead links, missing files and lost text",
        _JSON,
    ),
    "review": Command(
        "crawler.review.command:review",
        "",
        "see each page beside its original, and correct it",
        {
            "--port": "the port on this computer (default: any free port)",
            "--no-open": "print the address, and do not open a browser",
        },
    ),
    "search": Command(
        "crawler.commands.search:search",
        "WORDS ...",
        "show the sections of the vault that match best",
        {
            "--limit": "show at most N results (default: 10, or 1000 with "
            "--json)",
            **_only("search"),
            **_JSON,
        },
    ),
    "inspect": Command(
        "crawler.commands.inspect:inspect",
        "URL",
        "show how one page would be converted, and change nothing",
        {
            "--force": "fetch the page again, even if the mirror has it",
            **_FLAVOR,
            **_RENDER,
        },
    ),
    "export": Command(
        "crawler.commands.export:export",
        "FORMAT",
        f"write a project for one of {', '.join(FORMATS)}",
        {
            "--to": "the folder to write the project into "
            "(default: exports/FORMAT)",
            **_only("export"),
            "--with-notes": "publish your notes and your own pages too",
            "--force": "replace the exported files that you edited, and keep "
            "a copy of each",
            "--chunk-size": "for rag: the largest chunk, in estimated tokens "
            "(default: 500)",
        },
    ),
    "login": Command(
        "crawler.commands.login:login",
        "URL",
        "sign in by hand in a browser, and save the session",
        {},
    ),
}
