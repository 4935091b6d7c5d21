"""Which pages need the browser, and which are tried in it to find out."""

import zlib
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from crawler.context import RunContext
from crawler.visit.additions import adds_content
from crawler.visit.results import LoadedPage
from crawler.workers.pool import Analyze
from storage.db.sources import KeptSource, SourceStore
from utils.records.analysis import Analysis
from utils.urls import page_key

# The discovery source of links that only a rendering has.
BY_SCRIPT = "rendering"

_ONE_SAMPLE_IN = 100
# The shell of an app has fewer characters than this.
_MAX_SHELL_LENGTH = 200


class RenderPolicy:
    """Decides which pages are rendered, and what to take from a rendering."""

    def __init__(self, context: RunContext, sources: SourceStore) -> None:
        self._urls, self._registry = context.urls, context.registry
        self._sources = sources

    def may_render(self, url: str, plain: Analysis) -> bool:
        # A browser might pass a bot check, which we never try.
        is_final = plain.kind in ("redirect", "wall")
        return not is_final and self._urls.render_mode(url) != "never"

    def may_do_without_browser(self, url: str, plain: Analysis) -> bool:
        """Whether the plain page is worth saving if its rendering fails."""
        settings = self._urls.settings_for(url)
        return not (
            self._urls.render_mode(url) == "always"
            or settings.wait_for
            or settings.before_capture
            or "#" in url
            or self._sources.rendering_of(page_key(url))[0]
            or plain.compiled is None
            or (
                plain.empty_shell
                and len(plain.compiled.markdown) < _MAX_SHELL_LENGTH
            )
        )

    def reason_to_render(self, url: str, plain: Analysis) -> str | None:
        """Why a page must be rendered, if that is known without trying."""
        if not self.may_render(url, plain):
            return None
        if self._urls.render_mode(url) == "always":
            return "render is set to always"
        if reason := self._why_plain_is_unusable(url, plain):
            return reason
        if not plain.script_group:
            return None
        if self._sources.group_needs_browser(plain.script_group):
            return "its scripts hold text, load data, or changed another page"
        if self._sources.rendering_of(page_key(url))[0]:
            return "it was rendered before"
        return None

    def _why_plain_is_unusable(self, url: str, plain: Analysis) -> str | None:
        """Why the plain page cannot be used, whatever the rendering shows."""
        settings = self._urls.settings_for(url)
        profile = self._registry.profile(plain.profile)
        if settings.wait_for or settings.before_capture:
            return "the config has browser steps for it"
        if profile and (profile.wait_for or profile.before_capture):
            return f"{profile.name} draws its pages with scripts"
        if "#" in url:
            return "its address is a route for a script"
        if plain.empty_shell:
            return "it is an empty shell without its scripts"
        return None

    def is_denied_the_browser(self, plain: Analysis) -> bool:
        """Whether only `--render never` keeps a page from being rendered.

        `render: never` in the config is different: it says that plain HTML is
        wanted.
        """
        return (
            self._urls.render_flag == "never"
            and bool(
                plain.empty_shell
                or self._sources.group_needs_browser(plain.script_group)
            )
            and plain.kind == "page"
        )

    def should_verify(self, url: str, group: str, *, sampling: bool) -> bool:
        """Whether to compare a page's plain HTML with its rendering.

        We compare the first page of each script group, and then a sample. We
        also compare a page that only a rendered menu linked to, because such a
        menu may open one branch at a time.
        """
        if not group or self._urls.render_mode(url) == "never":
            return False
        if self._sources.group_needs_browser(group) is None:
            self._sources.set_group(group, needs_browser=False)
            return True
        if sampling and self._sources.found_only_by(page_key(url), BY_SCRIPT):
            return True
        # Without the host, so that the sample is the same on any server.
        path = page_key(url).partition("/")[2]
        return sampling and zlib.crc32(path.encode()) % _ONE_SAMPLE_IN == 0

    async def reread(self, kept: KeptSource, analyze: Analyze) -> LoadedPage:
        """Analyse a stored page, together with its rendering if it has one."""
        plain = await analyze(kept.fetched)
        if not kept.rendered:
            return LoadedPage(kept, plain, plain)
        return self.combine(kept, plain, await analyze(kept.rendered))

    def combine(
        self, kept: KeptSource, plain: Analysis, rendered: Analysis
    ) -> LoadedPage:
        """Use the plain page's body, unless the rendering has more content."""
        url = kept.fetched.url
        if self._why_plain_is_unusable(url, plain):
            return LoadedPage(kept, plain, rendered, is_drawn=True)
        added = self._links_added(plain, rendered)
        # Other pages with these scripts may have routes of their own.
        has_routes = any("#" in each for each in added)
        if has_routes or adds_content(url, plain, rendered):
            links = dict(rendered.links)
            for source, found in plain.links.items():
                both = (*links.get(source, ()), *found)
                links[source] = tuple(dict.fromkeys(both))
            whole = replace(rendered, links=links)
            return LoadedPage(
                kept, plain, whole, is_drawn=True, proves_group_dynamic=True
            )
        analysis = plain
        if added:
            analysis = replace(plain, links=plain.links | {BY_SCRIPT: added})
        if self._menu_size(rendered) > self._menu_size(plain):
            analysis = replace(analysis, navigation=rendered.navigation)
        return LoadedPage(kept, plain, analysis)

    def _links_added(
        self, plain: Analysis, rendered: Analysis
    ) -> tuple[str, ...]:
        known = self._pages_in_scope(chain(*plain.links.values()))
        found = self._pages_in_scope(chain(*rendered.links.values()))
        return tuple(url for key, url in found.items() if key not in known)

    def _menu_size(self, analysis: Analysis) -> int:
        return len(self._pages_in_scope(analysis.navigation.urls()))

    def _pages_in_scope(self, found: Iterable[str]) -> dict[str, str]:
        urls = self._urls
        return {
            page_key(url): url
            for url in map(urls.normalise, dict.fromkeys(found))
            if url and urls.judge(url).in_scope
        }
