"""The possible results of a visit, which the committer then stores."""

from dataclasses import dataclass
from pathlib import Path

from storage.db.sources import KeptSource
from utils.records.analysis import Analysis, Listing, Source
from utils.records.tasks import Validators


@dataclass
class Trail:
    """The addresses from a task's own to the one that answered."""

    urls: list[str]
    fragment: str = ""
    # What came from there, should it be judged to be no page.
    page: "LoadedPage | None" = None
    # Whether a redirect on the way had the status 302, 303 or 307.
    is_temporary: bool = False

    @property
    def end(self) -> str:
        return self.urls[-1]


@dataclass
class Body:
    """A page or a site index as fetched."""

    source: Source
    validators: Validators


@dataclass
class Download:
    """A file that has been downloaded to a temporary path."""

    file: Path
    media_type: str
    validators: Validators
    # The one that the server gives it, if that is better than its address.
    name: str = ""


@dataclass
class Unchanged:
    """The site's version is the same as the mirror's."""

    validators: Validators | None = None


@dataclass
class Finished:
    """The redirects end at a URL that is already done."""


@dataclass
class LoadedPage:
    """An analysed page. It has `validators` when it came from the site."""

    kept: KeptSource
    plain: Analysis
    analysis: Analysis
    validators: Validators | None = None
    awaits_browser: bool = False
    proves_group_dynamic: bool = False
    shortfall: str = ""
    # Its scripts were answered with HTTP 401.
    unauthorized: bool = False
    # Its body is the rendering's, which may also just give links and a menu.
    is_drawn: bool = False
    # The site's scripts and data files, where they added to the page.
    loaded: tuple[str, ...] = ()


@dataclass
class IndexRead:
    """A site index that has been read, with the pages that it lists."""

    listing: Listing
    body: Body | None = None


Result = LoadedPage | Download | IndexRead | Unchanged | Finished


@dataclass
class Visit:
    """The outcome of a task: its redirects, and its result or error."""

    trail: Trail
    result: Result | Exception
