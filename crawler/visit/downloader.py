"""Streaming images and downloads to disk."""

import hashlib
import itertools
from pathlib import Path

from crawler.net.http import Response
from utils.files import discard


class AssetDownloader:
    """Streams an image or download into a temporary file."""

    def __init__(self, incoming: Path) -> None:
        self._incoming = incoming
        self._numbers = itertools.count()

    async def download(self, response: Response) -> tuple[Path, str]:
        """A file that holds the whole body, and its digest."""
        self._incoming.mkdir(parents=True, exist_ok=True)
        path = self._incoming / str(next(self._numbers))
        digest = hashlib.sha256()
        try:
            with path.open("wb") as file:
                async for chunk in response.stream():
                    digest.update(chunk)
                    file.write(chunk)
        except BaseException:
            discard(path)
            raise
        return path, digest.hexdigest()
