"""The tasks in the crawl queue, and the causes for which they fail."""

from enum import StrEnum
from typing import NamedTuple

GUESSED = "guessed"
IMAGE = "image"
ROBOTS = "robots"
# The reader of a script or data file in no known format.
SCRIPT = "script"
# The reader of an index file that names no new page. It changes when the pages
# do, so `update --quick` asks for it.
WATCHED = "watched"
# The discovery source of a contents file that another one names.
CONTENTS = "contents"


class TaskKind(StrEnum):
    """What a task does with its URL.

    `VERIFY` compares a stored page with its rendering in a browser. `REBUILD`
    converts a stored page again.
    """

    PAGE = "page"
    ASSET = "asset"
    INDEX = "index"
    VERIFY = "verify"
    REBUILD = "rebuild"


class Task(NamedTuple):
    """One URL in the crawl queue.

    `role` is `GUESSED` for a page that may well not exist, `IMAGE` for an
    asset that a page shows, and the reader's name for an index.
    """

    kind: TaskKind
    key: str
    url: str
    role: str = ""
    priority: int = 0
    depth: int = 0

    @property
    def is_guess(self) -> bool:
        return self.kind is TaskKind.INDEX or self.role == GUESSED


class Cause(StrEnum):
    """Why a URL gave no file. Only `FAILED` makes the run fail."""

    FAILED = "failed"
    MISSING = "missing"
    SOFT_404 = "soft-404"
    FORBIDDEN = "forbidden"
    LOGIN = "login"
    ROBOTS = "robots"
    OUTSIDE = "outside"
    SKIPPED = "skipped"
    LIMIT = "limit"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    INCOMPLETE = "incomplete"
    UNREACHABLE = "unreachable"
    NO_BROWSER = "no-browser"
    WALL = "wall"


class Validators(NamedTuple):
    """The values that tell whether a URL has changed since its fetch."""

    etag: str
    last_modified: str
    digest: str
