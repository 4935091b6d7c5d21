"""A site cannot steer us to other addresses, files or the terminal.

Every address here is a loopback server of the test's own.
"""

import asyncio

import pytest
from aiohttp import ThreadedResolver

from crawler.errors import Declined
from crawler.net.address_guard import AddressGuard, is_private
from tests.support.cli import PNG
from tests.support.server import Reply, links, page, redirect


@pytest.mark.parametrize(
    "address",
    "127.0.0.2 10.0.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 ::1 "
    "fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1".split(),
)
def test_private_addresses_are_known_as_such(address):
    assert is_private(address)


def test_a_name_is_judged_by_what_it_resolves_to(monkeypatch):
    async def to_loopback(self, host, port, family):
        return [{"host": "127.0.0.1", "port": port}]

    async def judge():
        guard = AddressGuard({"named.test"})
        assert await guard.resolve("named.test", 443)
        for work in (
            guard.resolve("other.test", 443),
            guard.resolve("named.test", 8080),
            guard.check("http://other.test/", through_proxy=True),
        ):
            with pytest.raises(Declined, match="trusted_hosts"):
                await work

    monkeypatch.setattr(ThreadedResolver, "resolve", to_loopback)
    asyncio.run(judge())


def test_an_unnamed_private_host_gets_no_request(serve, vault):
    inner = serve(routes={"*": Reply(PNG)})
    port, at = inner.server_port, inner.url
    scripts = f"""<script src="{at}s.js"></script><iframe src="{at}f"></iframe>
      <link rel=prefetch href="{at}l"><script>
      fetch('{at}x').catch(() => 0); fetch('hop.png').catch(() => 0);
      navigator.sendBeacon('{at}b'); new WebSocket('ws://{inner.host}/w');
      new Worker(URL.createObjectURL(new Blob(["fetch('{at}k')"])));
      window.open('{at}o')</script>"""
    images = "".join(
        f'<img src="{source}" alt=P>'
        for source in (f"{at}p.png", f"//localhost:{port}/q.png", "hop.png")
    )
    site = serve(
        routes={
            "/": page("Home", scripts + images + links(at, "hop.html")),
            "/hop.png": redirect(at + "r.png"),
            "/hop.html": redirect(at),
            "/robots.txt": f"Sitemap: {at}sitemap.xml",
        }
    )
    assert "trusted_hosts" in vault.run(site.url, "--render", "always")
    assert inner.log == []

    vault.configure(trusted_hosts=inner.host)
    vault.run("--render", "never")
    assert "/p.png" in inner.requested()
    assert "/q.png" not in inner.requested()


def test_local_files_and_the_terminal_are_out_of_reach(serve, vault, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("TOP-SECRET")
    uri = private.as_uri()
    climbing = "%2e%2e%2f" * 6 + "out"
    body = f"""<img src="{uri}" alt=F><iframe src="{uri}"></iframe>
      <img src=file.png alt=R><img src="{climbing}.png" alt=C><p id=p></p>
      <script>fetch('{uri}').then(r => r.text(), () => 'Refused')
      .then(text => p.textContent = text)</script>"""
    site = serve(
        routes={
            "/": page("Home", body + links(f"{climbing}.html", "bell.html")),
            "/sitemap.xml": f'<!DOCTYPE a [<!ENTITY e SYSTEM "{uri}">]>'
            "<urlset><url><loc>/&e;</loc></url></urlset>",
            "/file.png": redirect(uri),
            "/bell.html": redirect("x:\x1b]0;title\x07"),
            "*": lambda r: PNG if r.path.endswith(".png") else page("Out"),
        }
    )
    printed = vault.run(site.url, "--render", "always", exit_code=None)
    assert "Refused" in vault.text("index.md")
    assert not any(b"TOP-SECRET" in data for data in vault.files().values())
    assert not any("SECRET" in path for path in site.requested())
    assert len(vault.pages()) == 2
    assert set(tmp_path.iterdir()) == {private, vault.root, vault.config}
    assert "bell.html" in printed
    assert not {"\x1b", "\x07"} & set(printed + vault.run("status"))
