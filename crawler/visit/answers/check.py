"""Decides whether an answer with status 200 is the page that was asked for."""

import re
import secrets
from contextlib import suppress

from crawler.errors import Declined, ServerFault
from crawler.scope import URLManager
from crawler.visit.answers import damage
from crawler.visit.answers.lost_text import LostTextCheck
from crawler.visit.answers.walls import (
    SAME_TEXT,
    Wall,
    last_copy,
    suspect_new_page,
)
from crawler.visit.fetcher import Fetcher
from crawler.visit.results import Download, LoadedPage, Result, Trail
from crawler.visit.sign_in_addresses import refusal_of_form
from crawler.workers.pool import Analyze
from storage.copies.fingerprints import normalised_digest
from storage.mirror import Mirror
from storage.vault.hrefs import absolute
from utils.records.analysis import Analysis
from utils.records.compiled import CompiledPage
from utils.records.tasks import IMAGE, Cause, Task, TaskKind
from utils.urls import folder_of, page_key

FOR_EVERY_ADDRESS = "the site gives this page for every address"

_TITLED = re.compile(rb"(?i)<(?:title|h[1-6])\b[^>]*>\s*(?!</)\S")


def refuse_notice(analysis: Analysis, trail: Trail) -> None:
    """Raise for a page whose own words show it to be no content."""
    match analysis.kind:
        case "not_found":
            raise Declined(Cause.SOFT_404, "a not-found page with status 200")
        case "maintenance":
            raise ServerFault("a maintenance notice with status 200")
        case "login":
            raise refusal_of_form(trail)
        case "wall":
            raise Wall("an error or a bot check came in its place")


class AnswerCheck:
    """Checks that an answer is the real page, and raises `Declined` if not."""

    def __init__(
        self,
        urls: URLManager,
        mirror: Mirror,
        fetcher: Fetcher,
        analyze: Analyze,
    ) -> None:
        self._start_keys = set(map(page_key, urls.start_urls))
        self._urls, self._mirror = urls, mirror
        self._fetcher, self._analyze = fetcher, analyze
        self._lost_text = LostTextCheck(mirror)
        self._is_catch_all: dict[bytes, bool] = {}

    async def check(self, task: Task, trail: Trail, result: Result) -> None:
        if isinstance(result, LoadedPage):
            refuse_notice(result.analysis, trail)
            if task.role == IMAGE or not self._urls.judge(trail.end).in_scope:
                raise Declined(
                    Cause.UNREADABLE, "the site sent a web page instead"
                )
        if not self._urls.settings_for(task.url).always_save:
            self._check_asset(task, trail, result)
            self._check_redirect(task, trail, result)
        if isinstance(result, LoadedPage):
            await self._check_page(task, result)

    def _check_redirect(
        self, task: Task, trail: Trail, result: Result
    ) -> None:
        """A redirect may lead from a good page to an error page."""
        end = page_key(trail.end)
        if end == task.key or not (old := last_copy(self._mirror, task.key)):
            return
        if isinstance(result, LoadedPage):
            new = result.analysis.compiled
        else:
            new = last_copy(self._mirror, end)
        if new:
            check = self._lost_text.check
            check(task.key, trail.end, old, new, is_redirect=True)

    async def _check_page(self, task: Task, loaded: LoadedPage) -> None:
        url, body = loaded.kept.fetched.url, loaded.kept.fetched.body
        key, new = page_key(url), loaded.analysis.compiled
        if old := last_copy(self._mirror, key):
            self._refuse_partial(key, old, loaded)
        if self._urls.settings_for(url).always_save:
            return
        if old is None and _is_empty(loaded):
            raise Declined(Cause.UNREADABLE, "it is empty")
        if old and _has_text(old) and not (new and _has_text(new)):
            raise Declined(
                Cause.UNREADABLE, "it is empty now; the last copy was kept"
            )
        if old and new:
            damage.refuse_garbled(old, new, body)
            self._lost_text.check(task.key, url, old, new)
            if new.title != old.title:
                await self._refuse_catch_all(url, new.title)
        elif (suspect := suspect_new_page(loaded)) and (
            self._mirror.suspects.is_wall(suspect.text)
        ):
            raise Wall(SAME_TEXT)
        elif new and self._mirror.fingerprints.is_index(key):
            # An index has no text to lose, but the pages' order rests on it.
            self._lost_text.check(task.key, url, CompiledPage("", ""), new)

    def _refuse_partial(
        self, key: str, old: CompiledPage, loaded: LoadedPage
    ) -> None:
        sources, new = self._mirror.sources, loaded.analysis.compiled
        new_gaps = set(loaded.kept.gaps) - set(sources.gaps(key))
        if new_gaps and not (new and _lines(old) <= _lines(new)):
            raise Declined(Cause.FAILED, f"rendered without {min(new_gaps)}")
        body = loaded.kept.fetched.body
        if not damage.has_end_tag(body) and (kept := sources.load(key)):
            damage.refuse_cut_off(kept.fetched.body, body)

    def _check_asset(self, task: Task, trail: Trail, result: Result) -> None:
        """An asset is replaced only by a file of its own type."""
        end, store = page_key(trail.end), self._mirror.assets
        catalog = self._mirror.catalog
        new, media_type = None, catalog.media_type(end)
        if isinstance(result, Download):
            new, media_type = result.file, result.media_type
            if task.role == IMAGE:
                damage.refuse_as_image(new)
        elif end != task.key and (target := catalog.asset(end)):
            new = store.path_of(target[1])
        for key in dict.fromkeys((task.key, end)):
            known = catalog.asset(key)
            if not (known and (old := store.path_of(known[1])).exists()):
                continue
            if isinstance(result, LoadedPage) or catalog.page_path(end):
                raise damage.other_type("a file", "a web page")
            if new and new.exists():
                was = catalog.media_type(key)
                damage.refuse_other_type(old, was, new, media_type)

    async def repeats_catch_all(self, loaded: LoadedPage) -> bool:
        """Whether this is one more copy of what unknown addresses give. Its
        relative links would lead to further copies, without end."""
        url = loaded.kept.fetched.url
        key, gist = page_key(url), normalised_digest(url, loaded.plain)
        if (
            loaded.validators is None
            or key in self._start_keys
            or not self._mirror.fingerprints.is_new_duplicate(key, gist)
            or self._urls.settings_for(url).always_save
        ):
            return False
        if gist not in self._is_catch_all:
            end, page = await self._probe(_made_up_beside(url))
            self._is_catch_all[gist] = (
                page is not None and gist == normalised_digest(end, page)
            )
        return self._is_catch_all[gist]

    async def catch_all(self, url: str) -> CompiledPage | None:
        """The page for an address beside `url` that cannot exist."""
        _, analysis = await self._probe(_made_up_beside(url))
        return analysis.compiled if analysis else None

    async def _refuse_catch_all(self, url: str, title: str) -> None:
        """Raise if a page with this title also comes for other addresses.

        Some sites give their front page for unknown addresses, but not for
        known ones.
        """
        page, key = await self.catch_all(url), page_key(url)
        if not page or page.title != title:
            return
        is_start = key in self._start_keys
        other = is_start and self._mirror.catalog.neighbour_of(key)
        analysis = (await self._probe(other))[1] if other else None
        page = analysis.compiled if analysis else None
        if not page or page.title == title:
            raise Wall(FOR_EVERY_ADDRESS)

    async def _probe(self, url: str) -> tuple[str, Analysis | None]:
        """The address at which a request ends, and the page there."""
        source = None
        with suppress(Declined):
            source = await self._fetcher.probe(url, TaskKind.ASSET)
        if source is None:
            return url, None
        return source.url, await self._analyze(source)


def _made_up_beside(url: str) -> str:
    return f"{folder_of(url)}docs2vault-{secrets.token_hex(6)}.html"


def _lines(page: CompiledPage) -> set[str]:
    return set(page.fill(absolute).splitlines())


def _is_empty(loaded: LoadedPage) -> bool:
    """It has no words, no links and no script that might bring any."""
    analysis, page = loaded.analysis, loaded.analysis.compiled
    if analysis.links or analysis.indexes or analysis.guesses:
        return False
    if analysis.script_group and not loaded.kept.rendered:
        return False
    return page is None or not (
        _has_text(page) or _TITLED.search(loaded.kept.best.body)
    )


def _has_text(page: CompiledPage) -> bool:
    """Whether there is more than the title."""
    return bool(page.markdown.partition("# ")[2].partition("\n")[2].strip())
