"""The content of a site's own pages, as its entry in a list describes it."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import lxml.html
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from benchmarks.quality.vault import letters, text_after_anchors

Check = Iterator[tuple[str, bool, str]]  # measure, passed, what was checked
INVISIBLE = """title, script, style, noscript, template, svg, form, button,
    [hidden]:not([role=tabpanel])"""


class OriginalSite:
    """The content of the original pages."""

    def __init__(self, root: Path, spec: dict[str, Any]) -> None:
        self.root, self.spec = root, spec
        files = [
            f for f in root.rglob("*.htm*") if f.suffix in (".htm", ".html")
        ]
        redirect = b'http-equiv="refresh"'
        pages = [f for f in files if redirect not in f.read_bytes()[:600]]
        paths = (page.relative_to(root).as_posix() for page in pages)
        self.keys = {
            f"/{p}" for p in paths if not re.search(spec["optional"], p)
        }
        self.anchors = cache(
            lambda key: text_after_anchors(self.split(key)[0], False)
        )

    def known(self, key: str) -> str:
        """'/x' is '/x/index.html', or '/x.html' on a host with clean URLs."""
        suffix = ".html" if self.spec.get("clean_urls") else ""
        spellings = (key, key + suffix, f"{key}/index.html")
        return next((each for each in spellings if each in self.keys), key)

    def parse(self, key: str) -> HtmlElement:
        data = (self.root / key[1:]).read_bytes()
        html = re.sub(r"\A<\?xml.*?>", "", html_to_unicode(None, data)[1])
        parser = lxml.html.HTMLParser(remove_comments=True, huge_tree=True)
        page = lxml.html.document_fromstring(html.replace("\0", ""), parser)
        if prefix := self.spec.get("title_prefix"):
            for title in page.cssselect(self.spec["title"])[:1]:
                title.text = (title.text or "").strip().removeprefix(prefix)
        return page

    def split(self, key: str) -> tuple[HtmlElement, set[str]]:
        """A page's content, and the phrases that stand only around it."""
        page = self.parse(key)
        found = page.cssselect(self.spec["content"])
        body = lxml.html.Element("body")
        for part in [
            e for e in found if not set(e.iterancestors()) & set(found)
        ]:
            part.tail = None
            body.append(part)
        chrome = body.cssselect(self.spec["chrome"])
        inner = {t for e in chrome for t in phrases(e, 4) if not t.isdigit()}
        tabs = body.cssselect("[role=tab]")  # a label may stay as a caption
        for element in body.cssselect(f"{INVISIBLE}, {self.spec['chrome']}"):
            element.drop_tree()
        either = body.cssselect(self.spec.get("either", "none"))
        beside = page.cssselect(f"title, {self.spec.get('either', 'none')}")
        harmless = "".join(e.text_content() for e in either + beside + tabs)
        spare = sum(len(letters(e.text_content())) for e in either)
        body.set("spare", str(spare))
        for element in either:
            element.drop_tree()
        content = letters(body.text_content() + harmless).lower()
        around = {
            text for rest in page.iter("body") for text in phrases(rest, 4)
        }
        return body, {text for text in around | inner if text not in content}


def phrases(root: HtmlElement, shortest: int) -> list[str]:
    found = (letters(text).lower() for text in root.itertext())
    return [text for text in found if len(text) >= shortest]
