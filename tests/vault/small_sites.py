"""Trees grown from scraps of HTML, with no crawl."""

from lxml.html import tostring

from extractor.dom.links import LinkResolver
from extractor.dom.parsing import parse_html
from extractor.survey.menus import read_navigation
from storage.navigation import PageInfo, build_tree
from storage.navigation.nodes import descend
from utils.urls import page_key

ROOT = "http://docs.test/"


def read(name, html, selectors=()):
    url = ROOT + name
    document = parse_html(html)
    before = tostring(document)
    found = read_navigation(document, LinkResolver(document, url), selectors)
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
