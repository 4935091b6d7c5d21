"""Addresses as a browser sends them, and downloads under their own names."""

from urllib.parse import quote

import pytest

from crawler.visit.file_names import read_disposition
from extractor.dom.composing import read_document
from tests.support.server import Reply, links, page, redirect
from utils.records.analysis import Source

ID = "7C1D0E5A9B3F4D6E8A2C4B6D8F0A1C3E"
URL = "https://docs.example.jp/d/page.html"


def respelled(*hrefs, encoding="utf-8"):
    body = links(*hrefs).encode(encoding, "xmlcharrefreplace")
    source = Source(URL, body, f"text/html; charset={encoding}")
    return read_document(source, 100).xpath("//a/@href")


@pytest.mark.parametrize(
    "written, wanted",
    [
        (f"a.html;JSESSIONID={ID}.node1?x=1#top", "a.html?x=1#top"),
        (f"a?PHPSESSID={ID}&id=2&utm_source=x", "a?id=2"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        ("?gclid=1", URL),
        ("a?utm_zone=54&ref=main&sid=3", None),
        (f"a?sid={ID}", None),
        ("https://example.com/?utm_source=docs", None),
        ("a#?utm_source=x", None),
    ],
)
def test_what_is_no_part_of_an_address(written, wanted):
    assert respelled(written) == [wanted or written]


@pytest.mark.parametrize(
    "markup, wanted",
    [
        ("""<a href="javascript:sub('t/a.html')">""", "t/a.html"),
        ("""<a href="JavaScript:void(open(%27a.htm#x%27,'w'))">""", "a.htm#x"),
        ("""<a href="#" onclick="MM_goToURL('parent','a.html')">""", "a.html"),
        (
            """<a onclick="window.open('h.php?id=3','w','a=1')">""",
            "h.php?id=3",
        ),
        ("""<a href="javascript:zoom('big.png')">""", "big.png"),
        ("""<span onclick="location.href='../faq/'">""", "../faq/"),
        ("""<a href="javascript:help('tax')">""", "help/tax.html"),
        ("""<a href="javascript:help(12)">""", "help/12.html"),
        ("""<a href="b.html" onclick="count('a.html')">""", "b.html"),
        ("""<a href="#" onclick="swap('on.gif')">""", "#"),
        ("""<a href="#" onclick="open(root + 'a.html')">""", "#"),
        ("""<a href="#" onclick="confirm('?') && open('x.php')">""", "#"),
    ],
)
def test_a_link_that_a_script_opens(markup, wanted):
    script = "function help(name) { open('help/' + name + '.html', 'w') }"
    body = f"<script>{script}</script><p>{markup}words".encode()
    document = read_document(Source(URL, body), 100)
    assert document.xpath("//a[. = 'words']/@href") == [wanted]


def test_addresses_that_only_look_alike_or_are_hard_to_read(serve, vault):
    def in_encoding(encoding, body):
        headers = {"Content-Type": f"text/html; charset={encoding}"}
        return Reply(body.encode(encoding), headers=headers)

    def escaped(name, encoding):
        return "/" + quote(name, encoding=encoding)

    topics = [f"/topic?sid={ID}&n={n}" for n in (1, 2)]
    legacy = {
        escaped("申請/表.html", "cp932"): in_encoding("cp932", page("表")),
        escaped("設定.html", "euc-jp"): page("設定"),
        escaped("安装.html", "gbk"): page("安装"),
    }
    routes = {each: page(f"Topic {each[-1]}") for each in topics} | {
        "/both/index.htm": page("Old", links("./")),
        "/both/index.html": page("New"),
        "/same/": page("Same", links("index.htm")),
        "/same/index.htm": page("Same", links("index.htm")),
        "/store/": Reply(status=403),
    }
    routes["/"] = page("Home", links(*routes, *legacy))
    site = serve(routes=routes | {"/store/index.html": page("Stored")})
    site.intercept = lambda request: legacy.get(request.path, False)
    vault.run(site.url)
    texts = {name: vault.text(name) for name in vault.pages()}
    for title in ("Topic 1", "Topic 2", "Old", "New", "Same", "Stored"):
        assert sum(f"# {title}\n" in each for each in texts.values()) == 1
    assert {"申請/表.md", "設定.md", "安装.md", "same/index.md"} < texts.keys()
    vault.run("check")


def test_only_a_query_is_in_the_page_s_encoding():
    hrefs = ("設定?n=設定&m=é#設定", "mailto:a@example.jp?subject=設定")
    assert respelled(*hrefs, encoding="cp932") == [
        "設定?n=%90%DD%92%E8&m=%26%23233%3B#設定",
        hrefs[1],
    ]


@pytest.mark.parametrize(
    "header, name",
    [
        (b"attachment; filename=a b.csv", "a b.csv"),
        (b'attachment; filename="..\\\\..\\\\a;b.csv"', "a;b.csv"),
        (b"inline; filename*=UTF-8''%E8%A1%A8.csv; filename=_.csv", "表.csv"),
        (b'attachment; filename="%E8%A8%AD%E5%AE%9A.xls"', "設定.xls"),
        (b'attachment; filename="=?UTF-8?B?6Kit5a6aLnhscw==?="', "設定.xls"),
        ('attachment; filename="設定.xls"'.encode(), "設定.xls"),
        (
            'attachment; filename="設定の表示.xls"'.encode("cp932"),
            "設定の表示.xls",
        ),
        (b"attachment", ""),
    ],
)
def test_the_name_of_a_download(header, name):
    assert read_disposition(header, URL)[0] == name


def test_headers_that_lead_on_or_name_a_file(serve, vault):
    def attachment(body, name):
        disposition = f'attachment; filename="{name}"'
        headers = {"Content-Type": "text/html"}
        return Reply(body, 200, headers | {"Content-Disposition": disposition})

    def needs_session(request):
        if ID not in request.path:
            return redirect(f"/(S({ID}))/shop")
        return page("Shop")

    long = page("Stays", "<p>A page that is worth reading.</p>" * 30)
    routes = {
        "/soon": Reply(page("Moved"), headers={"Refresh": "5; URL='new#x'"}),
        "/slow": Reply(long, headers={"Refresh": "10; url=/"}),
        "/get.php?id=1": attachment("a,b", "../../list.csv"),
        "/get.php?id=2": attachment("c,d", "list.csv"),
        "/get.php?id=3": attachment("PK", "all.zip"),
        "/stored.html": attachment(page("Stored"), "stored.html"),
        "/shop": needs_session,
    }
    routes["/"] = page("Home", links(*routes))
    routes |= {"/new": page("New", "<h2 id=x>Here</h2><p>Yes.</p>")}
    vault.run(serve(routes=routes | {f"/(S({ID}))/shop": needs_session}).url)
    pages = {"index.md", "new.md", "slow.md", "stored.md", "shop.md"}
    assert set(vault.pages()) == pages
    assert "(new.md#here)" in vault.text("index.md")
    first, second = sorted(vault.output.glob("assets/*/*"))
    assert (first.name, first.read_text()) == ("list.csv", "a,b")
    assert (second.suffix, second.read_text()) == (".csv", "c,d")
    assert vault.failures()["/get.php?id=3"][0] == "skipped"
