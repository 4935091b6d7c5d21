"""Fetching one task's URL, with scope and robots.txt checked at each hop."""

from contextlib import suppress

from msgspec.structs import replace

from crawler import file_types
from crawler.errors import Declined, LoginNeeded
from crawler.net.http import Request
from crawler.net.network import Network
from crawler.visit.response_reader import ResponseReader
from crawler.visit.results import Body, Download, Finished, Trail, Unchanged
from crawler.visit.session_ids import SessionIdRemover
from crawler.visit.sign_in_addresses import (
    is_login_address,
    redirects_to_sign_in,
)
from storage.mirror import Mirror
from utils.files import discard
from utils.records.analysis import Source
from utils.records.tasks import Cause, Task, TaskKind, Validators
from utils.url_noise import without_noise
from utils.urls import normalize, page_key, resolve, split

Fetched = Body | Download | Unchanged | Finished

_ACCEPT_PAGE = "text/html,application/xhtml+xml,*/*;q=0.8"


class Fetcher:
    """Fetches a task's URL, and follows its redirects one at a time."""

    def __init__(self, network: Network, mirror: Mirror) -> None:
        self._network, self._mirror, run = network, mirror, network.run
        self._limits, self._urls = run.limits, run.urls
        self._secrets = run.secrets
        # A redirect may put a secret or a session id into an address. We
        # store the address without it, and request the address as it was sent.
        self._as_sent: dict[str, str] = {}
        self._session_ids = SessionIdRemover()
        self._reader = ResponseReader(run, mirror.assets.incoming)

    async def fetch(
        self, task: Task, trail: Trail, *, afresh: bool = False
    ) -> Fetched:
        """With `afresh`, download the URL even if the mirror has it."""
        fetched = await self._fetch_or_index_file(task, trail, afresh)
        if isinstance(fetched, Body) and task.kind is not TaskKind.INDEX:
            body = await self._session_ids.clean(
                fetched.source, trail.urls[0], self._html_at
            )
            fetched.source = replace(fetched.source, body=body)
        return fetched

    async def probe(self, url: str, kind: TaskKind) -> Source | None:
        """Fetch a page for a check, even if the mirror has it.

        The result is None for a file. Raises `Declined` as `fetch` does.
        """
        task = Task(kind, page_key(url), url)
        fetched = await self.fetch(task, Trail([url]), afresh=True)
        return fetched.source if isinstance(fetched, Body) else None

    async def _html_at(self, url: str) -> bytes | None:
        task = Task(TaskKind.PAGE, page_key(url), url)
        with suppress(Declined):
            fetched = await self._fetch_or_index_file(task, Trail([url]), True)
            if isinstance(fetched, Body):
                return fetched.source.body
            if isinstance(fetched, Download):
                discard(fetched.file)
        return None

    async def _fetch_or_index_file(
        self, task: Task, trail: Trail, afresh: bool
    ) -> Fetched:
        """`a/` and `a/index.html` share a key, so only the first to be found
        is queued. Some servers, such as object stores, refuse `a/`."""
        try:
            return await self._follow_redirects(task, trail, afresh)
        except Declined as error:
            if (
                error.cause in (Cause.MISSING, Cause.FORBIDDEN)
                and task.kind is TaskKind.PAGE
                and trail.end.endswith(split(trail.end).path)
                and trail.end.endswith("/")
            ):
                index = Trail([trail.end + "index.html"])
                with suppress(Declined):
                    fetched = await self._follow_redirects(task, index, afresh)
                    trail.urls += index.urls
                    return fetched
            raise

    async def _follow_redirects(
        self, task: Task, trail: Trail, afresh: bool
    ) -> Fetched:
        while True:
            url = trail.end
            self._check_scope(task, trail)
            key = page_key(url)
            if not afresh and key != task.key and self.is_finished(task, key):
                return Finished()
            await self._network.robots.check(url)
            known = self._mirror.sources.validators(key, task.kind)
            known = None if afresh else known
            request = Request(
                self._as_sent.get(url, url), headers=_headers(task, known)
            )
            async with self._network.http.request(request) as response:
                response.url = url
                if not response.location:
                    return await self._reader.read(task, response, known)
                await response.drain()
            trail.is_temporary |= response.status not in (301, 308)
            self.follow(trail, response.location)

    def normalise(self, trail: Trail) -> None:
        """Apply the URL rules that were added after the URL was queued.

        A changed URL is added to the trail, as a redirect would be.
        """
        moved = self._urls.rewrite(trail.end)
        if self._urls.judge(trail.end).in_scope:
            moved = without_noise(trail.end)
        if moved != trail.end:
            trail.urls.append(moved)

    def is_finished(self, task: Task, key: str) -> bool:
        mirror = self._mirror
        return mirror.queue.state_of(key, task.kind) == "done" and bool(
            mirror.catalog.page_path(key) or mirror.catalog.asset(key)
        )

    def follow(self, trail: Trail, location: str) -> None:
        """Add the target of a redirect to the trail."""
        if len(trail.urls) > (most := self._limits.max_redirects):
            is_loop = len(set(trail.urls)) < len(trail.urls)
            what = "a redirect loop" if is_loop else "redirects"
            problem = f"{what}, past limits.max_redirects ({most})"
            raise Declined(Cause.FAILED, problem)
        target = resolve(trail.end, location) or ""
        address, _, fragment = target.partition("#")
        normal = normalize(address)
        if normal is None:
            raise Declined(
                Cause.REFUSED, f"it redirects to {location[:200]}, not http(s)"
            )
        sent = self._urls.moved(normal)
        url = without_noise(self._secrets.without(sent))
        self._as_sent[url] = sent
        route = trail.end.partition("#")[2]
        trail.urls.append(f"{url}#{route}" if route else url)
        if fragment and not self._secrets.is_in(fragment):
            trail.fragment = fragment

    def _check_scope(self, task: Task, trail: Trail) -> None:
        """Raise `Declined` if the trail's last URL may not be requested."""
        url, redirected = trail.end, len(trail.urls) > 1
        credentials = self._network.credentials
        if credentials.is_logout(url):
            raise Declined(Cause.SKIPPED, "it may be a sign-out link")
        if task.kind is TaskKind.PAGE and not (
            redirected and file_types.looks_like_file(url)
        ):
            in_scope, reason = self._urls.judge(url)
        else:
            # Files are often served from another host.
            pattern = self._urls.excluded_by(url)
            in_scope = not pattern or task.kind is TaskKind.INDEX
            reason = f"it matches the exclude pattern {pattern}"
        to_sign_in = redirected and redirects_to_sign_in(
            trail, signed_in=credentials.keeps_session(task.url)
        )
        if in_scope and not to_sign_in:
            self._reader.refuse_large_file(task, url)
            return
        if not redirected:
            raise Declined(Cause.SKIPPED, f"out of scope: {reason}")
        # The query of a sign-in address may hold a token.
        address = url.partition("?")[0]
        if is_login_address(url):
            raise LoginNeeded(f"it redirects to a sign-in page, {address}")
        raise Declined(
            Cause.OUTSIDE, f"it redirects to {address}, out of scope: {reason}"
        )


def _headers(task: Task, known: Validators | None) -> dict[str, str]:
    headers = {"accept": _ACCEPT_PAGE if task.kind is TaskKind.PAGE else "*/*"}
    if known and known.etag:
        headers["if-none-match"] = known.etag
    elif known and known.last_modified:
        headers["if-modified-since"] = known.last_modified
    return headers
