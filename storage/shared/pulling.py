"""Notices that git has brought new shared records."""

from contextlib import closing
from pathlib import Path

from storage.db.database import MetadataDB, database_path
from storage.db.meta import Meta
from storage.mirror import Mirror, is_in_use, open_mirror
from storage.shared.records import (
    FOLDER,
    VAULT_FILE,
    has_records,
    read_records,
    signature,
)
from storage.shared.writing import seen_records
from utils.errors import Docs2VaultError
from utils.files import is_writable, long_path


def catch_up(root: Path) -> None:
    """Make `data/` for a clone, or bring it up to date after a pull."""
    root = long_path(root)
    output, path = root / "output", database_path(root)
    if (root / FOLDER / VAULT_FILE).exists():
        raise Docs2VaultError(
            f"{root.resolve()} is a vault. A vault must be named `output`, "
            "and --dir names the folder above it. To get that layout, run "
            "`git clone URL FOLDER/output`, and then use --dir FOLDER."
        )
    if not has_records(output):
        return
    seen = None
    if path.exists():
        if not path.stat().st_size:
            return
        with closing(MetadataDB(path, writable=False)) as db:
            seen = db.get_meta(Meta.RECORDS_SIGNATURE)
        if seen == signature(output):
            return
    # A fault in the records must leave no half-made mirror behind.
    vault, records = read_records(output)
    if not (seen or any((output / r.path).exists() for r in records.values())):
        # Someone emptied the vault to start again, and missed a hidden folder.
        return
    if not path.exists():
        _refuse_links(root)
    elif is_in_use(root) or not is_writable(path):
        return
    from storage.shared.catching_up import CatchUp

    with open_mirror(root, writable=True, create=True) as mirror:
        CatchUp(mirror, vault, records).run()


def refuse_pull_during_run(mirror: Mirror) -> None:
    """Stop, as pages that were pulled now would look like the user's edits."""
    seen, output = mirror.db.get_meta(Meta.RECORDS_SIGNATURE), mirror.output
    if seen in (None, signature(output)) or not has_records(output):
        return
    if read_records(output)[1] != seen_records(mirror):
        raise Docs2VaultError(
            f"The records in {mirror.output / FOLDER} changed during this "
            "run, as they do on `git pull`. Nothing is lost. Run `update`."
        )


def _refuse_links(root: Path) -> None:
    """A repository that holds the whole folder may have brought them."""
    for folder in (root / "data", root / "logs"):
        for path in (folder, *folder.rglob("*")):
            if path.is_symlink():
                raise Docs2VaultError(
                    f"{path} is a symbolic link, through which a clone could "
                    "write elsewhere. Delete the link, and run again."
                )
