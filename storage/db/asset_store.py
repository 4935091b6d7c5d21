"""`data/assets/`: each downloaded file, named by its digest.

The vault gets a copy, so that `rebuild` can bring back a deleted image.
"""

import re
import shutil
from collections.abc import Container
from pathlib import Path

from storage.db.packing import digest_of
from utils.files import discard, move, read_chunks, write_atomically

_DIGEST = re.compile("[0-9a-f]{64}")


class AssetStore:
    """The folder of downloaded files, each named by its digest."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "assets"
        self.incoming = data / ".docs2vault-incoming"

    def path_of(self, digest: str) -> Path:
        return self._folder / digest[:2] / digest

    def adopt(self, download: Path, digest: str) -> None:
        try:
            move(download, self.path_of(digest))
        except PermissionError:
            # A scanner that keeps a download open still lets it be read.
            write_atomically(self.path_of(digest), read_chunks(download))

    def add(self, data: bytes) -> str:
        digest = digest_of(data)
        if not self.path_of(digest).exists():
            write_atomically(self.path_of(digest), [data])
        return digest

    def clear_incoming(self) -> None:
        shutil.rmtree(self.incoming, ignore_errors=True)

    def keep_only(self, digests: Container[str]) -> None:
        for file in self._folder.glob("*/*"):
            # A folder named data/ may hold the user's files too.
            is_ours = _DIGEST.fullmatch(file.name)
            if is_ours and file.name not in digests:
                discard(file)
