"""Captures a page for which the config has no steps."""

import asyncio
from contextlib import suppress

from crawler.browser.adapter import BrowserError, Exploring
from crawler.browser.relay import PageRelay
from utils.records.analysis import FRAGMENT_ROUTES

_ENDLESS = "its end, since it grows with each scroll"


async def explore(
    tab: Exploring, url: str, relay: PageRelay, rest: float, scrolling: float
) -> str:
    """The page's HTML. `rest` is the most seconds for each wait, and
    `scrolling` for the way to its end."""
    has_ended = False
    with suppress(TimeoutError):
        async with asyncio.timeout(scrolling):
            has_ended = await tab.read_through(rest)
    if not has_ended:
        relay.rendering.own_faults.append(_ENDLESS)
    html = await tab.html()
    if "#" not in url and not relay.rendering.left_for:
        with relay.read_only(), suppress(BrowserError):
            if await tab.follows_fragments(rest):
                html += f'<meta name="{FRAGMENT_ROUTES}">'
    return html
