"""A mirror for the commands that fetch pages and must change nothing."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.db.database import MetadataDB, database_path
from storage.mirror import Mirror


@contextmanager
def scratch_mirror(root: Path | None = None) -> Iterator[Mirror]:
    """The mirror in `root`, read-only, or an empty one if there is none.

    Anything that is downloaded lands in a folder that is thrown away.
    """
    path = root and database_path(root)
    path = path if path and path.exists() else None
    with (
        closing(MetadataDB(path, writable=not path)) as db,
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        yield Mirror(Path(folder), db)
