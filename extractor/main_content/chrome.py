"""Recognises chrome: menus, headers, footers and other repeated blocks."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import select, visible_text
from extractor.main_content import vocabulary
from extractor.main_content.pagers import (
    BAR_LINKS,
    BAR_SIZE,
    PAGER,
    TRAIL,
    is_pager,
)
from extractor.main_content.text_stats import (
    FOOTER_SIZE,
    INLINE,
    PARAGRAPH_SIZE,
    Measures,
)
from utils import urls
from utils.text import letters

MARKED = "marked as chrome"
OWN_MENU = "menu that lists this page"

_REMOVABLE_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog")
_SEARCH_BOX = (
    "input[type=search], input[name=q], input[name=query], "
    "form[action*=search]"
)
_RULED_TABLE = "descendant-or-self::table[@border > 0]/*/tr[2]/td[2]"
_NEIGHBOURS = "preceding-sibling::*[1] | following-sibling::*[1]"
_LARGEST_FOOTER = 1000
_IN_SIGNATURE = re.compile(r"\(\s*\)|[(){}=;]|[a-z]{2}|\w\s*:")
_OWNS_IT = re.compile(r"\W*(©|copyright|\(c\))", re.IGNORECASE)


class BoilerplateClassifier:
    """Decides whether a block of one page is chrome."""

    def __init__(self, measures: Measures, resolver: LinkResolver) -> None:
        self.measures = measures
        # The `letters` of the page's title, once that is found.
        self.page_name = ""
        self._resolver = resolver
        self._own_key = urls.page_key(resolver.page_url)

    def removal_reason(self, block: HtmlElement, outside_text: bool) -> str:
        """Why a block at the content's edge is chrome, or "" if it is not.

        A block that is `outside_text` is not in the column of running text, so
        weaker evidence is enough to remove it.
        """
        measure = self.measures[block]
        if block.tag == "hr":
            return ""
        if is_pager(block, self.measures, outside_text):
            return PAGER
        if self._is_trail(block) and (
            outside_text or not self._is_cited(block)
        ):
            return TRAIL
        if measure.size < 1.5 * PARAGRAPH_SIZE and block.tag not in HEADINGS:
            text = visible_text(block)
            if not measure.code_and_tables and vocabulary.is_page_tool(text):
                return "page tools"
            # Several in a row are the history of the editions.
            if self._is_edition(block) and not any(
                map(self._is_edition, block.xpath(_NEIGHBOURS))
            ):
                return "edition line"
        is_menu = measure.is_links and not all(
            map(self.is_this_page, block.xpath(".//a/@href"))
        )
        if not outside_text and not is_menu:
            return ""
        if self._is_marked(block) and (
            outside_text or not self._is_contents(block)
        ):
            return MARKED
        # Beside a sentence, a field that leads nowhere is an example.
        if (
            not measure.is_substantial
            and select(block, _SEARCH_BOX)
            and (not measure.sentences or select(block, "form[action]"))
        ):
            return "search box"
        if outside_text and measure.is_links and self._lists_this_page(block):
            return OWN_MENU
        return ""

    def is_footer(self, block: HtmlElement, outside_text: bool) -> bool:
        """Whether a block that comes after all the content is a footer."""
        measure = self.measures[block]
        if measure.size > _LARGEST_FOOTER or measure.code_and_tables:
            return False
        if block.tag == "footer" or block.get("role") == "contentinfo":
            return (
                outside_text
                or bool(measure.copyright_lines)
                or not measure.sentences
            )
        if self.opens_section(block):
            return False
        before = block.getprevious()
        ruled_off = before is not None and before.tag == "hr"
        if block.tag == "address":
            return ruled_off or bool(measure.copyright_lines)
        if not measure.copyright_lines or measure.prose > FOOTER_SIZE:
            return False
        if self._is_marked(block):
            return True
        if measure.sentences and tree.holds(block, "h1", "h2"):
            return False
        if outside_text:
            return not block.xpath(_RULED_TABLE)
        if (
            before is not None
            and before.tag in HEADINGS
            and visible_text(before)
        ):
            return False
        return not measure.sentences and bool(
            ruled_off
            or (measure.blocks == 1 and _OWNS_IT.match(visible_text(block)))
            or _is_small(block)
            or block.xpath("boolean(.//hr | self::div/parent::body)")
        )

    def is_text_with_copyright(
        self, block: HtmlElement, outside_text: bool
    ) -> bool:
        """Whether it has text beside an imprint, and no mark of chrome."""
        measure = self.measures[block]
        return (
            bool(measure.copyright_lines and measure.prose)
            and not measure.is_links
            and bool(
                measure.sentences
                or not vocabulary.COPYRIGHT.search(visible_text(block))
            )
            and not self._is_marked(block)
            and not self.removal_reason(block, outside_text)
        )

    def is_fine_print(self, block: HtmlElement) -> bool:
        """Whether it could be a further line of a footer."""
        measure = self.measures[block]
        if measure.code_and_tables or measure.size > FOOTER_SIZE:
            return False
        if next(block.iter(*HEADINGS, "dl", "ol"), None) is not None:
            return False
        return not measure.prose or _is_small(block)

    def is_mixed(self, block: HtmlElement) -> bool:
        """Whether a block of links may hold content beside its menu."""
        return not (
            self._is_marked(block)
            or is_pager(block, self.measures, outside_text=True)
            or self.is_footer(block, outside_text=True)
        )

    def is_own_list(self, block: HtmlElement) -> bool:
        """Whether it may be the contents that a front page is made of."""
        return (
            block.tag == "nav"
            and tree.holds(block, "li")
            and self.removal_reason(block, outside_text=False) == MARKED
            and not self._lists_this_page(block)
            and not self.leads_home(block)
        )

    def ends_ruled(self, block: HtmlElement) -> bool:
        """Whether a rule closes it, with at most a marked menu after that."""
        rules = block.findall("hr")
        return bool(rules) and all(
            self.measures[after].is_blank or self._is_marked(after)
            for after in rules[-1].itersiblings()
        )

    def opens_section(self, block: HtmlElement) -> bool:
        """Whether a block starts with a heading of the content's kind."""
        first = block
        while first.tag not in HEADINGS:
            inner = [e for e in first if not self.measures[e].is_blank]
            if not inner or letters(first.text or "") or first.tag == "nav":
                return False
            first = inner[0]
        return first.tag in ("h1", "h2") or block.tag == "section"

    def stays_on_page(self, block: HtmlElement) -> bool:
        """Whether all of its links lead to places in this page."""
        hrefs = block.xpath(".//a/@href")
        return bool(hrefs) and all(
            href.partition("#")[2] and self.is_this_page(href)
            for href in hrefs
        )

    def leads_downward(self, block: HtmlElement) -> bool:
        """Whether it lists pages below this one, and no way up."""
        folder = self._own_key.removesuffix(".html").rstrip("/") + "/"
        return not self.leads_home(block) and any(
            self._key(href).startswith(folder)
            for href in block.xpath(".//a/@href")
        )

    def leads_home(self, block: HtmlElement) -> bool:
        """Whether it has a link to the index of a folder that we are in."""
        return any(map(self._leads_upward, block.iterfind(".//a[@href]")))

    def is_this_page(self, href: str) -> bool:
        return self._key(href) == self._own_key

    def _key(self, href: str) -> str:
        url = self._resolver.resolve(href)
        return urls.page_key(url) if url else ""

    def _is_marked(self, block: HtmlElement) -> bool:
        """By a landmark or a telling name, on it or on all that it holds."""
        while True:
            if vocabulary.is_see_also_name(block.get("class", "")):
                return False
            if block.tag in ("nav", "footer"):
                return True
            if block.get("role") in _REMOVABLE_ROLES:
                return True
            measure = self.measures[block]
            # With a single link it is a remark, such as "Defined in".
            if (
                block.tag == "aside"
                and not measure.prose
                and measure.links != 1
            ):
                return True
            names = block.get("class", "")
            # A section's id is made from its heading, which may be "Menus".
            if not self._is_named_by_heading(block):
                names += " " + block.get("id", "")
            if vocabulary.is_chrome_name(names, alone=measure.is_text):
                return True
            inner = [e for e in block if self.measures[e].size]
            if len(inner) != 1 or self.measures[inner[0]].size < measure.size:
                return False
            block = inner[0]

    def _is_contents(self, block: HtmlElement) -> bool:
        """A bare list in running text may be called a menu by its author."""
        return (
            block.tag in ("ul", "ol", "dl", "table")
            and block.get("class") == "menu"
            and not self.leads_home(block)
            and not self._lists_this_page(block)
        )

    def _is_named_by_heading(self, block: HtmlElement) -> bool:
        return (
            block.tag in (*HEADINGS, "section", "dl", "dt")
            or "sect" in block.get("class", "")
            or any(
                letters(block.get("id", "")) in letters(visible_text(heading))
                for heading in block.iterchildren(*HEADINGS)
            )
        )

    def _lists_this_page(self, block: HtmlElement) -> bool:
        links = block.findall(".//a[@href]")
        return len(links) > 1 and (
            any(self._is_own_entry(a) and self._is_entry(a) for a in links)
            or self._names_this_page(block)
        )

    def _is_entry(self, link: HtmlElement) -> bool:
        """A menu's link has its line to itself, and a signature's has not."""
        line = next(e for e in link.iterancestors() if e.tag not in INLINE)
        beside = line.xpath("(. | span | span/span | code | b)/text()")
        return line.tag in ("li", "dd") or not _IN_SIGNATURE.search(
            "".join(beside)
        )

    def _is_own_entry(self, link: HtmlElement) -> bool:
        href = link.get("href", "")
        if href == "#" and self.page_name:
            # It may as well be a button, or lead to the top.
            return self.page_name in letters(visible_text(link))
        # An entry has a name, where a picture's `href` may just be empty.
        return (
            not href.partition("#")[2]
            and self.is_this_page(href)
            and bool(href or self.measures[link].size)
        )

    def _names_this_page(self, block: HtmlElement) -> bool:
        """A menu's entry for the page that it stands on may be no link."""
        entries = block.xpath(
            ".//text()[ancestor::li or ancestor::dd][not(ancestor::a/@href)]"
        )
        return (
            bool(self.page_name)
            and self.page_name in map(letters, entries)
            and self.leads_home(block)
        )

    def _is_edition(self, block: HtmlElement) -> bool:
        text = visible_text(block)
        return (
            block.tag not in ("ul", "ol", "dl", "table")
            and not self.measures[block].sentences
            and vocabulary.is_edition_line(text)
        )

    def _is_trail(self, block: HtmlElement) -> bool:
        measure = self.measures[block]
        if measure.size > BAR_SIZE or measure.links > BAR_LINKS:
            return False
        if "breadcrumb" in block.get("aria-label", "").lower():
            return True
        if measure.sentences or measure.code_and_tables:
            return False
        if next(block.iter(*HEADINGS), None) is not None:
            return False
        if vocabulary.is_trail_name(block.get("class", "")):
            return True
        links = list(block.iterfind(".//a[@href]"))
        if not links or not self._leads_upward(links[0]):
            return False
        gaps = [(link.tail or "").strip()[:2] for link in links]
        parted = [gap for gap in gaps if vocabulary.TRAIL_SEPARATOR.match(gap)]
        return len(parted) >= max(1, len(links) - 1)

    def _is_cited(self, block: HtmlElement) -> bool:
        """Whether it is a paragraph that goes on from the one before."""
        before = block.getprevious()
        return (
            before is not None
            and block.tag == before.tag == "p"
            and not block.keys()
            and bool(self.measures[before].sentences)
        )

    def _leads_upward(self, link: HtmlElement) -> bool:
        key = self._key(link.get("href", ""))
        return key.endswith("/") and self._own_key.startswith(key)


def _is_small(block: HtmlElement) -> bool:
    """Whether all of its text is set small or centred."""
    return not block.xpath(
        ".//text()[normalize-space()][not(ancestor::*[position() < 6]["
        "self::small or self::center or @align='center' or self::font["
        "@size='1' or @size='-1' or @size='-2']])]"
    )
