"""What each forked run would otherwise import for itself."""

import gc
from importlib import import_module

from utils.config.settings import Config

for name in (
    "main",
    "crawler.browser.chromium.client",
    "crawler.commands.crawl",
    "crawler.commands.inspect",
    "crawler.commands.offline",
    "crawler.visit.visitor",
    "crawler.visit.sign_in.sign_out",
    "extractor.analyzer",
    "filelock",
    "jinja2.sandbox",
    "storage.check.files",
    "tests.support.forking",
):
    import_module(name)
Config()
gc.freeze()
