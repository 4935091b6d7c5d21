"""A template that is learnt from a manual gives back its content exactly."""

from contextlib import closing

import pytest

from extractor.analyzer import PageAnalyzer
from extractor.converter import MarkdownConverter
from extractor.generators import BUILTIN_PROFILES
from tests.extraction.themes import Manual
from tests.support.prose import prose, sentence
from utils.records.analysis import ExtractOptions, ManualContext, Source
from utils.records.template import Drop, Layout, ManualTemplate

ROOT = "docs.example/"


@pytest.fixture(scope="module")
def convert(markdown_of):
    """Learns from some pages, and gives the Markdown of each."""
    converter = MarkdownConverter()
    analyzer = PageAnalyzer(BUILTIN_PROFILES, converter)

    def run(pages, sample=None, rendered=(), **settings):
        def source(name):
            url, body = f"https://{ROOT}{name}", pages[name].encode()
            return Source(url, body, rendered=name in rendered)

        options = ExtractOptions(**settings)
        taught = [(source(name), options) for name in sample or pages]
        context = ManualContext({ROOT: analyzer.learn(taught, {ROOT})})
        return {
            name: markdown_of(analyzer.analyze(source(name), options, context))
            for name in pages
        }

    yield run
    converter.close()


def swept(seed):
    is_known = seed in (45, 47, 91)
    fails = pytest.mark.xfail(is_known, reason="one page is off by a link")
    return pytest.param(seed, marks=[pytest.mark.sweep, fails])


@pytest.mark.parametrize("seed", [*range(12), *map(swept, range(12, 300))])
def test_content_comes_back_from_any_theme(seed, convert, markdown):
    manual = Manual(seed)
    for name, found in convert(manual.pages).items():
        url, plain = f"https://{ROOT}{name}", manual.plain[name]
        assert found == markdown(plain, url, content_selectors=("body",)), name


TOPICS = "Install Backup Logging Upgrade Mail Cache Queue Users Themes".split()
BANNER = "<div class=qx>Harbour is made by the people of the docks.</div>"


def book(**parts):
    """`parts` give, for a page's number, the HTML in each place."""
    pages = {"index.html": "<title>Harbour</title><main><h1>Harbour</h1>"}
    pages["index.html"] += prose("front")
    for at, topic in enumerate(TOPICS):
        above, top, tail, side = (
            parts.get(place, lambda at: "")(at)
            for place in ("above", "top", "tail", "side")
        )
        pages[f"{topic}.html"] = (
            f"<title>{topic} - Harbour</title><body>"
            '<div class="zz"><a href="index.html">Harbour</a></div>'
            f"<main>{above}<h1>{topic}</h1>{top}{prose(topic)}{tail}</main>"
            f"{side}<footer>Copyright 2026 Harbour</footer>"
        )
    return pages


def pages_with(text, found):
    return sum(text in markdown for markdown in found.values())


@pytest.mark.parametrize("place", ["above", "top", "tail", "side"])
@pytest.mark.parametrize(
    "block",
    [
        '<div class="admonition warning"><p>This erases all orders.</p></div>',
        '<p>This erases all orders. See <a href="Backup.html">Backup</a>.</p>',
        "<aside>Deprecated: erases all orders</aside>",
    ],
)
def test_a_block_that_most_pages_have_stays(place, block, convert):
    found = convert(book(**{place: lambda at: block * (at > 0)}))
    assert pages_with("erases all orders", found) == len(TOPICS) - 1


def test_a_licence_that_one_page_states_stays(convert):
    pages = book()
    pages["index.html"] = pages["index.html"].replace("<main>", "") + (
        "<hr>Copyright (c) 2026 The dock workers.<br>You may copy and change "
        "this guide, and you may sell it too, if each copy names its authors "
        "and carries these same terms. Nobody vouches for what it says."
    )
    assert "each copy names its authors" in convert(pages)["index.html"]


def test_a_pages_h1_outranks_the_title_slot(convert):
    pages = {
        f"{topic}.html": f"<title>Dock</title><h2>{topic}</h2>{prose(topic)}"
        for topic in TOPICS
    }
    pages["all.html"] = (
        "<title>Dock</title><h1>Every tool</h1>"
        "<p>Two tools come with the harbour, and this page has both.</p>"
        f"<h2>Crane</h2>{prose('crane')}<h2>Winch</h2>{prose('winch')}"
    )
    found = convert(pages)
    assert found["all.html"].startswith("# Every tool\n")
    assert found["Mail.html"].startswith("# Mail\n")


@pytest.mark.parametrize("value", ["81{}0", "1.{}5"])
def test_a_side_table_whose_numbers_differ_stays(value, convert):
    table = (
        "<div><table><tr><th>Limit</th><th>Value</th></tr>"
        f"<tr><td>Most connections</td><td>{value}</td></tr></table></div>"
    )
    found = convert(book(side=table.format))
    for at, topic in enumerate(TOPICS):
        row = f"| Most connections | {value.format(at)} |"
        assert row in found[f"{topic}.html"]


@pytest.mark.parametrize(
    "line",
    [
        "Waits for {}.5 ms",
        "上限は {}.5 秒",
        "The service listens on 10.0.0.{} only.",
        "Available since 2.{}",
        "サポート終了日: 202{}年3月31日",
    ],
)
def test_a_last_line_that_states_a_number_stays(line, convert):
    found = convert(book(tail=f"<div class=k>{line}</div>".format))
    for at, topic in enumerate(TOPICS):
        assert line.format(at) in found[f"{topic}.html"]


def test_each_pages_attachment_stays_and_its_pdf_copy_goes(convert):
    def links(at):
        return (
            f'<p class=k><a href="sample{at}.zip">Get the sample</a></p>'
            f'<p class=m><a href="{TOPICS[at]}.pdf">Read as PDF</a></p>'
        )

    found = convert(book(tail=links))
    assert pages_with("[Get the sample]", found) == len(TOPICS)
    assert pages_with("Read as PDF", found) == 0


def test_a_line_that_differs_only_in_its_signs_stays(convert):
    line = "<div class=k>How hard this task is: {}</div>"
    found = convert(book(tail=lambda at: line.format("★" * (at % 3 + 1))))
    assert pages_with("this task is: ★", found) == len(TOPICS)


@pytest.mark.parametrize(
    "title", ["<div class=t>{0}</div>", '<h1><img src={0}.gif alt="{0}"></h1>']
)
def test_a_section_does_not_title_pages_with_one_title_tag(title, convert):
    menu = "".join(f'<li><a href="{t}.html">{t}</a>' for t in TOPICS)
    pages = {
        f"{t}.html": f"<title>Harbour</title><ul>{menu}</ul><div id=text>"
        + title.format(t)
        + "".join(
            f"<h3>{sentence((t, n), 1)}</h3>{prose(t + n)}" for n in "ab"
        )
        for t in TOPICS
    }
    assert convert(pages)["Mail.html"].startswith("# Mail\n")


@pytest.mark.parametrize("path", ["v{0}/{1}.html", "v{0}/{1}/"])
def test_a_page_keeps_its_title_in_each_edition(path, convert):
    pages = {
        path.format(edition, t): f"<title>{t}</title><div id=text><h1>{t}</h1>"
        f"<h2 id=first>{sentence((t, edition), 1)}</h2>{prose((t, edition))}"
        for t in TOPICS
        for edition in "123"
    }
    assert convert(pages)[path.format(2, "Mail")].startswith("# Mail\n")


def test_a_drop_outside_the_content_outdates_only_pages_that_used_it():
    analyzer = PageAnalyzer((), converter := MarkdownConverter())
    old, new = (
        ManualTemplate((Layout(content="#text", drops=(drop,)),))
        for drop in (Drop(each, "menu", is_inside=False) for each in "bi")
    )

    def digest(name):
        html = f"<div id={name}><h1>Mail</h1>{prose('Mail')}</div>"
        source = Source(f"https://{ROOT}a.html", html.encode())
        context = ManualContext({"docs.example": old})
        analysis = analyzer.analyze(source, ExtractOptions(), context)
        return analysis.template_use.digest

    with closing(converter):
        assert digest("text") == new.digest(all_drops=False)
        assert digest("other") == old.digest() != new.digest()


def test_a_first_drop_outside_the_content_outdates_pages_that_need_it():
    drop = Drop("b", "menu", is_inside=False)
    old = ManualTemplate((Layout(content="#text"),))
    new = ManualTemplate((Layout(content="#text", drops=(drop,)),))
    assert old.digest() not in (new.digest(), new.digest(all_drops=False))


def test_a_block_goes_though_a_wide_space_parts_its_classes(convert):
    ask = "Write to the people who made this manual, who read every letter."
    pages = {
        f"{t}.html": f"<meta charset=utf-8><div id=text><h1>{t}</h1>{prose(t)}"
        f'<div class="ask\u3000wide"><p>{ask}</p></div></div>'
        for t in TOPICS
    }
    assert [text for text in convert(pages).values() if ask in text] == []


def test_the_sites_heading_above_each_title_goes(convert):
    def chapter(at, topic):
        return f"<h1>Harbour</h1><h2>{topic}</h2>{prose(at)}"

    bodies = {f"{t}.html": chapter(at, t) for at, t in enumerate(TOPICS)}
    bodies["index.html"] = f"<h1>Harbour guide</h1>{prose('front')}"
    found = convert({n: f"<main>{html}</main>" for n, html in bodies.items()})
    assert found["Mail.html"].startswith(f"# Mail\n\n{sentence('4-0')}")


def test_sections_that_every_page_has_stay(convert):
    ending = "<h2>Exceptions</h2><p>This call raises nothing at all.</p>"
    found = convert(
        book(top=lambda at: "<h2>Summary</h2>", tail=ending.format)
    )
    for text in ("## Summary", "## Exceptions", "raises nothing"):
        assert pages_with(text, found) == len(TOPICS)


def test_own_text_in_a_dropped_block_stays_on_a_page_not_sampled(convert):
    pages = book(top=lambda at: BANNER)
    pages["Mail.html"] = pages["Mail.html"].replace(
        BANNER, "<div class=qx>Mail is going away next year.</div>"
    )
    found = convert(pages, sample=[p for p in pages if p != "Mail.html"])
    assert pages_with("people of the docks", found) == 0
    assert "# Mail\n\nMail is going away" in found["Mail.html"]


def test_a_page_that_does_not_fit_the_template_is_whole(convert):
    pages = book()
    sample = list(pages)
    pages["odd.html"] = (
        f"<title>Odd</title><main>Menu</main><h1>Odd</h1><div>{prose(1)}</div>"
    )
    found = convert(pages, sample)["odd.html"]
    assert found.startswith("# Odd\n") and found.endswith(
        sentence("1-3") + "\n"
    )


@pytest.mark.parametrize("selector", ["main", "body"])
def test_content_selectors_bring_no_box_back(selector, convert):
    pages = book(tail=lambda at: BANNER)
    assert convert(pages, content_selectors=(selector,))["Mail.html"] == (
        convert(pages)["Mail.html"]
    )
    found = convert(pages, learn_template=False)
    assert pages_with("people of the docks", found) == len(TOPICS)


def test_a_title_is_not_cut_at_its_first_dash(convert):
    pages = {
        f"{topic}.html": f"<title>{topic} - {sentence(topic, 1)} - Harbour"
        f"</title>{prose(topic)}"
        for topic in TOPICS
    }
    title = f"# Mail - {sentence('Mail', 1)}\n"
    assert convert(pages)["Mail.html"].startswith(title)


def test_each_layout_has_its_own_template(convert):
    other = Manual(3)
    pages = book(tail=lambda at: BANNER) | {
        f"api-{name}": html for name, html in other.pages.items()
    }
    found = convert(pages)
    assert pages_with("people of the docks", found) == 0
    assert pages_with(other.sentences[0], found) == 0
    assert pages_with(other.sentences[2], found) == len(other.pages) - 3


def test_the_users_selectors_are_matched_before_any_removal(convert):
    unwanted = ("main > p:nth-of-type(1)", "main > p:nth-of-type(2)")
    found = convert(book(), remove_selectors=unwanted)["Mail.html"]
    assert [sentence(f"Mail-{n}") in found for n in range(4)] == [0, 0, 1, 1]


NOTICE = "Zolvid quiren bakomi lundor pefizet honar gatu"


@pytest.mark.parametrize("place", ["above", "top", "tail", "side"])
@pytest.mark.parametrize(
    "box",
    [
        "<div class=k><h2>Quiren</h2><p>{}.</p></div>",
        "<div class=k><dl><dt>Quiren<dd>{}</dl></div>",
        "<div class=k><p>{}</p><pre>zorb --help</pre></div>",
        "<table class=k><tr><th>Quiren<th>Gatu<tr><td>{}<td>1</table>",
        "<div>{} <button>Ja</button><button>Nee</button></div>",
        "<p>{}.</p>",
        '{} <a href="mailto:a@docs.example">Quiren</a>',
    ],
)
def test_a_box_on_every_page_goes_whatever_it_holds(place, box, convert):
    found = convert(book(**{place: lambda at: box.format(NOTICE)}))
    assert found == convert(book())


@pytest.mark.parametrize(
    "link",
    [
        '<ul class="k"><li><a href="#pagetop">Omhoog</a></li></ul>',
        '<p align="right">[<a href="#">Omhoog</a>]</p>',
        '<a href="#top"><img src="up.gif"></a><hr>',
        '<div><a href="javascript:scroll(0,0)">Omhoog</a></div>',
        '<p><a href="index.html">Terug</a></p>',
    ],
)
def test_a_way_back_after_each_section_goes(link, convert):
    def sections(at, link=link):
        return "".join(
            f"<h2>{sentence((at, n), 1)}</h2>{prose((at, n), 1)}{link}"
            for n in range(3)
        )

    plain = book(tail=lambda at: sections(at, ""))
    assert convert(book(tail=sections)) == convert(plain)


def test_an_edit_link_leaves_each_heading(convert):
    def section(at):
        link = f'<span>[<a href="/wiki?page={at}">Bewerk</a>]</span>'
        return f"<h2>Part {TOPICS[at]} {link}</h2>{prose(at)}"

    assert "\n## Part Mail\n" in convert(book(tail=section))["Mail.html"]


def test_a_paragraph_beside_the_contents_list_stays(markdown):
    assert "Stop the server first." in markdown(
        '<title>Mail</title><main><nav class="toc"><a href="#a">Relay</a>'
        '<a href="#b">Queue</a><p>Stop the server first.</p></nav>'
        f'<h1>Mail</h1><h2 id="a">Relay</h2>{prose(1)}<h2 id="b">Queue</h2>'
    )


def test_a_first_line_titles_pages_that_share_their_title_tag(convert):
    pages = {
        f"{at}.html": f"<title>Harbour</title>{topic}<br>{prose(topic)}"
        for at, topic in enumerate(TOPICS)
    }
    assert convert(pages)["4.html"].startswith(
        f"# Mail\n\n{sentence('Mail-0')}"
    )


def test_pages_that_all_say_the_same_are_not_emptied(convert):
    pages = {f"{t}.html": f"<h1>{t}</h1>{BANNER}" for t in TOPICS}
    assert pages_with("people of the docks", convert(pages)) == len(TOPICS)


def test_the_root_of_every_tree_of_base_classes_stays(convert):
    def bases(at):
        root = '<a href="https://api.example/Object.html">Object</a>'
        return f'<div class="tree">{root}<div>{sentence(at, 1)}</div></div>'

    def inherited(at):
        return f'<h3>From <a href="../Object.html">Base</a></h3>{prose(at)}'

    found = convert(book(top=bases, tail=inherited))
    assert pages_with("[Object]", found) == len(TOPICS)
    assert pages_with("From [Base]", found) == len(TOPICS)


def test_a_menu_that_a_script_draws_later_gives_no_title(convert):
    def chapter(topic, menu=""):
        return (
            f'<title>{topic}</title><div id="side">{menu}</div>'
            f'<div id="text"><h2>{topic}</h2>{prose(topic)}</div>'
        )

    pages = {f"{topic}.html": chapter(topic) for topic in TOPICS}
    drawn = {"drawn.html": chapter("Drawn", "<h2>Basics</h2>")}
    found = convert(pages | drawn, sample=list(pages))
    assert found["drawn.html"].startswith("# Drawn\n")


def test_members_that_every_class_inherits_stay(convert):
    def members(at):
        return f"<div>{prose(at)}</div>" + "".join(
            f"<div class=m><code>{name}()</code><p>{sentence(name)}</p></div>"
            for name in ("clone", "equals")
        )

    assert pages_with("`equals()`", convert(book(tail=members))) == len(TOPICS)


def test_a_label_that_a_script_adds_to_the_theme_is_no_content(convert):
    pages = book()
    sample = list(pages)
    pages["drawn.html"] = pages["Mail.html"].replace(
        '<div class="zz">', '<div class="zz"><h1>Nightly dock builds</h1>'
    )
    found = convert(pages, sample, rendered=["drawn.html"])
    assert found["drawn.html"] == found["Mail.html"]
