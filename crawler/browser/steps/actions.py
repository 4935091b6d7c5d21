"""The built-in steps. Each is a validated model that can act on a tab."""

import re
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, NonNegativeInt, PositiveFloat, PositiveInt

from crawler.browser.adapter import BrowserError, Tab
from utils.config.values import Model, Url

_XPATH_STARTS = ("/", "./", "(", "xpath=")
_QUOTED = re.compile(r"""\\.|"[^"]*"|'[^']*'""")


def _check_locator(text: str) -> str:
    text = text.strip()
    if text.startswith(_XPATH_STARTS):
        from lxml import etree

        try:
            etree.XPath(text.removeprefix("xpath="))
        except etree.XPathSyntaxError:
            raise ValueError(f"{text!r} is not an XPath expression") from None
        return "xpath=" + text.removeprefix("xpath=")
    bare = _QUOTED.sub("", text)
    if not text or any(
        bare.count(opening) != bare.count(closing)
        for opening, closing in ("[]", "()")
    ):
        # Browsers know more CSS than any parser here, so only this is sure.
        raise ValueError(f"{text!r} is not a CSS selector")
    return text


Locator = Annotated[str, AfterValidator(_check_locator)]


class Step(Model):
    """One action in the browser.

    `shorthand` names the field that `- name: value` fills.
    """

    shorthand: ClassVar[str] = "selector"

    retry: NonNegativeInt = 0
    timeout: PositiveFloat = 15
    on_error: Literal["fail", "continue"] = "fail"
    if_present: Locator | None = None

    async def run(self, tab: Tab) -> None:
        raise NotImplementedError


class Goto(Step):
    """Opens an address."""

    shorthand = "url"
    url: Url

    async def run(self, tab: Tab) -> None:
        await tab.goto(self.url)


class Click(Step):
    """Clicks the first matching element, or `all` of them."""

    selector: Locator
    all: bool = False

    async def run(self, tab: Tab) -> None:
        await tab.click(self.selector, every=self.all)


class Fill(Step):
    """Types a value into a field."""

    selector: Locator
    value: str

    async def run(self, tab: Tab) -> None:
        await tab.fill(self.selector, self.value)


class Select(Step):
    """Chooses an option of a drop-down list."""

    selector: Locator
    value: str

    async def run(self, tab: Tab) -> None:
        await tab.select(self.selector, self.value)


class Press(Step):
    """Presses a key."""

    shorthand = "key"
    key: str
    selector: Locator | None = None

    async def run(self, tab: Tab) -> None:
        await tab.press(self.selector, self.key)


class Scroll(Step):
    """Scrolls to an element, or to the end of the page."""

    selector: Locator | None = None
    times: PositiveInt = 1

    async def run(self, tab: Tab) -> None:
        for _ in range(self.times):
            await tab.scroll(self.selector)
            await tab.settle(self.timeout / self.times)


class WaitFor(Step):
    """Waits until an element exists."""

    selector: Locator

    async def run(self, tab: Tab) -> None:
        await tab.wait_for(self.selector)


class WaitNetwork(Step):
    """Waits until the page and its requests have stopped changing."""

    shorthand = "timeout"

    async def run(self, tab: Tab) -> None:
        if not await tab.settle(self.timeout):
            raise BrowserError("the page did not stop changing")


class Evaluate(Step):
    """Runs a script in the page."""

    shorthand = "script"
    script: str

    async def run(self, tab: Tab) -> None:
        await tab.evaluate(self.script)


BUILTIN_STEPS: dict[str, type[Step]] = {
    "goto": Goto,
    "click": Click,
    "fill": Fill,
    "select": Select,
    "press": Press,
    "scroll": Scroll,
    "wait_for": WaitFor,
    "wait_network": WaitNetwork,
    "evaluate": Evaluate,
}
