from contextlib import ExitStack

import pytest

from tests.support.cli import Vault
from tests.support.server import serving


@pytest.fixture
def serve():
    """Starts loopback sites, which stop when the test ends."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(
            serving(*args, **options)
        )


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path / "mirror")
