import codecs

import pytest

from utils.errors import PageError

# Windows adds the first three to Shift_JIS, and the last byte of 表 is "\".
TEXT = "①髙橋さんは～表の一覧を開き、倉庫ごとに棚を登録します。"
EUC_TEXT = TEXT[2:].replace("～", "")
DECLARATIONS = {
    "header": "<html><head>",
    "meta charset": '<html><head><meta charset="{}">',
    "http-equiv": '<HTML><HEAD><META HTTP-EQUIV="Content-Type" '
    'CONTENT="text/html; charset={}">',
    "content first": '<head><meta content="text/html;charset={}" '
    'http-equiv="content-type">',
    "xml": '<?xml version="1.0" encoding="{}"?><html><head>',
    "after the title": "<head><title>棚の登録</title><meta charset={}>",
    "after a long comment": "<!--" + "-x" * 4000 + '--><meta charset="{}">',
    "nowhere": "<html><head>",
}


@pytest.mark.parametrize("place", DECLARATIONS)
@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("Shift_JIS", "cp932", TEXT),
        ("Windows-31J", "cp932", TEXT),
        ("x-sjis", "cp932", TEXT),
        ("EUC-JP", "euc_jp", EUC_TEXT),
        ("UTF-8", "utf-8", TEXT),
    ],
)
def test_charset_wherever_declared(markdown, place, label, codec, text):
    html = DECLARATIONS[place].format(label) + f"<h1>棚</h1><p>{text}</p>"
    header = f"text/html; charset={label}" if place == "header" else ""
    found = markdown(html.encode(codec), content_type=header or "text/html")
    assert found == f"# 棚\n\n{text}\n"


@pytest.mark.parametrize(
    ("mark", "codec"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")],
)
def test_byte_order_mark_beats_a_declaration(markdown, mark, codec):
    html = f'<meta charset="EUC-JP"><h1>棚</h1><p>{TEXT}</p>'
    assert markdown(mark + html.encode(codec)) == f"# 棚\n\n{TEXT}\n"


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Shelf</h1></body></html><p>It stays.</p>",
        "<h1>Shelf</h1>" + "<div>" * 400 + "It stays.",
        '<script src="a.js"/><h1>Shelf</h1><p>It stays.</p>',
        "<h1>Shelf</h1><iframe/><p>It stays.</p><iframe></iframe>",
        "<script>write('<script/>')</script><h1>Shelf</h1><p>It stays.</p>",
        "<iframe id=view><body><h1>Shelf</h1><p>It stays.</p></body>",
        "<h1>Shelf</h1><p><o:p>It stays.</o:p></p>",
        "<h1>Shelf</h1><p>It\fstays.</p>",
    ],
)
def test_odd_markup_loses_nothing(markdown, html):
    assert markdown(html) == "# Shelf\n\nIt stays.\n"


def test_nesting_beyond_the_limit_names_the_setting(analyze):
    with pytest.raises(PageError, match=r"limits\.max_nesting"):
        analyze("<div>" * 1200 + "Deep." + "</div>" * 1200)


def test_links_by_source(analyze):
    analysis = analyze(
        '<base href="/v2/"><link rel="next" href="b.html"><h1>Shelf</h1>'
        '<p><a href="a.html#x">a</a> <a href=" a.html ">again</a> '
        '<a href="mailto:a@docs.example">mail</a> <a href="javascript:x()">x'
        '</a></p><map><area href="../m.html"></map><iframe src="f.html">'
    )
    root = "https://docs.example/"
    assert analysis.links["anchor"] == (root + "v2/a.html", root + "m.html")
    assert analysis.links["rel"] == (root + "v2/b.html",)
    assert analysis.links["frame"] == (root + "v2/f.html",)


@pytest.mark.parametrize("opening", ["<div>", "<font size=2><b>", "<ul><li>"])
def test_tags_that_are_never_closed_lose_nothing(opening, markdown):
    lines = "".join(f"{opening}Fix {n}.<br>" for n in range(1100))
    text = markdown(f"<h1>Log</h1>{lines}<h2>Use</h2><pre>a\n  b</pre>")
    assert text.count("Fix") == 1100
    assert "## Use" in text and "  b\n" in text


def test_xhtml_that_is_served_as_html(markdown):
    text = markdown(
        '<?xml version="1.0"?><h1>Log</h1><pre/><p>One.<code/> Two.</p>'
        '<p><a href="a.html"/>Three</a></p><xmp><b/></xmp>'
    )
    assert "One. Two.\n\n[Three](" in text and "```\n<b/>\n```" in text
