"""XSLT files and the parts of drawings are fetched, and kept for `rebuild`."""

import base64
from pathlib import Path

from tests.support.server import Reply, links, page

PICTURE = (
    Path(__file__).parents[1] / "cases/svg-outside-parts/site/img/search.png"
).read_bytes()
DRAWING = """<svg width=400 height=200><rect class=box fill="var(--ink)"/>
<use href="sprite.svg#pump"/><use href="#valve"/><image href="a.png"/></svg>"""
SHARED = '<svg style="display:none"><symbol id=valve><path d="M1 1"/></svg>'


def xml(text, encoding="utf-8"):
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>'
    body = (declaration + text).encode(encoding)
    return Reply(body, headers={"Content-Type": "application/xml"})


def data(sheet, text, encoding="utf-8"):
    instruction = f'<?xml-stylesheet type="text/xsl" href="{sheet}"?>'
    return xml(instruction + text, encoding)


def xslt(body):
    return xml(
        '<xsl:stylesheet version="1.0" '
        f'xmlns:xsl="http://www.w3.org/1999/XSL/Transform">{body}'
        "</xsl:stylesheet>"
    )


def template(select):
    return (
        '<xsl:template match="/"><html><body><h1>Codes</h1><p>'
        f'<xsl:value-of select="{select}"/></p></body></html></xsl:template>'
    )


def test_pages_are_whole_after_a_crawl_and_a_rebuild(serve, vault, tmp_path):
    (secret := tmp_path / "secret.xml").write_text("<s>on my disk</s>")
    files = ("codes.xml", "lost.xml", "greedy.xml", "feed.xml", "plain.xml")
    head = "<style>:root{--ink:red} svg .box{stroke:blue}</style>"
    site = serve(
        routes={
            "/index.html": page(
                "Home", links(*files) + DRAWING + SHARED, head
            ),
            "/a.png": Reply(PICTURE, headers={"Content-Type": "image/png"}),
            "/sprite.svg": xml('<svg><g id="pump"><circle r="7"/></g></svg>'),
            "/codes.xml": data("x/main.xsl", "<c>容量不足</c>", "shift_jis"),
            "/x/main.xsl": xslt('<xsl:import href="base.xsl"/>'),
            "/x/base.xsl": xslt(template("concat(., document('more.xml'))")),
            "/x/more.xml": xml("<m>です。</m>"),
            "/lost.xml": data("missing.xsl", "<c>Still here</c>"),
            "/greedy.xml": data("greedy.xsl", "<c>Asks too much</c>"),
            "/greedy.xsl": xslt(template(f"document('{secret.as_uri()}')")),
            "/feed.xml": data("x/main.xsl", "<rss ></rss>"),
            "/plain.xml": xml("<c>A sample</c>"),
        }
    )
    for command in (site.url, "rebuild"):
        site.log.clear()
        vault.run(command)
        text = "".join(
            f.read_text("utf-8") for f in vault.output.rglob("*.md")
        )
        assert "# Codes\n\n容量不足です。" in text
        assert "<c>Still here</c>" in text
        assert "on my disk" not in text
        saved = {file.name for file in vault.output.rglob("*.xml")}
        assert saved == {"feed.xml", "plain.xml"}
        (drawing,) = (
            f.read_text("utf-8") for f in vault.output.rglob("*.svg")
        )
        assert base64.b64encode(PICTURE).decode() in drawing
        for part in ('r="7"', 'd="M1 1"', "stroke:blue", "--ink:red"):
            assert part in drawing
    assert site.requested() == []
