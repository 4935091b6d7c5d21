"""Read a folder of Markdown the way GitHub renders it."""

import os
import re
import unicodedata
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import cmarkgfm
import lxml.html
import yaml
from cmarkgfm.cmark import Options
from lxml.etree import iterwalk
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
GFM = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES


def page_key(url: str) -> str:
    """Path and query of a URL; '/x/' and '/x/index.html' are one page."""
    parts = urlsplit(url)
    path = unquote(parts.path) or "/"
    path += "index.html" if path.endswith("/") else ""
    return path + (f"?{unquote(parts.query)}" if parts.query else "")


def letters(text: str) -> str:
    """Text without spacing and punctuation, which layouts may change."""
    return re.sub(r"[\W_]+", "", text)


def github_slug(text: str) -> str:
    kept = (
        char
        for char in text.strip().lower()
        if char in " -_" or unicodedata.category(char)[0] in "LNM"
    )
    return "".join(kept).replace(" ", "-")


def text_after_anchors(root: HtmlElement, slugs: bool) -> dict[str, str]:
    """The letters that each fragment lands on, a space after each node."""
    offsets = {"": 0}
    pieces: list[str] = []
    length = 0
    seen: Counter[str] = Counter()
    for event, element in iterwalk(root, events=("start", "end")):
        if event == "start":
            names = [element.get("id"), element.get("name")]
            if slugs and element.tag in HEADINGS:
                slug = github_slug(element.text_content())
                names.append(f"{slug}-{seen[slug]}" if seen[slug] else slug)
                seen[slug] += 1
            for name in filter(None, names):
                offsets.setdefault(name, length)
        text = element.text if event == "start" else element.tail
        if piece := letters(text or ""):
            pieces.append(piece + " ")
            length += len(piece) + 1
    stream = "".join(pieces)
    return {name: stream[at : at + 400] for name, at in offsets.items()}


class MarkdownFile:
    """One Markdown file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_text(encoding="utf-8")
        match = FRONT_MATTER.match(text)
        self.front_matter: dict[str, Any] = (
            yaml.safe_load(match[1]) if match else {}
        )
        self.markdown = text[match.end() :] if match else text

    def render(self) -> HtmlElement:
        html = cmarkgfm.markdown_to_html_with_extensions(
            self.markdown, GFM, ["table", "strikethrough", "tasklist"]
        )
        parser = lxml.html.HTMLParser(remove_comments=True, huge_tree=True)
        return lxml.html.document_fromstring(f"<body>{html}</body>", parser)[
            -1
        ]

    @cached_property
    def anchors(self) -> dict[str, str]:
        return text_after_anchors(self.render(), slugs=True)

    def resolve(self, href: str) -> tuple[Path, str] | None:
        """File and fragment of a local link; None for a link to the web."""
        if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//", href):
            return None
        path, _, fragment = href.partition("#")
        file = self.path.parent / unquote(path) if path else self.path
        return Path(os.path.normpath(file)), unquote(fragment)


class Vault:
    """Every mirrored page under a folder, found by its source_url."""

    def __init__(self, root: Path) -> None:
        notes = [
            MarkdownFile(path) for path in sorted(root.resolve().rglob("*.md"))
        ]
        self.by_path = {note.path: note for note in notes}
        self.pages = [
            note for note in notes if "source_url" in note.front_matter
        ]
        self.by_key = {
            page_key(n.front_matter["source_url"]): n for n in self.pages
        }

    def is_dead(self, note: MarkdownFile, href: str) -> bool:
        target = note.resolve(href)
        if target is None:
            return False
        file, fragment = target
        if fragment and file in self.by_path:
            return fragment not in self.by_path[file].anchors
        return not os.path.isfile(file)
