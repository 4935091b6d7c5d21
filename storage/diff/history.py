"""Keeps each update's changes in the vault, so that a clone has them too."""

from pathlib import Path

import msgspec

from storage.diff.records import SiteChanges
from storage.mirror import Mirror
from utils.errors import Docs2VaultError
from utils.files import read_bytes, write_atomically


def _folder(mirror: Mirror) -> Path:
    return mirror.output / "updates" / ".changes"


def save_changes(mirror: Mirror, name: str, changes: SiteChanges) -> None:
    """Each update has its own file, so git never has to merge one."""
    data = msgspec.json.encode(changes)
    file = _folder(mirror) / f"{name}.json"
    path = file.relative_to(mirror.root).as_posix()
    with mirror.writer.noting_failure(path):
        mirror.writer.refuse_links(path)
        write_atomically(file, [data, b"\n"])


def last_changes(mirror: Mirror) -> SiteChanges | None:
    """The changes of the last update that had any."""
    newest = max(_folder(mirror).glob("*.json"), default=None)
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
