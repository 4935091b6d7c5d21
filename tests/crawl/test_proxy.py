"""Proxies and company certificates, and the shipped config through them."""

import shutil

from tests.support.cli import PROJECT
from tests.support.proxy import company_tls, tunnelling_to
from tests.support.server import Reply, links, page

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
