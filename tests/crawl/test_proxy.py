"""Proxies and company certificates, and the shipped config through them."""

import asyncio
import base64
import os
import shutil
import ssl

import aiohttp
import pytest

from crawler.errors import HostDown
from crawler.net.pac import PacScript, path_of_file_url
from crawler.net.proxies import Proxies
from crawler.net.proxy_exceptions import is_listed
from crawler.net.proxy_switch import proxy_switch
from crawler.scope import URLManager
from crawler.settings import RunSettings
from tests.access.members import files_holding
from tests.support.cli import PROJECT
from tests.support.proxy import company_tls, tunnelling_to
from tests.support.server import Reply, links, page, serving
from utils.config.loading import ConfigFile
from utils.config.settings import Config
from utils.errors import ConfigError
from utils.secrets import Secrets

DOCUMENT, API = "document.intra-mart.jp", "api.intra-mart.jp"


def behind(proxy):
    return {"https_proxy": proxy.url, "http_proxy": proxy.url}


def test_http_and_the_browser_use_both(serve, vault, tmp_path):
    bundle = tmp_path / "company.pem"
    routes = {
        "/": page("Home", "<p id=p></p><script src=s.js></script>"),
        "/s.js": "p.textContent = 'Through the proxy.'",
    }
    site = serve(routes=routes, tls=company_tls(bundle, "docs.test"))
    with tunnelling_to(site) as proxy:
        vault.env |= behind(proxy)
        assert "SSL_CERT_FILE" in vault.run("https://docs.test/", exit_code=1)
        vault.env["REQUESTS_CA_BUNDLE"] = str(bundle)
        vault.run()
    assert "Through the proxy." in vault.text("index.md")
    assert set(proxy.targets) == {"docs.test:443"}


def test_the_shipped_config(serve, vault, tmp_path):
    portal = links(
        "http://www.intra-mart.jp/document/library/m/",
        "https://www.intra-mart.jp/apidoc/bpm/",
        "https://accel-archives.intra-mart.jp/",
        "/download/",
        f"https://{API}/design/",
        f"https://{API}/iwp_v72/",
    )
    routes = {
        "/library/index.html": page("Portal", portal),
        "/library/m/": page("Manual"),
        "/iap/": page("API"),
        "/bpm/": page("BPM"),
        "*": Reply(status=404),
    }
    bundle = tmp_path / "company.pem"
    site = serve(routes=routes, tls=company_tls(bundle, DOCUMENT, API))
    shutil.copy(PROJECT / "config.yaml", vault.config)
    with tunnelling_to(site) as proxy:
        vault.env |= behind(proxy) | {"SSL_CERT_FILE": str(bundle)}
        vault.run()
    assert set(proxy.targets) == {f"{DOCUMENT}:443", f"{API}:443"}
    assert set(vault.pages()) == {
        f"{name}/index.md" for name in ("library", "library/m", "iap", "bpm")
    }
    assert "(m/index.md)" in vault.text("library/index.md")
    assert not {"/download/", "/design/", "/iwp_v72/"} & set(site.requested())
    times = [s.time for s in site.log if s.headers["Host"] == API][1:]
    assert (max(times) - min(times)) / (len(times) - 1) > 0.4


@pytest.fixture
def proxies(monkeypatch, tmp_path):
    """Gives the proxy's URL for an origin, under these settings."""

    def with_settings(variables, **settings):
        for name in list(os.environ):
            if "proxy" in name.lower():
                monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        config, file = Config(**settings), ConfigFile(tmp_path / "config.yaml")
        urls = URLManager(config, [])
        return Proxies(RunSettings(config, file, urls, Secrets(), tmp_path))

    return with_settings


@pytest.mark.parametrize(
    ("origin", "is_direct"),
    [
        ("https://wiki.corp.example", True),
        ("https://notcorp.example", False),
        ("https://10.2.3.4:8443", True),
        ("https://11.2.3.4", False),
        ("https://192.168.7.1", True),
        ("https://11.192.168.1", False),
        ("https://one.test:81", True),
        ("https://one.test", False),
        ("https://localhost:8000", True),
        ("https://[::1]", True),
    ],
)
def test_what_goes_direct(origin, is_direct, proxies):
    bypassed = "*.corp.example, 10.0.0.0/8;192.168.*,one.test:81"
    chosen = proxies({"HTTPS_PROXY": "gate.test:80", "NO_PROXY": bypassed})
    assert (chosen.for_url(origin) is None) == is_direct


def test_no_proxy_alone_leaves_the_systems_script_on(
    proxies, monkeypatch, tmp_path
):
    (tmp_path / "proxy.pac").write_bytes("""// 社内用
        function FindProxyForURL(url, host) {
            return dnsDomainIs(host, ".in.test") ? "DIRECT"
                : "SOCKS s.test:1; PROXY gate.test:8080; DIRECT";
        }""".encode("cp932"))
    script = PacScript(str(tmp_path / "proxy.pac"))
    monkeypatch.setattr("crawler.net.proxies.system_script", lambda: script)
    chosen = proxies({"NO_PROXY": "other.test"})
    assert chosen.for_url("https://docs.test").url == "http://gate.test:8080"
    for host in ("a.in.test", "other.test", "127.0.0.1"):
        assert chosen.for_url(f"https://{host}") is None
    assert proxies({}, proxy="DIRECT").for_url("https://docs.test") is None


@pytest.mark.parametrize("address", ["gate:port", "http://", "socks5://g:1"])
def test_an_unreadable_address_is_blamed(address, proxies):
    with pytest.raises(ConfigError, match=r"^HTTP_PROXY "):
        proxies({"HTTP_PROXY": address})


def test_a_proxy_that_asks_to_sign_in(serve, vault):
    password = "p#ss@w/rd-ひみつ"
    token = base64.b64encode(f"me:{password}".encode()).decode()
    site = serve(routes={"/": page("Home")})
    wanted = {"Proxy-Authenticate": "Negotiate, NTLM"}
    site.intercept = lambda request: (
        "proxy.pac" not in request.path
        and request.headers["Proxy-Authorization"] != f"Basic {token}"
        and Reply(status=407, headers=wanted)
    )
    site.routes["/proxy.pac"] = (
        f"function FindProxyForURL(u, h) {{ return 'PROXY {site.host}' }}"
    )
    vault.configure(proxy=site.url + "proxy.pac")
    printed = vault.run("http://docs.test/", exit_code=1)
    assert "wants Negotiate or NTLM authentication" in printed
    wanted["Proxy-Authenticate"] = 'Basic realm="Staff, only"'
    assert "`proxy_auth`" in vault.run(exit_code=1)

    vault.configure(proxy=f"me:{password}@{site.host}")
    vault.run()
    assert "say of Home" in vault.text("index.md")
    assert not files_holding(vault.root, password)


def pac(condition):
    return f"""function FindProxyForURL(url, host) {{
        return ({condition}) ? "PROXY yes.test:1" : "PROXY no.test:1" }}"""


@pytest.fixture
def scripted(proxies, tmp_path, monkeypatch):
    def unknown(host):
        raise OSError(host)

    monkeypatch.setattr("socket.gethostbyname", unknown)

    def with_script(script, encoding="utf-8"):
        (path := tmp_path / "a b.pac").write_text(script, encoding)
        return proxies({"GATE_PASSWORD": "secret"}, proxy=path.as_uri())

    return with_script


@pytest.mark.parametrize(
    "script",
    [
        pac('url.split("/")[2].split(":")[0] == host'),
        pac('shExpMatch(url, "http://docs.test/d/*")'),
        pac('shExpMatch(host, "(*.example|docs.*)")'),
        pac('convert_addr("10.0.1.2") == 0x0a000102'),
        pac("dnsResolve(host) === null && !isResolvable(host)"),
        pac('!isInNet(dnsResolve(host), "0.0.0.0", "0.0.0.0")'),
        pac('isInNet(myIpAddress(), "127.0.0.0", "255.0.0.0")'),
        pac('!localHostOrDomainIs("doc", "docs.test")'),
        pac('weekdayRange("MON", "SUN") && dnsDomainIs(host, ".test")'),
        pac('typeof process + typeof require == "undefinedundefined"'),
        pac('!JSON.stringify(dukpy).includes("secret")'),
        pac("true").replace("ForURL", "ForURLEx"),
        'FindProxyForURL = () => "; bad; proxy\thttp://yes.test:1/;" // end',
        'const FindProxyForURL = () => "SOCKS5 s.test; PROXY yes.test:1"',
    ],
)
def test_a_script_is_run_as_in_a_browser(script, scripted):
    chosen = scripted(script, "utf-16").for_url("http://docs.test/d/a.html")
    assert chosen.url == "http://yes.test:1"


def test_a_script_s_answer_costs_no_more_than_its_host(scripted):
    chosen = scripted("""function FindProxyForURL(url, host) {
        if (host == "socks.test") return "SOCKS5 s.test:1";
        if (host == "fault.test") return missing();
        if (host == "two.test") return "PROXY a.test:1; PROXY b.test:1";
    }""")
    with pytest.raises(HostDown, match="SOCKS"):
        chosen.for_url("https://socks.test/")
    assert chosen.for_url("https://fault.test/") is None
    assert chosen.for_url("https://unnamed.test/") is None
    for name in "aba":
        proxy = chosen.for_url("https://two.test/")
        assert proxy.url == f"http://{name}.test:1"
        chosen.note_failure("https://two.test/", proxy)


def test_a_script_on_https_with_a_named_authority(serve, vault, tmp_path):
    bundle = tmp_path / "company.pem"
    gate = serve(routes={"/": page("Home")})
    with serving() as closed:
        answer = f"PROXY {closed.host}; PROXY {gate.host}"
    script = f'FindProxyForURL = () => "{answer}"'
    tls = company_tls(bundle, "127.0.0.1")
    vault.configure(proxy=serve(routes={"*": script}, tls=tls).url + "p.pac")
    vault.env["NODE_EXTRA_CA_CERTS"] = str(bundle)
    vault.run("http://docs.test/")
    assert "say of Home" in vault.text("index.md")


@pytest.mark.parametrize(
    "url, path",
    [
        ("file:///C:/My%20Files/p.pac", "C:/My Files/p.pac"),
        ("file://D:\\net\\p.pac", "D:/net/p.pac"),
        ("file://server/share/p.pac", "//server/share/p.pac"),
        ("file://localhost/etc/p.pac", "/etc/p.pac"),
    ],
)
def test_the_path_of_a_file_url(url, path):
    assert path_of_file_url(url) == path


def test_the_exceptions_of_windows():
    entries = "wiki.corp; *.in.test;http://old;10.1.*;<local>;;"
    hosts = ("wiki.corp", "a.in.test", "old:81", "10.1.2.3", "intranet")
    others = ("docs.test", "wiki.corp.example", "a.wiki.corp", "10.10.1.1")
    for host in (*hosts, *others):
        listed = is_listed(host, entries, with_subdomains=False)
        assert listed == (host in hosts)


def test_the_login_window_gets_each_host_s_own_route(serve, proxies, tmp_path):
    bundle = tmp_path / "company.pem"
    secure = serve(routes={"/": "tls"}, tls=company_tls(bundle, "127.0.0.1"))
    gate, near = serve(routes={"/": "gate"}), serve(routes={"/": "near"})
    no_proxy = f"{near.host};{secure.host}"
    chosen = proxies({"ALL_PROXY": gate.url, "NO_PROXY": no_proxy})
    tls = ssl.create_default_context(cafile=bundle)

    async def answers(*urls):
        async with (
            proxy_switch(chosen) as switch,
            aiohttp.ClientSession(proxy=switch) as client,
        ):
            return [await (await client.get(u, ssl=tls)).text() for u in urls]

    urls = ("http://sso.test/", near.url, secure.url, "http://docs.test/")
    assert asyncio.run(answers(*urls)) == ["gate", "near", "tls", "gate"]


def test_a_script_cannot_import_a_file(scripted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.mjs").write_text("export default 1")
    reading = "var got; import('./own.mjs').then(() => got = 1, () => {});"
    chosen = scripted(reading + pac("!got"))
    assert chosen.for_url("https://docs.test/").url == "http://yes.test:1"
