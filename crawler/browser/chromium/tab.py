"""One Chromium tab, whose every request is answered by a relay."""

import asyncio
import base64
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from crawler.browser.adapter import (
    BrowserError,
    BrowserReply,
    BrowserRequest,
    Relay,
)
from crawler.browser.chromium.launch import first_line

_KINDS = {
    "Document": "frame",
    "Script": "script",
    "Stylesheet": "stylesheet",
    "XHR": "data",
    "Fetch": "data",
    "Preflight": "data",
    "Other": "data",
}
# A list may load more each time that its end is reached, for ever.
_MOST_SCROLLS = 50
# Less than this is a counter, or the name of the section in view.
_SOME_TEXT = 10
_CLICK_EACH = """elements => elements.forEach(element => element.click
    ? element.click()
    : element.dispatchEvent(new MouseEvent('click', {bubbles: true})))"""


@contextmanager
def browser_errors() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise BrowserError(first_line(error)) from None


class PlaywrightTab:
    """A `Tab` in Chromium.

    Requests are caught through the DevTools protocol, since Playwright's own
    routing lets the hops of a redirect pass unseen.
    """

    def __init__(self, page: Page, session: CDPSession, frame: str) -> None:
        self.page, self._session, self._main_frame = page, session, frame
        self._relay: Relay | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._requests_seen = 0

    @classmethod
    async def open(cls, context: BrowserContext) -> Self:
        page = await context.new_page()
        page.on("popup", lambda popup: popup.close())
        session = await context.new_cdp_session(page)
        tree = await session.send("Page.getFrameTree")
        tab = cls(page, session, tree["frameTree"]["frame"]["id"])
        session.on("Fetch.requestPaused", tab._on_request)
        await session.send("Fetch.enable")
        # Even unseen, Chromium draws its toolbar anew for each page, at two
        # fifths of the whole cost. A full screen has none.
        with suppress(Error):
            window = await session.send("Browser.getWindowForTarget")
            await session.send(
                "Browser.setWindowBounds",
                {**window, "bounds": {"windowState": "fullscreen"}},
            )
        return tab

    def attach(self, relay: Relay | None) -> bool:
        """Give the tab to another relay. Return whether the tab was idle."""
        self._relay = relay
        for task in self._answering:
            task.cancel()
        return not self._answering

    def _on_request(self, event: dict[str, Any]) -> None:
        self._requests_seen += 1
        task = asyncio.create_task(self._answer(event))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, event: dict[str, Any]) -> None:
        reply = self._relay and await self._relay(self._request_of(event))
        command = "Fetch.fulfillRequest" if reply else "Fetch.failRequest"
        # The page may have dropped the request, or closed, in the meantime.
        with suppress(Error):
            await self._session.send(
                command, {"requestId": event["requestId"], **_for_cdp(reply)}
            )

    def _request_of(self, event: dict[str, Any]) -> BrowserRequest:
        request = event["request"]
        kind = _KINDS.get(event["resourceType"], "decoration")
        if kind == "frame" and event["frameId"] == self._main_frame:
            kind = "page"
        body = b"".join(
            base64.b64decode(entry.get("bytes", ""))
            for entry in request.get("postDataEntries", [])
        )
        headers = {k.lower(): v for k, v in request["headers"].items()}
        purpose = headers.get("sec-purpose") or headers.get("purpose", "")
        if headers.get("accept", "").startswith("image/") or (
            "prefetch" in purpose or "next-router-prefetch" in headers
        ):
            # The tab's icon and a prefetch come under no type of their own.
            kind = "decoration"
        return BrowserRequest(
            request["url"], kind, request["method"], headers, body or None
        )

    def set_timeout(self, seconds: float) -> None:
        self.page.set_default_timeout(seconds * 1000)

    async def goto(self, url: str) -> None:
        with browser_errors():
            if "#" in url:
                # Otherwise only the fragment of a reused tab might change.
                await self.page.goto("about:blank")
            await self.page.goto(url, wait_until="commit")

    async def click(self, selector: str, *, every: bool) -> None:
        matches = self.page.locator(selector)
        with browser_errors():
            if every:
                await matches.first.wait_for(state="attached")
                await matches.evaluate_all(_CLICK_EACH)
            else:
                await matches.first.click()

    async def fill(self, selector: str, value: str) -> None:
        with browser_errors():
            await self.page.locator(selector).first.fill(value)

    async def select(self, selector: str, value: str) -> None:
        with browser_errors():
            await self.page.locator(selector).first.select_option(value)

    async def press(self, selector: str | None, key: str) -> None:
        with browser_errors():
            if selector:
                await self.page.locator(selector).first.press(key)
            else:
                await self.page.keyboard.press(key)

    async def scroll(self, selector: str | None) -> None:
        with browser_errors():
            if selector:
                target = self.page.locator(selector).first
                await target.evaluate("element => element.scrollIntoView()")
            else:
                await self.page.evaluate(
                    "scrollTo(0, document.documentElement.scrollHeight)"
                )
            # Scroll listeners and observers run with the next frame.
            await self.page.evaluate("new Promise(requestAnimationFrame)")

    async def wait_for(self, selector: str) -> None:
        with browser_errors():
            await self.page.locator(selector).first.wait_for(state="attached")

    async def is_present(self, selector: str) -> bool:
        with browser_errors():
            return await self.page.locator(selector).count() > 0

    async def evaluate(self, script: str) -> Any:
        with browser_errors():
            return await self.page.evaluate(script)

    async def settle(self, seconds: float) -> bool:
        left = seconds
        while left > 0:
            # Time spent in our own queue for the host is not the page's.
            while self._answering:
                await asyncio.wait(self._answering)
            seen, began = self._requests_seen, time.monotonic()
            is_quiet = await self._is_quiet(min(left, 0.2))
            if is_quiet and seen == self._requests_seen:
                return True
            left -= time.monotonic() - began
        return False

    async def _is_quiet(self, seconds: float) -> bool:
        script = f"window.__docs2vaultAtRest?.({seconds * 1000}) ?? true"
        try:
            return bool(await self.page.evaluate(script))
        except Error as error:
            if "navigat" in error.message:
                return False
            raise BrowserError(first_line(error)) from None

    async def html(self) -> str:
        markup = await self._explore("markup()")
        with browser_errors():
            return str(markup or await self.page.content())

    async def read_through(self, seconds: float) -> bool:
        for _ in range(_MOST_SCROLLS):
            if (before := await self._explore("scroll()")) is None:
                return True
            await self.settle(seconds)
            length = await self._explore("shown().length")
            if (length or 0) <= before + _SOME_TEXT:
                return True
        return False

    async def follows_fragments(self, seconds: float) -> bool:
        if not await self._explore("looseLinks().length"):
            return False
        before = await self._words()
        # One of the links may lead to the topic that is shown already.
        for share in (1, 0.5, 0):
            if not await self._explore(f"followFragment({share})"):
                break
            await self.settle(seconds)
            if len("".join(await self._words() - before)) > _SOME_TEXT:
                return True
        return False

    async def _words(self) -> set[str]:
        """The words of a text, without digits, which a clock would change."""
        shown = await self._explore("shown()") or ""
        return set(re.findall(r"[^\W\d]+", shown))

    async def _explore(self, call: str) -> Any:
        return await self.evaluate(f"window.__docs2vault?.{call}")


def _for_cdp(reply: BrowserReply | None) -> dict[str, Any]:
    if reply is None:
        return {"errorReason": "Aborted"}
    return {
        "responseCode": reply.status,
        # Chromium refuses a status it has no phrase for.
        "responsePhrase": "-",
        "responseHeaders": [
            {"name": name, "value": value} for name, value in reply.headers
        ],
        "body": base64.b64encode(reply.body).decode(),
    }
