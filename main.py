"""docs2vault: mirror a documentation site into a Markdown vault.

Each command imports what it needs, so that the quick ones start at once.
"""

import atexit
import gc
import io
import os
import sqlite3
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from crawler.commands.command_table import COMMANDS
from crawler.commands.parser import parse_arguments
from utils.errors import (
    EXIT_INTERRUPTED,
    Docs2VaultError,
    describe_import_error,
)
from utils.terminal import show


def main(argv: Sequence[str] | None = None) -> int:
    # Imports and crawls make many objects and few cycles.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = parse_arguments(argv)
    exit_code = 1
    try:
        from crawler.commands.shared_vault import load_shared_records

        load_shared_records(arguments)
        return int(resolve_name(COMMANDS[arguments.command].code)(arguments))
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
    show(arguments.secrets.redact(message), sys.stderr)
    return exit_code


def run_as_program() -> int:
    # At exit, Python would search all objects for garbage, which is slow.
    atexit.register(gc.freeze)
    return main()


if __name__ == "__main__":
    sys.exit(run_as_program())
