"""What is done for a manual whose profile finds no list of its pages.

A profile saves requests: it reads the generator's contents files, so it need
not read scripts or follow the generator's helper pages. Where those files
are missing, the manual is searched as if it had no profile.
"""

import re
from collections.abc import Iterator

from crawler.plugins.registry import Registry
from crawler.scope import URLManager
from extractor.generators import Profile
from storage.db.database import MetadataDB
from storage.db.guesses import GuessStore
from utils.records.analysis import Analysis
from utils.roots import root_of
from utils.urls import page_key, split

_PREFIX = "fallback "
# A contents file that names one page has named only the front page.
_FEWEST_LISTED = 2


def fallback_origin(source: str, analysis: Analysis) -> str:
    """The origin of guesses that wait until the profile has failed."""
    return f"{_PREFIX}{source} {analysis.manual} {analysis.profile}"


class ProfileFallback:
    """Finds the manuals whose contents files have named no pages."""

    def __init__(
        self, urls: URLManager, registry: Registry, db: MetadataDB
    ) -> None:
        self._urls, self._registry, self._db = urls, registry, db
        self._guesses = GuessStore(db)
        self._failed = dict(self._manuals(self._guesses.used_origins(_PREFIX)))

    def origins_to_release(self) -> Iterator[str]:
        """There are none while any contents file waits to be read."""
        if self._db.value(
            "SELECT 1 FROM crawl_queue WHERE kind = 'index' "
            "AND state NOT IN ('done', 'failed')"
        ):
            return
        for origin in self._guesses.waiting_origins(_PREFIX):
            for root, profile in self._manuals([origin]):
                if not self._is_listed(root, profile):
                    self._failed[root] = profile
                    yield origin

    def is_helper_page(self, url: str) -> bool:
        """Whether the page is one that its profile would not have fetched.
        Such a page is read for its links, and not saved."""
        profile = self._failed.get(root_of(page_key(url), self._failed))
        if profile is None:
            return False
        settings = self._urls.settings_for(url)
        starts = [split(each).path for each in self._urls.start_urls]
        return not (
            settings.keep_generated_pages or settings.always_save
        ) and any(
            re.search(pattern, split(url).path)
            and not any(re.search(pattern, each) for each in starts)
            for pattern in profile.skip
        )

    def _manuals(self, origins: list[str]) -> Iterator[tuple[str, Profile]]:
        for origin in origins:
            *_, root, name = origin.split(" ", 3)
            if profile := self._registry.profile(name):
                yield page_key(root), profile

    def _is_listed(self, root: str, profile: Profile) -> bool:
        named = dict(
            self._db.rows(
                "SELECT source, count(*) FROM discovery_sources "
                "JOIN sources USING (key) WHERE key >= ?1 "
                "AND key < ?1 || char(0x10ffff) GROUP BY source",
                root,
            )
        )
        # The sitemap of a whole host says little about one manual.
        readers = self._registry.discovery_sources.keys() - {"sitemap"}
        readers |= {each.reader for each in profile.index_files}
        return "profile" in named or any(
            named.get(each, 0) >= _FEWEST_LISTED for each in readers
        )
