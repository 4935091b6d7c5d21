"""A host that goes away costs no URL its attempts."""

import time

import pytest

from tests.support.server import links, page

NAMES = [f"{n}.html" for n in range(30)]


@pytest.fixture
def site(serve):
    routes = {f"/{name}": page(name) for name in NAMES}
    return serve(routes=routes | {"/": page("Home", links(*NAMES))})


def go_silent(site, after, seconds):
    def answer(_):
        if len(site.log) <= after:
            return False
        is_over = time.monotonic() > site.log[after].time + seconds
        return False if is_over else None

    site.intercept = answer


def test_a_short_outage_is_waited_out(site, vault):
    go_silent(site, after=10, seconds=1.5)
    vault.run(site.url)
    assert len(vault.pages()) == len(NAMES) + 1


def test_a_long_outage_leaves_the_queue_intact(site, vault):
    go_silent(site, after=10, seconds=999)
    vault.configure(limits={"outage_seconds": 0.3})
    printed = vault.run(site.url, exit_code=1)
    assert "has stopped answering" in printed
    assert "queue is intact" in printed
    assert vault.failures() == {}
    site.intercept = lambda _: False
    vault.run()
    assert len(vault.pages()) == len(NAMES) + 1


def test_an_unreachable_host_is_one_message(site, vault):
    site.shutdown()
    site.server_close()
    printed = vault.run(site.url, exit_code=1)
    assert printed.count(f"Cannot reach {site.host}") == 1
    assert "waiting up to" not in printed
