"""Checks every removed block for text that is the page's own.

Each removed line is navigation, a footer's, the theme's by the manual's
template, or said in the content anyway. Any other line goes back into the
content. Where it may not go back, it is reported as a doubt.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from lxml.etree import strip_elements
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import holds_phrase, visible_text
from extractor.main_content import removed_lines, template_lookup, vocabulary
from extractor.main_content.cleaner import HTMLCleaner, Removal
from extractor.main_content.deletions import doubt_about
from extractor.main_content.own_text import RemovedBlockSplitter
from extractor.main_content.removed_lines import AncestorFlags, RemovedLine
from extractor.main_content.title_tag import DocumentTitle
from utils.records.compiled import Doubt
from utils.text import letters, without_spaces

_CHECKED = {f"structure: {reason}" for reason in vocabulary.SURE_REASONS}
_LOOSE_STOP = re.compile(r" (?=[.,;](?: |$))")
_SHOWN = ".//text()[not(parent::script or parent::style)]"


class RemovalAudit:
    """Reviews the removals from one page, and changes `root` to match.

    Afterwards `doubts` has the text that stayed out with no proof that it is
    chrome, and `copyright` has the footer's copyright line.
    """

    def __init__(
        self,
        root: HtmlElement,
        title: DocumentTitle,
        page_title: str,
        cleaner: HTMLCleaner,
    ) -> None:
        self._root, self._title, self._template = root, title, title.template
        self._names = template_lookup.page_names(page_title, *title.parts)
        self._last_leading = next(root.iter(*HEADINGS), None)
        self.doubts: list[Doubt] = []
        self.copyright = ""
        for removal in cleaner.removals:
            wanted = _holders_of(cleaner.keep_text, removal.element)
            if wanted or removal.rule not in _CHECKED:
                self._review(removal, wanted)

    def _review(self, removal: Removal, wanted: list[RemovedLine]) -> None:
        """`wanted` are the blocks that the user has asked to keep."""
        lines = removed_lines.read_lines(removal.element)
        self.copyright = self.copyright or _copyright_in(lines)
        unsaid = [
            line
            for line in _without_fine_print(lines)
            if self._may_be_own(line, removal)
            and not self._is_in_content(line)
        ]
        of_theme = set(filter(self._is_theme, unsaid))
        is_checked = removal.rule in _CHECKED
        own = [] if is_checked else [e for e in unsaid if e not in of_theme]
        if not (own or wanted):
            return
        splitter = RemovedBlockSplitter(removal, lines, of_theme)
        blocks: dict[HtmlElement, list[RemovedLine]] = {}
        for line in wanted + own:
            if line.kind != "label" or not splitter.stands_among_links(line):
                block = splitter.widest_around(line)
                blocks.setdefault(block, []).append(line)
        returning = []
        for block, held in blocks.items():
            if held[0] in wanted or self._may_return(removal, held):
                returning.append((block, splitter.precedes_content(block)))
            else:
                text = visible_text(block)
                self.doubts.append(doubt_about(removal.rule, text))
        for block, is_leading in returning:
            element = splitter.detach(block)
            if all(line.kind == "label" for line in blocks[block]):
                # Beside a few words, a picture is a logo.
                strip_elements(element, "img", with_tail=False)
            self._put_back(element, removal.place, is_leading)

    def _may_be_own(self, line: RemovedLine, removal: Removal) -> bool:
        if line.kind == "footer":
            # A copyright line may go on with terms, as a licence does. Unless
            # other pages repeat them, those terms are the page's own text.
            return (
                line.size >= vocabulary.FOOTER_SIZE / 3
                and removal.author == "finder"
                and not line.flags.is_marked
                and self._template.knows_theme
            )
        is_label = line.kind == "label" and removal.author != "profile"
        return is_label or line.kind == "prose"

    @cached_property
    def _content(self) -> str:
        return without_spaces(tree.raw_text(self._root))

    def _is_in_content(self, line: RemovedLine) -> bool:
        if removed_lines.is_data_cell(line.block):
            return False
        if without_spaces(line.text) in self._content:
            return True
        rest = words = letters(line.text)
        for part in self._title.parts:
            rest = rest.replace(letters(part), "", 1)
        return not rest or words in letters(self._title.text)

    def _is_theme(self, line: RemovedLine) -> bool:
        def repeats(text: str) -> bool:
            if self._template.has("text", text):
                return True
            is_data = removed_lines.is_data_cell(line.block) or (
                template_lookup.has_plain_number(text)
                and not line.flags.is_marked
            )
            pattern = template_lookup.pattern_of(text, self._names)
            return not is_data and self._template.has("pattern", pattern)

        return all(map(repeats, line.pieces))

    def _may_return(self, removal: Removal, lines: list[RemovedLine]) -> bool:
        """With too few pages to compare, only unmarked sentences return."""
        if removal.author != "finder":
            return False
        hrefs = removal.element.xpath(".//a/@href")
        # A page's own contents list is marked as a menu is.
        is_contents = hrefs and all(href.startswith("#") for href in hrefs)
        is_plain_prose = any(e.kind == "prose" for e in lines) and (
            is_contents or not any(e.flags.is_marked for e in lines)
        )
        return is_plain_prose or self._template.knows_theme

    def _put_back(
        self, element: HtmlElement, place: HtmlElement | None, is_leading: bool
    ) -> None:
        if place is not None and self._root in place.iterancestors():
            tree.retag(element.iter("h1"), "p")
            place.addprevious(element)
        elif is_leading and self._last_leading is not None:
            # A block above the title must not change the page's outline.
            for heading in list(element.iter(*HEADINGS)):
                heading.tag = "p"
                tree.wrap_contents(heading, "strong")
            tree.put_after(self._last_leading, element)
            self._last_leading = element
        else:
            tree.retag(element.iter("h1"), "h2")
            self._root.append(element)


def _holders_of(
    phrases: Sequence[str], root: HtmlElement
) -> list[RemovedLine]:
    """The smallest blocks that hold one of the phrases."""
    if not holds_phrase(root, phrases):
        return []
    blocks = (root, *root.iterdescendants(*BLOCKS))
    holders = [block for block in blocks if holds_phrase(block, phrases)]
    outer = {around for e in holders for around in e.iterancestors()}
    smallest = (each for each in holders if each not in outer)
    return [RemovedLine(each, [], AncestorFlags()) for each in smallest]


def _copyright_in(lines: list[RemovedLine]) -> str:
    for line in lines:
        if line.kind == "footer" and vocabulary.COPYRIGHT.search(line.text):
            # An owner's name may be a link, and two spans may have no gap.
            block = line.block
            has_link = not tree.holds_blocks(block) and tree.holds(block, "a")
            pieces = block.xpath(_SHOWN) if has_link else [line.text]
            return _LOOSE_STOP.sub("", " ".join(" ".join(pieces).split()))
    return ""


def _without_fine_print(lines: list[RemovedLine]) -> list[RemovedLine]:
    """A small footer with a copyright line is chrome from end to end."""
    footer = [line for line in lines if line.flags.is_footer]
    is_small = sum(line.size for line in footer) < vocabulary.FOOTER_SIZE / 2
    if is_small and any(line.kind == "footer" for line in footer):
        return [line for line in lines if not line.flags.is_footer]
    return lines
