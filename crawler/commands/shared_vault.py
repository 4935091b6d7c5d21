"""What every command does first, in case the vault came through git."""

from contextlib import closing
from pathlib import Path

from crawler.commands.arguments import Arguments
from storage.db.database import MetadataDB, database_path
from storage.db.meta import Meta
from storage.shared.pulling import catch_up
from storage.shared.records import has_records
from utils.errors import Docs2VaultError

_NEED_KEPT_SOURCE = ("rebuild", "export", "review", "remove")


def load_shared_records(arguments: Arguments) -> None:
    root, path = arguments.dir, database_path(arguments.dir)
    catch_up(root)
    if arguments.command == "diff" and arguments.operands:
        catch_up(Path(arguments.operands[0]))
    if arguments.command not in _NEED_KEPT_SOURCE:
        return
    if has_records(root / "output") and path.exists() and path.stat().st_size:
        with closing(MetadataDB(path, writable=False)) as db:
            if db.get_meta(Meta.IS_BEHIND):
                raise Docs2VaultError(
                    f"`{arguments.command}` needs the kept source of the "
                    "pages, and pages that came through git have none on this "
                    "machine. Run `update` to fetch it, and then run "
                    f"`{arguments.command}` again."
                )
