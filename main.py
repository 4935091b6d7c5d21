"""docs2vault: mirror a documentation site into a Markdown vault.

Each command imports what it needs, so that the quick ones start at once.
"""

import gc
import io
import os
import sqlite3
import sys
from collections.abc import Sequence

from crawler.commands.arguments import Arguments, parse_arguments
from utils.errors import (
    EXIT_INTERRUPTED,
    Docs2VaultError,
    describe_import_error,
)
from utils.secrets import Secrets
from utils.terminal import show


def dispatch(arguments: Arguments, secrets: Secrets) -> int:
    """Run the command. `crawler/commands/command_table.py` lists them."""
    from crawler.commands.shared_vault import load_shared_records

    load_shared_records(arguments)
    match arguments.command:
        case "status" | "check":
            from crawler.commands import offline

            return offline.BY_NAME[arguments.command](arguments)
        case "export":
            from crawler.commands.export import export

            return export(arguments, secrets)
        case "diff":
            from crawler.commands.diff import diff

            return diff(arguments)
        case "remove":
            from crawler.commands.remove import remove

            return remove(arguments)
        case "search":
            from crawler.commands.search import search

            return search(arguments)
        case "inspect":
            from crawler.commands.inspect import inspect

            return inspect(arguments, secrets)
        case "review":
            from crawler.review.command import review

            return review(arguments, secrets)
        case "list":
            from crawler.commands.listing import list_manuals

            return list_manuals(arguments, secrets)
        case "login":
            from crawler.commands.login import login

            return login(arguments, secrets)
        case _:
            from crawler.commands.crawl import crawl

            return crawl(arguments, secrets)


def main(argv: Sequence[str] | None = None) -> int:
    # Imports and crawls make many objects and few cycles.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments, secrets = parse_arguments(argv), Secrets()
    exit_code = 1
    try:
        return dispatch(arguments, secrets)
    except KeyboardInterrupt:
        message = "Interrupted. Run again to resume."
        exit_code = EXIT_INTERRUPTED
    except Docs2VaultError as error:
        message, exit_code = str(error), error.exit_code
    except sqlite3.DatabaseError as error:
        from storage.db.database import database_path, describe_database_error

        message = describe_database_error(error, database_path(arguments.dir))
    except ImportError as error:
        message = describe_import_error(error)
    except BrokenPipeError:
        # The reader has seen enough, as with `status | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exit_code
    except OSError as error:
        message = (
            f"Cannot use {error.filename or arguments.dir}: {error.strerror}. "
            "Nothing is lost: fix the cause and run again."
        )
    show(secrets.redact(message), sys.stderr)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
