"""Whether links, images, titles and the order of pages are the site's."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from lxml.html import HtmlElement

from benchmarks.quality.source import INVISIBLE, Check, OriginalSite
from benchmarks.quality.vault import (
    HEADINGS,
    MarkdownFile,
    Vault,
    letters,
    page_key,
)

TITLE_PARTS = r"\s[-|:»–—]\s|[｜：]"
CODE_LINKS = (
    "pre a, div.symbol a, div.tsd-signature a"  # a fence holds no link
)


def check_links(
    key: str,
    body: HtmlElement,
    mirror: HtmlElement,
    source: OriginalSite,
    vault: Vault,
) -> Check:
    note = vault.by_key[key]
    fragments: dict[Path, set[str]] = defaultdict(set)
    for href in set(mirror.xpath(".//a/@href | .//img/@src")):
        if target := note.resolve(href):
            fragments[target[0]].add(target[1])
            if not href.startswith("#fn"):
                yield "no dead link", not vault.is_dead(note, href), href
    links = set(body.xpath(".//a[@href][normalize-space()]"))
    for href in {
        a.get("href") for a in links - set(body.cssselect(CODE_LINKS))
    }:
        if note.resolve(href.strip()) is None or is_replaceable(body, href):
            continue
        url = urlsplit(urljoin(key, href.strip()))
        if (target_key := source.known(page_key(url.path))) not in source.keys:
            continue
        other = vault.by_key.get(target_key)
        if target_key != key:
            yield "page links", bool(other and other.path in fragments), href
        landing = (
            source.anchors(target_key)
            .get(unquote(url.fragment), "")[:30]
            .split()
        )
        if url.fragment and landing:
            found = other is not None and lands_on(landing, other, fragments)
            yield "anchor links", found, href


def is_replaceable(body: HtmlElement, href: str) -> bool:
    """Footnotes get anchors of their own; headings and tabs need none."""
    if not href.startswith("#"):
        return False
    if href.startswith("#co."):  # DocBook, from a remark to its listing
        return True
    marks = ("footnote", "fn-backref", "toc-backref")
    marked = " or ".join(f"contains(@class, '{mark}')" for mark in marks)
    heading = " or ".join(
        f"ancestor::{h} or descendant::{h}" for h in HEADINGS
    )
    links = ".//a[@href=$href]"
    return bool(
        body.xpath(
            f"{links}[ancestor-or-self::*[@role='tab' or {marked}]]", href=href
        )
        or not body.xpath(
            f"{links}[normalize-space()][not({heading})]", href=href
        )
    )


def lands_on(
    pieces: list[str], note: MarkdownFile, fragments: dict[Path, set[str]]
) -> bool:
    """Whether a link to the note arrives just ahead of these pieces.

    The slack leaves room for a heading that the mirror adds or lengthens.
    Case is ignored, as the marker `[!NOTE]` stands for the title "Note".
    """
    names = fragments.get(note.path, ())
    landings = (
        note.anchors.get(name, "").replace(" ", "").lower() for name in names
    )
    pieces = [piece.lower() for piece in pieces]
    pieces[0] = pieces[0].lstrip("0123456789") or pieces[0]
    return any(
        pieces[0] in text[:120] and all(piece in text for piece in pieces)
        for text in landings
    )


def check_images(
    key: str,
    body: HtmlElement,
    mirror: HtmlElement,
    root: Path,
    note: MarkdownFile,
) -> Check:
    targets = filter(None, map(note.resolve, mirror.xpath(".//img/@src")))
    kept = {file.read_bytes() for file, _ in targets if os.path.isfile(file)}
    for src in set(body.xpath(".//img/@src")):
        url = urlsplit(urljoin(key, src))
        file = root / unquote(url.path).lstrip("/")
        if not url.netloc and os.path.isfile(file):
            yield "images", file.read_bytes() in kept, src


def check_chrome_pictures(
    key: str, source: OriginalSite, mirror: HtmlElement
) -> Check:
    """Logos, spacers and arrows of the theme, told by their file names."""

    def names(roots: list[HtmlElement]) -> set[str]:
        return {
            unquote(urlsplit(src).path).rpartition("/")[2]
            for root in roots
            for src in root.xpath("descendant-or-self::img/@src")
        }

    page = source.parse(key)
    allowed = page.cssselect(source.spec.get("either", "none"))
    theme = names([page]) - names([source.split(key)[0], *allowed])
    left = theme & names([mirror])
    yield "no chrome picture", not left, " ".join(left)


def check_title(key: str, source: OriginalSite, note: MarkdownFile) -> Check:
    page, titles, parts = source.parse(key), [], set()
    for selector in source.spec.get("title", "none").split(","):
        for element in page.cssselect(selector)[:1]:
            for chrome in element.cssselect(
                f"{INVISIBLE}, {source.spec['chrome']}"
            ):
                chrome.drop_tree()
            text = element.text_content().lower()
            titles.append(letters(text))
            if element.tag == "title":  # less the site's name at its end
                cuts = list(re.finditer(TITLE_PARTS, text))[-1:]
                parts |= {letters(text[: cut.start()]) for cut in cuts}
    got = letters(str(note.front_matter.get("title", ""))).lower()
    if any(titles):
        found = got in parts or any(each.endswith(got) for each in titles)
        yield "title", bool(got) and found, got


def check_copies(source: OriginalSite, vault: Vault) -> Check:
    seen: set[str] = set()
    for note in vault.pages:
        key = source.known(page_key(note.front_matter["source_url"]))
        unwanted = re.search(source.spec.get("unwanted", r"\?"), key[1:])
        yield "no extra page", not unwanted and key not in seen, key
        seen.add(key)


def menu_of(source: OriginalSite) -> list[str]:
    """The pages of the site's longest menu, in its order."""
    menu = source.spec.get("menu", [])
    if isinstance(menu, list):
        return [f"/{path}" for path in menu]
    menus = []
    for key in sorted(source.keys):
        links = (
            a for e in source.parse(key).cssselect(menu) for a in e.iter("a")
        )
        hrefs = (a.get("href") for a in links if a.get("href", "#")[:1] != "#")
        urls = (urlsplit(urljoin(key, href)) for href in hrefs)
        keys = (
            source.known(page_key(url.path)) for url in urls if not url.netloc
        )
        menus.append(
            [each for each in dict.fromkeys(keys) if each in source.keys]
        )
    return max(menus, key=len)


def check_menu(source: OriginalSite, output: Path) -> Check:
    """Each entry of the menu follows the one before it in our tree."""

    def flat(nodes: list[dict[str, Any]]) -> Iterator[str]:
        for node in nodes:
            if node["url"]:
                yield source.known(page_key(node["url"]))
            yield from flat(node["children"])

    tree = output / "navigation_tree.json"
    menu = menu_of(source)
    nodes = (
        json.loads(tree.read_text(encoding="utf-8")) if tree.exists() else []
    )
    # The page that the crawl began on may stand above the menu that lists it.
    top = {
        source.known(page_key(node["url"]))
        for node in nodes[:1]
        if node["url"]
    }
    menu = [key for key in menu if key not in top]
    pairs = set(pairwise(key for key in flat(nodes) if key in menu))
    for pair in pairwise(menu):
        yield "menu order", pair in pairs, " then ".join(pair)
