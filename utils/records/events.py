"""What a run tells its subscribers. `docs/events.md` gives the schema."""

from collections.abc import Callable

from loguru import logger
from msgspec import Struct
from msgspec.structs import asdict, replace

from utils.secrets import Secrets


class Event(Struct, frozen=True, tag_field="event"):
    """The base class of all events."""


class RunStarted(Event, frozen=True, tag="run_started"):
    """A crawl, an update or a rebuild has started."""

    command: str
    start_urls: tuple[str, ...]


class Progress(Event, frozen=True, tag="progress"):
    """How much of the run is done, and how much is left."""

    done: int
    queued: int
    failed: int
    manual: str = ""
    pages_done: int = 0
    pages_left: int = 0
    assets_done: int = 0
    assets_left: int = 0
    seconds_left: int | None = None
    manuals_found: int | None = None


class PageFinished(Event, frozen=True, tag="page_finished"):
    """A page was saved, or was not saved for the reason in `outcome`."""

    url: str
    outcome: str
    path: str = ""
    rendered: bool = False
    message: str = ""


class AssetFinished(Event, frozen=True, tag="asset_finished"):
    """The download of an image or other file has ended."""

    url: str
    outcome: str
    path: str = ""
    message: str = ""


class IndexFinished(Event, frozen=True, tag="index_finished"):
    """A site index, such as a sitemap, was read or could not be read."""

    url: str
    outcome: str
    message: str = ""


class StepFinished(Event, frozen=True, tag="step_finished"):
    """A browser step has ended."""

    url: str
    step: str
    place: str
    outcome: str
    message: str = ""


class RetryScheduled(Event, frozen=True, tag="retry_scheduled"):
    """A request failed, and will be tried again after a wait."""

    url: str
    attempt: int
    wait_seconds: float
    message: str


class RunFinished(Event, frozen=True, tag="run_finished"):
    """The run has ended."""

    exit_code: int
    pages: int
    assets: int
    queued: int
    failed: int


Subscriber = Callable[[Event], None]


class EventBus:
    """Sends each event, with its secrets redacted, to all subscribers."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._subscribers: list[Subscriber] = []

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.append(subscriber)

    def publish(self, event: Event) -> None:
        redacted = {
            name: self._secrets.redact(value)
            for name, value in asdict(event).items()
            if name in ("url", "message", "manual")
        }
        event = replace(event, **redacted)
        for subscriber in tuple(self._subscribers):
            try:
                subscriber(event)
            except Exception as error:
                # Watching the crawl is no reason to stop it.
                self._subscribers.remove(subscriber)
                logger.warning(
                    "An event subscriber failed and was dropped: {!r}", error
                )
