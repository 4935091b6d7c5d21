"""From the HTML of small sites to the tree of their pages."""

import itertools
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import tostring
from markdown_it import MarkdownIt

from extractor.navigation import NavigationParser
from extractor.parsing import parse_html
from storage.markdown_text import one_line
from storage.navigation import Node, PageInfo, SiteTree, build_tree
from storage.navigation.builder import MAX_DEPTH
from storage.navigation.nodes import descend
from storage.vault_file import VaultFile, plain_text
from utils.navigation import NavEntry, Navigation
from utils.urls import page_key, resolve

ROOT = "http://docs.test/"


def read(name, html, selectors=()):
    url = ROOT + name
    document = parse_html(html)
    before = tostring(document)
    found = NavigationParser().parse(
        document,
        url,
        url,
        selectors,
        lambda href: resolve(url, href).partition("#")[0],
    )
    assert tostring(document) == before
    return found


def grow(names, navigations, start="index.html"):
    """Each page's own title is its name in angle brackets."""
    pages = [
        PageInfo(page_key(ROOT + name), ROOT + name, name, f"<{name}>")
        for name in names
    ]
    keys = {page.key for page in pages}
    said = [(ROOT + name, each) for name, each in navigations.items()]
    tree = build_tree(
        pages,
        sorted(said, key=lambda each: page_key(each[0])),
        lambda url: page_key(url) if page_key(url) in keys else None,
        [ROOT + start],
    )
    assert sorted(page.key for page in tree.pages()) == sorted(keys)
    return tree


def outline(site, unsaved=(), selectors=()):
    said = {name: read(name, html, selectors) for name, html in site.items()}
    tree = grow([name for name in site if name not in unsaved], said)
    return ["  " * at + node.title for at, node in descend(tree.roots)]


def items(*entries, cls=""):
    return "<ul>{}</ul>".format(
        "".join(
            f'<li class="{cls}"><a href="{href}">{title}</a>{"".join(below)}'
            for href, title, *below in entries
        )
    )


def toctree(*entries):
    inner = items(*entries, cls="toctree-l1")
    return f'<div class="toctree-wrapper compound">{inner}</div>'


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


def test_next_and_up_links_serve_when_there_is_no_menu():
    site = {
        "index.html": '<link rel="next" href="z.html">',
        "z.html": '<link rel="next" href="m.html">',
        "m.html": '<link rel="next" href="a.html"><link rel=up href=z.html>',
        "a.html": "",
    }
    assert outline(site)[1:] == ["  <z.html>", "    <m.html>", "  <a.html>"]


def test_a_portal_of_many_manuals_is_grouped_by_its_headings():
    site = {"index.html": ""}
    for product in ("Beta", "Alpha"):
        folders = [f"{product}/{number}" for number in range(150)]
        site["index.html"] += f"<h2>{product}</h2>" + items(
            *((f"{folder}/", folder) for folder in folders)
        )
        for folder in folders:
            site |= {f"{folder}/index.html": "", f"{folder}/page.html": ""}
    tree = grow(site, {"index.html": read("index.html", site["index.html"])})
    assert [node.title for node in tree.roots[0].children] == ["Beta", "Alpha"]
    assert tree.breadcrumb("docs.test/Alpha/7/page.html") == [
        "<index.html>",
        "Alpha",
        "Alpha/7",
    ]
    index = tree.files("portable")["index.md"]
    assert index.count("index.html)") == 301
    assert "page.html" not in index


def test_a_very_deep_chain_keeps_its_order_and_a_usable_depth():
    names = [f"{number}.html" for number in range(5000, 0, -1)]
    said = {
        name: Navigation(contents=(NavEntry(child, ROOT + child),))
        for name, child in itertools.pairwise(names)
    }
    tree = grow(names, said)
    assert [page.path for page in tree.pages()] == names
    assert max(depth for depth, _ in descend(tree.roots)) < MAX_DEPTH


@pytest.mark.parametrize("seed", range(40))
def test_any_tangle_of_claims_gives_each_page_once_in_any_order(seed):
    chance = random.Random(seed)
    names = [
        folder + name
        for folder in ("", "a/", "a/b/", "c/")
        for name in ("index.html", "a.html", "b.html")
        if chance.random() < 0.8
    ]

    def tangle(depth, cls):
        hrefs = chance.choices(["#", "/gone.html", *names], k=3)
        return (
            items(
                *(
                    (
                        "/" * (h != "#") + h.lstrip("/"),
                        h,
                        tangle(depth - 1, cls),
                    )
                    for h in hrefs
                ),
                cls=cls,
            )
            if depth
            else ""
        )

    said = {}
    for name in names:
        html = tangle(2, chance.choice(["", "toctree-l1"]))
        wrapper = chance.choice(["", "toctree-wrapper"])
        rel = chance.choice(["up", "next"])
        said[name] = read(
            name,
            f'<link rel={rel} href="/{chance.choice(names)}">'
            f'<div class="{wrapper}">{html}</div>',
        )
    files = grow(names, said).files("portable")
    assert grow(chance.sample(names, len(names)), said).files("portable") == (
        files
    )


def test_hosts_come_in_the_order_they_were_named():
    pages = [
        PageInfo(f"{host}/{name}", f"http://{host}/{name}", name, name)
        for host in ("a.test", "b.test")
        for name in "xy"
    ]
    tree = build_tree(pages, [], lambda url: None, ["http://b.test/"])
    assert [root.title for root in tree.roots] == ["b.test", "a.test"]


def test_an_empty_mirror_has_valid_files():
    files = grow([], {}).files("portable")
    assert json.loads(files["navigation_tree.json"]) == []
    assert "<h1>" in MarkdownIt().render(files["index.md"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"\\`*_[]()<>&#$~|!-+=%^:.\n 1aあ", "&lt;", "1. "]),
        max_size=8,
    ).map("".join)
)
def test_a_title_stays_text_as_a_link_and_as_a_caption(text):
    title = one_line(text) or "x"
    page = PageInfo("h/a", "http://h/a", "a (1).md", title)
    tree = SiteTree([Node(title, None, [Node(title, page)])])
    tokens = VaultFile(tree.files("portable")["SUMMARY.md"], "portable").tokens
    caption, link = (token for token in tokens if token.type == "inline")
    assert plain_text(caption) == plain_text(link) == title
    assert [child.type for child in caption.children] == ["text"]
    assert link.children[0].attrs["href"] == "a (1).md"
