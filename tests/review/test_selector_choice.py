"""The selector for a clicked block, on a table layout without classes."""

import pytest

from crawler.review.selector_choice import choose_selectors
from extractor.dom.parsing import parse_html
from extractor.dom.selecting import select

TOPICS = "pumps valves gauges hoses filters motors".split()


def chapter(number):
    """Each block says in `data-is` what it is, which no selector looks at."""
    topic, paragraphs = TOPICS[number], ""
    for n in range(2 + number):
        paragraphs += (
            f"<p><font size=4 color=navy data-is=h2>Step {n}</font></p>"
            f"<p>{topic.title()} need care, step {n}, as {topic} wear out.</p>"
            f"<table bgcolor=#eeeeee data-is=code><tr><td>run {n}</table>"
            "<p align=right data-is=top><a href=#top>Back to top</a></p>"
        )
    feedback = "<div class=box data-is=box>Was this page useful to you?</div>"
    return parse_html(
        f"<table><tr><td colspan=2><b>Plant guide</b><tr><td width=150>"
        f"<a href=a.html>Menu</a><td data-is=content><center><b data-is=title>"
        f"All about {topic}</b></center>{paragraphs}"
        + (f"<div class=box>Never run {topic} dry.</div>" * (number % 2))
        + f"{feedback}<p data-is=pager><a href=p{number}.html>Next: {topic}"
        "</a></p></table>"
    )


@pytest.mark.parametrize(
    ("block", "kind"),
    [
        ("content", "content"),
        ("title", "title"),
        ("h2", "h2"),
        ("code", "code"),
        ("top", "remove"),
        ("box", "remove"),
        ("pager", "remove"),
    ],
)
def test_it_matches_that_block_on_every_page_and_no_other(block, kind):
    pages = [chapter(number) for number in range(len(TOPICS))]
    clicked = select(pages[0], f"[data-is={block}]")[0]
    selector = choose_selectors(clicked, kind, pages[1:])[0]
    for page in pages:
        wanted = select(page, f"[data-is={block}]")
        assert select(page, selector) == wanted, selector


def test_a_numbered_id_does_not_remove_other_pages_sections():
    pages = [
        parse_html(f"<div id=id3>{text}</div><div id=id4>More</div>")
        for text in ("Old news", "Stop the pump first", "Fit a new gauge")
    ]
    selector = choose_selectors(pages[0][1][0], "remove", pages[1:])[0]
    assert [len(select(page, selector)) for page in pages] == [1, 0, 0]
