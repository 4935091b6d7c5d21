"""The network and the browser of one run, opened and closed together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.browser.renderer import Renderer
from crawler.browser.steps.compiler import StepCompiler
from crawler.browser.steps.runner import StepRunner
from crawler.context import RunContext
from crawler.net.auth.credentials import Credentials
from crawler.net.network import Network
from crawler.visit.visitor import Visitor
from crawler.workers.pool import Workers
from storage.mirror import Mirror


@asynccontextmanager
async def open_session(
    context: RunContext,
    mirror: Mirror,
    workers: Workers,
    steps: StepCompiler,
    credentials: Credentials,
) -> AsyncIterator[Visitor]:
    config = context.config
    network = Network(
        config, context.urls, credentials, context.bus, context.disk_sources
    )
    renderer = Renderer(
        config,
        network,
        lambda: context.make_browser(config, context.state),
        StepRunner(context.bus, config.limits.settle_seconds),
    )
    visitor = Visitor(context, mirror, network, workers, renderer, steps)
    try:
        yield visitor
    finally:
        try:
            await visitor.sheets.close()
            await renderer.close()
        finally:
            await network.close()
