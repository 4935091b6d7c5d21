"""Queues guessed URLs, which only a script, data file or control names."""

import re
from collections.abc import Iterable, Sequence

from crawler import file_types
from crawler.frontier import Frontier
from crawler.profile_fallback import fallback_origin
from crawler.scope import URLManager
from crawler.visit.results import LoadedPage
from extractor.survey.script_data import LIST_NAME
from storage.db.guesses import Guess, GuessStore
from storage.mirror import Mirror
from utils.records.analysis import Listing
from utils.records.navigation import Menu, NavEntry, Navigation
from utils.records.tasks import GUESSED, SCRIPT, Task, TaskKind
from utils.urls import folder_of, is_web, page_key, resolve

_LIBRARY = re.compile(
    r"(?i)(?<![a-z])(jquery|bootstrap|popper|modernizr|require|highlight|prism"
    r"|prettify|clipboard|mathjax|katex|mermaid|lunr|fuse|anchor|polyfills?"
    r"|vendors?|framework|webpack|runtime|react|vue|angular|analytics|gtag"
    r"|html5shiv|swagger-ui|redoc|docsify)(?![a-z])"
)
_NO_CONTENT = re.compile(
    r"(?i)(^|/)(40\d|50[\dx]|error|blank|empty|offline|search|print)\.\w+(\?|$)"
)
_FILE = "file"
_MAX_REMEMBERED_GUESSES = 20_000


class GuessScheduler:
    """Queues guessed addresses, as far as their request budgets allow."""

    def __init__(
        self, urls: URLManager, mirror: Mirror, frontier: Frontier
    ) -> None:
        self._urls, self._mirror, self._frontier = urls, mirror, frontier
        self._guesses = GuessStore(mirror.db)
        self._seen: set[tuple[str, str]] = set()

    def from_page(self, page: Task, loaded: LoadedPage) -> None:
        analysis = loaded.analysis
        found = dict(analysis.guesses)
        found[SCRIPT] = tuple(_without_helper_pages(found.get(SCRIPT, ())))
        found[_FILE] = (*loaded.loaded_files, *found.get(_FILE, ()))
        if analysis.indexes:
            found["skipped"] = analysis.skipped
        for source in sorted(found, key=lambda each: each == _FILE):
            # A control that a reader can click is as good as a link.
            waits_for_fallback = bool(analysis.indexes) and source != "control"
            origin = f"{source} {analysis.manual}"
            if waits_for_fallback:
                origin = fallback_origin(source, analysis)
            self._hold(source, found[source], origin, page)
            if found[source] and not waits_for_fallback:
                self.release(origin, page)

    def from_file(self, file: Task, listing: Listing) -> None:
        """Offer the addresses that were found in a script or data file.

        An address may be relative to the page that loads the file, to the file
        itself, or to the folder above the file.
        """
        page = file._replace(url=self._guesses.page_of(file.key) or file.url)
        bases = (page.url, file.url, resolve(file.url, "..") or file.url)
        pages = [*listing.contents_urls, *_without_helper_pages(listing.pages)]
        found = {SCRIPT: pages, _FILE: [each.url for each in listing.indexes]}
        menus = []
        for base in dict.fromkeys(map(folder_of, bases)):
            for source, hrefs in found.items():
                origin = f"{source} {file.url} {base}"
                urls = [_absolute(base, href) for href in hrefs]
                self._hold(source, urls, origin, page)
                self.release(origin, page)
            menus.append(Menu(_entries(base, listing.contents), certain=True))
        if pages:
            self.proved_right(file)
        if listing.contents:
            navigation = Navigation(menus=tuple(menus))
            self._mirror.sources.describe(file.key, "", navigation)
            self._mirror.catalog.touch(file.key)

    def proved_right(self, task: Task) -> None:
        for origin in self._guesses.proved_right(task.key, task.kind):
            self.release(origin, task)

    def _hold(
        self, source: str, urls: Sequence[str], origin: str, page: Task
    ) -> None:
        """Store guesses, until the budget of their origin releases them."""
        kind = TaskKind.PAGE
        if source == _FILE:
            kind, urls = TaskKind.INDEX, _without_libraries(urls)
        if len(self._seen) > _MAX_REMEMBERED_GUESSES:
            self._seen.clear()
        unseen = [each for each in urls if (origin, each) not in self._seen]
        self._seen.update((origin, each) for each in unseen)
        for url in map(self._urls.normalise, unseen):
            if url and self._is_wanted(kind, url):
                key = page_key(url)
                guess = Guess(key, kind, url, origin, page.url, page.depth)
                self._guesses.hold(guess)

    def _is_wanted(self, kind: TaskKind, url: str) -> bool:
        urls = self._urls
        if file_types.is_surely_file(url):
            return False
        if kind is TaskKind.PAGE:
            return urls.judge(url).in_scope
        is_own = urls.is_site_host(url) and not urls.excluded_by(url)
        return is_own and not file_types.is_html(url, "")

    def release(self, origin: str, cause: Task) -> None:
        """Queue as many guesses of an origin as its budget allows."""
        source = origin.partition(" ")[0]
        for guess in self._guesses.take(origin):
            role = GUESSED if guess.kind is TaskKind.PAGE else SCRIPT
            parent = cause._replace(url=guess.found_on, depth=guess.depth)
            self._frontier.add(guess.kind, guess.url, role, source, parent)


def _without_libraries(urls: Iterable[str]) -> list[str]:
    """Leave out script libraries, and put the likely page lists first."""
    names = {url: url.partition("?")[0].rpartition("/")[2] for url in urls}
    own = [url for url in names if not _LIBRARY.search(names[url])]
    return sorted(own, key=lambda url: not LIST_NAME.search(names[url]))


def _without_helper_pages(addresses: Iterable[str]) -> list[str]:
    """Outside a menu, a name such as `404.html` is not a manual's page."""
    return [each for each in addresses if not _NO_CONTENT.search(each)]


def _absolute(base: str, href: str) -> str:
    url = href and resolve(base, href)
    return url.partition("#")[0] if url and is_web(url) else ""


def _entries(base: str, entries: Sequence[NavEntry]) -> tuple[NavEntry, ...]:
    return tuple(
        NavEntry(e.title, _absolute(base, e.url), _entries(base, e.children))
        for e in entries
    )
