"""Recognises chrome: menus, headers, footers and other repeated blocks.

A block that is `outside_text` is not in the column of running text, so weaker
evidence is enough to remove it.
"""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import select, visible_text
from extractor.main_content import vocabulary
from extractor.main_content.pagers import is_pager, is_trail
from extractor.main_content.text_stats import (
    PARAGRAPH_SIZE,
    PageBlock,
    block_of,
)
from extractor.main_content.vocabulary import FOOTER_SIZE
from utils.text import letters

_REMOVABLE_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog")
_SEARCH_BOX = (
    "input[type=search], input[name=q], input[name=query], "
    "form[action*=search]"
)
_RULED_TABLE = "descendant-or-self::table[@border > 0]/*/tr[2]/td[2]"
_LISTS = ("ul", "ol", "dl", "table")
_LARGEST_FOOTER = 1000
_IN_SIGNATURE = re.compile(r"\(\s*\)|[(){}=;]|[a-z]{2}|\w\s*:")
_OWNS_IT = re.compile(r"\W*(©|copyright|\(c\))", re.IGNORECASE)


def removal_reason(block: PageBlock, outside_text: bool) -> str:
    """Why a block at the content's edge is chrome, or "" if it is not."""
    if block.tag == "hr":
        return ""
    if is_pager(block, outside_text):
        return vocabulary.PAGER
    if is_trail(block, outside_text):
        return vocabulary.TRAIL
    if block.size < 1.5 * PARAGRAPH_SIZE and block.tag not in HEADINGS:
        if not block.code_and_tables and vocabulary.is_page_tool(block.text):
            return vocabulary.PAGE_TOOLS
        # Several in a row are the history of the editions.
        if _is_edition(block) and not any(map(_is_edition, block.neighbours)):
            return "edition line"
    stays = map(block.page.resolver.is_this_page, block.hrefs)
    if not outside_text and (not block.is_links or all(stays)):
        return ""
    if is_marked(block) and (outside_text or not _is_contents(block)):
        return vocabulary.MARKED
    # Beside a sentence, a field that leads nowhere is an example.
    if (
        not block.is_substantial
        and select(block.element, _SEARCH_BOX)
        and (not block.sentences or select(block.element, "form[action]"))
    ):
        return "search box"
    if outside_text and block.is_links and _lists_this_page(block):
        return "menu that lists this page"
    return ""


def is_footer(block: PageBlock, outside_text: bool) -> bool:
    """Whether a block that comes after all the content is a footer."""
    element, has_copyright = block.element, bool(block.copyright_lines)
    if block.size > _LARGEST_FOOTER or block.code_and_tables:
        return False
    if block.tag == "footer" or element.get("role") == "contentinfo":
        return outside_text or has_copyright or not block.sentences
    if block.tag == "address" and not opens_section(block):
        return has_copyright or block.follows("hr")
    if not has_copyright or block.prose > FOOTER_SIZE or opens_section(block):
        return False
    if is_marked(block):
        return True
    if block.sentences and tree.holds(element, "h1", "h2"):
        return False
    if outside_text:
        return not element.xpath(_RULED_TABLE)
    before = element.getprevious()
    if tree.has_tag(before, *HEADINGS) and visible_text(before):
        return False
    return not block.sentences and bool(
        block.follows("hr")
        or (block.blocks == 1 and _OWNS_IT.match(block.text))
        or _is_small(element)
        or element.xpath("boolean(.//hr | self::div/parent::body)")
    )


def is_fine_print(block: PageBlock) -> bool:
    """Whether it could be a further line of a footer."""
    if block.code_and_tables or block.size > FOOTER_SIZE:
        return False
    is_structured = block.has(*HEADINGS, "dl", "ol")
    return not is_structured and (not block.prose or _is_small(block.element))


def is_marked(block: PageBlock) -> bool:
    """By a landmark or a telling name, on it or on all that it holds."""
    element, names = block.element, block.element.get("class", "")
    if vocabulary.SEE_ALSO_NAME.search(names):
        return False
    # A section's id is made from its heading, which may be "Menus".
    if not _is_named_by_heading(element):
        names += " " + element.get("id", "")
    is_text = (
        bool(block.sentences or block.code_and_tables)
        and not block.copyright_lines
        and block.prose > 2 * block.linked
    )
    if (
        block.tag in ("nav", "footer")
        or element.get("role") in _REMOVABLE_ROLES
        # With a single link it is a remark, such as "Defined in".
        or (block.tag == "aside" and not block.prose and block.links != 1)
        or vocabulary.is_chrome_name(names, alone=is_text)
    ):
        return True
    inner = [child for child in block.children if child.size]
    is_wrapper = len(inner) == 1 and inner[0].size >= block.size
    return is_wrapper and is_marked(inner[0])


def opens_section(block: PageBlock) -> bool:
    """Whether a block starts with a heading of the content's kind."""
    first = block
    while first.tag not in HEADINGS:
        inner = [child for child in first.children if not child.is_blank]
        has_words = letters(first.element.text or "")
        if has_words or not inner or first.tag == "nav":
            return False
        first = inner[0]
    return first.tag in ("h1", "h2") or block.tag == "section"


def stays_on_page(block: PageBlock) -> bool:
    """Whether all of its links lead to places in this page."""
    return bool(block.hrefs) and all(
        href.partition("#")[2] and block.page.resolver.is_this_page(href)
        for href in block.hrefs
    )


def leads_home(block: PageBlock) -> bool:
    """Whether it has a link to the index of a folder that the page is in."""
    return any(map(block.page.resolver.leads_upward, block.hrefs))


def is_site_menu(block: PageBlock) -> bool:
    """Unlike a page's own contents, it leads home or lists the page."""
    return leads_home(block) or _lists_this_page(block)


def _is_contents(block: PageBlock) -> bool:
    """A bare list in running text may be called a menu by its author."""
    is_list = block.tag in _LISTS and block.element.get("class") == "menu"
    return is_list and not is_site_menu(block)


def _is_named_by_heading(element: HtmlElement) -> bool:
    return (
        element.tag in (*HEADINGS, "section", "dl", "dt")
        or "sect" in element.get("class", "")
        or any(
            letters(element.get("id", "")) in letters(visible_text(heading))
            for heading in element.iterchildren(*HEADINGS)
        )
    )


def _lists_this_page(block: PageBlock) -> bool:
    links, name = block.find("descendant::a[@href]"), block.page.name
    if len(links) < 2:
        return False
    if any(map(_is_own_entry, links)):
        return True
    # A menu's entry for the page that it stands on may be no link.
    entries = block.element.xpath(
        ".//text()[ancestor::li or ancestor::dd][not(ancestor::a/@href)]"
    )
    return bool(name) and name in map(letters, entries) and leads_home(block)


def _is_own_entry(link: PageBlock) -> bool:
    """Whether a link is a menu's entry for the page that it stands on."""
    href, page = link.element.get("href", ""), link.page
    if href == "#" and page.name:
        # It may as well be a button, or lead to the top.
        is_own = page.name in letters(link.text)
    else:
        # An entry has a name, where a picture's `href` may just be empty.
        is_whole_page = bool(href or link.size) and not href.partition("#")[2]
        is_own = is_whole_page and page.resolver.is_this_page(href)
    if not is_own:
        return False
    line = block_of(link.element)
    if line.tag in ("li", "dd"):
        return True
    # A menu's link has its line to itself, and a signature's has not.
    beside = line.xpath("(. | span | span/span | code | b)/text()")
    return not _IN_SIGNATURE.search("".join(beside))


def _is_edition(block: PageBlock) -> bool:
    is_line = block.tag not in _LISTS and not block.sentences
    return is_line and vocabulary.is_edition_line(block.text)


def _is_small(element: HtmlElement) -> bool:
    """Whether all of its text is set small or centred."""
    return not element.xpath(
        ".//text()[normalize-space()][not(ancestor::*[position() < 6]["
        "self::small or self::center or @align='center' or self::font["
        "@size='1' or @size='-1' or @size='-2']])]"
    )
