from textwrap import dedent

import pytest

from crawler.context import RunContext
from crawler.scope import URLManager
from utils.config.loading import load_config
from utils.secrets import Secrets


@pytest.fixture
def set_up(tmp_path):
    """What a run with this config settles before its first request."""

    def from_text(text):
        path = tmp_path / "config.yaml"
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        config, file = load_config(path)
        urls = URLManager(config, config.sites)
        return RunContext(config, file, urls, Secrets(), tmp_path)

    return from_text
