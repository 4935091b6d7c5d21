"""The tree at any size and in any tangle, and the files that show it."""

import itertools
import json
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from storage.navigation import Node, PageInfo, SiteTree, build_tree
from storage.navigation.builder import MAX_DEPTH
from storage.navigation.nodes import descend
from storage.vault.parser import VaultFile, plain_text
from tests.vault.small_sites import ROOT, grow, items, read, toctree
from utils.escaping import one_line
from utils.records.navigation import NavEntry, Navigation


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


def test_manuals_without_an_index_page_become_captions():
    menu = items(*((f"{name}.html", name) for name in "zyx"))
    names = [f"m{n}/{name}.html" for n in range(20) for name in "zyx"]
    tree = grow(["index.html", *names], {n: read(n, menu) for n in names})
    manuals = tree.roots[0].children
    assert sorted(n.title for n in manuals) == sorted(
        f"m{n}" for n in range(20)
    )
    assert [node.page.path for node in manuals[0].children] == names[:3]


def test_the_index_opens_a_contents_page_that_holds_the_whole_site():
    names = [f"{number}.html" for number in range(30)]
    contents = read("all.html", toctree(*((name, name) for name in names)))
    tree = grow(["index.html", "all.html", *names], {"all.html": contents})
    assert "[29.html](29.html)" in tree.files("portable")["index.md"]


def test_a_sidebar_on_every_page_is_not_kept_for_each():
    names = [f"{number}.html" for number in range(300)]
    entries = tuple(NavEntry(name, ROOT + name) for name in names)
    said = Navigation(listing=(NavEntry("", "", entries),))
    tracemalloc.start()
    grow(names, dict.fromkeys(names, said))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * len(names)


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
