"""Which declaration wins, and what it comes to."""

import pytest

from extractor.dom.parsing import parse_html
from extractor.dom.style import HEADLINE, HIDDEN
from extractor.styles.library import SheetLibrary
from extractor.styles.page import read_styles
from utils.records.analysis import ONLY_SHOWN

BODY = (
    '<main id="m"><p class="a md:b" lang="ja">x</p>'
    '<p class="a md:b" lang="en" id="it">y</p></main>'
)
BOLD, PLAIN = "{font-weight:bold}", "{font-weight:normal}"


def styled(css, body=BODY):
    page = parse_html(f"<style>{css}</style>{body}")
    sheets = SheetLibrary().of_page(page, "https://docs.example/").sheets
    return page, read_styles(page, sheets)


def style_of(css, body=BODY):
    page, styles = styled(css, body)
    return styles[page.xpath("//*[@id='it']")[0]]


@pytest.mark.parametrize(
    "css",
    [
        f"P{BOLD}",
        f"<!-- p{BOLD} -->",
        f"main{BOLD}",
        f".md\\:b{BOLD}",
        f"html #m>.a{BOLD}",
        f":root p{BOLD}",
        f"p + p{BOLD}",
        f"p ~ [lang=en]{BOLD}",
        f"p:not(:first-child){BOLD}",
        f"main :where(p, li){BOLD}",
        f"[class*='md:']{BOLD}",
        f"p:not(.c):is(li, .a){BOLD}",
        # The first paragraph has the same names, and does not match these.
        f"p:is(:last-child){BOLD}",
        f"p:not([lang=ja]){BOLD}",
        f"[class^=a][lang=en]{BOLD}",
        f"a:hover, p{BOLD}",
        f".a{BOLD} p{PLAIN}",
        f"#it{BOLD} main p.a{PLAIN}",
        f"p{PLAIN} p{BOLD}",
        f"p{BOLD} :where(.a){PLAIN}",
        f"p{{font-weight:bold!important}} #it{PLAIN}",
        f"p{BOLD} @layer x{{#it{PLAIN}}}",
        f"@layer x{{@supports (color:red){{p{BOLD}}}}}",
        f"@media only screen and (min-width:48em){{p{BOLD}}}",
        f"@media print, (width >= 600px){{p{BOLD}}}",
        f"@media not print{{p{BOLD}}}",
        f"p{{color:;;}} }} q{{}} p:nonsense(({{}})){{}} p{BOLD}",
        ":root{--w:var(--x, 700)} p{font-weight:var(--w)}",
        "p{font:italic 700 1em/1.2 serif}",
        f"main{BOLD} p{PLAIN} p{{font:inherit}}",
        f"main{{color:red; & > .a{BOLD}}}",
        f"p{{@media (min-width:600px){BOLD}}}",
        f"@layer a, b; @layer b{{p{BOLD}}} @layer a{{#it{PLAIN}}}",
        "@layer a{p{font-weight:bold!important}} p{font-weight:400!important}",
        ":root{--w:400} main{--w:700} p{font-weight:var(--w)}",
        f"p{BOLD} @container (width > 9em){{p{BOLD}}}",
    ],
)
def test_it_is_bold(css):
    assert style_of(css).bold


@pytest.mark.parametrize(
    "css",
    [
        f"body>p{BOLD}",
        f".a.c{BOLD}",
        f"p:first-child{BOLD}",
        f"[lang=ja]{BOLD}",
        f"[class^=md]{BOLD}",
        f"p:not(.a){BOLD}",
        f"p:not(:last-child){BOLD}",
        f"p:hover{BOLD}",
        f"p::before{BOLD} p::selection{BOLD}",
        f"p:nonsense{BOLD}",
        f"@media print{{p{BOLD}}}",
        f"@media (max-width:600px){{p{BOLD}}}",
        f"@media (prefers-color-scheme:dark){{p{BOLD}}}",
        f"p{BOLD} p{{font:12px serif}}",
        ":root{--w:var(--w) var(--w)} p{font-weight:var(--w)}",
        "p{" + "(" * 30_000,
        f"p{{font-weight:bold; main &{PLAIN}}}",
        f"p{BOLD} .a{{all:unset}}",
        f"p{BOLD} .a{{font-weight:revert}}",
        ":root{--w:700} main{--w:400} p{font-weight:var(--w)}",
        "main{--w:400} p{font-weight:var(--w, 700)}",
        # We cannot tell whether these apply, so nothing may change.
        f"@container (width > 9em){{p{BOLD}}}",
        f"p{BOLD} @container (width > 9em){{p{PLAIN}}}",
        f"p{BOLD} @scope (main){{p{PLAIN}}}",
        f"p{BOLD} p:nth-child(2 of .a){PLAIN}",
        f"p{BOLD} @media (min-height:9em){{p{PLAIN}}}",
        f"@supports (-moz-appearance:none){{p{BOLD}}}",
    ],
    ids=lambda css: css[:60],
)
def test_it_is_not_bold(css):
    assert not style_of(css).bold


@pytest.mark.parametrize(
    ("css", "size"),
    [
        ("p{font-size:12pt}", 16),
        ("main{font-size:150%} p{font-size:2em}", 48),
        ("html{font-size:62.5%} main{font-size:3em} p{font-size:2rem}", 20),
        ("p{font-size:x-large}", 24),
        ("p{font-size:clamp(1rem, 2vw, 2rem)}", 32),
        ("main{font-size:20px} p{font-size:calc(1px + 1em)}", 20),
    ],
)
def test_sizes(css, size):
    assert style_of(css).size == size


@pytest.mark.parametrize(
    ("family", "is_monospace"),
    [
        ("'Courier New'", True),
        ("var(--font-mono)", False),
        ("var(--undefined, monospace)", True),
        ("'Monotype Corsiva'", False),
        ("Arial, sans-serif, monospace", False),
    ],
)
def test_monospace(family, is_monospace):
    assert style_of(f"p{{font-family:{family}}}").monospace == is_monospace


def test_the_finders_see_marks_on_unchanged_tags():
    page, _ = styled(
        ".h{font-size:2em} .off{display:none}",
        "<p class=h>Title</p><p>A sentence.</p><div class=off>Copied</div>",
    )
    assert page.xpath(f"//p[@{HEADLINE}]/text()") == ["Title"]
    assert page.xpath(f"//div[@{HIDDEN}]/text()") == ["Copied"]


def test_a_users_selector_still_finds_a_styled_heading(markdown):
    html = (
        "<style>p.h{font-size:2em}</style><main><h1>Pumps</h1><p>One.</p>"
        "<p class=h>Advert</p><p>Two.</p></main>"
    )
    assert "## Advert" in markdown(html)
    assert "Advert" not in markdown(html, remove_selectors=("p.h",))


def test_a_generator_without_sheets_keeps_its_inline_styles(analyze):
    analysis = analyze(
        '<meta name="generator" content="mkdocs-1.6">'
        '<link rel="stylesheet" href="a.css"><main><h1>Pumps</h1>'
        '<p>Hold 10<span style="vertical-align:super">4</span> litres.</p>'
    )
    assert set(analysis.sheets.values()) == {ONLY_SHOWN}
    assert "10<sup>4</sup>" in analysis.compiled.markdown
