"""cookies.txt as it is really exported, and secrets as pages spell them."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest

from crawler.net.auth.cookies import Cookies, belongs_to
from utils.errors import ConfigError
from utils.secrets import Secrets

CONFIG = """
    sites:
      - start_urls: https://docs.corp.invalid/
        auth: {cookies_file: cookies.txt}
    """
CLEAN = (
    "# Netscape HTTP Cookie File\n"
    "#HttpOnly_docs.corp.invalid\tFALSE\t/\tTRUE\t0\tsession\ta b=\n"
    ".corp.invalid\tTRUE\t/\tFALSE\t4102444800\twide\t1\n"
    "docs.corp.invalid\tFALSE\t/\tFALSE\t0\tempty\t\n"
    "docs.corp.invalid\tFALSE\t/\tFALSE\t1000\texpired\t1\n"
    "corp.invalid\tFALSE\t/\tFALSE\t0\tparent_only\t1\n"
    "docs.corp.invalid\tFALSE\t/other\tFALSE\t0\telsewhere\t1\n"
)
EXPORTS = {
    "clean": CLEAN,
    "from Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no first line": CLEAN.partition("\n")[2],
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "spaces": CLEAN.replace("\t", "    "),
    "trimmed": CLEAN.replace("\t\n", "\n").rstrip(),
    "empty expiry": CLEAN.replace("\t0\t", "\t\t"),
    "fraction": CLEAN.replace("4102444800", "4102444800.123"),
    "milliseconds": CLEAN.replace("4102444800", "4102444800000"),
    "no dot": CLEAN.replace("\n.corp", "\ncorp"),
    "lower case": CLEAN.replace("TRUE", "true").replace("FALSE", "false"),
}


@pytest.mark.parametrize("form", EXPORTS)
def test_every_export_gives_the_same_cookies(set_up, tmp_path, form):
    (tmp_path / "cookies.txt").write_bytes(EXPORTS[form].encode())
    credentials = set_up(CONFIG).credentials
    sent = credentials.headers_for("https://docs.corp.invalid/a", {})["cookie"]
    assert set(sent.split("; ")) == {"session=a b=", "wide=1", "empty="}


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (None, "No such file"),
        (b'[{"name": "session"}]', "it is JSON"),
        (b"# Cookies\nsession=private-value", "line 2 is not a cookie"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named(set_up, tmp_path, data, problem):
    if data:
        (tmp_path / "cookies.txt").write_bytes(data)
    with pytest.raises(ConfigError, match=f"line 3.*{problem}") as raised:
        set_up(CONFIG).connect()
    assert "private-value" not in str(raised.value)


@pytest.mark.parametrize("host", ["wiki", "wiki.local", "10.0.0.1", "[::1]"])
def test_cookies_reach_the_browser_and_come_back(host):
    first, second = Cookies(), Cookies()
    first.receive(f"http://{host}:8080/", ["id=1; HttpOnly"])
    (cookie,) = first.for_browser()
    assert belongs_to(cookie, f"{host}:8080")
    assert (cookie["domain"], cookie["httpOnly"]) == (host, True)
    second.from_browser([cookie])
    assert second.header_for(f"http://{host}:8080/a") == "id=1"


@pytest.mark.parametrize(
    "spell",
    [
        str,
        quote,
        quote_plus,
        html.escape,
        lambda text: quote(quote(text, safe="")),
        lambda text: html.escape(text, quote=False),
        lambda text: json.dumps(text)[1:-1].replace("/", r"\/"),
        lambda text: repr(text)[1:-1],
    ],
)
def test_a_secret_is_hidden_in_any_spelling(spell):
    secret, secrets = "p&ss w/0\"r'd<鍵\\", Secrets()
    secrets.add(secret)
    text = f"a {spell(secret)}. b"
    assert secrets.redact(text) == "a [redacted]. b"
    assert secrets.redact_page(text.encode()) == b"a [redacted]. b"


def test_a_password_that_is_a_word_stays_in_the_manual():
    secrets = Secrets()
    secrets.add("administrator")
    assert secrets.redact_page(b"an administrator") == b"an administrator"
    assert secrets.redact("as administrator") == "as [redacted]"
