"""Gives the extracted content its title, as its first `h1`."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.template_lookup import TextKind
from extractor.main_content.title_tag import (
    DocumentTitle,
    heading_text,
    title_text,
)
from utils import urls
from utils.text import letters, without_spaces

# How much text may stand ahead of a heading that titles the page.
LEAD_IN = 200
# A short line that does not end as a sentence or a caption does.
_LABEL = re.compile(".{0,59}[^.。:：、,]")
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
        self, root: HtmlElement, title: DocumentTitle, url: str
    ) -> None:
        self._root, self._url = root, url
        self._title, self._template = title, title.template

    def from_slot(self, heading: HtmlElement) -> str:
        """For the element that the template's title slot matched."""
        if heading.tag != "h1":
            return self._make_title(self._own_h1_before(heading))
        if self._has_only_sections(is_slot=True):
            return self._insert(self._title.own_part)
        return self._make_title(heading)

    def _make_title(self, heading: HtmlElement) -> str:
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
        if not tree.has_tag(first, "h1"):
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
        first, name = self._first_heading(), self._title.own_part
        if first is not None and self._title.is_part(heading_text(first)):
            return self._make_title(first)
        is_only_h1 = self._root.findall(".//h1") == [first]
        if not name or (keeps_only_h1 and is_only_h1):
            return self.from_content(has_searched=False)
        return self._insert(name)

    def from_content(self, has_searched: bool) -> str:
        """For a page whose layout has no title slot."""
        title, first = self._title, self._first_heading()
        # A manual's front page may well be titled with the site's name.
        is_front = urls.page_key(self._url).endswith("/")
        text = heading_text(first)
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
            return self._make_title(heading)
        line = " ".join("".join(self._root.xpath(_FIRST_TEXT)).split())
        if _LABEL.fullmatch(line) and not self._template.has("text", line):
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
        title, name = self._title, self._title.own_part
        texts = [visible_text(each) for each in self._root.iter("h1")]
        if len(texts) < 2 or title.parts != (name,):
            return False
        if letters(name) in letters(texts[0]):
            return False
        if is_slot:
            return not title.is_part(texts[0])
        return not any(map(title.likeness, texts))

    def _cut_site_name(self, heading: HtmlElement) -> None:
        text = visible_text(heading)
        start, end = self._title.span_without_site(text)
        if (start, end) == (0, len(text)) or not self._template.has("affix"):
            return
        # These count characters other than spaces, which the tree has more of.
        first, last = (len(without_spaces(text[:at])) for at in (start, end))
        at = 0
        for node in heading.xpath(".//text()"):
            kept = ""
            for character in node:
                kept += character * (first <= at < last)
                at += not character.isspace()
            setattr(node.getparent(), "tail" if node.is_tail else "text", kept)
