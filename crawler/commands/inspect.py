"""`inspect URL`: what would happen to one page. It changes nothing."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from crawler.commands.arguments import Arguments
from crawler.commands.inspect_template import describe_template
from crawler.commands.plan import as_url, make_plan
from crawler.commands.scratch import scratch_mirror
from crawler.context import RunContext
from crawler.errors import PER_URL_ERRORS
from crawler.visit.render_policy import RenderPolicy
from crawler.visit.results import LoadedPage
from crawler.visit.visitor import Visitor
from crawler.workers.pool import Workers
from storage.db.sources import KeptSource
from storage.mirror import Mirror
from storage.vault.hrefs import absolute
from utils.errors import Docs2VaultError
from utils.logs import log_to_terminal
from utils.records.analysis import Analysis
from utils.terminal import show
from utils.urls import page_key

_LINKS_SHOWN = 8
_FATES = {
    "page": "saved as a page",
    "index": "read for its links, and not saved",
    "redirect": "followed as a redirect to ",
    "not_found": "dropped as a not-found page, and reported",
    "login": "taken for a sign-in page, and not saved",
    "maintenance": "taken for a maintenance notice, and tried again",
}


def inspect(arguments: Arguments) -> int:
    log_to_terminal(arguments.secrets)
    with scratch_mirror(arguments.dir) as mirror:
        plan = make_plan(arguments, mirror.db)
        url = plan.scope.rewrite(as_url(arguments.operands[0]))
        in_scope, reason = plan.scope.judge(url)
        scope = f"in, because {reason}"
        if not in_scope:
            scope = f"out, because {reason}; shown as if it were a start URL"
            if not plan.sites:
                scope = "in, if given as a start URL; no site is configured"
            plan = replace(plan, urls=(*plan.urls, url))
        show(f"URL:       {url}\nScope:     {scope}")
        plan.context.state.read_only = True
        inspection = _Inspection(plan.context, mirror)
        try:
            lines = asyncio.run(inspection.run(url, afresh=arguments.force))
        except PER_URL_ERRORS as error:
            raise Docs2VaultError(f"Cannot inspect {url}: {error}.") from None
    show(arguments.secrets.redact("\n".join(lines)))
    return 0


class _Inspection:
    def __init__(self, context: RunContext, mirror: Mirror) -> None:
        self._context, self._mirror = context, mirror
        self._policy = RenderPolicy(context, mirror.sources)

    async def run(self, url: str, *, afresh: bool) -> list[str]:
        context, mirror = self._context, self._mirror
        async with (
            context.plugins.running(),
            context.open_workers(mirror, 1) as workers,
        ):
            kept = None if afresh else await self._kept(url, workers)
            origin = "kept in the mirror (--force fetches it again)"
            if not kept:
                async with aclosing(Visitor(context, mirror, workers)) as site:
                    kept, origin = await site.preview(url), "fetched now"
            if kept.fetched.url != url:
                origin += f", from {kept.fetched.url}"
            return await self._describe(kept, origin, workers)

    async def _kept(self, url: str, workers: Workers) -> KeptSource | None:
        """The stored page, unless the settings now ask for its rendering."""
        key = page_key(url)
        target = self._mirror.catalog.locate(key)
        kept = self._mirror.sources.load(target.key if target else key)
        if kept and not kept.rendered:
            plain = await workers.analyze(kept.fetched)
            if self._policy.reason_to_render(kept.fetched.url, plain):
                return None
        return kept

    async def _describe(
        self, kept: KeptSource, origin: str, workers: Workers
    ) -> list[str]:
        url = kept.fetched.url
        explain = partial(workers.analyze, explain=True)
        loaded = await self._policy.reread(kept, explain)
        analysis = loaded.analysis
        urls = self._context.urls
        rule, settings = urls.rule_for(url), urls.settings_for(url)
        lines = [
            f"Source:    {origin}",
            f"Rule:      {f'match: {rule.match}' if rule else 'none'}",
            f"Result:    {_FATES[analysis.kind]}{analysis.redirect}",
            f"Browser:   {self._browser(loaded)}",
            f"Profile:   {analysis.profile or 'none'}",
            *_content(analysis, settings.content_selectors),
            *describe_template(
                analysis, self._mirror.templates, settings.learn_template
            ),
            *self._links(analysis),
        ]
        if page := analysis.compiled:
            lines += [
                f"Doubt:     {each.text!r}; to keep it, set {each.setting}"
                for each in page.doubts
            ]
            lines += [f"Lost text: {text!r}" for text in page.lost_text]
            lines += ["", "Markdown, before linking:", "", page.fill(absolute)]
        return lines

    def _browser(self, loaded: LoadedPage) -> str:
        kept, plain = loaded.kept, loaded.plain
        url = kept.fetched.url
        if self._context.urls.render_mode(url) == "never":
            return "not used, because render is set to never"
        if reason := self._policy.reason_to_render(url, plain):
            missing = "" if kept.rendered else "; none could be started"
            return f"needed, because {reason}{missing}"
        if loaded.is_drawn:
            return "needed, because its scripts change the content"
        if loaded.analysis is not plain:
            return "needed only for the links and the menu that scripts draw"
        if not plain.script_group:
            profile = self._context.registry.profile(plain.profile)
            has_idle = profile and profile.idle_scripts
            but = f" but {plain.profile}'s own" if has_idle else ""
            return f"not needed, because the page runs no script{but}"
        if kept.rendered:
            return "not needed, because its scripts add nothing"
        group = plain.script_group
        if self._mirror.sources.group_needs_browser(group) is None:
            return "unknown, because its scripts have not been tried"
        return "not needed, because the same scripts changed no sampled page"

    def _links(self, analysis: Analysis) -> Iterator[str]:
        urls = self._context.urls
        for source, found in analysis.links.items():
            if not found:
                continue
            prepared = filter(None, map(urls.normalise, found))
            inside = [url for url in prepared if urls.judge(url).in_scope]
            yield f"Links by {source}: {len(found)}, {len(inside)} in scope"
            yield from (f"    {url}" for url in inside[:_LINKS_SHOWN])
            if len(inside) > _LINKS_SHOWN:
                yield f"    and {len(inside) - _LINKS_SHOWN} more"
        if analysis.skipped:
            yield f"Links that the profile skips: {len(analysis.skipped)}"
        for index in analysis.indexes:
            yield f"Site index ({index.reader}): {index.url}"


def _content(analysis: Analysis, selectors: Sequence[str]) -> Iterator[str]:
    if explanation := analysis.explanation:
        yield f"Content:   {explanation.content_rule}"
        if selectors and "content_selectors" not in explanation.content_rule:
            yield f"    Nothing matches {', '.join(selectors)}"
        if explanation.candidates:
            yield "Candidates for content_selectors:"
            yield from (f"    {line}" for line in explanation.candidates)
        if explanation.removed:
            yield "Removed:"
            for rule, text in explanation.removed:
                yield f"    {rule}: {text}"
