"""One server with every fault and every limit, crawled under a memory cap."""

import gzip
import socket
import struct
import time
import zlib
from types import SimpleNamespace

import pytest

from tests.support.cli import Vault
from tests.support.server import Reply, links, page, redirect, serving

resource = pytest.importorskip("resource")

MIB = 1 << 20


def reset(request):
    linger = struct.pack("ii", 1, 0)
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    request.connection.close()


def raw(head, chunks=(), pause=0):
    def answer(request):
        request.wfile.write(head.encode() + b"\r\n\r\n")
        try:
            for chunk in chunks:
                request.wfile.write(chunk)
                time.sleep(pause)
        except OSError:
            pass

    return answer


def bomb(mebibytes):
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    return start + more * mebibytes


def fails_once(body):
    answers = [Reply(status=502)]
    return lambda _: answers.pop() if answers else body


OK = "HTTP/1.1 200 OK\r\nContent-Type: text/html"
# For each path: its route, the cause on record, and words of the message.
FAULTS = {
    "/reset.html": (reset, "failed", "connection broke"),
    "/cut.html": (
        raw(OK + "\r\nContent-Length: 9999", [page("Cut").encode()]),
        "failed",
        "cut off",
    ),
    "/cut-gzip.html": (
        Reply(
            gzip.compress(page("Cut", links(*range(999))).encode())[:-99],
            headers={"Content-Encoding": "gzip"},
        ),
        "failed",
        "cut off",
    ),
    "/trickle.html": (raw(OK, [b"x"] * 999, 0.1), "failed", "fetch_seconds"),
    "/garbage.html": (raw("nonsense"), "failed", "not valid HTTP"),
    "/500.html": (Reply(status=500), "failed", "HTTP 500"),
    "/404.html": (Reply(status=404), "missing", "HTTP 404"),
    "/403.html": (Reply(status=403), "forbidden", "HTTP 403"),
    "/loop.html": (redirect("loop.html"), "failed", "redirect loop"),
    "/hop/0": (redirect("1"), "failed", "max_redirects (10)"),
    "/bomb.html": (
        Reply(bomb(2000), headers={"Content-Encoding": "gzip"}),
        "failed",
        "max_page_mib (50 MiB)",
    ),
    "/endless.html": (raw(OK, [b" " * MIB] * 2000), "failed", "max_page_mib"),
    "/huge.csv": (
        raw(f"HTTP/1.1 200 OK\r\nContent-Length: {501 * MIB}"),
        "failed",
        "max_asset_mib (500 MiB)",
    ),
    "/nested.html": (
        page("N", "<div>" * 1100 + "</div>" * 1100),
        "failed",
        "max_nesting",
    ),
    "/" + "x" * 4100: (page("Long"), "limit", "max_url_length (4096)"),
}
INDEXES = {
    "/sitemap.xml": "<urlset><url><loc>",
    "/bomb.xml.gz": bomb(2000),
    "/robots.txt": "Sitemap: /bomb.xml.gz",
}


def endless(request):
    path = request.path
    if path.startswith("/hop/"):
        return redirect(str(int(path[5:]) + 1))
    if path.startswith("/deep/"):
        return page(f"Deep {len(path)}", links("on/"))
    if path.startswith("/day?"):
        return page("Day", links(f"day?{path[5:]}0", f"day?{path[5:]}1"))
    return Reply(status=404)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (1000 * MIB, 1000 * MIB))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    routes = {path: route for path, (route, *_) in FAULTS.items()}
    routes |= {
        "/flaky.html": fails_once(page("Flaky")),
        "/mistyped.html": Reply(
            page("Mistyped"), headers={"Content-Type": "text/plain"}
        ),
        "/last.html": Reply(
            gzip.compress(b"<!-- a first member -->")
            + gzip.compress(page("Last").encode()),
            headers={"Content-Encoding": "gzip"},
        ),
    }
    routes["/"] = page("Home", links("deep/", "day?1", *routes))
    limits = {"fetch_seconds": 3, "max_depth": 8, "max_query_variants": 6}
    vault = Vault(
        tmp_path_factory.mktemp("faults") / "m", limits=limits, max_attempts=2
    )
    with serving(routes=routes | INDEXES | {"*": endless}) as site:
        printed = vault.run(site.url, exit_code=1, preexec_fn=cap_memory)
        yield SimpleNamespace(
            site=site,
            vault=vault,
            printed=printed,
            failures=vault.failures(),
            requested=site.requested(),
            pages=set(vault.pages()),
        )


@pytest.mark.parametrize("path", FAULTS, ids=lambda path: path[:20])
def test_each_fault_is_named_and_leaves_no_file(path, run):
    _, cause, words = FAULTS[path]
    assert run.failures[path][0] == cause
    assert words in run.failures[path][1]
    assert path[1:].replace(".html", ".md") not in run.pages


def test_the_good_pages_are_mirrored(run):
    assert run.pages >= {"index.md", "flaky.md", "mistyped.md", "last.md"}
    assert not list(run.vault.root.rglob("huge*"))


def test_broken_indexes_are_reported(run):
    assert run.failures["/sitemap.xml"][0] == "unreadable"
    assert "max_page_mib" in run.failures["/bomb.xml.gz"][1]


def test_only_passing_faults_are_tried_again(run):
    assert run.requested.count("/500.html") == 2
    for path in ("/404.html", "/403.html", "/bomb.html", "/huge.csv"):
        assert run.requested.count(path) == 1
    assert len([p for p in run.requested if p.startswith("/hop/")]) == 11
    assert max(map(len, run.requested)) < 100


def test_endless_address_spaces_end(run):
    # A good page may be asked for again, to see whether the host is up.
    requested = set(run.requested)
    assert len([p for p in requested if p.startswith("/deep/")]) == 8
    assert len([p for p in requested if p.startswith("/day?")]) == 6
    status = run.vault.run("status")
    assert "limits.max_depth (8)" in status
    assert "limits.max_query_variants (6)" in status


def test_failures_are_tried_again_on_request_only(run):
    # One text in place of them all would be a wall.
    run.site.routes |= {p: page(f"Mended {p[:0:-1]}") for p in FAULTS}
    run.site.log.clear()
    run.vault.run(exit_code=1)
    assert run.site.log == []
    run.vault.run("--retry-failed")
    assert "(500.md)" in run.vault.text("index.md")
    assert "/last.html" not in run.site.requested()
