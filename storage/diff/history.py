"""Keeps each update's changes in the vault, so that a clone has them too."""

import msgspec

from storage.diff.records import SiteChanges
from storage.mirror import Mirror
from utils.errors import Docs2VaultError
from utils.files import read_bytes, write_atomically

_FOLDER = "output/updates/.changes"


def save_changes(mirror: Mirror, name: str, changes: SiteChanges) -> None:
    """Each update has its own file, so git never has to merge one."""
    path, data = f"{_FOLDER}/{name}.json", msgspec.json.encode(changes)
    with mirror.writer.noting_failure(path):
        mirror.writer.refuse_links(path)
        write_atomically(mirror.root / path, [data, b"\n"])


def last_changes(mirror: Mirror) -> SiteChanges | None:
    """The changes of the last update that had any."""
    newest = max((mirror.root / _FOLDER).glob("*.json"), default=None)
    if newest is None:
        return None
    try:
        data = read_bytes(newest).removeprefix(b"\xef\xbb\xbf")
        return msgspec.json.decode(data, type=SiteChanges)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Docs2VaultError(
            f"{newest} cannot be read: {error}. Restore it with git, or "
            "delete it to see the update before."
        ) from None
