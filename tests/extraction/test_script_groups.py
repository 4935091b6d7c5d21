"""Which pages one rendering may speak for."""

import pytest

from extractor.survey.script_effects import effect_of_code, effect_of_library

ROOT = "https://docs.example/"
PROSE = "<h1>Title</h1><p>Enough words to be no empty shell, by far.</p>"
THEME = "<script src=/theme.js></script>"
SPHINX = "<script src=_static/doctools.js></script>"


@pytest.fixture
def group(analyze):
    def run(scripts, body="", path="a.html"):
        html = f"{scripts}<main>{PROSE}{body}{PROSE}</main>"
        return analyze(html, ROOT + path).script_group

    return run


@pytest.mark.parametrize(
    "gap",
    [
        "<api-table></api-table>",
        "<div id=changes></div>",
        "<section data-part=old.txt></section>",
        "<div class=lazy-list></div>",
        "<p>読み込み中…</p>",
    ],
)
def test_a_page_with_a_gap_is_tried_by_itself(group, gap):
    assert group(THEME, gap) != group(THEME)
    assert group(SPHINX, gap)
    assert not group("", gap)


def test_an_address_may_choose_the_topic(group):
    first, second = (group(THEME, path=f"a.html?topic={n}") for n in "12")
    assert first == second != group(THEME)
    assert group(THEME, "<a href=#/setup>Setup</a>") != group(THEME)
    assert group(THEME, "<a href=#s id=s>Setup</a>") == group(THEME)


def test_only_a_generator_s_own_scripts_are_trusted(group):
    assert not group(SPHINX)
    assert group(SPHINX + THEME)
    assert group(SPHINX + "<script>draw()</script>")


def test_a_bundler_s_chunks_make_one_group(group):
    def page(name, script):
        return group(f"<script src=/js/{script}.js></script>", path=name)

    assert page("a", "a-3dd26cdccc27") == page("b.html", "b-634b1e165404")
    assert page("a", "a") != page("b", "b")
    assert page("a", "a-3dd26cdccc27") != page("a", "chart-634b1e165404")


@pytest.mark.parametrize(
    "effect, code",
    [
        ("ANY", "notes = {queue: 'It holds at most 900 jobs'}"),
        ("ANY", "notes = {queue: '上限は九百件です'}"),
        ("ANY", r"notes = ['\u4e0a\u9650\u306f\u4e5d\u767e\u4ef6']"),
        ("ANY", "fetch(name + '.json').then(show)"),
        ("ANY", "$('#notes').load('notes.html')"),
        ("ANY", "import('./notes.js')"),
        ("ANY", "box.textContent = box.dataset.limit"),
        ("ANY", "box.append(limits[location.pathname])"),
        ("ANY", "document.write('<td>' + limit)"),
        ("ALIKE", "button.textContent = 'Copy'; pre.append(button)"),
        ("ALIKE", "if (top == self) location.replace('index.html')"),
        ("NONE", "// This opens the side menu.\nmenu.classList.add('open')"),
        ("NONE", "if (!$('#q').text()) alert('Please type a few words.')"),
        ("NONE", "$(window).load(function () { $('nav').hide() })"),
        ("NONE", "s.src = '//google-analytics.com/ga.js'; head.append(s)"),
    ],
)
def test_what_a_script_may_add(effect, code):
    assert effect_of_code(code).name == effect


def test_a_library_is_known_by_its_whole_name():
    assert effect_of_library(ROOT + "jquery-3.3.1.slim.min.js?v=1") == 0
    assert effect_of_library(ROOT + "highlight-notes.js") is None


def test_javadoc_s_frameset_needs_no_browser(analyze):
    html = (
        '<script>tmpTargetPage = "" + window.location.search;'
        "top.classFrame.location = tmpTargetPage.substring(1);</script>"
        "<frameset><frame src=overview-summary.html name=classFrame>"
    )
    assert not analyze(html, ROOT + "index.html?depot/Shelf.html").script_group


def test_a_search_page_without_a_query_needs_no_browser(analyze):
    html = (
        "<h1>Search</h1><input type=search><div id=results></div>"
        '<script>fetch("index.json").then(show)</script>'
    )
    assert not analyze(html, ROOT + "search.html").script_group
    assert analyze(html, ROOT + "search.html?q=shelf").script_group
    assert analyze(html, ROOT + "shelves.html").script_group
