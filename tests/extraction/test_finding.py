"""Single decisions of the search for content, where no profile helps."""

import pytest

TEXT = "<p>A shelf holds boxes, and each has a name of its own.</p>"
MENU = "".join(f'<li><a href="{n}.html">Topic {n}</a></li>' for n in range(12))


@pytest.mark.parametrize(
    "html",
    [
        # Hidden is not absent.
        f'<h1>Shelf</h1>{TEXT}<div style="display:none"><p>It stays.</p>',
        f"<h1>Shelf</h1>{TEXT}<details><summary>More</summary>It stays.",
        f'<h1>Shelf</h1>{TEXT}<div role="tabpanel" hidden>It stays.</div>',
        # An author's links, under names that chrome also has.
        f'<main><h1>Shelf</h1>{TEXT}<ul><li><a href="/">It stays</a>'
        '<li><a href="../index.html">目次へ</a></ul></main>',
        '<h1>Shelf</h1><table class="menu"><tr><td><a href="a.html">It stays'
        '</a><tr><td><a href="b.html">Removal</a></table>',
        f'<h1>Shelf</h1>{TEXT}<h2>Methods</h2><ul><li><a href="n.html">next'
        '</a><li><a href="s.html">It stays</a></ul>',
        f'<h1>Shelf</h1>{TEXT}<div id="menus"><h2>Menus</h2>It stays</div>',
        f"<h1>Shelf</h1>{TEXT}<h2>Copyright</h2><p>© 2025 It stays</p>",
        f"<div><h1>Shelf</h1>{TEXT * 4}</div><section><div id='size'><a "
        'href="t.html">It stays</a> <a href="#size">¶</a></div></section>',
        f'<div>{TEXT}</div><div><div><a href="t.html">It stays</a> '
        f'<a href="s.html">source</a></div>{TEXT}</div>',
        f'<div><h1>Shelf</h1>{TEXT * 4}</div><section><div><a href="page/a">'
        'It stays</a> <a href="https://api.example/">API</a></div></section>',
        f'<div><h1>Shelf</h1>{TEXT}<div class="toolbar"><a href="#">It stays'
        '</a> <a href="#">Delete</a></div></div>',
        "<div><h1>Shelf</h1></div><div><div>1 // Copyright 2025 Example</div>"
        "<div>2 It stays</div></div>",
        # What precedes a heading that is named like the page.
        f"<h1>It stays</h1>{TEXT * 4}<hr><h2>Shelf</h2>{TEXT}",
        f"<h1>It stays</h1><h2>Shelf</h2>{TEXT}",
        '<h2>Shelf</h2><ul><li><a href="#a">It stays</a></ul>'
        f'<h3 id="a">Shelf</h3>{TEXT}',
    ],
)
def test_doubtful_text_stays(markdown, html):
    assert "It stays" in markdown(f"<title>Shelf</title>{html}")


@pytest.mark.parametrize(
    ("title", "html", "expected"),
    [
        ("Shelf — Depot 第3版 2025-04-01", TEXT, "Shelf"),
        ("Shelf (Depot 1.0 API)", TEXT, "Shelf"),
        (
            "Depot (10.1) - Shelf",
            f"<div><h1>Depot</h1></div><div><nav><h2>Links</h2><ul>{MENU}"
            f"</ul></nav><div><h2>Shelf</h2>{TEXT}</div></div>",
            "Shelf",
        ),
        (
            "Box",
            f"<div><h2>Class Box</h2></div><div><h4>Box</h4>{TEXT}</div>",
            "Class Box",
        ),
        (
            "Shelf",
            f"<table><tr><td><ul>{MENU}</ul><td><font size=5><b>Shelf</b>"
            f"</font><br>{TEXT}</table>",
            "Shelf",
        ),
    ],
)
def test_title(markdown, title, html, expected):
    text = markdown(f"<title>{title}</title>{html}")
    assert text.startswith(f"# {expected}\n")
    assert "Depot" not in text
    assert "Topic" not in text


def test_selectors_overrule_the_search_and_are_explained(analyze, markdown_of):
    analysis = analyze(
        f"<title>Shelf</title><nav><ul>{MENU}</ul><p>Drafted.</p></nav>{TEXT}",
        content_selectors=("#absent", "nav"),
        remove_selectors=("p",),
        explain=True,
    )
    assert "Topic 11" in markdown_of(analysis)
    assert "Drafted" not in markdown_of(analysis)
    assert analysis.explanation.content_rule == "content_selectors: nav"
    assert ("remove_selectors: p", "Drafted.") in analysis.explanation.removed


def test_a_landmark_around_the_wrong_thing_loses_nothing(markdown):
    found = markdown(
        f"<title>Shelf</title><div><h1>Shelf</h1>{TEXT}{TEXT}</div>"
        "<main><h1>News</h1><p>We moved.</p></main>"
    )
    assert found.startswith("# Shelf\n")
    assert found.count(TEXT[3:20]) == 2
