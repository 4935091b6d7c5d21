"""Being a good guest. Only lower bounds on time are tested."""

import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from crawler.net.throttle import Throttle, parse_retry_after
from tests.support.server import Reply, links, page

NAMES = [f"{n}.html" for n in range(8)]


@pytest.fixture
def site(serve):
    routes = {f"/{name}": page(name) for name in NAMES}
    return serve(routes=routes | {"/": page("Home", links(*NAMES))})


def mean_gap(log):
    times = sorted(seen.time for seen in log)
    return (times[-1] - times[0]) / (len(times) - 1)


def test_robots_rules_and_crawl_delay(site, vault):
    site.routes["/robots.txt"] = (
        "\ufeffUser-agent: docs2vault\r\nDisallow: /1*\r\nCrawl-delay: 0.1\r\n"
        "\r\nUser-agent: *\r\nDisallow: /\r\n"
    )
    assert "forbidden by robots.txt" in vault.run(site.url)
    assert "/1.html" not in site.requested()
    assert mean_gap(site.log[1:]) > 0.07
    vault.configure(obey_robots=False)
    vault.run()
    assert "1.md" in vault.pages()


def test_a_forbidden_robots_file_allows_all(site, vault):
    site.routes["/robots.txt"] = Reply(status=403)
    vault.run(site.url)
    assert len(vault.pages()) == len(NAMES) + 1


def test_a_failing_robots_file_forbids_all_for_now(site, vault):
    site.routes["/robots.txt"] = Reply(status=500)
    assert "robots.txt" in vault.run(site.url, exit_code=1)
    assert set(site.requested()) == {"/robots.txt"}
    del site.routes["/robots.txt"]
    vault.run()
    assert len(vault.pages()) == len(NAMES) + 1


def test_retry_after_pauses_the_whole_host(site, vault):
    busy = [Reply(status=429, headers={"Retry-After": "1"})]
    site.routes["/0.html"] = lambda _: busy.pop() if busy else page("0")
    vault.run(site.url, "--concurrency", "1")
    (pause,) = (
        after.time - before.time
        for before, after in pairwise(site.log)
        if before.status == 429
    )
    assert pause >= 1
    assert "0.md" in vault.pages()


def test_a_very_long_retry_after_ends_the_run(site, vault):
    site.routes["/0.html"] = Reply(status=503, headers={"Retry-After": 9000})
    assert "9,000 s" in vault.run(site.url, exit_code=1)
    assert site.requested().count("/0.html") == 1


def test_the_rate_cap_counts_the_browsers_requests(serve, vault):
    scripts = "".join(f"<script src={n}.js></script>" for n in range(8))
    routes = {f"/{n}.js": "1" for n in range(8)}
    site = serve(routes=routes | {"/": page("Home", head=scripts)})
    vault.configure(requests_per_second=10)
    vault.run(site.url, "--render", "always")
    assert mean_gap([s for s in site.log if s.path.endswith(".js")]) > 0.07


@pytest.mark.parametrize("flags, most", [((), 4), (("--concurrency", 1), 1)])
def test_requests_at_once(flags, most, site, vault):
    lock, now, seen = threading.Lock(), set(), []

    def linger(request):
        with lock:
            now.add(request)
            seen.append(len(now))
        time.sleep(0.05)
        now.discard(request)
        return False

    site.intercept = linger
    vault.run(site.url, *flags)
    assert max(seen) <= most
    assert (max(seen) > 1) == (most > 1)


def test_the_pace_drops_under_strain_and_comes_back():
    throttle = Throttle(4)
    for strain in (throttle.overloaded, throttle.answered):
        throttle.answered(0.05)
        assert throttle.spacing(0) == 0
        for _ in range(3):
            strain(3)
        assert throttle.spacing(0) >= 1
        for _ in range(20):
            throttle.answered(0.05)
    assert throttle.spacing(0) == 0


def test_retry_after_as_a_date_or_nonsense():
    assert 500 < parse_retry_after(formatdate(time.time() + 600)) <= 600
    assert parse_retry_after("soon") == parse_retry_after("-5") == 0
