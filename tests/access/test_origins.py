"""Secrets go to their own origin and nowhere else."""

import base64

import pytest

from tests.access.members import files_holding
from tests.support.cli import PNG
from tests.support.server import Reply, links, page, redirect

PAIR = base64.b64encode("ありす:pass:w0rd".encode()).decode()
SCRIPT = """<script>Promise.all(['/data', '/away', 'OTHER/direct'].map(url =>
    fetch(url, {credentials: 'include'}).then(r => r.text(), () => '')
)).then(([text]) => document.querySelector('main').append(text))</script>"""


def carried(seen):
    return [seen.headers[n] for n in ("Authorization", "X-Key", "Cookie")]


def test_secrets_stay_at_home(serve, vault):
    def stranger(request):
        return PNG if request.path.endswith(".png") else page("Elsewhere")

    other = serve(routes={"*": stranger})
    # Cookies ignore ports, so a second site needs a second name.
    partner = serve(routes={"*": stranger})
    partner_host = f"localhost:{partner.server_port}"
    body = (
        "<img src=own.png alt=a><img src=away.png alt=b>"
        + links("moved.html", f"http://{partner_host}/page.html")
        + SCRIPT.replace("OTHER/", other.url)
    )
    home = serve(
        routes={
            "/": page("Home", body, "<meta name=key content=key-0123456789>"),
            "/data": "Loaded with the secrets.",
            "/own.png": PNG,
            "/away.png": redirect(other.url + "hop.png"),
            "/away": redirect(other.url + "hop"),
            "/moved.html": redirect(f"http://{partner_host}/hop.html"),
        }
    )
    secrets = [f"Basic {PAIR}", "key-0123456789", "sid=cookie-0123456789"]
    home.intercept = lambda r: carried(r) != secrets and Reply(status=401)
    vault.config.with_name("cookies.txt").write_text(
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tcookie-0123456789\n"
        ".bank.invalid\tTRUE\t/\tTRUE\t0\tsid\tunrelated-cookie\n"
    )
    basic = {"username": "ありす", "password": "{{ env.PW }}"}
    site = {
        "start_urls": home.url,
        "allowed_domains": partner_host,
        "headers": {"X-Key": "{{ env.KEY }}"},
        "auth": {"basic": basic, "cookies_file": "cookies.txt"},
    }
    vault.configure(sites=site, trusted_hosts=other.host, render="always")
    vault.env = {"PW": "pass:w0rd", "KEY": "key-0123456789\n"}
    vault.run()

    assert "Loaded with the secrets." in vault.text("index.md")
    assert 401 not in {seen.status for seen in home.log}
    assert {"/hop.png", "/hop", "/direct"} <= set(other.requested())
    assert {"/hop.html", "/page.html"} <= set(partner.requested())
    for seen in other.log + partner.log:
        assert carried(seen) == [None] * 3, seen.path
    gone = ("pass:w0rd", PAIR, "key-0123456789", "unrelated-cookie")
    assert files_holding(vault.root, *gone) == set()
    assert files_holding(vault.root, "cookie-0123456789") == {
        "data/login-state.json"
    }


def test_wrong_basic_credentials_stop_the_run(serve, vault):
    site = serve(routes={"*": Reply(status=401)})
    basic = {"username": "alice", "password": "wrong"}
    vault.configure(sites={"start_urls": site.url, "auth": {"basic": basic}})
    assert "renew the credentials" in vault.run(exit_code=1)


def test_an_unset_variable_is_named_before_any_request(serve, vault):
    site = serve()
    headers = {"X-Key": "{{ env.DOCS_UNSET }}"}
    vault.configure(sites=[{"start_urls": site.url, "headers": headers}])
    printed = vault.run(exit_code=2)
    assert "sites[0].headers.X-Key (mirror.yaml line 5)" in printed
    assert "DOCS_UNSET is not set" in printed
    assert not site.log


@pytest.mark.parametrize(
    ("url", "signed_in"),
    [
        ("https://docs.invalid/image.png", True),
        ("http://docs.invalid/guide/", False),
        ("https://docs.invalid:8443/guide/", False),
        ("https://sub.docs.invalid/guide/", False),
        ("https://docs.invalid.other.invalid/", False),
    ],
)
def test_an_origin_is_scheme_host_and_port(set_up, url, signed_in):
    credentials = set_up("""
        sites:
          - start_urls: https://docs.invalid/guide/
            auth: {basic: {username: a, password: b}}
        """).credentials
    credentials.state.cookies.receive("https://docs.invalid/", ["id=1"])
    expected = {"authorization": "Basic YTpi", "cookie": "id=1"}
    assert credentials.headers_for(url, {}) == (expected if signed_in else {})


@pytest.mark.parametrize(
    ("path", "ends_session"),
    [
        ("logout", True),
        ("users/sign_out", True),
        ("index.php?title=Special:UserLogout", True),
        ("doLogoff.action", True),
        ("LOGOUT.DO", True),
        ("catalog-outline.html", False),
        ("log-output.html", False),
        ("images/logout.png", False),
        ("js/logout.js", False),
        ("manual/logout.html", False),
    ],
)
def test_addresses_that_end_a_session(set_up, path, ends_session):
    credentials = set_up("""
        sites:
          - start_urls: https://docs.invalid/manual/logout.html
            headers: {Cookie: a=b}
        """).credentials
    assert (
        credentials.is_logout("https://docs.invalid/" + path) is ends_session
    )
