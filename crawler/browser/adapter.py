"""The interface through which the crawler and the steps use a browser."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import (
    TYPE_CHECKING,
    Any,
    NamedTuple,
    Protocol,
    runtime_checkable,
)

from utils.errors import TransientError

if TYPE_CHECKING:
    from crawler.net.auth.saved_state import SavedState
    from utils.config.settings import Config


class BrowserError(TransientError):
    """An action in the browser did not succeed."""


class BrowserRequest(NamedTuple):
    """A request that a page makes.

    `kind` is page, frame, script, stylesheet, data or decoration.
    """

    url: str
    kind: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes | None = None


class BrowserReply(NamedTuple):
    """The response to a `BrowserRequest`, with its body decoded."""

    status: int
    headers: Sequence[tuple[str, str]] = ()
    body: bytes = b""


# Answers a tab's requests; None refuses one. A tab has no other network.
Relay = Callable[[BrowserRequest], Awaitable[BrowserReply | None]]


class Tab(Protocol):
    """One browser tab.

    Selectors are CSS, or XPath if they start with `//` or `xpath=`.
    """

    def set_timeout(self, seconds: float) -> None:
        """Set how long each later action may wait."""

    async def goto(self, url: str) -> None: ...

    async def click(self, selector: str, *, every: bool) -> None: ...

    async def fill(self, selector: str, value: str) -> None: ...

    async def select(self, selector: str, value: str) -> None: ...

    async def press(self, selector: str | None, key: str) -> None: ...

    async def scroll(self, selector: str | None) -> None:
        """Scroll to an element, or with None to the end of the page."""

    async def wait_for(self, selector: str) -> None: ...

    async def is_present(self, selector: str) -> bool: ...

    async def evaluate(self, script: str) -> Any: ...

    async def settle(self, seconds: float) -> bool:
        """Wait until the page stops changing. Return False on a time-out."""

    async def html(self) -> str: ...


@runtime_checkable
class Exploring(Tab, Protocol):
    """A tab that can also scroll a page and try its fragment links.

    `seconds` is the longest time for each wait.
    """

    async def read_through(self, seconds: float) -> bool:
        """Scroll until nothing more loads; say whether the page ended."""

    async def follows_fragments(self, seconds: float) -> bool:
        """Whether a link to a place that the page lacks shows other text.
        The tab is of no further use for this page."""


class Browser(Protocol):
    """A browser. It starts on first use, or raises `NoBrowser`."""

    def open_tab(self, relay: Relay) -> AbstractAsyncContextManager[Tab]: ...

    async def save_state(self) -> None:
        """Copy cookies and local storage into the run's `SavedState`."""

    async def close(self) -> None: ...


BrowserFactory = Callable[["Config", "SavedState"], Browser]
