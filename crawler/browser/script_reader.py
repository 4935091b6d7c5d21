"""Reading a page's scripts, to tell whether the page needs the browser."""

import asyncio
from contextlib import suppress

from w3lib.encoding import html_to_unicode

from crawler.browser.adapter import BrowserRequest
from crawler.browser.relay import SubresourceCache
from crawler.errors import Declined, HostDown
from crawler.net.network import Network
from extractor.survey.script_effects import effect_of_code
from utils.errors import TransientError
from utils.records.analysis import Analysis, ScriptEffect


class ScriptReader:
    """Judges each script once in a run. The browser then finds the script in
    the cache, so this costs no further request."""

    def __init__(self, network: Network, cache: SubresourceCache) -> None:
        self._network, self._cache = network, cache
        self._effects: dict[str, ScriptEffect] = {}

    async def effect_on(
        self, page: Analysis, *, other_hosts: bool
    ) -> ScriptEffect:
        """The most that any script of the page may do. A page need not wait
        for `other_hosts`, which a company's firewall may never answer for."""
        effects = await asyncio.gather(
            *(
                self._effect_of(url)
                for url in page.script_urls
                if other_hosts or self._network.urls.is_site_host(url)
            )
        )
        return max((page.script_effect, *effects))

    async def _effect_of(self, url: str) -> ScriptEffect:
        if url in self._effects:
            return self._effects[url]
        with suppress(Declined, TransientError, HostDown):
            if self._network.urls.is_site_host(url):
                await self._network.robots.check(url)
            request = BrowserRequest(url, "script")
            reply = await self._cache.get(request, share_data=False)
            if reply.status == 200 and url not in self._effects:
                code = html_to_unicode(None, reply.body)[1]
                self._effects[url] = effect_of_code(code)
        # A script that cannot be read here is left to a trial in the browser.
        return self._effects.get(url, ScriptEffect.ALIKE)
