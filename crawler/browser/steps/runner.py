"""Running steps on a tab, each with its own retries and deadline."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from crawler.browser.adapter import BrowserError, Tab
from crawler.browser.steps.actions import Step
from utils.errors import PageError
from utils.records.events import EventBus, StepFinished

# Lets the tab's own time-out, which has the better message, come first.
_GRACE_SECONDS = 1
_SECONDS_BETWEEN_TRIES = 0.25


class PlacedStep(NamedTuple):
    """A step with its name and its place in the config, for messages."""

    name: str
    place: str
    step: Step


class StepError(PageError):
    """The failure of a step, which also fails the step's page."""


class StepRunner:
    """Runs a list of steps on a tab."""

    def __init__(self, bus: EventBus, settle_seconds: float) -> None:
        self._bus, self._settle_seconds = bus, settle_seconds

    async def run(
        self, tab: Tab, steps: Sequence[PlacedStep], url: str
    ) -> None:
        for name, place, step in steps:
            for attempt in range(step.retry + 1):
                if attempt:
                    await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
                outcome, problem = await self._attempt(tab, step)
                if outcome != "failed":
                    break
            self._bus.publish(StepFinished(url, name, place, outcome, problem))
            if outcome == "failed" and step.on_error == "fail":
                raise StepError(
                    f"the step {name} at {place} failed: {problem}"
                )

    async def _attempt(self, tab: Tab, step: Step) -> tuple[str, str]:
        try:
            async with asyncio.timeout(step.timeout + _GRACE_SECONDS):
                tab.set_timeout(step.timeout)
                if step.if_present and not await tab.is_present(
                    step.if_present
                ):
                    return "skipped", ""
                await step.run(tab)
            await tab.settle(self._settle_seconds)
        except TimeoutError:
            return (
                "failed",
                f"not done within its timeout ({step.timeout:g} s)",
            )
        except BrowserError as error:
            return "failed", str(error)
        except Exception as error:
            # A plugin's step may raise anything.
            return "failed", repr(error)
        return "done", ""
