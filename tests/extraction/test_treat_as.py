"""`treat_as` and `keep_selectors`, on the markup that old manuals use."""

import pytest

from crawler.scope import URLManager
from utils.config.loading import load_config
from utils.errors import ConfigError

TEXT = "<p>Open the valve slowly, and wait until the gauge shows five.</p>"


def page(body, before="", heading=""):
    content = f"{heading}{TEXT}{body}{TEXT}"
    return f"<title>Pump manual</title>{before}<main>{content}</main>"


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("<div class=x>Set up</div>", "h2", "\n\n## Set up\n\n"),
        ("<font class=x>Set up</font><br>Then go.", "h3", "## Set up\n\nThen"),
        ("<div class=x><p>1.</p><p>Set up</p></div>", "h2", "## 1. Set up\n"),
        ("<table><tr><td class=x>Set up</table>", "h2", "\n\n## Set up\n\n"),
        ("<table class=x><tr><td>1<td>Set up</table>", "h2", "## 1 Set up\n"),
        (
            "<div class=x>if a:<br>\n  &nbsp;&nbsp;b *= 2</div>",
            "code",
            "```\nif a:\n  b *= 2\n```",
        ),
        ("<div class=x>if a:\n  b()</div>", "code", "```\nif a:\n  b()\n```"),
        ("<p class=x>a()</p>\n<p class=x>b()</p>", "code", "\na()\nb()\n```"),
        ("<p>Run <b class=x>ls *</b> now.</p>", "code", "Run `ls *` now."),
        ("<table><tr><td class=x>a<br>b</table>", "code", "```\na\nb\n```"),
        (
            "<table class=x>\n<tr><td>a<td>= 1</tr>\n<tr><td>b</tr></table>",
            "code",
            "```\na = 1\nb\n```",
        ),
        ("<p class=x>It is hot.</p>", "warning", "[!WARNING]\n> It is hot."),
        ("<ul class=x><li>It is hot.</ul>", "tip", "[!TIP]\n> - It is hot."),
        (
            "<table class=x><tr><td>It is hot.</table>",
            "caution",
            "[!CAUTION]\n> It is hot.",
        ),
        (
            "<div class=x><div class=note>It is hot.</div></div>",
            "important",
            "\n\n> [!IMPORTANT]\n> It is hot.",
        ),
    ],
)
def test_an_element_becomes_what_it_is_said_to_be(
    body, kind, expected, analyze, markdown_of
):
    html = page(body, heading="<h1>Pump</h1>")
    analysis = analyze(html, treat_as=((".x", kind),))
    assert expected in markdown_of(analysis).replace(">\n", "")
    assert not analysis.compiled.lost_text


@pytest.mark.parametrize(
    "html",
    [
        page("<div class=x>Start - stop</div>"),
        page("<h1>Steps</h1>", "<header><b class=x>Start - stop</b></header>"),
        page("<table><tr><td class=x>Start - stop<td>Rev. 2</table>"),
        page("<img class=x src=t.gif alt='Start - stop'>"),
    ],
)
def test_the_title_may_stand_anywhere(html, analyze, markdown_of):
    analysis = analyze(html, treat_as=((".x", "title"),))
    text = markdown_of(analysis)
    assert analysis.compiled.title == "Start - stop"
    assert text.startswith("# Start - stop\n")
    assert (text.count("Start"), text.count("\n# ")) == (1, 0)


def test_a_kept_block_stays_in_its_place(markdown):
    html = page(
        "<h2>Steps</h2><div class='ad k'>Second.</div><p>Third.</p>",
        "<nav><p class=k>First.</p><a href=a.html>Menu</a></nav>",
        "<h1>Pump</h1>",
    )
    text = markdown(html, keep_selectors=(".k",), remove_selectors=(".ad",))
    words = ["First.", "Open the valve", "Steps", "Second.", "Third."]
    assert sorted(words, key=text.index) == words
    assert "Menu" not in text


def settings_for(url, text, folder):
    (folder / "c.yaml").write_text(text, "utf-8")
    return URLManager(load_config(folder / "c.yaml")[0], []).settings_for(url)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("'div.': code", "is not a CSS selector"),
        ("h2|h3: code", "separate selectors with a comma"),
        ("div.a: heading", "'heading' is not known; choose one of title, h1"),
        ("div.a:", "the value is missing"),
        ("div.a: [code]", "choose one of"),
    ],
)
def test_a_mistake_is_one_sentence_with_its_line(line, problem, tmp_path):
    with pytest.raises(ConfigError) as error:
        settings_for("http://a/", f"treat_as:\n  b: h2\n  {line}\n", tmp_path)
    assert "(c.yaml line 3): " in str(error.value)
    assert problem in str(error.value)
    assert "\n" not in str(error.value)


def test_an_additive_rule_adds_to_what_holds_without_it(tmp_path):
    config = """
remove_selectors: .ad
content_selectors: main
treat_as: {‘.a’: Ｈ２, .b: code}
rules:
  - {match: /guide/, additive: true, remove_selectors: .box}
  - {match: /guide/, priority: 3, treat_as: {.c: tip}}
  - {match: /gu, additive: true, content_selectors: td, treat_as: {.b: h3}}
  - {match: /api/, treat_as: {}}
"""
    guide = settings_for("http://a/guide/", config, tmp_path)
    assert guide.priority == 3
    assert guide.remove_selectors == (".box", ".ad")
    assert guide.content_selectors == ("td", "main")
    assert list(guide.treat_as.items()) == [
        (".b", "h3"),
        (".c", "tip"),
        (".a", "h2"),
    ]
    api = settings_for("http://a/api/", config, tmp_path)
    assert (api.remove_selectors, api.treat_as) == ((".ad",), {})
