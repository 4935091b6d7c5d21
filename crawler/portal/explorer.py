"""Finds the front page of each manual, beginning at the start URLs.

Only a page's content tells whether it is a front page, a page inside a manual,
or a product page that leads to more manuals. So the likeliest links are tried
first. A page counts as a portal for as long as its links keep leading to other
manuals. `docs/internals/portals.md` gives the rules.
"""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crawler.portal.previews import PagePreview, PagePreviewer
from crawler.scope import URLManager
from storage.navigation.folders import folder_of
from utils import urls
from utils.records.analysis import SiteIndex
from utils.records.manuals import FoundManual
from utils.records.navigation import walk
from utils.records.tasks import ROBOTS
from utils.roots import root_of
from utils.urls import folder_if_index

# How many requests may fail to find a manual: from a start page, from any
# other page, and in a row from a page that has proved to be a portal.
_TRIES_AT_A_START = 6
_TRIES_BELOW = 2
_TRIES_ON_A_PORTAL = 40
_INDEXES_PER_MANUAL = 2
_SITEMAPS_PER_HOST = 3


class _FrontPageCandidate(NamedTuple):
    """A page that may be a front page, and the links that led to it."""

    page: PagePreview
    root: str
    label: str = ""
    way: tuple[str, ...] = ()
    position: tuple[int, ...] = ()


class PortalExplorer:
    """Finds the manuals of a portal by following a few of its links.

    If `known` manuals are given, their front pages are not requested again,
    and only the indexes of start pages are requested.
    """

    def __init__(
        self,
        scope: URLManager,
        previewer: PagePreviewer,
        known: Iterable[FoundManual] | None = None,
    ) -> None:
        self._scope, self._previewer = scope, previewer
        self._counts = known is None
        self._known = {urls.page_key(each.url): each for each in known or ()}
        self._manuals: dict[str, FoundManual] = {}
        self._positions: dict[str, tuple[int, ...]] = {}
        self._roots_seen: set[str] = set()
        self._seen: set[str] = set()
        self._indexed: list[_FrontPageCandidate] = []
        self._requests = 0

    @property
    def found(self) -> int:
        return len(self._manuals)

    async def run(self, files: Iterable[str] = ()) -> list[FoundManual]:
        """The manuals, in the order of the portal's links.

        `files` are the pages of a source on disk, which may have no portal.
        """
        scope = self._scope
        starts = [u for u in scope.start_urls if scope.judge(u).in_scope]
        self._seen.update(map(urls.page_key, starts))
        unseen = itertools.filterfalse(self._is_known, files)
        for number, url in enumerate(itertools.chain(starts, unseen)):
            if page := await self._previewer.page(url):
                if page.key == f"{page.keys[0]}/":
                    scope.start_is_folder(url)
                candidate = _FrontPageCandidate(
                    page, self._start_root(page), position=(number,)
                )
                await self._explore(candidate, _TRIES_AT_A_START)
        # This comes last, because most links between manuals lead to a manual
        # that has been found by now.
        for candidate in self._indexed:
            await self._follow_links(candidate, 1)
        if self._counts:
            await self._count_by_sitemaps()
        in_order = sorted(self._manuals, key=self._positions.__getitem__)
        return [self._manuals[root] for root in in_order]

    def _is_known(self, url: str) -> bool:
        key = urls.page_key(url)
        return key in self._seen or bool(root_of(key, self._manuals))

    def _start_root(self, page: PagePreview) -> str:
        root = page.analysis.manual
        is_in_scope = root and self._scope.judge(root).in_scope
        return urls.page_key(root) if is_in_scope else folder_of(page.key)

    async def _explore(
        self, candidate: _FrontPageCandidate, tries: int
    ) -> None:
        """Record a page with a new root as a manual, unless it is a portal."""
        if candidate.root in self._roots_seen:
            return
        self._roots_seen.add(candidate.root)
        if candidate.page.analysis.profile:
            await self._add_indexed(candidate)
        elif not await self._follow_links(candidate, tries):
            self._add(candidate, None)

    async def _add_indexed(self, candidate: _FrontPageCandidate) -> None:
        """Record a known generator's manual, and count it by its indexes."""
        self._indexed.append(candidate)
        page, root = candidate.page, candidate.root
        # A link may lead to any of its pages.
        if folder_of(page.key) != root and root in page.links:
            self._seen.add(root)
            if front := await self._previewer.page(page.links[root]):
                candidate = candidate._replace(page=front, label="")
        indexes, keys = page.analysis.indexes, None
        if self._counts or not candidate.way:
            keys = await self._previewer.count(indexes, _INDEXES_PER_MANUAL)
        own = [key for key in keys or page.links if key.startswith(root)]
        if indexes:
            self._seen.update(own, (urls.page_key(i.url) for i in indexes))
        self._add(candidate, len(own) if keys else None)

    async def _follow_links(
        self, candidate: _FrontPageCandidate, tries: int
    ) -> bool:
        """Try a page's links, and return whether the page is a portal."""
        page, links = candidate.page, self._new_links(candidate.page)
        if all(folder_of(key) == folder_of(page.key) for key in links):
            tries = (tries + 1) // 2
        limit, is_portal = self._requests + tries, False
        labels = _labels(page)
        positions = {key: n for n, key in enumerate(page.links)}
        folders: list[_FrontPageCandidate] = []
        for key in links:
            if root_of(key, self._manuals) not in ("", candidate.root):
                continue
            if self._requests >= limit:
                return False
            roots_before, left = len(self._roots_seen), limit - self._requests
            next_step = candidate._replace(
                label=labels.get(key, ""),
                way=(*candidate.way, *page.keys),
                position=(*candidate.position, positions[key]),
            )
            if folder := await self._follow_link(key, next_step, left - 1):
                folders.append(folder)
            has_found = len(self._roots_seen) > roots_before
            is_portal |= has_found
            if has_found or (is_portal and folders):
                limit = self._requests + _TRIES_ON_A_PORTAL
                while folders:
                    self._add(folders.pop(), None)
        return is_portal

    def _new_links(self, page: PagePreview) -> list[str]:
        """The links not seen before: folders first, and the deepest first."""
        links = [key for key in page.links if key not in self._seen]
        if page.analysis.indexes and page.analysis.profile:
            links = list(filter(folder_if_index, links))
        elif page.analysis.kind == "index":
            links = [k for k in links if folder_of(k) != folder_of(page.key)]
        self._seen.update(links)
        return sorted(
            links, key=lambda k: (not folder_if_index(k), -k.count("/"))
        )

    async def _follow_link(
        self, key: str, at: _FrontPageCandidate, tries: int
    ) -> _FrontPageCandidate | None:
        """Follow one link of the page `at`.

        The result is a folder whose pages have no style sheet of their own.
        Such a folder is a manual if `at` proves to be a portal.
        """
        if known := self._known.get(key):
            self._roots_seen.add(known.root)
            self._positions.setdefault(known.root, at.position)
            self._manuals.setdefault(known.root, known._replace(way=at.way))
            return None
        self._requests += 1
        page = await self._previewer.page(at.page.links[key])
        if page is None:
            return None
        root = urls.page_key(page.analysis.manual or page.url)
        if not at.page.key.startswith(root) and root not in self._roots_seen:
            await self._explore(at._replace(page=page, root=root), 1)
            return None
        candidate, folder = at._replace(page=page), folder_of(page.key)
        if (
            root_of(page.key, self._manuals)
            or await self._follow_links(candidate, min(tries, _TRIES_BELOW))
            or at.page.key.startswith(folder)
            or self._pages_under(folder, page) < 2
        ):
            return None
        return candidate._replace(root=folder)

    def _pages_under(self, root: str, page: PagePreview) -> int:
        return sum(
            key.startswith(root)
            and len(root_of(key, self._manuals)) <= len(root)
            for key in {page.key, *page.links}
        )

    def _add(self, candidate: _FrontPageCandidate, pages: int | None) -> None:
        page, root = candidate.page, candidate.root
        self._positions[root] = candidate.position
        self._manuals[root] = FoundManual(
            root,
            page.url,
            page.analysis.title or candidate.label or root,
            candidate.label,
            pages,
            self._pages_under(root, page),
            (*candidate.way, *page.keys[:-1]),
        )

    async def _count_by_sitemaps(self) -> None:
        uncounted = [m for m in self._manuals.values() if m.pages is None]
        origins = {urls.split(each.url).origin for each in uncounted}
        counts: Counter[str] = Counter()
        for origin in sorted(origins):
            robots = SiteIndex(f"{origin}/robots.txt", ROBOTS)
            usual = SiteIndex(f"{origin}/sitemap.xml", "sitemap")
            sitemaps = (await self._previewer.index(robots)).indexes or [usual]
            keys = await self._previewer.count(sitemaps, _SITEMAPS_PER_HOST)
            counts.update(root_of(key, self._manuals) for key in keys or ())
        for each in uncounted:
            # The sitemap of a portal often lists only the front pages.
            if (pages := counts[each.root]) * 2 > max(each.linked, 2):
                self._manuals[each.root] = each._replace(pages=pages)


def _labels(page: PagePreview) -> dict[str, str]:
    navigation = page.analysis.navigation
    menus = (entry for menu in navigation.menus for entry in menu.entries)
    entries = walk([*menus, *navigation.contents, *navigation.listing])
    return {urls.page_key(e.url): e.title for e in entries if e.url}
