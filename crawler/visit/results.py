"""The possible results of a visit, which the committer then stores."""

from dataclasses import dataclass
from pathlib import Path

from storage.db.sources import KeptSource
from utils.records.analysis import Analysis, Listing, Source
from utils.records.tasks import Validators


@dataclass
class Trail:
    """The chain of redirects, from a task's URL to the URL that answered."""

    urls: list[str]
    fragment: str = ""
    # The page at the last URL. It is stored even if the answer is refused.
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
    # The file name that the server gave, if it is better than the URL's.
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
    # The analysis of the HTML as it was fetched.
    plain: Analysis
    # The analysis that is stored, which may come from a rendering.
    analysis: Analysis
    validators: Validators | None = None
    # The page needs a browser, and none was available.
    awaits_browser: bool = False
    # The other pages with the same scripts need rendering too.
    proves_group_dynamic: bool = False
    # Why the page may be incomplete, as a message for the user.
    shortfall: str = ""
    # A request by the page's scripts was answered with HTTP 401.
    unauthorized: bool = False
    # The content comes from the rendering. If this is false, a rendering may
    # still have supplied links and a menu.
    is_drawn: bool = False
    # The site's scripts and data files, where they added to the page.
    loaded_files: tuple[str, ...] = ()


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
