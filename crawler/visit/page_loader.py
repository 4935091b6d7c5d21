"""Analyses a fetched page, and renders it in the browser if that is needed."""

import re
from contextlib import suppress

from loguru import logger
from msgspec.structs import replace

from crawler.browser.adapter import BrowserError
from crawler.browser.relay import Rendering
from crawler.browser.renderer import Renderer
from crawler.browser.steps.compiler import StepCompiler
from crawler.browser.steps.runner import StepError
from crawler.context import RunContext
from crawler.errors import NoBrowser
from crawler.visit.render_policy import RenderPolicy
from crawler.visit.results import LoadedPage
from crawler.workers.pool import Analyze
from storage.db.sources import KeptSource, SourceStore
from utils.errors import Docs2VaultError
from utils.records.analysis import Analysis, ScriptEffect, Source
from utils.urls import page_key

_SWITCHED_OFF = "render is set to never"
_NOTICES = ("login", "not_found", "maintenance")


class PageLoader:
    """Analyses a fetched page, and renders it if its scripts may add to it."""

    def __init__(
        self,
        context: RunContext,
        sources: SourceStore,
        analyze: Analyze,
        renderer: Renderer,
        steps: StepCompiler,
    ) -> None:
        self._context, self._sources = context, sources
        self._analyze, self._renderer, self._steps = analyze, renderer, steps
        self.policy = RenderPolicy(context, sources)
        self._has_warned = False

    async def load(self, source: Source) -> LoadedPage:
        """Has a worker clean, extract and convert the page, and the browser
        render it if that is needed."""
        plain = await self._analyze(source)
        loaded = LoadedPage(KeptSource(source), plain, plain)
        try:
            if self.policy.reason_to_render(source.url, plain) or (
                await self._script_effect(source, plain) is ScriptEffect.ANY
            ):
                return await self._render_and_analyze(source, plain)
            if self.policy.is_denied_the_browser(plain):
                raise NoBrowser(_SWITCHED_OFF)
            return loaded
        except NoBrowser:
            if self._sources.rendering_of(page_key(source.url))[0]:
                # Plain HTML must not replace what was rendered before.
                raise
            loaded.awaits_browser = True
            return loaded
        except (StepError, BrowserError) as error:
            # The steps were written for a page, not a notice in its place.
            if isinstance(error, StepError) and plain.kind in _NOTICES:
                return loaded
            if not self.policy.may_do_without_browser(source.url, plain):
                raise
            loaded.shortfall = f"saved without its scripts: {error}"
            return loaded

    async def verify(self, source: Source) -> LoadedPage | None:
        """The rendered page, if the plain page is not enough."""
        if self._context.urls.render_mode(source.url) == "never":
            raise NoBrowser(_SWITCHED_OFF)
        plain = await self._analyze(source)
        reason = self.policy.reason_to_render(source.url, plain)
        effect = await self._script_effect(source, plain, other_hosts=True)
        if not (reason or effect):
            return None
        loaded = await self._render_and_analyze(source, plain)
        if effect is ScriptEffect.ANY:
            loaded.proves_group_dynamic = True
        elif loaded.analysis is plain and not reason:
            return None
        return loaded

    async def _script_effect(
        self, source: Source, plain: Analysis, *, other_hosts: bool = False
    ) -> ScriptEffect:
        if not self.policy.may_render(source.url, plain):
            return ScriptEffect.NONE
        scripts = self._renderer.scripts
        return await scripts.effect_on(plain, other_hosts=other_hosts)

    async def preview(self, source: Source) -> KeptSource:
        loaded = await self.load(source)
        if (
            loaded.plain.script_group
            and not loaded.kept.rendered
            and self._context.urls.render_mode(source.url) == "auto"
        ):
            with suppress(NoBrowser):
                loaded = await self._render_and_analyze(source, loaded.plain)
        return loaded.kept

    def shell_to_render_again(self, url: str) -> Source | None:
        """The stored page, if it must be rendered although it is unchanged.

        An app's HTML may stay the same while the content that it loads
        changes.
        """
        key, mode = page_key(url), self._context.urls.render_mode(url)
        settings = self._context.urls.settings_for(url)
        was_rendered, group = self._sources.rendering_of(key)
        if mode != "never" and (
            mode == "always"
            or settings.wait_for
            or settings.before_capture
            or was_rendered
            or self._sources.group_needs_browser(group)
        ):
            kept = self._sources.load(key)
            return kept.fetched if kept else None
        return None

    async def _render_and_analyze(
        self, source: Source, plain: Analysis
    ) -> LoadedPage:
        rendering = await self._render(source, plain)
        if rendering.source is None:
            # A script left the page. A page with content is kept all the same,
            # because the script often just opens the frameset around it.
            analysis = plain
            if plain.empty_shell:
                analysis = Analysis("redirect", redirect=rendering.left_for)
            return LoadedPage(KeptSource(source), plain, analysis)
        body = self._context.secrets.redact_page(rendering.source.body)
        rendered = replace(rendering.source, body=body)
        analysis = await self._analyze(rendered)
        faults = rendering.own_faults
        if analysis.empty_shell:
            faults = faults + rendering.other_faults
        # A query may change with each visit, or hold a token.
        gaps = {re.split("[ ?]", f)[0] for f in faults + rendering.missing}
        kept = KeptSource(source, rendered, tuple(sorted(gaps)))
        loaded = self.policy.combine(kept, plain, analysis)
        if await self._script_effect(source, plain) is ScriptEffect.ANY:
            loaded.proves_group_dynamic = True
        loaded.shortfall = f"rendered without {faults[0]}" if faults else ""
        loaded.unauthorized = rendering.unauthorized
        if loaded.analysis is not plain:
            loaded.loaded_files = tuple(sorted(rendering.loaded))
        return loaded

    async def _render(self, source: Source, plain: Analysis) -> Rendering:
        steps = self._steps.before_capture(source.url, plain.profile)
        try:
            return await self._renderer.render(source, steps)
        except NoBrowser as missing:
            if self._context.urls.render_mode(source.url) == "always":
                raise Docs2VaultError(str(missing)) from None
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "{}\nContinuing with plain HTML. A later run with a "
                    "browser will check the pages that have scripts.",
                    missing,
                )
            raise
