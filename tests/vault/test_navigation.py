"""From the HTML of small sites to the tree of their pages."""

import pytest

from tests.vault.small_sites import items, outline, toctree


def test_a_toctree_outweighs_folders_and_orphans_stay_in_their_manual():
    sections = items(
        ("z/index.html#a", "1.1 A", items(("far.html", "1.1.1 Far"))),
        cls="toctree-l2",
    )
    assert outline(
        {
            "index.html": items(("m/index.html", "M"), ("n.html", "N")),
            "m/index.html": toctree(
                ("z/index.html", "1 Z", sections), ("z/b.html", "2 B")
            ),
            "m/z/index.html": "",
            "m/z/b.html": "",
            "m/far.html": "",
            "m/texts/lost10.html": "",
            "m/texts/lost9.html": "",
            "n.html": "",
        }
    ) == [
        "<index.html>",
        "  M",
        "    1 Z",
        "      1.1.1 Far",
        "    2 B",
        "    <m/texts/lost9.html>",
        "    <m/texts/lost10.html>",
        "  N",
    ]


def test_a_sidebar_with_no_known_markup_that_opens_one_branch_at_a_time():
    def side(b="", a=""):
        return items(("/b.html", "B", b), ("/a.html", "A", a))

    under_b = items(("/y.html", "Y"), ("/x.html", "X"))
    site = {"index.html": side(), "a.html": side(a=items(("/w.html", "W")))}
    site |= dict.fromkeys(["b.html", "x.html", "y.html"], side(b=under_b))
    site["w.html"] = site["a.html"]
    assert outline(site) == [
        "<index.html>",
        "  B",
        "    Y",
        "    X",
        "  A",
        "    W",
    ]


def test_captions_group_pages_and_merge_with_their_folders_index():
    guide = items(("/g/index.html", "Overview"), ("/g/use.html", "Use"))
    about = items(("/z.html", "Z"), ("/a.html", "A"))
    menu = (
        f'<ul><li><a href="/">Home</a><li><a href="#">Guide</a>{guide}'
        f"<li><label>About</label><nav>{about}</nav></ul>"
    )
    names = ["index.html", "g/index.html", "g/use.html", "a.html", "z.html"]
    assert outline(dict.fromkeys(names, menu)) == [
        "<index.html>",
        "  Guide",
        "    Use",
        "  About",
        "    Z",
        "    A",
    ]


def test_header_items_divide_a_flat_menu():
    menu = (
        '<ul><li class="nav-header">Two<li><a href="b.html">B</a>'
        '<li><a href="b.html#run">run()</a><li class="nav-header">One'
        '<li><a href="a.html">A</a></ul>'
    )
    site = dict.fromkeys(["index.html", "a.html", "b.html"], menu)
    assert outline(site)[1:] == ["  Two", "    B", "  One", "    A"]


def test_a_frameset_becomes_a_caption_in_the_order_of_its_menu():
    site = {
        "index.html": items(("old/", "Old"), ("new.html", "New")),
        "old/index.html": '<frameset><frame src="menu.html"></frameset>',
        "old/menu.html": '<a href="z.html">Z</a><br><a href="f/a.html">A</a>',
        "old/z.html": "",
        "old/f/a.html": "",
        "new.html": "",
    }
    found = outline(site, unsaved=["old/index.html", "old/menu.html"])
    assert found[1:] == ["  Old", "    Z", "    A", "  New"]


def test_packages_are_siblings_and_hold_their_classes():
    def table(*names):
        cells = (f'<tr><td><a href="{n}.html">{n[0]}</a>' for n in names)
        return f"<table>{''.join(cells)}</table>"

    site = {
        "overview-summary.html": table(
            "p/package-summary", "p/q/package-summary"
        )
        .replace(">p<", ">p.q<", 2)
        .replace(">p.q<", ">p<", 1),
        "p/package-summary.html": table("Z", "A"),
        "p/A.html": "",
        "p/Z.html": "",
        "p/q/package-summary.html": "",
    }
    assert outline(site)[1:] == ["  p", "    Z", "    A", "  p.q"]


def test_lists_in_prose_and_word_indexes_move_nothing():
    nested = items(("a.html#x", "x", items(("b.html#y", "y"))))
    site = {
        "index.html": "",
        "a.html": "",
        "b.html": "",
        "c.html": items(("b.html", "see", items(("a.html", "also")))),
        "words.html": nested,
    }
    found = outline(site, unsaved=["words.html"])
    assert found[1:] == ["  <a.html>", "  <b.html>", "  <c.html>"]


def test_a_profiles_selector_vouches_for_a_menu_without_its_page():
    menu = items(("b.html", "B", items(("a.html", "A"))))
    site = {"index.html": "", "a.html": "", "b.html": ""}
    site["c.html"] = f"<div id=side>{menu}</div>"
    found = outline(site, selectors=["#side"])
    assert found[1:] == ["  B", "    A", "  <c.html>"]


@pytest.mark.parametrize(
    "labels",
    [("HTML", "HTML"), ("A 第3版", "B 2024-04-01"), ("次へ", "« prev")],
)
def test_words_that_are_no_title_give_way_to_the_pages_own(labels):
    portal = items(("a.html", labels[0]), ("b.html", labels[1]))
    found = outline({"index.html": portal, "a.html": "", "b.html": ""})
    assert found[1:] == ["  <a.html>", "  <b.html>"]


@pytest.mark.parametrize(
    "button",
    [
        '<a accesskey="u" href="part.html">Up</a>',
        '<a href="part.html"><img alt="up" src="up.png"></a>',
    ],
)
def test_an_up_button_counts_in_a_book_and_nowhere_else(button):
    site = {
        "index.html": "",
        "part.html": "",
        "chapter.html": f'<link rel="prev" href="part.html"><p>{button}',
        "wiki.html": f"<p>{button}",
    }
    assert outline(site)[1:] == [
        "  <part.html>",
        "    <chapter.html>",
        "  <wiki.html>",
    ]


@pytest.mark.parametrize(("count", "indent"), [(40, "    "), (10, "  ")])
def test_a_crowd_in_no_menu_goes_under_the_page_that_lists_it(count, indent):
    names = [f"c{number}.html" for number in range(count)]
    rows = "".join(f'<tr><td><a href="{n}">{n}</a>' for n in reversed(names))
    site = dict.fromkeys(names, "") | {
        "index.html": items(("all.html", "Classes"), ("faq.html", "FAQ")),
        "all.html": f"<table>{rows}</table>",
        "faq.html": "",
    }
    found = [line for line in outline(site) if ".html" in line][1:]
    assert len(found) == count
    assert {line.removesuffix(line.lstrip()) for line in found} == {indent}


def test_next_and_up_links_serve_when_there_is_no_menu():
    site = {
        "index.html": '<link rel="next" href="z.html">',
        "z.html": '<link rel="next" href="m.html">',
        "m.html": '<link rel="next" href="a.html"><link rel=up href=z.html>',
        "a.html": "",
    }
    assert outline(site)[1:] == ["  <z.html>", "    <m.html>", "  <a.html>"]
