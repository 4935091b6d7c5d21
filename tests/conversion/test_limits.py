"""Odd and outsize pages convert, with their text."""

import os
import random
import signal

import pytest

from tests.conversion.rendering import render
from tests.conversion.test_golden import GROUPS, examples_in
from utils.errors import TransientError


@pytest.mark.parametrize("flavor", ["portable", "obsidian"])
@pytest.mark.parametrize(
    ("opening", "times"),
    [
        ("<div>", 990),
        ("<b>", 990),
        ("<blockquote>", 990),
        ('<div class="admonition tip">', 990),
        ("<ul><li>", 495),
        ("<dl><dt>term<dd>", 495),
        ("<table><tr><td>cell<td>", 245),
    ],
)
def test_nesting_just_under_the_limit(opening, times, flavor, convert, link):
    markdown = link(convert(f"{opening}deep " * times, flavor))
    assert "".join(render(markdown).itertext()).count("deep") == times


def test_huge_spans_are_not_filled_in(convert, link):
    rows = "<tr><td rowspan=9999 colspan=999>cell" * 300
    markdown = link(convert(f"<table><tr><th>a<th>b{rows}</table>"))
    assert markdown.count("cell") == 300
    assert len(markdown) < 30_000


def test_control_characters_show_as_their_pictures(convert, link):
    assert "␛[0m␇" in link(convert("<pre>\x1b[0m\x07</pre>"))


@pytest.mark.parametrize("name", ["tag", "text", "xml:space", "@click"])
def test_a_split_listing_may_have_any_attribute(name, convert, link):
    html = f"<h1>Title</h1><pre {name}=x>one<h2>Part</h2>two</pre>"
    markdown = link(convert(html))
    assert "one\n```\n\n## Part\n\n```\ntwo" in markdown


def test_an_apostrophe_stays_out_of_anchors(convert):
    page = convert("<h1>Title</h1><h2 id=x>Option 'y'</h2>")
    assert [anchor.fragment for anchor in page.anchors] == ["option.y"]


def test_a_drawing_is_saved_without_what_runs(convert):
    page = convert(
        '<svg width="99" onload="run()"><script>run()</script>'
        '<a href="javascript:run()"><text>Start</text></a></svg>'
    )
    (file,) = page.embedded.values()
    assert b"<text>Start</text>" in file
    assert b"run()" not in file


@pytest.mark.parametrize("opening", ["img src", "object data", "embed src"])
@pytest.mark.parametrize("ending", ["", "<!--a.png?-->"])
def test_so_is_a_drawing_in_a_data_uri(opening, ending, convert):
    drawing = (
        "<svg onload='run()'><filter><feBlend/></filter><foreignObject>"
        "<meta http-equiv='refresh' content='0;url=https://a.test/'>"
        f"<button>Start</button></foreignObject></svg>{ending}"
    )
    page = convert(f'<p>See<{opening}="data:image/svg+xml,{drawing}">')
    (file,) = page.embedded.values()
    assert b">Start<" in file and b"<feBlend" in file
    assert b"run()" not in file and b"<meta" not in file


def test_the_next_page_gets_a_new_pandoc(converter, convert):
    converter.start()
    os.kill(converter.pandoc.pid, signal.SIGTERM)
    with pytest.raises(TransientError, match="Pandoc stopped"):
        convert("<p>First")
    assert "Second" in convert("<p>Second").markdown


@pytest.mark.parametrize("flavor", ["portable", "obsidian"])
def test_constructs_cut_short_and_mixed_lose_no_text(flavor, convert):
    """One example goes into another, which has lost some of its tags."""
    examples = [html for g in GROUPS for html in examples_in(g).values()]
    chance = random.Random(flavor)
    for _ in range(int(os.environ.get("PROPERTY_ROUNDS", 25)) * 8):
        outer, inner = chance.sample(examples, 2)
        parts = [
            f"<{part}"
            for part in outer.split("<")[1:]
            if chance.random() < 0.9
        ]
        parts.insert(chance.randint(0, len(parts)), inner)
        html = "".join(parts)
        assert not convert(html, flavor).lost_text, html
