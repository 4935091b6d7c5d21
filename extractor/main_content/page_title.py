"""Gives the extracted content its title, as its first `h1`."""

import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.template_lookup import TemplateLookup, TextKind
from extractor.main_content.title_tag import (
    DocumentTitle,
    heading_text,
    title_text,
)
from utils import urls
from utils.text import letters

# How much text may stand ahead of a heading that titles the page.
LEAD_IN = 200
_LONGEST_LINE = 60
_FIRST_TEXT = (
    "(.//text()[normalize-space()][not(parent::script or parent::style)])[1]"
    "[not(ancestor::a/@href or following-sibling::*[1][self::a])]"
)
_NESTING = ("a", "blockquote", "dl", "li", "table", *HEADINGS)
_SHORT_LINE = 30
_THEME_KINDS: tuple[TextKind, ...] = ("text", "heading", "site")


class TitleWriter:
    """Chooses one page's title among its headings, `<title>` and address."""

    def __init__(
        self,
        root: HtmlElement,
        title: DocumentTitle,
        template: TemplateLookup,
        url: str,
    ) -> None:
        self._root, self._title = root, title
        self._template, self._url = template, url

    def from_slot(
        self, heading: HtmlElement, may_be_section: bool = False
    ) -> str:
        """For the element that the template's title slot matched."""
        if (
            may_be_section
            and heading.tag == "h1"
            and self._has_only_sections(is_slot=True)
        ):
            return self._insert(self._title.own_part)
        if may_be_section and heading.tag != "h1":
            heading = self._own_h1_before(heading)
        if heading.tag in ("td", "th") or tree.is_inside(heading, *_NESTING):
            tree.put_first(self._root, tree.take(heading))
        for inner in heading.iterdescendants():
            if inner.tag in BLOCKS:
                inner.tag, inner.tail = "span", " " + (inner.tail or "")
        for earlier in list(self._root.iter("h1", str(heading.tag))):
            if earlier is heading:
                break
            if earlier.tag == "h1":
                earlier.tag = "p"
                # No drop describes it if the front page has its title there.
                if self._template.has("text", heading_text(earlier)):
                    tree.empty(earlier, tree.GONE)
        if not heading_text(heading) and (words := title_text(heading)):
            # The picture stays, as it may show more than its words.
            heading.tag = "p"
            return self._insert(words)
        heading.tag = "h1"
        self._cut_site_name(heading)
        return heading_text(heading)

    def _own_h1_before(self, heading: HtmlElement) -> HtmlElement:
        """The `h1` whose page has `heading` as a section, or else `heading`.

        An `h1` that stands right above the title names the site or a chapter.
        """
        first = self._first_heading()
        if first is None or first.tag != "h1":
            return heading
        text = heading_text(first)
        before = set(heading.xpath("preceding::*"))
        between = (e for e in first.itersiblings() if e in before)
        is_own = (
            sum(len(letters(e.text_content())) for e in between) > _SHORT_LINE
            and not self._title.is_part(heading_text(heading))
            and not any(self._template.has(k, text) for k in _THEME_KINDS)
        )
        return first if text and is_own else heading

    def from_title_tag(self, keeps_only_h1: bool = True) -> str:
        """For a layout whose headings name sections, and not the page."""
        headings = list(self._root.iter("h1"))
        first, name = self._first_heading(), self._title.own_part
        if first is not None and self._title.is_part(heading_text(first)):
            return self.from_slot(first)
        if not name or (keeps_only_h1 and headings == [first]):
            return self.from_content(has_searched=False)
        return self._insert(name)

    def from_content(self, has_searched: bool) -> str:
        """For a page whose layout has no title slot."""
        title, first = self._title, self._first_heading()
        # A manual's front page may well be titled with the site's name.
        is_front = urls.page_key(self._url).endswith("/")
        text = "" if first is None else heading_text(first)
        if text and not is_front and self._template.has("heading", text):
            names_site = letters(text) in letters(title.text)
            if first is not None and names_site:
                tree.empty(first, tree.GONE)
            if title.own_part:
                return self.from_title_tag(keeps_only_h1=False)
            return self._promote(self._first_heading() if names_site else None)
        if first is not None:
            self._cut_site_name(first)
        if not title.own_part and title.text and not is_front:
            return self._promote(first)
        if has_searched and self._has_only_sections():
            return self._insert(title.own_part)
        return title.of_page(self._root)

    def _promote(self, heading: HtmlElement | None) -> str:
        if heading is not None:
            return self.from_slot(heading)
        lines = self._root.xpath(_FIRST_TEXT)
        line = " ".join("".join(lines).split())
        is_label = (
            0 < len(line) <= _LONGEST_LINE and line[-1] not in ".。:：、,"
        )
        if is_label and not self._template.has("text", line):
            # The converter makes a heading of the line that says the title.
            return line
        address = urls.split(self._url).path + self._url.partition("#")[2]
        path = PurePosixPath(unquote(address))
        name = path.parent.name if path.stem == "index" else path.stem
        name = " ".join(re.split(r"[\s_-]+", name)).strip()
        return self._insert(name or self._title.text)

    def _insert(self, text: str) -> str:
        tree.put_first(self._root, tree.new("h1", text))
        return text

    def _first_heading(self) -> HtmlElement | None:
        length = 0
        for element in self._root.iter():
            if element.tag in HEADINGS and tree.shows(element):
                return element
            if element.tag not in ("script", "style"):
                length += len(letters(element.text or ""))
            if length > LEAD_IN:
                break
        return None

    def _has_only_sections(self, is_slot: bool = False) -> bool:
        """Where each section has an h1, only `<title>` names the page."""
        title = self._title
        headings = [visible_text(each) for each in self._root.iter("h1")]
        return (
            len(headings) > 1
            and title.parts == (title.own_part,)
            and letters(title.own_part) not in letters(headings[0])
            and not (
                title.is_part(headings[0])
                if is_slot
                else any(map(title.likeness, headings))
            )
        )

    def _cut_site_name(self, heading: HtmlElement) -> None:
        text = visible_text(heading)
        start, end = self._title.span_without_site(text)
        if (start, end) == (0, len(text)) or not self._template.has("affix"):
            return
        at, wanted = 0, range(_length(text[:start]), _length(text[:end]))
        node: Any
        for node in heading.xpath(".//text()"):
            kept = ""
            for character in node:
                kept += character * (at in wanted)
                at += not character.isspace()
            setattr(node.getparent(), "tail" if node.is_tail else "text", kept)


def _length(text: str) -> int:
    return len("".join(text.split()))
